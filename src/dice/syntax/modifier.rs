//! The modifiers that are written after a pool of dice.

use std::ops::Range;

use super::condition::Condition;
use super::die::End;
use super::trigger::Trigger;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    Select(Selection),
    Reroll(Trigger, Repeat),
    /// Once, and at most so many dice in the whole pool.
    RerollAtMost(Trigger, usize),
    /// So many of the lowest or highest dice, once.
    RerollRanked(End, usize),
    Explode(Trigger, Explosion),
    /// A chain, which adds at most so many dice to the whole pool.
    ExplodeAtMost(Trigger, usize),
    /// For each die picked out, another is taken off the total. Those are no part of the pool.
    Implode(Trigger),
    Clamp(Clamp),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    Keep(End, usize),
    Drop(End, usize),
    /// A drop of the dice that `adv2` added, which comes before every other modifier.
    DropSpares(End, usize),
    /// Leaning low, where there is no exact middle.
    KeepMiddle(usize),
    KeepShowing(Trigger),
    DropShowing(Trigger),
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
    CompoundPenetrate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clamp {
    AtLeast(i64),
    AtMost(i64),
}

/// What each die is worth: its value, unless successes or failures are counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scoring {
    pub success: Option<Trigger>,
    pub failure: Option<Condition>,
    pub double: Option<Condition>,
    /// In a sum, the dice that are taken off and not added.
    pub negative: Option<Condition>,
    /// Whether each 10 makes up for one 1.
    pub excuses: bool,
}

/// How the dice are shown, which leaves their total alone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Look {
    /// The end that comes first, if they are sorted.
    pub first: Option<End>,
    pub bold: Vec<Condition>,
    pub botch: Option<Condition>,
}

impl Modifier {
    pub fn adds_dice(self) -> bool {
        match self {
            Self::Explode(_, explosion) => !explosion.compounds(),
            _ => matches!(self, Self::ExplodeAtMost(..)),
        }
    }

    /// Whether it may give a die a value that is not one of its faces.
    pub fn leaves_the_faces(&self) -> bool {
        match self {
            Self::Explode(_, explosion) => explosion.compounds() || explosion.penalty() > 0,
            _ => matches!(self, Self::Clamp(_)),
        }
    }

    /// Whether the extra dice of an explosion that is written after it can inherit it.
    pub fn is_inherited(self) -> bool {
        matches!(self, Self::Reroll(..) | Self::Clamp(_))
    }

    /// Whether what it does to one die depends on the others.
    pub fn is_collective(self) -> bool {
        matches!(
            self,
            Self::Select(_)
                | Self::RerollAtMost(..)
                | Self::RerollRanked(..)
                | Self::ExplodeAtMost(..)
        )
    }
}

impl Selection {
    /// Which of `count` dice stay, with the lowest at rank 0. All may, if it goes by their values.
    pub fn ranks(self, count: usize) -> Range<usize> {
        use End::{Highest, Lowest};
        match self {
            Self::Keep(Lowest, number) => 0..number.min(count),
            Self::Keep(Highest, number) => count.saturating_sub(number)..count,
            Self::Drop(Lowest, number) | Self::DropSpares(Lowest, number) => {
                number.min(count)..count
            }
            Self::Drop(Highest, number) | Self::DropSpares(Highest, number) => {
                0..count.saturating_sub(number)
            }
            Self::KeepMiddle(number) => {
                let start = count.saturating_sub(number) / 2;
                start..count.min(start + number)
            }
            Self::KeepShowing(_) | Self::DropShowing(_) => 0..count,
        }
    }

    /// What it picks out and whether those stay, if it goes by the dice's values.
    pub fn by_value(self) -> Option<(Trigger, bool)> {
        match self {
            Self::KeepShowing(trigger) => Some((trigger, true)),
            Self::DropShowing(trigger) => Some((trigger, false)),
            _ => None,
        }
    }

    /// The fewest and the most dice that stay of so many.
    pub fn kept(self, (fewest, most): (i64, i64)) -> (i64, i64) {
        let kept = |count: i64| self.ranks(count as usize).len() as i64;
        (if self.by_value().is_some() { 0 } else { kept(fewest) }, kept(most))
    }
}

impl Explosion {
    /// What is taken off each extra die.
    pub fn penalty(self) -> i64 {
        matches!(self, Self::Penetrate | Self::CompoundPenetrate).into()
    }

    pub fn compounds(self) -> bool {
        matches!(self, Self::Compound | Self::CompoundPenetrate)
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
    /// The face that is excused, and the one that excuses it.
    pub const EXCUSING: [i64; 2] = [1, 10];

    #[inline]
    pub fn counts(&self) -> bool {
        self.success.is_some() || self.failure.is_some()
    }

    pub fn is_plain_sum(&self) -> bool {
        !self.counts() && self.negative.is_none()
    }

    #[inline]
    pub fn worth(&self, value: i64) -> i64 {
        let meets = |condition: Option<Condition>| condition.is_some_and(|it| it.holds(value));
        if !self.counts() {
            return if meets(self.negative) { -value } else { value };
        }
        let succeeds = self.success.is_some_and(|it| it.holds(value));
        let successes = if succeeds { 1 + i64::from(meets(self.double)) } else { 0 };
        successes - i64::from(meets(self.failure))
    }
}
