//! What is allowed in a table but probably not meant.

use std::fmt;

use super::Range;
use super::machine::Probability;
use crate::base::words::percent;

/// A likely mistake. Rows are held by index and shown from `#1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Warning {
    /// The row takes the running total past 100%.
    CutShort { row: usize, set: Probability, real: Probability },
    /// Earlier or fixed rows leave this one nothing.
    CrowdedOut { row: usize },
    /// The row's own chance or weight is 0.
    Zero { row: usize },
    /// The die cannot roll anything in the row's range.
    OffTheDie { row: usize, range: Range },
    /// An earlier row holds some of this row's rolls, and wins them.
    Overlap { row: usize, earlier: usize, rolls: Range, hidden: bool },
    /// No row holds these rolls.
    Gap { rolls: Range, rerolled: bool },
}

impl Warning {
    /// The row that it is about, if it is about one.
    pub fn row(&self) -> Option<usize> {
        match *self {
            Self::CutShort { row, .. }
            | Self::CrowdedOut { row }
            | Self::Zero { row }
            | Self::OffTheDie { row, .. }
            | Self::Overlap { row, .. } => Some(row),
            Self::Gap { .. } => None,
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::CutShort { row, set, real } => write!(
                f,
                "Row #{} is cut short from {set} to {}: the chances add up to more than 100%.",
                row + 1,
                percent(real.to_f64())
            ),
            Self::CrowdedOut { row } => {
                write!(f, "Row #{} can never come up: other rows take the whole 100%.", row + 1)
            }
            Self::Zero { row } => write!(f, "Row #{} can never come up: its chance is 0.", row + 1),
            Self::OffTheDie { row, range } => write!(
                f,
                "Row #{} can never come up without a modifier: the die does not roll {range}.",
                row + 1
            ),
            Self::Overlap { row, earlier, rolls, hidden } => write!(
                f,
                "Rows #{0} and #{1} overlap at {rolls}. The first wins, so #{1} {2}.",
                earlier + 1,
                row + 1,
                if hidden { "can never come up" } else { "is cut short" }
            ),
            Self::Gap { rolls, rerolled } => write!(
                f,
                "There is a gap: no row holds {rolls}, so such a roll {}.",
                if rerolled { "is rerolled" } else { "gives the default" }
            ),
        }
    }
}
