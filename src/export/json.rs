//! Tables in our own JSON, which keeps everything.

use serde::Serialize;

use super::json_text::{self, text};
use crate::import::json::{File, VERSION};
use crate::table::{Access, Definition, Drawn, Leftover, Row, Style, TableName};

/// A definition without its guesses, which belong to one server's people.
#[derive(Serialize)]
struct Written<'a> {
    name: &'a TableName,
    rows: &'a [Row],
    die: Option<&'a str>,
    default: &'a str,
    leftover: Leftover,
    style: Style,
    access: Access,
    #[serde(skip_serializing_if = "Drawn::is_empty")]
    drawn: &'a Drawn,
}

impl<'a> Written<'a> {
    fn new(name: &'a TableName, table: &'a Definition) -> Self {
        let &Definition {
            ref rows,
            ref die,
            ref default,
            leftover,
            style,
            access,
            ref drawn,
            guesses: _,
        } = table;
        Self { name, rows, die: die.as_deref(), default, leftover, style, access, drawn }
    }
}

/// One file with all of the tables.
pub fn write(tables: &[(&TableName, &Definition)]) -> String {
    let tables = tables.iter().map(|&(name, table)| Written::new(name, table)).collect();
    text(&File { oddtome: VERSION, tables })
}

/// What a table adds to a file that is written without indents.
pub fn size(name: &TableName, table: &Definition) -> usize {
    json_text::compact(&Written::new(name, table)).len()
}
