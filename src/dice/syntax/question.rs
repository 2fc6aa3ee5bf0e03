//! What a roll may want to know of a pool.

use super::condition::Condition;
use super::die::End;

/// Ranks count from 1, and a rank or a set that is not there is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    Total,
    Size,
    Rank(End, usize),
    /// 1 or 0. Where that is all that is wanted of a rank, the odds have fewer cases to follow.
    RankMeets(End, usize, Condition),
    Count(Condition),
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
            Self::Total | Self::Size | Self::RankMeets(..) | Self::Count(_) => ("", 1),
        }
    }

    /// `dice` are in rising order. `None` on overflow.
    pub fn answer(self, dice: &[i64]) -> Option<i64> {
        let number = match self {
            Self::Total => return dice.iter().try_fold(0, |sum: i64, &die| sum.checked_add(die)),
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
