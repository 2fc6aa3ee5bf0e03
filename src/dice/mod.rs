//! Dice: [`syntax`] is their notation, [`macros`] and [`games`] give them names, [`read`] takes
//! text through all three, [`eval`] rolls them and [`odds`] works out their chances.
//!
//! Text becomes a [`Script`] of [`Roll`]s. A roll that has been read is safe to make, and can give
//! its reading in words, its [`Forecast`], or a [`Rolled`].

mod eval;
mod expression;
mod forecast;
pub mod games;
mod macros;
mod odds;
mod read;
mod reading;
mod roll;
mod rolled;
mod script;
mod syntax;
#[cfg(test)]
mod tests;

pub use expression::Expression;
pub use forecast::Forecast;
pub use macros::{MacroName, Macros};
pub use read::{Edits, Expansion, Reading, Saveable, Source};
pub use roll::Roll;
pub use rolled::{Offer, Rolled, Verdict};
pub use script::Script;

pub use eval::breakdown::{Face, Piece};
pub use eval::roller::{Outcome, Strike};
pub use odds::{Effort, NoOdds, Odds};
pub use syntax::condition::{Comparison, Condition};
pub use syntax::dialect::Dialect;
pub use syntax::error::DiceError;
pub use syntax::limits::{DiceBudget, check_length};
