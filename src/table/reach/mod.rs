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

use super::{Library, Style};

impl Library {
    /// Whether [`Self::likelihood`] may take more than a moment.
    pub fn is_heavy(&self) -> bool {
        let links = self.volumes().iter().map(|volume| volume.table.linking_choices().len());
        self.volumes().len() > 50 || links.sum::<usize>() > 200
    }

    /// The chance that one draw from the root table gives `target`, through any nesting.
    pub fn likelihood(&self, target: &Target) -> Likelihood {
        let is_deck = |place: usize| self.volumes()[place].table.definition().style == Style::Deck;
        let solved = equations::solve(self, target);
        Likelihood { is_exact: solved.is_exact && !self.linked().any(is_deck), ..solved }
    }
}
