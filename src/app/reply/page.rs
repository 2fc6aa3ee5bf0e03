//! Long lists, a page at a time.

use std::ops::Range;

use super::{Button, Reply};
use crate::base::words::grouped;

/// One page of a list.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    /// From 0.
    number: usize,
    size: usize,
    items: usize,
}

impl Page {
    /// As many lines as a phone shows at once, and as fit in a message.
    pub const MAX_LINES: usize = 20;

    /// This page, or the last one if the list has since become shorter.
    pub fn numbered(number: usize, size: usize, items: usize) -> Self {
        Self { number: number.min(items.saturating_sub(1) / size), size, items }
    }

    pub fn range(self) -> Range<usize> {
        self.number * self.size..self.items.min((self.number + 1) * self.size)
    }

    /// Says where this page is, with a button for each label and other page, if there are any.
    pub fn add_to(self, reply: Reply, button: impl Fn((&str, usize)) -> Button) -> Reply {
        let here = self.number;
        let last = self.items.saturating_sub(1) / self.size;
        if last == 0 {
            return reply;
        }
        let Range { start, end } = self.range();
        let place =
            format!("{} to {} of {}", grouped(start + 1), grouped(end), grouped(self.items));
        page_turns(here, last).map(button).fold(reply.footer(place), Reply::button)
    }
}

/// The label and destination of each useful button on page `here` of `0..=last`. First and Last
/// are left out where Previous and Next go to the same page.
pub fn page_turns(here: usize, last: usize) -> impl Iterator<Item = (&'static str, usize)> {
    let turns = [
        ("First", (here > 1).then_some(0)),
        ("Previous", here.checked_sub(1)),
        ("Next", (here < last).then_some(here + 1)),
        ("Last", (here + 1 < last).then_some(last)),
    ];
    turns.into_iter().filter_map(|(label, page)| Some((label, page?)))
}
