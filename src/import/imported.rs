//! A table while it is being read, kept within the limits however much the file holds.

use serde::{Deserialize, Serialize};

use super::error::{Cause, ReadError};
use super::notes::{Lines, Notes};
use super::settings::Settings;
use crate::base::budget;
use crate::table::{Chance, Definition, Row, TableError, limits};

/// One table of a file. It has yet to be checked as a whole, by [`crate::table::Table::new`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ImportedTable {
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
    /// For a format whose rows are counted, and not its lines.
    pub(super) fn counted_by_row(mut table: Result<Self, ReadError>) -> Result<Self, ReadError> {
        table.iter_mut().for_each(|table| table.notes.count_by_row());
        table.map_err(ReadError::by_row)
    }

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
