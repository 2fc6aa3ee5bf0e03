//! One change to the hoard.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Lot;
use crate::ids::{Timestamp, UserId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub author: UserId,
    pub at: Timestamp,
    pub deed: Deed,
    pub moves: Vec<Move>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    Add,
    Take,
    Remove,
    Give,
    Split,
    Gamble,
    Undo,
    /// The sum of all that is too old to be kept apart.
    Earlier,
}

/// What one holder gains, or with a negative quantity loses.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Move {
    pub holder: String,
    pub lot: Lot,
}

impl Move {
    pub fn gain(holder: &str, lot: &Lot) -> Self {
        Self { holder: holder.to_owned(), lot: lot.clone() }
    }

    pub fn reversed(&self) -> Self {
        Self::gain(&self.holder, &self.lot.times(-self.lot.quantity))
    }
}

impl Entry {
    /// One entry that does all that this first one of the log and the next did.
    pub fn folded_with(self, next: Self) -> Self {
        let mut sums = BTreeMap::<_, Move>::new();
        for it in self.moves.into_iter().chain(next.moves) {
            let sum = sums.entry((it.holder.to_lowercase(), it.lot.key()));
            sum.and_modify(|sum| sum.lot.quantity += it.lot.quantity).or_insert(it);
        }
        let moves = sums.into_values().filter(|it| it.lot.quantity != 0).collect();
        Self { deed: Deed::Earlier, moves, ..next }
    }
}
