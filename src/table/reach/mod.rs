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

use super::{LinkedTables, LoadError, Style};

impl LinkedTables<'_> {
    /// The chance that one draw from the root table gives `target`, through any nesting.
    pub fn likelihood(&self, target: &Target) -> Result<Likelihood, LoadError> {
        let has_deck = self.links.iter().flatten().any(|&it| self.infos()[it].style == Style::Deck);
        let solved = equations::solve(self, target)?;
        Ok(Likelihood { is_exact: solved.is_exact && !has_deck, ..solved })
    }
}
