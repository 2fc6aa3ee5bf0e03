//! Long lists, a page at a time.

use std::ops::Range;

use crate::app::action::{Action, Button, Pressers};
use crate::app::page_turns::page_turns;
use crate::app::reply::{Line, Reply};
use crate::words::{grouped, shortened};

/// One page of a list.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    /// From 0.
    number: usize,
    size: usize,
    items: usize,
}

impl Page {
    /// As many lines as are easy to take in, and fit in a message.
    const SIZE: usize = 20;

    /// This page, or the last one if the list has since become shorter.
    pub fn numbered(number: usize, items: usize) -> Self {
        Self { number: number.min(items.saturating_sub(1) / Self::SIZE), size: Self::SIZE, items }
    }

    pub fn holding(item: usize, items: usize) -> Self {
        Self::numbered(item / Self::SIZE, items)
    }

    /// The whole list, for the terminal.
    pub fn whole(items: usize) -> Self {
        Self { number: 0, size: items.max(1), items }
    }

    pub fn range(self) -> Range<usize> {
        self.number * self.size..self.items.min((self.number + 1) * self.size)
    }

    /// Says where this page is, with buttons to the others, if there are any.
    pub fn add_to(
        self,
        reply: Reply,
        pressers: Pressers,
        turn_to: impl Fn(usize) -> Action,
    ) -> Reply {
        let (here, last) = (self.number, self.items.saturating_sub(1) / self.size);
        if last == 0 {
            return reply;
        }
        let button = |(label, page)| Button::new(label, turn_to(page)).only_for(pressers);
        let Range { start, end } = self.range();
        let place =
            format!("{} to {} of {}", grouped(start + 1), grouped(end), grouped(self.items));
        page_turns(here, last).map(button).fold(reply.footer(place), Reply::button)
    }
}

/// As much of a person's text as takes `room` in a message, escapes included.
pub fn fitted(text: &str, room: usize) -> String {
    let size = |text: &str| Line::new().user(text).size();
    let mut kept = shortened(text, room).into_owned();
    while size(&kept) > room && kept.chars().count() > 1 {
        kept = shortened(&kept, kept.chars().count() * room / size(&kept)).into_owned();
    }
    kept
}
