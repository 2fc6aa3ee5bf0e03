//! Lines that start with their roll, as they come out of a book or a PDF.

use super::numbering::Numbering;
use super::prefix::{self, Prefix};
use super::{Line, lines};
use crate::base::words::shortened;
use crate::import::chances::{self, Entry, Meaning};
use crate::import::error::{Cause, ReadError};
use crate::import::imported::{ImportedTable, ImportedTables, Label};
use crate::import::notes::{Lines, Notes};
use crate::import::stated_die;
use crate::table::{TableError, limits};

/// How many lines one row may be wrapped over, when looking for the row after it.
const LOOKAHEAD: usize = 12;

/// Reads every table of the text. One ends where the numbers start again below a title or a gap.
pub fn read(text: &str, numbering: Numbering) -> Result<ImportedTables, ReadError> {
    let mut found = ImportedTables::default();
    let mut table = Table::default();
    // A line of words waits here until the next shows whether it is a title.
    let mut held: Option<Line> = None;
    let mut lines = lines(text);
    while let Some(line) = lines.next() {
        let is_apart = line.follows_blank || held.as_ref().is_some_and(|held| table.is_title(held));
        let row = prefix::of(&line.text, numbering.dash_is_mark).filter(|row| {
            let below = lines.clone().take(LOOKAHEAD);
            let is_inner = held.as_ref().is_none_or(|held| !table.is_title(held))
                && table.is_in_sublist(&line, row, numbering);
            !line.is_heading && !is_inner && !table.is_wrapped(row, is_apart, below, numbering)
        });
        let Some(row) = row else {
            if let Some(error) = line.date_for_roll().filter(|_| !numbering.has_marks) {
                return Err(error);
            }
            if let Some(words) = held.replace(line) {
                table.take_words(&words);
            }
            continue;
        };
        let restarts = table.first_roll.is_some_and(|first| row.bounds.0 <= first.max(1));
        let has_title =
            table.caption.is_some() || held.as_ref().is_some_and(|held| table.is_title(held));
        if restarts && (has_title || (is_apart && !table.is_all_ones(numbering))) {
            let next = Table { caption: table.caption.take(), ..Table::default() };
            std::mem::replace(&mut table, next).finish(numbering, &mut found)?;
        }
        if let Some(words) = held.take() {
            table.take_words(&words);
        }
        table.take_row(&line, &row);
    }
    if let Some(words) = held {
        table.take_words(&words);
    }
    table.finish(numbering, &mut found)?;
    Ok(found)
}

#[derive(Default)]
struct Table {
    entries: Vec<Entry>,
    count: usize,
    first_roll: Option<i64>,
    last_roll: Option<i64>,
    has_other_rolls: bool,
    /// That of the last row.
    indent: usize,
    /// Whether the last row has a numbered list of its own.
    has_sublist: bool,
    title: Option<String>,
    /// The best title among the lines since the last row, and whether it is surely one.
    caption: Option<(String, bool)>,
    prose: Lines,
    wrapped: Lines,
}

impl Table {
    /// Whether every item so far is "1.", which Markdown counts up for itself.
    fn is_all_ones(&self, numbering: Numbering) -> bool {
        numbering.has_marks && self.count > 0 && !self.has_other_rolls
    }

    fn is_title(&self, line: &Line) -> bool {
        let names_die =
            stated_die::leading(&line.text).is_some() && line.text.starts_with(['d', 'D']);
        self.caption.is_some() || line.is_heading || line.follows_blank || names_die
    }

    /// Whether the line is in a list that is indented under the last row, and counts from 1 again.
    fn is_in_sublist(&mut self, line: &Line, row: &Prefix, numbering: Numbering) -> bool {
        let is_indented = self.last_roll.is_some() && line.indent >= self.indent + 2;
        let starts = row.bounds.0 == 1 && !numbering.is_all_ones;
        self.has_sublist = is_indented && (self.has_sublist || starts);
        self.has_sublist
    }

    /// Whether a number starts the line only because a sentence was wrapped: "30 feet away".
    fn is_wrapped<'a>(
        &self,
        row: &Prefix,
        is_apart: bool,
        mut below: impl Iterator<Item = Line<'a>>,
        numbering: Numbering,
    ) -> bool {
        let Some(last) = self.last_roll else { return numbering.has_marks && row.mark.is_none() };
        let (low, high) = row.bounds;
        let is_ten = last == 9 && high == 0;
        if numbering.has_marks && row.mark.is_none() {
            return !stated_die::follows(last, low)
                || self.comes_next(&mut below, numbering) == Some(true);
        }
        if numbering.is_all_ones
            || stated_die::follows(last, low)
            || is_ten
            || (is_apart && low <= 3)
        {
            return false;
        }
        // "A band of", then "2-8 goblins", between two rows that meet.
        if low < high && high < last && row.text.starts_with(char::is_lowercase) {
            return self.comes_next(&mut below, numbering) == Some(true);
        }
        if numbering.has_marks || low < high || low == last {
            return false;
        }
        let sides = || self.title_die().and_then(|die| stated_die::sides(&die));
        let could_be_last = || {
            low.abs_diff(last) <= 2 || sides().is_some_and(|sides| (last..=sides).contains(&low))
        };
        self.comes_next(&mut below, numbering).unwrap_or_else(|| !could_be_last())
    }

    /// Whether the next roll below is the one that the table is waiting for, if there is any.
    fn comes_next<'a>(
        &self,
        below: &mut impl Iterator<Item = Line<'a>>,
        numbering: Numbering,
    ) -> Option<bool> {
        let next = below
            .find_map(|line| Some(prefix::of(&line.text, numbering.dash_is_mark)?.bounds.0))?;
        Some(stated_die::follows(self.last_roll?, next))
    }

    fn title_die(&self) -> Option<String> {
        self.title.as_deref().and_then(stated_die::named_in)
    }

    fn take_words(&mut self, line: &Line) {
        let is_apart = line.is_heading || line.follows_blank || self.caption.is_some();
        match self.entries.last_mut() {
            Some(above) if !is_apart || above.text.is_empty() => {
                if !above.text.is_empty() {
                    self.wrapped.add(line.number, &line.text);
                }
                above.text.extend([" ", &line.text]);
            }
            _ => {
                let is_sure = line.is_heading || stated_die::named_in(&line.text).is_some();
                if is_sure || !matches!(self.caption, Some((_, true))) {
                    self.caption = Some((shortened(&line.text, 200).into(), is_sure));
                }
                if !is_sure {
                    self.prose.add(line.number, &line.text);
                }
            }
        }
    }

    fn take_row(&mut self, line: &Line, row: &Prefix) {
        let caption = self.caption.take();
        if self.first_roll.is_none() {
            self.first_roll = Some(row.bounds.0);
            self.title = caption.map(|(title, _)| title);
        }
        self.last_roll = Some(row.bounds.1);
        self.has_other_rolls |= row.bounds != (1, 1);
        self.indent = line.indent;
        self.count += 1;
        if self.count <= limits::MAX_ROWS {
            let chance = row.roll.clone();
            let text = row.text.to_owned();
            self.entries.push(Entry { line: line.number, chance, text });
        }
    }

    fn finish(self, numbering: Numbering, found: &mut ImportedTables) -> Result<(), Cause> {
        let label = Label::headed(self.title.clone(), self.entries.first().map(|first| first.line));
        found.offer(label, None, self.read(numbering))
    }

    fn read(mut self, numbering: Numbering) -> Result<ImportedTable, ReadError> {
        match self.count {
            0 => return Err(Cause::NoRows.into()),
            count if count > limits::MAX_ROWS => {
                return Err(TableError::TooManyRows(count).into());
            }
            _ => {}
        }
        if self.is_all_ones(numbering) {
            (1..)
                .zip(&mut self.entries)
                .for_each(|(face, entry): (usize, _)| entry.chance = face.to_string());
        }
        let mut notes = Notes::default();
        notes.warn_of(&self.wrapped, "Joined to the row above");
        notes.explain_of(&self.prose, "Not a row, so left out");
        let meaning = self.title_die().map_or(Meaning::Rolls, Meaning::Die);
        chances::table(&self.entries, &meaning, notes)
    }
}
