//! A spreadsheet's totals, which would otherwise take half of the odds.

use super::{Entry, cell};
use crate::import::notes::{Lines, Notes};
use crate::table::text::COLUMN_JOINER;

const WORDS: [&str; 7] = ["total", "totals", "subtotal", "sum", "summe", "gesamt", "zwischensumme"];

/// What a label may have beside those. "Total eclipse" is a row.
const BESIDE: [&str; 5] = ["grand", "weight", "weights", "chance", "%"];

/// Takes out each entry that has such a label and holds the sum of those above it. In the last
/// entry, either is enough.
pub fn remove(entries: &mut Vec<Entry>, are_rolls: bool, notes: &mut Notes) {
    let last = entries.last().map(|last| last.line);
    let mut totals = Lines::default();
    let mut all = Sum::default();
    let mut since_total = Sum::default();
    entries.retain(|entry| {
        let mut cells = entry.text.split(COLUMN_JOINER);
        let has_label =
            cells.any(|cell| is_label(cell.split_once(": ").map_or(cell, |(_, text)| text)));
        let is_last = Some(entry.line) == last;
        let size = cell::share(&entry.chance).filter(|_| !are_rolls);
        let adds_up = size.is_some_and(|size| all.is(size) || since_total.is(size));
        let is_total = if is_last {
            is_label(&entry.chance)
                || has_label && size.is_some() && all.count > 1
                || adds_up && entry.text.is_empty()
        } else {
            has_label && adds_up
        };
        if is_total {
            totals.add(entry.line, &entry.text);
            since_total = Sum::default();
        } else {
            [&mut all, &mut since_total].into_iter().for_each(|sum| sum.add(size.unwrap_or(0.0)));
        }
        !is_total
    });
    notes.explain_of(&totals, "Taken as a total, not as a row");
}

fn is_label(text: &str) -> bool {
    let text = text.to_lowercase();
    let words = || text.split([' ', ':']).filter(|word| !word.is_empty());
    words().any(|word| WORDS.contains(&word))
        && words().all(|word| WORDS.contains(&word) || BESIDE.contains(&word))
}

#[derive(Default)]
struct Sum {
    size: f64,
    count: usize,
}

impl Sum {
    fn add(&mut self, size: f64) {
        self.size += size;
        self.count += 1;
    }

    /// Three rows of 33.3% have a total of 100%.
    fn is(&self, size: f64) -> bool {
        self.count > 1 && (self.size - size).abs() < 0.005 * size
    }
}
