//! A table while it is being read, kept within the limits however much the file holds.

use serde::{Deserialize, Serialize};

use super::error::{Cause, ReadError};
use super::notes::{Lines, Notes};
use super::settings::Settings;
use crate::base::budget;
use crate::table::die_odds::Die;
use crate::table::limits::MAX_TABLES_IN_A_FILE;
use crate::table::{Chance, Definition, Row, TableError, limits};

/// The tables, random or not, that are looked at in one file.
pub const MAX_CANDIDATES: usize = 10 * MAX_TABLES_IN_A_FILE;

/// One table of a file. It has yet to be checked as a whole, by [`crate::table::Table::new`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ImportedTable {
    #[serde(skip)]
    pub(super) label: Label,
    /// The rows, in the order that decides their odds.
    pub rows: Vec<Row>,
    /// The die, stated or implied, if the rows have ranges.
    pub die: Option<String>,
    /// Whichever settings the file states.
    pub settings: Settings,
    /// How the table was read.
    pub notes: Notes,
}

impl ImportedTable {
    /// The table, with the settings of `base` wherever the file states none.
    pub fn over(&self, base: &Definition) -> Definition {
        let Settings { default, leftover, style, access, drawn } = self.settings.clone();
        Definition {
            rows: self.rows.clone(),
            die: self.die.clone(),
            default: default.unwrap_or_else(|| base.default.clone()),
            leftover: leftover.unwrap_or(base.leftover),
            style: style.unwrap_or(base.style),
            access: access.unwrap_or(base.access),
            drawn,
            guesses: base.guesses.clone(),
        }
    }
}

/// What a file calls one of its tables.
#[derive(Clone, Debug, Default)]
pub enum Title {
    #[default]
    None,
    /// A line above the table, which may or may not be a good name.
    Heading(String),
    /// A field that is meant as the name.
    Name(String),
}

impl Title {
    pub fn text(&self) -> Option<&str> {
        if let Self::Heading(text) | Self::Name(text) = self { Some(text) } else { None }
    }
}

/// What a table can be found by.
#[derive(Clone, Debug, Default)]
pub struct Label {
    pub title: Title,
    /// Other words above it, by which the `table` option may pick it.
    pub aliases: Vec<String>,
    pub line: Option<usize>,
}

impl Label {
    pub fn named(name: impl Into<String>) -> Self {
        Self { title: Title::Name(name.into()), ..Self::default() }
    }

    pub fn headed(heading: Option<String>, line: Option<usize>) -> Self {
        Self { title: heading.map_or(Title::None, Title::Heading), aliases: Vec::new(), line }
    }
}

/// Why something may be no random table. Of a file that has nothing better, the first kind is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    Words,
    Figures,
    List,
    Empty,
}

impl Doubt {
    pub const ALL: [(Self, &str); 4] = [
        (Self::Words, "no die or chances"),
        (Self::Figures, "prices or statistics, and no die"),
        (Self::List, "a list with no die"),
        (Self::Empty, "no rows"),
    ];
}

/// A table that is doubtful, unreadable or both.
pub struct SetAside {
    pub label: Label,
    pub doubt: Option<Doubt>,
    pub table: Result<ImportedTable, ReadError>,
}

/// Collects rows. Past a limit it only counts them, so that the refusal can give the total.
#[derive(Default)]
pub struct Rows {
    kept: Vec<Row>,
    count: usize,
    bytes: usize,
    blank: usize,
    blank_lines: Lines,
}

impl Rows {
    /// Adds a row. One without text keeps its share of the odds, as "Nothing".
    pub fn push(
        &mut self,
        line: Option<usize>,
        text: &str,
        chance: Chance,
    ) -> Result<(), ReadError> {
        budget::spend(100);
        let mut text = text.trim();
        let characters = text.chars().count();
        if characters > limits::MAX_ROW_CHARACTERS {
            let cause = Cause::from(TableError::RowTooLong { row: self.count, characters });
            return Err(match line {
                Some(line) => cause.at(line),
                None => cause.into(),
            });
        }
        if text.is_empty() {
            text = Definition::NOTHING;
            self.blank += 1;
            line.inspect(|&line| self.blank_lines.add(line, ""));
        }
        self.count += 1;
        self.bytes += text.len();
        if self.count <= limits::MAX_ROWS && self.bytes <= limits::MAX_TABLE_TEXT_BYTES {
            self.kept.push(Row { text: text.to_owned(), chance });
        }
        Ok(())
    }

    pub fn finish(self, notes: &mut Notes) -> Result<Vec<Row>, Cause> {
        if self.count > limits::MAX_ROWS {
            return Err(TableError::TooManyRows(self.count).into());
        }
        if self.bytes > limits::MAX_TABLE_TEXT_BYTES {
            return Err(TableError::TooMuchText(self.bytes).into());
        }
        if self.blank == self.count && self.count > 0 {
            return Err(Cause::NoText);
        }
        notes.warn_of(&self.blank_lines, "Without text, so read as “Nothing”");
        Ok(self.kept)
    }
}

/// Collects the tables of a file, up to what a server could hold.
#[derive(Default)]
pub struct ImportedTables {
    pub all: Vec<ImportedTable>,
    pub aside: Vec<SetAside>,
    bytes: usize,
}

impl ImportedTables {
    const MAX_BYTES: usize = 50_000_000;
    /// The least that a row takes up in the store, beside its text.
    const ROW_OVERHEAD: usize = 24;

    /// Takes a table or its refusal, which need not be that of the whole file.
    pub fn offer(
        &mut self,
        label: Label,
        doubt: Option<Doubt>,
        table: Result<ImportedTable, ReadError>,
    ) -> Result<(), Cause> {
        let table = table.and_then(|table| match table.die.as_deref().map(Die::dice) {
            Some(Err(error)) => Err(Cause::from(error).into()),
            _ => Ok(table),
        });
        let rows = table.iter().flat_map(|table| &table.rows);
        self.bytes += rows.map(|row| row.text.len() + Self::ROW_OVERHEAD).sum::<usize>();
        match (doubt, table) {
            (None, Ok(table)) => self.all.push(ImportedTable { label, ..table }),
            (_, table) => self.aside.push(SetAside { label, doubt, table }),
        }
        if self.all.len() + self.aside.len() > MAX_CANDIDATES {
            return Err(Cause::TooManyTables);
        }
        if self.bytes > Self::MAX_BYTES { Err(Cause::TooMuchInAll) } else { Ok(()) }
    }
}
