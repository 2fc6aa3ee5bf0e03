//! The Take button, which adds a draw's haul to the party's hoard.

use serde::{Deserialize, Serialize};

use super::changes::receipt;
use super::ledger::Held;
use crate::command::{Call, Command, Error, Result};
use crate::hoard::{Deed, Lot, Move, PARTY};
use crate::random::Seed;
use crate::reply::{Line, Reply};
use crate::store::Document;
use crate::store::buttons::MAX_BUTTON_DAYS;
use crate::table::Item;

#[derive(Serialize, Deserialize)]
pub struct Take {
    /// Marked as taken in the transaction that books it, so that no fault or race can add it twice.
    id: String,
    lots: Vec<Lot>,
}

#[derive(Serialize, Deserialize)]
struct Taken {}

impl Document for Taken {
    const KIND: &str = "taken haul";
    /// A private draw's button is made anew when it is revealed.
    const DAYS: Option<i64> = Some(2 * MAX_BUTTON_DAYS);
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
        let mut held = Held::new(call).await?;
        if held.change.document::<Taken>(&self.id).await?.is_some() {
            return Err(Error::input("That haul has been taken already."));
        }
        held.change.save_document(&self.id, &Taken {}).await?;
        let moves = Vec::from_iter(self.lots.iter().map(|lot| Move::gain(PARTY, lot)));
        let deed = call
            .caller
            .name
            .as_ref()
            .map_or("Taken".into(), |name| Line::new().user(name).text(" takes the haul"));
        receipt(call, deed, &held.book(Deed::Take, &moves).await?, PARTY, &moves)
    }
}
