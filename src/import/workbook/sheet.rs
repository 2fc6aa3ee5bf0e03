//! A sheet's cells as lines of a grid, from either kind of workbook.

use std::fmt::Display;

use crate::base::budget;
use crate::base::words::shortened;
use crate::import::decode;
use crate::import::error::{Cause, ReadError};
use crate::import::grid::Header;
use crate::import::segment::{Block, Segmenter};
use crate::table::limits::MAX_COLUMNS;

/// What the cells of a workbook may come to, since many can repeat one text.
const MAX_CELL_BYTES: usize = 32 << 20;
/// What a cell takes up, beside its text.
const CELL_OVERHEAD: usize = 16;

pub struct Sheets<'a, 'p> {
    segmenter: &'a mut Segmenter<'p>,
    /// The open row's number and cells.
    row: usize,
    cells: Vec<Box<str>>,
    bytes: usize,
}

impl<'a, 'p> Sheets<'a, 'p> {
    pub fn new(segmenter: &'a mut Segmenter<'p>) -> Self {
        Self { segmenter, row: 0, cells: Vec::new(), bytes: 0 }
    }

    pub fn start(&mut self, name: &str) -> Result<(), Cause> {
        self.end_row()?;
        self.segmenter.take(0, Block::Heading(&decode::as_typed(name)))?;
        self.segmenter.take(0, Block::Table(Header::Unmarked, None))
    }

    /// Rows count from 1 and come in order.
    pub fn put(&mut self, row: usize, column: usize, text: &str) -> Result<(), ReadError> {
        budget::spend(100 + 20 * text.len());
        self.bytes += text.len()
            + CELL_OVERHEAD * (1 + column.saturating_sub(self.cells.len()).min(MAX_COLUMNS));
        if self.bytes > MAX_CELL_BYTES {
            return Err(Cause::Expands("32 MiB").into());
        }
        if text.trim().is_empty() {
            return Ok(());
        }
        if row != self.row {
            self.end_row()?;
            if row > self.row.saturating_add(1) {
                self.segmenter.take(row, Block::Cells(Vec::new()))?;
            }
            self.row = row;
        }
        if column >= MAX_COLUMNS {
            return Err(Cause::TooManyColumns.at(row));
        }
        self.cells.resize(self.cells.len().max(column + 1), "".into());
        self.cells[column] = decode::as_typed(&decode::tidied(text)).trim().into();
        Ok(())
    }

    pub fn end_row(&mut self) -> Result<(), Cause> {
        let cells = std::mem::take(&mut self.cells);
        if cells.is_empty() { Ok(()) } else { self.segmenter.take(self.row, Block::Cells(cells)) }
    }
}

/// A number to nine places, which hides the error of its binary form.
pub fn number(value: f64, is_percentage: bool) -> String {
    let (value, sign) = if is_percentage { (value * 100.0, "%") } else { (value, "") };
    let text = format!("{value:.9}");
    let text = text.trim_end_matches('0').trim_end_matches('.');
    // With three places, 1.125 could be taken for thousands.
    let padding = if text.split_once('.').is_some_and(|it| it.1.len() == 3) && value >= 1.0 {
        "0"
    } else {
        ""
    };
    format!("{text}{padding}{sign}")
}

pub fn damaged(error: impl Display) -> Cause {
    Cause::Workbook(shortened(error.to_string().trim_end_matches('.'), 200).into())
}
