//! A change of hit points as it is typed.

use crate::command::{Error, Result};
use crate::fight::{HitPoints, Wound};
use crate::words::is_digits;

/// Such as `-2d6+3`, whose first sign covers all the rest, `-8d6 half` or `=20/45`.
pub struct Change {
    pub sign: char,
    pub wound: Wound,
    /// With any comment.
    pub dice: String,
    pub scale: Option<Scale>,
    /// With a new maximum.
    pub most: Option<HitPoints>,
}

#[derive(Clone, Copy)]
pub enum Scale {
    Half,
    Double,
}

impl Scale {
    fn of(word: &str) -> Option<Self> {
        match word.trim_matches(['(', ')', '[', ']']).to_lowercase().as_str() {
            "half" | "halved" => Some(Self::Half),
            "double" | "doubled" => Some(Self::Double),
            _ => None,
        }
    }

    /// Half is rounded down.
    pub fn applied_to(self, amount: i64) -> i64 {
        match self {
            Self::Half => amount / 2,
            Self::Double => amount.saturating_mul(2),
        }
    }

    pub fn participle(self) -> &'static str {
        match self {
            Self::Half => "halved",
            Self::Double => "doubled",
        }
    }
}

impl Change {
    pub fn parse(text: &str) -> Result<Self> {
        let mut characters = text.trim().chars();
        let (sign, wound) = match characters.next() {
            Some('-' | '−' | '–') => ('-', Wound::Damage),
            Some('+') => ('+', Wound::Healing),
            Some('=') => ('=', Wound::Set),
            _ => {
                return Err(Error::input(
                    "A change starts with - for damage, + for healing, or = to set the hit points.",
                ));
            }
        };
        let text = characters.as_str();
        let (dice, comment) = text.split_at(text.find(" #").unwrap_or(text.len()));
        let dice = dice.trim();
        let scaled = dice.rsplit_once(' ').filter(|_| wound != Wound::Set);
        let (dice, scale) = match scaled.and_then(|(dice, word)| Some((dice, Scale::of(word)?))) {
            Some((dice, scale)) => (dice.trim_end(), Some(scale)),
            None => (dice, None),
        };
        if wound == Wound::Damage && has_unclear_sign(dice) {
            return Err(Error::input(
                "That could be read two ways. Put all the damage in brackets, as in -(5+3).",
            ));
        }
        let (dice, most) = match now_and_most(dice).filter(|_| wound == Wound::Set) {
            Some((now, most)) => (now, Some(HitPoints::new(most)?)),
            None => (dice, None),
        };
        Ok(Self { sign, wound, dice: format!("{dice}{comment}"), scale, most })
    }
}

/// In `-5-3` and `-d8-2d6` the second minus is meant as more damage, and in `-10+3` the plus as less.
fn has_unclear_sign(damage: &str) -> bool {
    let is_sum =
        damage.contains(['+', '-']) && damage.split(['+', '-']).all(|term| is_digits(term.trim()));
    let starts_with_dice = |term: &str| {
        term.trim_start_matches(|it: char| it.is_ascii_digit() || it == ' ')
            .strip_prefix('d')
            .is_some_and(|sides| sides.starts_with(char::is_numeric))
    };
    !damage.starts_with('(') && (is_sum || damage.split('-').skip(1).any(starts_with_dice))
}

/// The two sides of `20/45`.
fn now_and_most(text: &str) -> Option<(&str, i64)> {
    let (now, most) = text.split_once('/').filter(|(now, _)| is_digits(now.trim()))?;
    Some((now, most.trim().parse().ok()?))
}
