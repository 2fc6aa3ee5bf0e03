//! What a roll may want to know of a pool.

use std::ops::Range;

use super::condition::Condition;
use super::die::End;
use super::modifier::Selection;

/// Ranks count from 1, and a rank or a set that is not there is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    Total,
    Size,
    Rank(End, usize),
    /// 1 or 0. Where that is all that is wanted of a rank, the odds have fewer cases to follow.
    RankMeets(End, usize, Condition),
    Count(Condition),
    /// The total of the dice that are kept from one end.
    Kept(End, usize),
    /// The total of those that are left when some are dropped from one end.
    Left(End, usize),
    /// The size of the matching set of this rank, the largest first.
    Same(usize),
    Run,
}

impl Question {
    /// The function that asks it, and the rank that is given to that.
    pub fn written(self) -> (&'static str, usize) {
        match self {
            Self::Rank(End::Highest, rank) => ("high", rank),
            Self::Rank(End::Lowest, rank) => ("low", rank),
            Self::Same(rank) => ("same", rank),
            Self::Run => ("run", 1),
            _ => ("", 1),
        }
    }

    /// What asks for the total of a pool after these selections, if one question can.
    pub fn after(selections: &[Selection]) -> Option<Self> {
        match *selections {
            [Selection::Keep(end, number)] => Some(Self::Kept(end, number)),
            [Selection::Drop(end, number)] => Some(Self::Left(end, number)),
            _ => None,
        }
    }

    /// Which of so many dice it adds up, with the lowest at rank 0.
    pub fn summed(self, count: usize) -> Range<usize> {
        match self {
            Self::Kept(end, number) => Selection::Keep(end, number).ranks(count),
            Self::Left(end, number) => Selection::Drop(end, number).ranks(count),
            _ => 0..count,
        }
    }

    /// `dice` are in rising order. `None` on overflow.
    pub fn answer(self, dice: &[i64]) -> Option<i64> {
        let number = match self {
            Self::Total | Self::Kept(..) | Self::Left(..) => {
                let mut summed = dice[self.summed(dice.len())].iter();
                return summed.try_fold(0, |sum: i64, &die| sum.checked_add(die));
            }
            Self::Rank(End::Lowest, rank) => return Some(*dice.get(rank - 1).unwrap_or(&0)),
            Self::Rank(End::Highest, rank) => {
                return Some(*dice.iter().nth_back(rank - 1).unwrap_or(&0));
            }
            Self::RankMeets(end, rank, test) => {
                test.holds(Self::Rank(end, rank).answer(dice)?).into()
            }
            Self::Size => dice.len(),
            Self::Count(condition) => dice.iter().filter(|&&die| condition.holds(die)).count(),
            Self::Same(rank) => {
                let mut sets: Vec<_> = dice.chunk_by(i64::eq).map(<[_]>::len).collect();
                sets.sort_unstable();
                sets.into_iter().nth_back(rank - 1).unwrap_or(0)
            }
            Self::Run => {
                let runs = dice.chunk_by(|low, high| high.abs_diff(*low) <= 1);
                runs.map(|run| run.chunk_by(i64::eq).count()).max().unwrap_or(0)
            }
        };
        number.try_into().ok()
    }
}
