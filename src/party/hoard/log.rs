//! One change to the hoard.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Lot;
use super::lot::MAX_QUANTITY;
use super::owner::Owners;
use crate::base::ids::{Timestamp, UserId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub author: UserId,
    pub at: Timestamp,
    pub deed: Deed,
    pub moves: Vec<Move>,
    /// The id of the haul that it took, which an undo makes free again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub haul: Option<String>,
    /// Whose the holders were that it emptied, by their names in lower case. An undo gives them back.
    #[serde(default, skip_serializing_if = "Owners::is_empty")]
    pub emptied: Owners,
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
    /// The sum of all that there is no room to keep apart.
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
    /// One entry that does all that these did, unless there are none.
    pub fn sum(entries: Vec<Self>) -> Option<Self> {
        let (at, author) = entries.iter().map(|it| (it.at, it.author)).max_by_key(|it| it.0)?;
        // One person's changes need not cancel, so their sum can be more than a pile may hold.
        let mut sums = BTreeMap::<_, (Move, i128)>::new();
        for moved in entries.into_iter().flat_map(|entry| entry.moves) {
            let quantity = i128::from(moved.lot.quantity);
            sums.entry((moved.holder.to_lowercase(), moved.lot.key())).or_insert((moved, 0)).1 +=
                quantity;
        }
        let most = i128::from(MAX_QUANTITY);
        let mut moves = Vec::new();
        for (Move { holder, lot }, mut sum) in sums.into_values() {
            while sum != 0 {
                let part = sum.clamp(-most, most);
                moves.push(Move::gain(&holder, &lot.times(part as i64)));
                sum -= part;
            }
        }
        Some(Self { author, at, deed: Deed::Earlier, moves, haul: None, emptied: Owners::new() })
    }
}
