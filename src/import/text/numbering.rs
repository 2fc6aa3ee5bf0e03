//! Whether the numbers that start a text's lines are rolls: "1 Goblin", but not "10 gold".

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::lines;
use crate::import::chances::prefix::{self, Prefix};
use crate::import::stated_die;

/// How many lines are looked at.
const SAMPLE: usize = 1_000;

/// How a text writes its rolls.
#[derive(Clone, Copy)]
pub struct Numbering {
    pub has_marks: bool,
    pub dash_is_mark: bool,
    /// Every item is "1.", which Markdown counts up for itself.
    pub is_all_ones: bool,
}

/// The text with `6- Miss` as `6 or less Miss`, where a range below shows that the dash is no mark.
pub fn with_open_ends(text: &str) -> Cow<'_, str> {
    static OPEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^([-*] |)([0-9]+)[-–](:? .*\n+(?:[-*] )?[0-9]+(?:[-–][0-9]|\+))")
            .expect("the pattern is sound")
    });
    OPEN.replace_all(text, "${1}${2} or less${3}")
}

/// How the text is numbered, unless its numbers are more likely quantities or weights.
pub fn sniff(text: &str) -> Option<Numbering> {
    let sample: Vec<_> = lines(text).filter(|line| !line.is_heading).take(SAMPLE).collect();
    let rows =
        |dash_is_mark| sample.iter().filter_map(move |line| prefix::of(&line.text, dash_is_mark));
    let dash_is_mark = rows(false).any(|row| row.has_dash_mark() && !row.is_span());
    let rows: Vec<_> = rows(dash_is_mark).collect();
    let count = rows.len();
    let lowest = rows.iter().map(|row| row.bounds.0).min()?;
    let most = |test: fn(&Prefix) -> bool| rows.iter().filter(|row| test(row)).count() * 2 > count;

    let has_more_cells =
        most(|row| row.text.starts_with(['|', ';', ',']) || row.text.contains('\t'));
    let are_numbers_alone = most(|row| row.text.is_empty()) && count * 3 > sample.len() * 2;
    if has_more_cells || are_numbers_alone {
        return None;
    }

    let has_marks = most(|row| row.mark.is_some());
    let is_all_ones = has_marks && count > 1 && rows.iter().all(|row| row.bounds == (1, 1));
    let mut above = sample.iter().take_while(|line| prefix::of(&line.text, false).is_none());
    let has_die = above.any(|line| stated_die::leading(&line.text).is_some());
    let starts_a_die = lowest <= 3 || matches!(lowest, 11 | 111);
    let has_span = rows.iter().any(Prefix::is_span);
    // Every line but a title.
    let are_all =
        rows.len() + usize::from(prefix::of(&sample[0].text, false).is_none()) == sample.len();
    // A wrapped line that starts with a number may come between two rows.
    let continues =
        |at: usize| rows[at.saturating_sub(2)..at].iter().any(|above| is_next(above, &rows[at]));
    // Some of a text's lists may be all ones, and others count up.
    let are_lists = has_marks && (1..count).all(|at| continues(at) || rows[at].bounds == (1, 1));
    let in_step = 1 + (1..count).filter(|&at| are_lists || continues(at)).count();

    let is_numbered = if count == 1 {
        are_all && lowest == 1 && (has_marks || has_die)
    } else if (has_die && are_all) || (starts_a_die && are_all && most(|row| row.is_span())) {
        true
    } else if has_marks || (has_die && starts_a_die) {
        is_all_ones || in_step * 2 >= count || rows.is_sorted_by(|a, b| a.bounds.1 < b.bounds.0)
    } else if !has_span && sample.iter().any(|line| line.text.contains('\t')) {
        // Between tabs a number is a cell of its own, and may well be a weight.
        lowest <= 1 && in_step == count
    } else {
        let is_enough = has_span || count >= 4 || (lowest <= 1 && count * 2 > sample.len());
        starts_a_die && is_enough && in_step > 1 && in_step * 3 >= count * 2
    };
    is_numbered.then_some(Numbering { has_marks, dash_is_mark, is_all_ones })
}

/// Whether `row` carries on from `above`, allowing a range a slip of one either way.
fn is_next(above: &Prefix, row: &Prefix) -> bool {
    let last = above.bounds.1;
    let next = row.bounds.0;
    stated_die::follows(last, next) || (row.is_span() && next >= last && last.abs_diff(next) <= 2)
}
