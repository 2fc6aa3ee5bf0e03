//! All that one command asks for: rolls set apart by `;`, each with its repeat count and comment.

use std::sync::Arc;

use super::condition::Condition;
use super::cursor::Cursor;
use super::error::DiceError;
use super::games::{self, Game};
use super::limits::{MAX_ROLLS, check_length};
use super::parse::{Keywords, comment, notation, starts_roll};
use super::tree::Node;

/// One or more rolls.
#[derive(Clone, Debug)]
pub struct Script(Vec<Roll>);

#[derive(Clone, Debug)]
pub struct Roll {
    /// The notation as it was typed, without the repeat count and the comment.
    pub text: String,
    pub times: usize,
    pub comment: Option<String>,
    pub(super) tree: Node,
    pub(super) keywords: Keywords,
    pub(super) judge: Judge,
    /// Where the sum, and then all of the notation, ends in the text that was parsed.
    pub(super) ends: (usize, usize),
}

/// What is made of a roll's total.
#[derive(Clone, Debug)]
pub enum Judge {
    Nobody,
    Check(Condition),
    Game(Arc<dyn Game>),
}

impl Script {
    pub fn parse(text: &str) -> Result<Self, DiceError> {
        check_length(text)?;
        let rolls = segments(text).map(Roll::parse).collect::<Result<Vec<_>, _>>()?;
        match rolls.iter().fold(0, |all: usize, roll| all.saturating_add(roll.times)) {
            0 => Err(DiceError::new("There is nothing to roll.")),
            1..=MAX_ROLLS => Ok(Self(rolls)),
            count => Err(too_many_rolls(count)),
        }
    }

    pub fn rolls(&self) -> &[Roll] {
        &self.0
    }
}

impl Roll {
    pub(super) fn parse(text: &str) -> Result<Self, DiceError> {
        Self::read(text)
            .map_err(|error| error.within(text).checking_fix(|fix| Self::read(fix).is_ok()))
    }

    fn read(text: &str) -> Result<Self, DiceError> {
        let mut cursor = Cursor::new(text).after_spaces();
        let times = repeat_count(&mut cursor, |_| false)?;
        let start = cursor.position();
        let (tree, keywords, judge, sum_end) = match games::read(&mut cursor)? {
            Some(game) => (game.dice(), Keywords::default(), Judge::Game(game), cursor.position()),
            None => {
                let read = notation(&mut cursor)?;
                (
                    read.tree,
                    read.keywords,
                    read.check.map_or(Judge::Nobody, Judge::Check),
                    read.sum_end,
                )
            }
        };
        let ends = (sum_end, cursor.position());
        let text = text[start..cursor.position()].to_owned();
        Ok(Self { text, times, comment: comment(cursor)?, tree, keywords, judge, ends })
    }

    /// What the total must meet, if the roll is a check.
    pub fn check(&self) -> Option<Condition> {
        if let Judge::Check(condition) = self.judge { Some(condition) } else { None }
    }

    /// Whether low totals are the good ones.
    pub fn rolls_under(&self) -> bool {
        match &self.judge {
            Judge::Nobody => false,
            Judge::Check(condition) => condition.favours_low(),
            Judge::Game(game) => game.rolls_under(),
        }
    }
}

/// The text of each roll. A `;` with nothing before or after it is harmless.
pub(super) fn segments(text: &str) -> impl Iterator<Item = &str> {
    let is_blank = |segment: &str| Cursor::new(segment).after_spaces().is_at_end();
    text.split([';', '；']).map(str::trim).filter(move |segment| !is_blank(segment))
}

pub(super) fn too_many_rolls(count: usize) -> DiceError {
    DiceError::limit("rolls in one command", MAX_ROLLS, count).example("6 4d6d1")
}

/// Reads the `6` of `6 4d6`, `6#4d6` or `6x4d6`, or else gives 1.
pub(super) fn repeat_count(
    cursor: &mut Cursor<'_>,
    starts_macro: impl Fn(Cursor<'_>) -> bool,
) -> Result<usize, DiceError> {
    let mut ahead = *cursor;
    let Some(count) = ahead.number()? else { return Ok(1) };
    let span = cursor.position()..ahead.position();
    let starts = |it: Cursor<'_>| starts_roll(it) || games::starts_game(it) || starts_macro(it);
    // `3 10+d6` is three rolls, `3#+d20` too; `3 10` is a slip, and `3x10+d6` a product.
    let leads_to_dice = |mut it: Cursor<'_>| {
        it.skip_while(|next| next.is_ascii_digit() || " +-*/".contains(next));
        starts(it) || it.sees_dice()
    };
    let next = ahead.after_spaces();
    let roll = if let Some(roll) = next.after("#").map(Cursor::after_spaces) {
        Some(roll).filter(|&roll| leads_to_dice(roll))
    } else if next.follows_space() && (starts(next) || next.sees_digit() && leads_to_dice(next)) {
        Some(next)
    } else {
        next.after("x").map(Cursor::after_spaces).filter(|&roll| {
            starts(roll) || roll.after("+").or(roll.after("-")).is_some_and(Cursor::sees_dice)
        })
    };
    let Some(roll) = roll else { return Ok(1) };
    *cursor = roll;
    match usize::try_from(count).unwrap_or(usize::MAX) {
        0 => Err(DiceError::new("A roll is repeated at least once.").at(span).example("6 4d6d1")),
        count @ 1..=MAX_ROLLS => Ok(count),
        count => Err(too_many_rolls(count).at(span)),
    }
}
