//! Games with rules of their own. To the rest of the dice a game is an ordinary tree to roll and a
//! judge of the result, so a new one is a file here and a line in [`GAMES`].

mod cthulhu;
mod forged;
mod pbta;
mod savage;
#[cfg(test)]
mod tests;

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::cursor::Cursor;
use super::error::DiceError;
use super::odds::Odds;
use super::parse::{check_sign, comment, notation};
use super::roller::Tray;
use super::tree::Node;

const GAMES: [Listing; 4] = [savage::LISTING, forged::LISTING, cthulhu::LISTING, pbta::LISTING];

/// How a game is typed.
pub struct Listing {
    word: &'static str,
    name: &'static str,
    /// What may follow the word, to finish the sentence "It takes …".
    takes: &'static str,
    example: &'static str,
    /// Reads what follows the word. `None` if that is missing or out of range.
    read: fn(&mut Cursor<'_>) -> Option<Arc<dyn Game>>,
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

/// Whether the name of a game comes next.
pub fn starts_game(mut cursor: Cursor<'_>) -> bool {
    GAMES.iter().any(|listing| cursor.eat_word(listing.word))
}

/// Reads a game's roll, if one comes next, and leaves the cursor at its comment.
pub fn read(cursor: &mut Cursor<'_>) -> Result<Option<Arc<dyn Game>>, DiceError> {
    let start = cursor.position();
    let Some(listing) = GAMES.iter().find(|listing| cursor.eat_word(listing.word)) else {
        return Ok(None);
    };
    let Listing { name, takes, example, .. } = listing;
    let error = |message: String, span| DiceError::new(message).at(span).example(example);
    let Some(game) = (listing.read)(cursor) else {
        return Err(error(format!("{name} takes {takes}."), start..cursor.word_span().end));
    };
    let rest = cursor.after_spaces();
    if comment(*cursor).is_err() || looks_like_an_option(rest) {
        let message = format!("{name} has no such modifier. It takes {takes}.");
        return Err(error(message, rest.word_span()));
    }
    Ok(Some(game))
}

/// Whether a word such as `b1`, which another game would take, comes next.
fn looks_like_an_option(mut cursor: Cursor<'_>) -> bool {
    cursor.sees(char::is_alphabetic) && {
        let is_check = check_sign(&mut { cursor }).is_some();
        cursor.advance();
        is_check || cursor.sees_digit()
    }
}

/// The tree of notation that a game has written for itself.
fn tree(dice: &str) -> Node {
    notation(&mut Cursor::new(dice)).expect("a game's own dice are valid notation").tree
}

/// Reads a number that must be there and be in the range.
fn number(cursor: &mut Cursor<'_>, range: RangeInclusive<i64>) -> Option<i64> {
    cursor.skip_spaces();
    cursor.signed_number().ok()?.filter(|number| range.contains(number))
}

/// Reads any run of `+1` and `-2`, and sums it.
fn bonus(cursor: &mut Cursor<'_>) -> Option<i64> {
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
fn signed(bonus: i64) -> String {
    if bonus == 0 { String::new() } else { format!("{bonus:+}") }
}

/// The chance of each of `outcomes` outcomes, where the total alone decides among them.
fn by_total(totals: &Odds, outcomes: usize, judge: impl Fn(i64) -> usize) -> Vec<f64> {
    (0..outcomes).map(|outcome| totals.chance_that(|total| judge(total) == outcome)).collect()
}
