//! What a graph needs of a run, in constant memory.

use super::cost::Meter;
use super::error::BookError;
use super::walk::{Point, Walk};

/// Consecutive readings: where they ended, and the extremes on the way.
///
/// A column that holds the peak has it exactly, however wide it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    pub end: Point,
    pub low: u64,
    pub high: u64,
}

/// A run as columns of equal width; only the last may be narrower.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace {
    start: u64,
    columns: Vec<Column>,
}

impl Trace {
    /// Takes a walk from its start to its end, keeping at most `most` columns (an even number).
    ///
    /// No one knows beforehand how long a run will last. So columns begin one reading wide, and
    /// are merged in pairs whenever there are too many.
    pub(super) fn record(
        walk: &mut Walk,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Self, BookError> {
        let start = walk.now().count;
        let mut width = 1;
        let mut columns = Vec::new();
        while walk.ending().is_none() {
            if columns.len() == most {
                columns = columns.as_chunks().0.iter().map(merged).collect();
                width *= 2;
            }
            meter.advance(walk, width)?;
            let range = walk.take_range();
            columns.push(Column { end: walk.now(), low: range.low, high: range.high });
        }
        Ok(Self { start, columns })
    }

    pub fn start(&self) -> u64 {
        self.start
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }
}

fn merged([first, second]: &[Column; 2]) -> Column {
    Column { end: second.end, low: first.low.min(second.low), high: first.high.max(second.high) }
}
