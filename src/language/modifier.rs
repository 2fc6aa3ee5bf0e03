//! The modifiers that are written after a pool of dice.

use std::ops::Range;

use super::condition::Condition;
use super::die::End;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    Select(Selection),
    Reroll(Condition, Repeat),
    Explode(Condition, Explosion),
    Clamp(Clamp),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    Keep(End, usize),
    Drop(End, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeat {
    Once,
    UntilItStops,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Explosion {
    /// One extra die, which does not explode itself.
    Once,
    /// Extra dice, again and again.
    Chain,
    /// A chain whose extra dice are each worth 1 less.
    Penetrate,
    /// A chain that is added into the die that started it.
    Compound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clamp {
    AtLeast(i64),
    AtMost(i64),
}

/// What each die is worth: its value, or its successes if there is a `success` to meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scoring {
    pub success: Option<Condition>,
    pub failure: Option<Condition>,
    pub double: Option<Condition>,
}

impl Modifier {
    pub fn adds_dice(self) -> bool {
        matches!(self, Self::Explode(_, explosion) if explosion != Explosion::Compound)
    }

    /// Whether it may give a die a value that is not one of its faces.
    pub fn leaves_the_faces(&self) -> bool {
        use Explosion::{Compound, Penetrate};
        matches!(self, Self::Clamp(_) | Self::Explode(_, Compound | Penetrate))
    }

    /// Whether it also applies to the extra dice of an explosion that is written after it.
    pub fn is_inherited(self) -> bool {
        matches!(self, Self::Reroll(..) | Self::Clamp(_))
    }
}

impl Selection {
    /// Which of `count` dice stay, with the lowest at rank 0.
    pub fn ranks(self, count: usize) -> Range<usize> {
        match self {
            Self::Keep(End::Lowest, number) => 0..number.min(count),
            Self::Keep(End::Highest, number) => count.saturating_sub(number)..count,
            Self::Drop(End::Lowest, number) => number.min(count)..count,
            Self::Drop(End::Highest, number) => 0..count.saturating_sub(number),
        }
    }
}

impl Explosion {
    /// What is taken off each extra die.
    pub fn penalty(self) -> i64 {
        (self == Self::Penetrate).into()
    }
}

impl Clamp {
    pub fn apply(self, value: i64) -> i64 {
        match self {
            Self::AtLeast(least) => value.max(least),
            Self::AtMost(most) => value.min(most),
        }
    }
}

impl Scoring {
    #[inline]
    pub fn worth(&self, value: i64) -> i64 {
        let Some(success) = self.success else { return value };
        let meets = |condition: Option<Condition>| condition.is_some_and(|it| it.holds(value));
        let successes = if success.holds(value) { 1 + i64::from(meets(self.double)) } else { 0 };
        successes - i64::from(meets(self.failure))
    }
}
