//! Cells in lines and columns, as they are gathered from a file.

use super::role::Role;
use crate::budget;
use crate::table::format::chances::cell;
use crate::table::format::error::Cause;
use crate::table::format::settings::Settings;
use crate::table::limits::MAX_COLUMNS;

/// Far more lines than a table has rows, so that most refusals can count the rows exactly.
pub const MAX_LINES: usize = 100_000;

/// How many lines tell what a column holds.
pub const SAMPLE: usize = 200;

#[derive(Debug)]
pub struct Line {
    pub number: usize,
    pub cells: Vec<Box<str>>,
    pub follows_blank: bool,
}

impl Line {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| &**cell).filter(|cell| !cell.is_empty())
    }

    /// The only cell with something in it, if there is just one.
    pub fn lone(&self) -> Option<&str> {
        let mut filled = self.filled();
        filled.next().filter(|_| filled.next().is_none())
    }

    pub fn has_number(&self) -> bool {
        self.filled().any(cell::is_numeric)
    }

    pub fn names_odds(&self) -> bool {
        self.filled().any(|header| matches!(Role::of(header), Role::Odds(_)))
    }

    /// Whether it would be a header wherever it stood: it names the odds, and has none.
    pub fn is_header(&self) -> bool {
        self.lone().is_none() && !self.has_number() && self.names_odds()
    }
}

#[derive(Debug, Default)]
pub struct Grid {
    /// The lines that are not blank.
    pub lines: Vec<Line>,
    pub separator: char,
    /// Whether the syntax makes the first line a header, as Markdown's does.
    pub has_marked_header: bool,
    pub title: Option<String>,
    /// A die that the prose above tells the reader to roll.
    pub die_in_prose: Option<String>,
    pub settings: Settings,
    pub(super) unkept: usize,
    last_was_blank: bool,
}

impl Grid {
    pub fn separated_by(separator: char) -> Self {
        Self { separator, ..Self::default() }
    }

    pub fn push(&mut self, number: usize, cells: Vec<Box<str>>) {
        budget::spend(100);
        let is_blank = cells.iter().all(|cell| cell.is_empty());
        let follows_blank = std::mem::replace(&mut self.last_was_blank, is_blank);
        match is_blank {
            true => {}
            false if self.lines.len() == MAX_LINES => self.unkept += 1,
            false => self.lines.push(Line { number, cells, follows_blank }),
        }
    }

    pub fn is_after_blank(&self) -> bool {
        self.last_was_blank
    }
}

/// Adds a cell to a line. Spreadsheets pad lines with any number of empty ones.
pub fn add_cell(cells: &mut Vec<Box<str>>, cell: &str) -> Result<(), Cause> {
    match cells.len() {
        ..MAX_COLUMNS => cells.push(cell.into()),
        _ if cell.is_empty() => {}
        _ => return Err(Cause::TooManyColumns),
    }
    Ok(())
}
