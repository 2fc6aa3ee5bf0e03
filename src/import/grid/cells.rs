//! Cells in lines and columns, as they are gathered from a file.

use super::Role;
use crate::base::budget;
use crate::import::chances::cell;
use crate::import::error::Cause;
use crate::import::settings::Settings;
use crate::table::limits::MAX_COLUMNS;

/// Far more lines than a table has rows, so that most refusals can count the rows exactly.
pub const MAX_LINES: usize = 100_000;

/// How many lines tell what a column holds.
pub const SAMPLE: usize = 200;

#[derive(Clone, Debug)]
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

    /// Whether it has a number and something beside it.
    pub fn is_row(&self) -> bool {
        self.lone().is_none() && self.has_number()
    }

    /// Its only cell, unless that is a number.
    pub fn as_title(&self) -> Option<&str> {
        self.lone()
            .filter(|text| !cell::is_numeric(text))
            .map(|it| it.trim_start_matches(['#', ' ']))
    }

    /// The lowest and highest roll in a column.
    pub fn bounds(&self, column: usize) -> Option<(i64, i64)> {
        let text = Some(self.cell(column)).filter(|text| cell::is_numeric(text))?;
        Some(cell::range(&cell::normalised(text)).ok()?.bounds())
    }

    /// Whether it would be a header wherever it stood: it names the odds, and has none.
    pub fn is_header(&self) -> bool {
        self.lone().is_none() && !self.has_number() && self.names_odds()
    }
}

/// What the syntax says of a grid's header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    #[default]
    Unmarked,
    First,
    /// The person has said that it has one, below any titles.
    Told,
    Absent,
}

/// Where a grid stands in its file, and what is written round it.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// What cut the cells apart, if it could also be part of one.
    pub separator: Option<char>,
    /// Whether it is in a document, where many tables are not for rolling on.
    pub is_in_prose: bool,
    /// Whether no words come between it and the grid before.
    pub is_adjacent: bool,
    /// What is meant as its name, such as a block's id.
    pub name: Option<String>,
    pub title: Option<String>,
    /// A heading that it shares with a table above.
    pub section: Option<String>,
    /// A die that the file states apart from the cells.
    pub die: Option<String>,
    /// A die that the prose above tells the reader to roll.
    pub die_in_prose: Option<String>,
    /// Whether its lines are numbered as rows, as in JSON.
    pub counts_rows: bool,
}

#[derive(Debug, Default)]
pub struct Grid {
    /// The lines that are not blank.
    pub lines: Vec<Line>,
    pub header: Header,
    pub context: Context,
    pub settings: Settings,
    /// How many lines are past the limit.
    pub unkept: usize,
    last_was_blank: bool,
}

impl Grid {
    pub fn separated_by(separator: char) -> Self {
        Self::new(Header::Unmarked, Context { separator: Some(separator), ..Context::default() })
    }

    pub fn new(header: Header, context: Context) -> Self {
        Self { header, context, ..Self::default() }
    }

    /// A grid for another table, which was found inside this one.
    pub fn sibling(&self, title: Option<String>, lines: Vec<Line>) -> Self {
        let Context { separator, is_in_prose, .. } = self.context;
        let section = self.context.title.clone().or_else(|| self.context.section.clone());
        let context = Context { separator, is_in_prose, title, section, ..Context::default() };
        Self { lines, context, ..Self::default() }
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
