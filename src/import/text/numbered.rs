//! Lines that start with their roll, as they come out of a book or a PDF, as blocks.

use super::numbering::Numbering;
use super::{Line, lines};
use crate::import::chances::prefix::{self, Prefix};
use crate::import::error::{Cause, ReadError};
use crate::import::grid;
use crate::import::notes::{Lines, Notes};
use crate::import::segment::{Block, Segmenter};
use crate::import::stated_die;

/// How many lines one row may be wrapped over, when looking for the row after it.
const LOOKAHEAD: usize = 12;
/// How many lines of words may wait for the next row to show what they are.
const MAX_WAITING: usize = 500;

/// A table ends where the numbers start again below a title or a gap.
pub fn read(
    text: &str,
    numbering: Numbering,
    segmenter: &mut Segmenter,
    notes: &mut Notes,
) -> Result<(), ReadError> {
    let mut rows = Rows { numbering, above: None, has_sublist: false, sides: None };
    let mut words = Vec::<Line>::new();
    let mut has_title = false;
    let mut prose = Lines::default();
    let mut lines = lines(text);
    while let Some(line) = lines.next() {
        let row = prefix::of(&line.text, numbering.dash_is_mark).filter(|row| {
            let below = lines.clone().take(LOOKAHEAD);
            !line.is_heading
                && (has_title || !rows.is_in_sublist(&line, row))
                && !rows.is_wrapped(row, line.follows_blank || has_title, below)
        });
        let Some(row) = row else {
            if let Some(error) = line.date_for_roll().filter(|_| !numbering.has_marks) {
                return Err(error);
            }
            if words.len() >= MAX_WAITING && line.follows_blank || words.len() >= 40 * MAX_WAITING {
                rows.take_words(&std::mem::take(&mut words), true, segmenter, &mut prose)?;
                rows.above = None;
            }
            has_title |= is_title(&line);
            words.push(line);
            continue;
        };
        let is_new = rows.above.is_none_or(|above| {
            let is_apart = has_title || line.follows_blank && above.low != 1;
            row.bounds.0 <= above.first.max(1) && (is_apart || row.bounds.0 == 1 && above.low > 1)
        });
        rows.take_words(&std::mem::take(&mut words), is_new, segmenter, &mut prose)?;
        has_title = false;
        if is_new {
            segmenter.take(line.number, Block::Break)?;
            rows.sides = segmenter.title_die().and_then(|die| stated_die::sides(&die));
        }
        let (low, high) = row.bounds;
        let first = rows.above.filter(|_| !is_new).map_or(low, |above| above.first);
        rows.above =
            Some(Above { first, low, high, indent: line.indent, is_bare: row.text.is_empty() });
        segmenter.take(line.number, Block::Item(Some(&row.roll), row.text))?;
    }
    // With no table below, the last of the wrapped lines is no title.
    words.push(Line { text: "".into(), is_heading: true, follows_blank: true, ..Line::default() });
    rows.take_words(&words, true, segmenter, &mut prose)?;
    notes.explain_of(&prose, "Not a row, so left out");
    Ok(())
}

fn is_title(line: &Line) -> bool {
    line.is_heading || line.follows_blank || stated_die::starts_title(&line.text)
}

/// The last row.
#[derive(Clone, Copy)]
struct Above {
    /// The first roll of its table.
    first: i64,
    low: i64,
    high: i64,
    indent: usize,
    /// Whether its text is on the line below.
    is_bare: bool,
}

struct Rows {
    numbering: Numbering,
    above: Option<Above>,
    /// Whether the last row has a numbered list of its own.
    has_sublist: bool,
    /// Those of the die in the table's title.
    sides: Option<i64>,
}

impl Rows {
    /// Takes the lines between two rows. Only where a table ends may they be titles or lists.
    fn take_words(
        &self,
        words: &[Line],
        ends_table: bool,
        segmenter: &mut Segmenter,
        prose: &mut Lines,
    ) -> Result<(), Cause> {
        let is_close = |(at, line): &(usize, &Line)| {
            let is_text = |above: Above| above.is_bare && *at == 0 && !line.is_heading;
            let may_be_title = ends_table && at + 1 == words.len();
            self.above.is_some_and(|above| {
                is_text(above) || !(line.follows_blank || line.is_heading || may_be_title)
            })
        };
        let (wrapped, rest) = words.split_at(words.iter().enumerate().take_while(is_close).count());
        for line in wrapped {
            segmenter.take(line.number, Block::Wrapped(&line.text))?;
        }
        let mut has_sure_title = false;
        for paragraph in rest.chunk_by(|_, next| !next.follows_blank && !next.is_heading) {
            let is_list = grid::is_titled_list(paragraph.iter().map(|line| &*line.text));
            for (at, line) in paragraph.iter().enumerate() {
                let is_sure = line.is_heading || stated_die::named_in(&line.text).is_some();
                if !(is_sure || is_list && ends_table) {
                    prose.add(line.number, &line.text);
                }
                let block = match at {
                    _ if !ends_table => continue,
                    1.. if is_list => Block::Item(None, &line.text),
                    _ if is_sure || is_list || !has_sure_title => Block::Caption(&line.text),
                    _ => Block::Prose(&line.text),
                };
                has_sure_title = !is_list && (has_sure_title || is_sure);
                segmenter.take(line.number, block)?;
            }
        }
        Ok(())
    }

    /// Whether the line is in a list that is indented under the last row, and counts from 1 again.
    fn is_in_sublist(&mut self, line: &Line, row: &Prefix) -> bool {
        let is_indented = self.above.is_some_and(|above| line.indent >= above.indent + 2);
        let starts = row.bounds.0 == 1 && !self.numbering.is_all_ones;
        self.has_sublist = is_indented && (self.has_sublist || starts);
        self.has_sublist
    }

    /// Whether a number starts the line only because a sentence was wrapped: "30 feet away".
    fn is_wrapped<'a>(
        &self,
        row: &Prefix,
        is_apart: bool,
        mut below: impl Iterator<Item = Line<'a>>,
    ) -> bool {
        let Numbering { has_marks, dash_is_mark, is_all_ones } = self.numbering;
        let lacks_mark = has_marks && row.mark.is_none();
        let Some(Above { high: last, .. }) = self.above else { return lacks_mark };
        let (low, high) = row.bounds;
        let follows = stated_die::follows(last, low);
        // Whether the next roll below, if there is one, is what the table is waiting for.
        let mut is_awaited_below = || {
            let next =
                below.find_map(|line| Some(prefix::of(&line.text, dash_is_mark)?.bounds.0))?;
            Some(stated_die::follows(last, next))
        };
        if lacks_mark {
            return !follows || is_awaited_below() == Some(true);
        }
        let is_ten = last == 9 && high == 0;
        if is_all_ones || follows || is_ten || is_apart && low <= 3 {
            return false;
        }
        // "A band of", then "2-8 goblins", between two rows that meet.
        if low < high && high < last && row.text.starts_with(char::is_lowercase) {
            return is_awaited_below() == Some(true);
        }
        if has_marks || low < high || low == last {
            return false;
        }
        let could_be_last = low.abs_diff(last) <= 2
            || self.sides.is_some_and(|sides| (last..=sides).contains(&low));
        is_awaited_below().unwrap_or(!could_be_last)
    }
}
