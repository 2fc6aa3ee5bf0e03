//! Drawing from a table, through its dice and its nested tables.

mod drawing;
mod error;
mod haul;
mod order;
mod picker;
mod script;
#[cfg(test)]
mod tests;
mod urn;

pub use error::DrawError;
pub use haul::Item;
pub use order::{Draw, Order, Outcome, Step};
pub use script::is_bonus;

use super::{LinkedTables, reach};
use crate::base::random::Generator;

impl LinkedTables<'_> {
    /// Draws from the root table. No table is changed: the caller keeps [`Outcome::decks`].
    pub fn draw(&self, order: Order, generator: &mut Generator) -> Result<Outcome, DrawError> {
        let root = self.root();
        if order.modifier != 0 && root.table.definition().die.is_none() {
            return Err(DrawError::ModifierWithoutDie(root.info.name.clone()));
        }
        if !order.unique
            && let Some(place) = reach::endless_table(self)?
        {
            return Err(DrawError::Endless(self.infos()[place].name.clone()));
        }
        let outcome = drawing::Drawing::new(self, order, generator).run()?;
        match (outcome.draws.is_empty(), root.drawn.is_empty()) {
            (false, _) => Ok(outcome),
            (true, false) => Err(DrawError::EmptyDeck(root.info.name.clone())),
            (true, true) => Err(DrawError::OnlyGaps(root.info.name.clone())),
        }
    }
}
