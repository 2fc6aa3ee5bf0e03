//! The Take button, which adds a draw's haul to the party's hoard.

use serde::{Deserialize, Serialize};

use super::changes::receipt;
use super::draft::changing;
use crate::app::reply::{Line, Reply};
use crate::app::{Call, Command, Result};
use crate::base::random::Seed;
use crate::party::hoard::{Lot, Move, PARTY};
use crate::table::Item;

#[derive(Serialize, Deserialize)]
pub struct Take {
    /// Marked as taken in the transaction that books it, so that no fault or race can add it twice.
    id: String,
    lots: Vec<Lot>,
}

impl Take {
    /// `None` if there is nothing to take.
    pub fn of<'a>(items: impl Iterator<Item = &'a Item>) -> Option<Self> {
        let lots = Vec::from_iter(items.filter_map(Lot::drawn));
        (!lots.is_empty()).then(|| Self { id: Seed::fresh().to_string(), lots })
    }
}

impl Command for Take {
    const PATH: &str = "hoard take";

    async fn run(self, call: &Call) -> Result<Reply> {
        let moves = Vec::from_iter(self.lots.iter().map(|lot| Move::gain(PARTY, lot)));
        let deed = call
            .caller
            .name
            .as_ref()
            .map_or("Taken".into(), |name| Line::new().user(name).text(" takes the haul"));
        let hoard = changing(call, |draft| draft.take(&self.id, &moves)).await?;
        receipt(call, deed, &hoard, PARTY, &moves)
    }
}
