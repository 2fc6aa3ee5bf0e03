//! What a draw leads to through nested tables: the chance of one result, and whether it ends.

mod ending;
mod equations;
mod likelihood;
mod linear;
mod repeats;
mod target;
#[cfg(test)]
mod tests;

pub use ending::endless_table;
pub use likelihood::Likelihood;
pub use target::Target;

use super::{LinkedTables, Style};

impl LinkedTables {
    /// Whether [`Self::likelihood`] may take more than a moment.
    pub fn is_heavy(&self) -> bool {
        let links = self.tables().iter().map(|stored| stored.table.linking_choices().len());
        self.tables().len() > 50 || links.sum::<usize>() > 200
    }

    /// The chance that one draw from the root table gives `target`, through any nesting.
    pub fn likelihood(&self, target: &Target) -> Likelihood {
        let has_deck = self.links().any(|(_, it)| it.table.definition().style == Style::Deck);
        let solved = equations::solve(self, target);
        Likelihood { is_exact: solved.is_exact && !has_deck, ..solved }
    }
}
