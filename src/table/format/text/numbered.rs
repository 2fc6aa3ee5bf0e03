//! Lines that start with their roll, as they come out of a book or a PDF.

use super::prefix::{self, Prefix};
use super::{Line, lines};
use crate::table::format::chances::{self, Entry, Meaning};
use crate::table::format::die;
use crate::table::format::draft::{Draft, Drafts};
use crate::table::format::error::{Cause, ReadError};
use crate::table::format::notes::{Lines, Notes};
use crate::table::limits;

/// How many lines tell whether a text is numbered.
const SAMPLE: usize = 1_000;
/// How many lines one row may be wrapped over, when looking for the row after it.
const LOOKAHEAD: usize = 12;

/// How a text writes its rolls.
#[derive(Clone, Copy)]
pub struct Numbering {
    has_marks: bool,
    dash_is_mark: bool,
    /// Every item is "1.", which Markdown counts up for itself.
    is_all_ones: bool,
}

/// How the text is numbered, unless its numbers are more likely quantities or weights.
pub fn sniff(text: &str) -> Option<Numbering> {
    let sample: Vec<_> = lines(text).filter(|line| !line.is_heading).take(SAMPLE).collect();
    let rows =
        |dash_is_mark| sample.iter().filter_map(move |line| prefix::of(&line.text, dash_is_mark));
    let dash_is_mark = rows(false).any(|row| row.has_dash_mark() && row.bounds.0 == row.bounds.1);
    let rows: Vec<_> = rows(dash_is_mark).collect();
    let most = |test: &dyn Fn(&Prefix) -> bool| {
        rows.iter().filter(|row| test(row)).count() * 2 > rows.len()
    };
    let has_more_cells =
        |row: &Prefix| row.text.starts_with(['|', ';', ',']) || row.text.contains('\t');
    let wraps_all = rows.len() < sample.len() / 2 + 1;
    if most(&has_more_cells)
        || (most(&|row| row.text.is_empty()) && rows.len() * 3 > sample.len() * 2)
    {
        return None;
    }

    let has_marks = most(&|row| row.mark.is_some());
    let is_all_ones = has_marks && rows.len() > 1 && rows.iter().all(|row| row.bounds == (1, 1));
    let continues =
        |at: usize| rows[at.saturating_sub(2)..at].iter().any(|above| is_next(above, &rows[at]));
    let in_step = 1 + (1..rows.len()).filter(|&at| continues(at)).count();
    let rise = rows.is_sorted_by(|a, b| a.bounds.1 < b.bounds.0);
    let mut above = sample.iter().take_while(|line| prefix::of(&line.text, false).is_none());
    let has_die = above.any(|line| die::leading(&line.text).is_some());
    let first = rows.first()?;
    let starts_a_die = first.bounds.0 <= 3 || matches!(first.bounds.0, 11 | 111);
    // Between tabs a number is a cell of its own, and may well be a weight.
    let has_tabs = sample.iter().any(|line| line.text.contains('\t'));
    let is_numbered = match rows.len() {
        1 => {
            sample.len() <= 1 + usize::from(has_die)
                && first.bounds.0 == 1
                && (has_marks || has_die)
        }
        count if has_marks || (has_die && starts_a_die) => {
            is_all_ones || rise || in_step * 2 >= count
        }
        count if has_tabs => starts_a_die && in_step == count && first.bounds.0 <= 1,
        count => {
            let is_sure = most(&|row| row.bounds.0 < row.bounds.1) || count >= 4 || !wraps_all;
            let is_die = first.bounds.0 <= 1 || count >= 4 || first.bounds.0 < first.bounds.1;
            starts_a_die && is_die && is_sure && in_step > 1 && in_step * 3 >= count * 2
        }
    };
    is_numbered.then_some(Numbering { has_marks, dash_is_mark, is_all_ones })
}

/// Whether `row` carries on from `above`, allowing ranges a slip of one either way.
fn is_next(above: &Prefix, row: &Prefix) -> bool {
    let (last, next) = (above.bounds.1, row.bounds.0);
    die::follows(last, next)
        || (row.bounds.0 < row.bounds.1 && next >= last && last.abs_diff(next) <= 2)
}

/// Reads every table of the text. One ends where the numbers start again below a title or a gap.
pub fn read(text: &str, numbering: Numbering) -> Result<Drafts, ReadError> {
    let mut drafts = Drafts::default();
    let mut table = Table::default();
    // A line of words waits here until the next shows whether it is a title.
    let mut held: Option<Line> = None;
    let mut lines = lines(text);
    while let Some(line) = lines.next() {
        let is_apart = line.follows_blank || held.as_ref().is_some_and(|held| table.is_title(held));
        let row = prefix::of(&line.text, numbering.dash_is_mark).filter(|row| {
            let below = lines.clone().take(LOOKAHEAD);
            !line.is_heading && !table.is_wrapped(row, is_apart, below, numbering)
        });
        let Some(row) = row else {
            if let Some(words) = held.replace(line) {
                table.take_words(&words);
            }
            continue;
        };
        let restarts = table.first_roll.is_some_and(|first| row.bounds.0 <= first.max(1));
        let has_title =
            table.caption.is_some() || held.as_ref().is_some_and(|held| table.is_title(held));
        if restarts && (has_title || (is_apart && !numbering.is_all_ones)) {
            let next = Table { caption: table.caption.take(), ..Table::default() };
            drafts.push(std::mem::replace(&mut table, next).finish(numbering)?)?;
        }
        if let Some(words) = held.take() {
            table.take_words(&words);
        }
        table.take_row(line.number, &row);
    }
    if let Some(words) = held {
        table.take_words(&words);
    }
    drafts.push(table.finish(numbering)?)?;
    Ok(drafts)
}

#[derive(Default)]
struct Table {
    entries: Vec<Entry>,
    count: usize,
    first_roll: Option<i64>,
    last_roll: Option<i64>,
    title: Option<String>,
    /// The best title among the lines since the last row, and whether it is surely one.
    caption: Option<(String, bool)>,
    prose: Lines,
    wrapped: Lines,
}

impl Table {
    fn is_title(&self, line: &Line) -> bool {
        let names_die = die::leading(&line.text).is_some() && line.text.starts_with(['d', 'D']);
        self.caption.is_some() || line.is_heading || line.follows_blank || names_die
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
            return !die::follows(last, low)
                || self.comes_next(&mut below, numbering) == Some(true);
        }
        if numbering.is_all_ones || die::follows(last, low) || is_ten || (is_apart && low <= 3) {
            return false;
        }
        let is_likely_row = numbering.has_marks || low < high || low.abs_diff(last) <= 2;
        match self.comes_next(&mut below, numbering) {
            Some(true) => low != last || !is_likely_row,
            Some(false) => false,
            None => {
                !is_likely_row
                    && self
                        .title_die()
                        .and_then(|die| die::sides(&die))
                        .is_none_or(|sides| low > sides || low < last)
            }
        }
    }

    /// Whether the next roll below is the one that the table is waiting for, if there is any.
    fn comes_next<'a>(
        &self,
        below: &mut impl Iterator<Item = Line<'a>>,
        numbering: Numbering,
    ) -> Option<bool> {
        let next = below
            .find_map(|line| Some(prefix::of(&line.text, numbering.dash_is_mark)?.bounds.0))?;
        Some(die::follows(self.last_roll?, next))
    }

    fn title_die(&self) -> Option<String> {
        self.title.as_deref().and_then(die::named_in)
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
                let is_sure = line.is_heading || die::named_in(&line.text).is_some();
                if is_sure || !matches!(self.caption, Some((_, true))) {
                    self.caption = Some((crate::words::shortened(&line.text, 200).into(), is_sure));
                }
                if !is_sure {
                    self.prose.add(line.number, &line.text);
                }
            }
        }
    }

    fn take_row(&mut self, line: usize, row: &Prefix) {
        let caption = self.caption.take();
        if self.first_roll.is_none() {
            self.first_roll = Some(row.bounds.0);
            self.title = caption.map(|(title, _)| title);
        }
        self.last_roll = Some(row.bounds.1);
        self.count += 1;
        if self.count <= limits::ROWS {
            self.entries.push(Entry { line, chance: row.roll.clone(), text: row.text.to_owned() });
        }
    }

    fn finish(mut self, numbering: Numbering) -> Result<Draft, ReadError> {
        match self.count {
            0 => return Err(Cause::NoRows.into()),
            count if count > limits::ROWS => {
                return Err(crate::table::TableError::TooManyRows(count).into());
            }
            _ => {}
        }
        if numbering.is_all_ones {
            (1..)
                .zip(&mut self.entries)
                .for_each(|(face, entry): (usize, _)| entry.chance = face.to_string());
        }
        let mut notes = Notes::default();
        notes.warn_of(&self.wrapped, "Joined to the row above");
        notes.explain_of(&self.prose, "Not a row, so left out");
        let meaning = self.title_die().map_or(Meaning::Rolls, Meaning::Die);
        let draft = chances::table(&self.entries, &meaning, notes)?;
        Ok(Draft { title: self.title.into(), ..draft })
    }
}
