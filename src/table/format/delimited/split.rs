//! Cuts delimited text into cells.
//!
//! The csv crate never refuses: to it a quote that is left open swallows the rows below, and one
//! after `, ` is no quote at all. Files typed by hand have both, so they are handled here.

use std::borrow::Cow;

use crate::table::format::error::{AtLine, Cause, ReadError};
use crate::table::format::grid;

/// The records of a text, each with the number of the line that it starts on.
pub struct Records<'a> {
    rest: &'a str,
    separator: char,
    line: usize,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, separator: char) -> Self {
        Self { rest: text, separator, line: 1 }
    }

    fn record(&mut self) -> Result<Vec<Box<str>>, Cause> {
        let mut cells = Vec::new();
        loop {
            grid::add_cell(&mut cells, unguarded(self.cell()?.trim()))?;
            let mut chars = self.rest.chars();
            let ending = chars.next();
            self.rest = chars.as_str();
            if ending != Some(self.separator) {
                self.line += 1;
                return Ok(cells);
            }
        }
    }

    /// Reads up to the next separator or line end that is outside quotes.
    fn cell(&mut self) -> Result<Cow<'a, str>, Cause> {
        let ends = [self.separator, '\n'];
        if let Some(opened) = self.rest.trim_start_matches(' ').strip_prefix('"') {
            let (inside, after) = closed(opened).ok_or(Cause::UnclosedQuote)?;
            let after = after.trim_start_matches(' ');
            if after.is_empty() || after.starts_with(ends) {
                self.line += inside.matches('\n').count();
                self.rest = after;
                return Ok(inside.replace("\"\"", "\"").into());
            }
            if inside.contains('\n') {
                return Err(Cause::UnclosedQuote);
            }
            // The quotes are part of the text, as in: "Halt!" cries a guard.
        }
        let (cell, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        Ok(cell.into())
    }
}

impl Iterator for Records<'_> {
    type Item = Result<(usize, Vec<Box<str>>), ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.line;
        (!self.rest.is_empty()).then(|| {
            let cells = self.record().inspect_err(|_| self.rest = "").at(line)?;
            Ok((line, cells))
        })
    }
}

/// The text either side of the first quote that is not doubled.
fn closed(text: &str) -> Option<(&str, &str)> {
    let mut from = 0;
    loop {
        let quote = from + text[from..].find('"')?;
        if !text[quote + 1..].starts_with('"') {
            return Some((&text[..quote], &text[quote + 1..]));
        }
        from = quote + 2;
    }
}

/// Whether a spreadsheet would run the cell as a formula, once it had dropped any apostrophes.
pub fn needs_guard(cell: &str) -> bool {
    cell.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}

/// The cell without the apostrophe that kept it text in a spreadsheet.
fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}
