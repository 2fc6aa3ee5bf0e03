//! Whatever in a file may be a table, before any is chosen.

use super::error::{Cause, ReadError};
use super::imported::ImportedTable;
use super::notes::{Lines, excerpt};
use crate::base::words::{counted, grouped};
use crate::table::die_odds::Die;
use crate::table::limits::MAX_TABLES_IN_A_FILE;

/// The tables, random or not, that are looked at in one file.
pub const MAX_CANDIDATES: usize = 10 * MAX_TABLES_IN_A_FILE;

/// What a table can be found by.
#[derive(Clone, Debug, Default)]
pub struct Label {
    pub title: Option<String>,
    /// Whether the title is meant as a name, where a heading may or may not be a good one.
    pub is_name: bool,
    /// Other words by which the `table` option may pick it.
    pub aliases: Vec<String>,
    pub line: Option<usize>,
}

impl Label {
    pub fn named(name: impl Into<String>) -> Self {
        Self { title: Some(name.into()), is_name: true, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It states a die, ranges or chances.
    Sure,
    /// It may as well be a list of prices or of notes.
    Unsure,
    /// It is a stat block, or has no rows.
    Unfit,
}

pub struct Candidate {
    pub label: Label,
    pub standing: Standing,
    /// Its number for the `pick` option. The tables of one grid's columns share theirs.
    pub place: usize,
    /// A question, like any refusal, need not be that of the whole file.
    pub table: Result<ImportedTable, ReadError>,
}

impl Candidate {
    /// Whether it can be imported, at once or after an answer.
    pub fn is_readable(&self) -> bool {
        self.table.as_ref().map_or_else(|error| error.question().is_some(), |_| true)
    }

    pub fn is_settled(&self) -> bool {
        self.standing == Standing::Sure && self.table.is_ok()
    }

    pub fn described(&self) -> String {
        let name = self.label.title.as_deref().map(|title| format!("“{}”", excerpt(title)));
        let line = self.label.line.map(|line| format!(" (line {})", grouped(line)));
        name.unwrap_or_else(|| "a table".to_owned()) + &line.unwrap_or_default()
    }

    /// Its die, size and first row.
    pub fn summary(&self) -> String {
        match &self.table {
            Ok(table) => {
                let die = table.die.as_deref().filter(|_| self.is_settled());
                let odds =
                    die.unwrap_or(if self.is_settled() { "chances" } else { "no stated odds" });
                let first = table.rows.first().map_or("", |row| &row.text);
                format!("{odds} · {} · {}", counted(table.rows.len(), "row"), excerpt(first))
            }
            Err(error) => match error.question() {
                Some(question) => {
                    format!("needs an answer · {}", excerpt(&question.preview.join(" / ")))
                }
                None => format!("cannot be read. {error}"),
            },
        }
    }
}

/// Collects the candidates of a file, up to what a server could hold.
#[derive(Default)]
pub struct Candidates {
    pub all: Vec<Candidate>,
    /// Whether the format marks its random tables, so that no one need be asked which they are.
    pub are_marked: bool,
    /// The stretches of the file that are in no candidate.
    pub unread: Lines,
    places: usize,
    bytes: usize,
}

impl Candidates {
    const MAX_BYTES: usize = 50_000_000;
    /// The least that a row takes up in the store, beside its text.
    const ROW_OVERHEAD: usize = 24;

    pub fn marked() -> Self {
        Self { are_marked: true, ..Self::default() }
    }

    pub fn offer(
        &mut self,
        label: Label,
        standing: Standing,
        table: Result<ImportedTable, ReadError>,
    ) -> Result<(), Cause> {
        self.places += usize::from(standing != Standing::Unfit);
        self.offer_beside(label, standing, table)
    }

    /// Adds another table from the same place as the last.
    pub fn offer_beside(
        &mut self,
        label: Label,
        standing: Standing,
        table: Result<ImportedTable, ReadError>,
    ) -> Result<(), Cause> {
        let table = table.and_then(|table| match table.die.as_deref().map(Die::dice) {
            Some(Err(error)) => Err(Cause::from(error).into()),
            _ => Ok(table),
        });
        let rows = table.iter().flat_map(|table| &table.rows);
        self.bytes += rows.map(|row| row.text.len() + Self::ROW_OVERHEAD).sum::<usize>();
        self.all.push(Candidate { label, standing, place: self.places, table });
        if self.all.len() > MAX_CANDIDATES {
            return Err(Cause::TooManyTables);
        }
        if self.bytes > Self::MAX_BYTES { Err(Cause::TooMuchInAll) } else { Ok(()) }
    }
}
