//! What a game provides, and the pieces that games share.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::language::cursor::Cursor;
use crate::language::odds::Odds;
use crate::language::parse::{Grammar, notation};
use crate::language::roller::Tray;
use crate::language::tree::Node;

/// How a game is typed.
pub struct Listing {
    pub word: &'static str,
    pub name: &'static str,
    /// What may follow the word, to finish the sentence "It takes …".
    pub takes: &'static str,
    pub example: &'static str,
    /// Reads what follows the word. `None` if that is missing or out of range.
    pub read: fn(&mut Cursor<'_>) -> Option<Arc<dyn Game>>,
}

/// One roll of a game, with its skill, pool or modifier filled in.
pub trait Game: Debug + Send + Sync {
    /// The dice to roll, which give the total.
    fn dice(&self) -> Node;

    /// How the roll was read, in words.
    fn reading(&self) -> String;

    /// The names of the outcomes, from the worst to the best.
    fn outcomes(&self) -> &'static [&'static str];

    /// The index of the outcome that a roll has.
    fn judge(&self, total: i64, tray: &Tray) -> usize;

    /// The chance of each outcome, given the odds of the totals.
    fn chances(&self, totals: &Odds) -> Vec<f64>;

    /// What to say in place of the outcome's name, when there is more to say.
    fn remark(&self, _total: i64, _outcome: usize) -> Option<String> {
        None
    }

    /// Whether low totals are the good ones.
    fn rolls_under(&self) -> bool {
        false
    }
}

/// The tree of notation that a game has written for itself.
pub fn tree(dice: &str) -> Node {
    notation(&mut Cursor::new(dice), Grammar::Typed)
        .expect("a game's own dice are valid notation")
        .tree
}

/// Reads a number that must be there and be in the range.
pub fn number(cursor: &mut Cursor<'_>, range: RangeInclusive<i64>) -> Option<i64> {
    cursor.skip_spaces();
    cursor.signed_number().ok()?.filter(|number| range.contains(number))
}

/// Reads any run of `+1` and `-2`, and sums it.
pub fn bonus(cursor: &mut Cursor<'_>) -> Option<i64> {
    let mut sum = 0;
    loop {
        let mut ahead = cursor.after_spaces();
        let Some(sign) = ahead.eat_one_of(&[("+", 1), ("-", -1)]) else {
            return Some(sum).filter(|sum: &i64| sum.abs() <= 100);
        };
        *cursor = ahead;
        sum += sign * number(cursor, -100..=100)?;
    }
}

/// A bonus as it is written after dice: `+2`, `-1`, or nothing for 0.
pub fn signed(bonus: i64) -> String {
    if bonus == 0 { String::new() } else { format!("{bonus:+}") }
}

/// The chance of each of `outcomes` outcomes, where the total alone decides among them.
pub fn by_total(totals: &Odds, outcomes: usize, judge: impl Fn(i64) -> usize) -> Vec<f64> {
    (0..outcomes).map(|outcome| totals.chance_that(|total| judge(total) == outcome)).collect()
}
