//! The sum of what a command's draws gave.

use std::collections::HashMap;
use std::fmt;

use serde::Serialize;

use super::script::multiplied_money;
use crate::base::words::grouped;

/// Like results counted and like amounts added, in the order in which each first came up.
#[derive(Debug, Default)]
pub struct Haul {
    items: Vec<Item>,
    places: HashMap<(bool, String), usize>,
}

/// `2,340 gp`, or `3 × jasper`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Item {
    pub text: String,
    pub quantity: i128,
    /// Whether `text` is a unit that `quantity` measures, rather than a thing that it counts.
    pub is_amount: bool,
}

impl Haul {
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn into_items(self) -> Vec<Item> {
        self.items
    }

    pub(super) fn add_thing(&mut self, text: &str) {
        self.add(text, 1, false);
    }

    /// Adds a text that starts with a number, such as `1,200 gp`.
    pub(super) fn add_amount(&mut self, text: &str) {
        let number_ends = text.find(|it: char| !it.is_ascii_digit() && !"-,".contains(it));
        let (number, unit) = text.split_at(number_ends.unwrap_or(0));
        let (factor, unit) = multiplied_money(unit).unwrap_or((1, unit));
        let number = number.trim().replace(',', "").parse::<i64>().ok();
        match number.and_then(|number| number.checked_mul(factor)) {
            Some(quantity) => self.add(unit, quantity, true),
            None => self.add_thing(text),
        }
    }

    fn add(&mut self, text: &str, quantity: i64, is_amount: bool) {
        let text = text.trim().trim_end_matches('.');
        if text.is_empty() {
            return;
        }
        let place = self.places.entry((is_amount, text.to_lowercase())).or_insert_with(|| {
            self.items.push(Item { text: text.to_owned(), quantity: 0, is_amount });
            self.items.len() - 1
        });
        self.items[*place].quantity += i128::from(quantity);
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.is_amount, self.quantity) {
            (true, amount) if self.text.starts_with(char::is_alphabetic) => {
                write!(f, "{} {}", grouped(amount), self.text)
            }
            (false, 1) => f.write_str(&self.text),
            (_, count) => write!(f, "{} × {}", grouped(count), self.text),
        }
    }
}
