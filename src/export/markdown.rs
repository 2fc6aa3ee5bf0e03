//! A table in Markdown.

use super::spelling;
use crate::import::markdown::inline;
use crate::table::{Definition, TableName};

/// The table under its name, with its settings in comments.
pub fn write(name: &TableName, table: &Definition) -> String {
    let mut text = format!(
        "# {}\n\n| {} | text |\n| --- | --- |\n",
        inline::escaped(name.as_str()),
        inline::escaped(&spelling::header(table))
    );
    for (row, chance) in table.rows.iter().zip(spelling::chances(table)) {
        text += &format!("| {chance} | {} |\n", inline::escaped(&row.text));
    }
    for comment in spelling::settings(table) {
        text += &format!("\n<!-- {} -->\n", inline::escaped(&comment));
    }
    text
}
