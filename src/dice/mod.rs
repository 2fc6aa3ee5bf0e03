//! Dice: [`syntax`] reads them, [`macros`] and [`games`] give them names, [`eval`] rolls them and
//! [`odds`] works out their chances. The files beside those folders tie them together.
//!
//! Text becomes a [`Script`] of [`Roll`]s, by way of [`Macros`] if it names any. A roll that has
//! parsed is safe to make, and can give its reading in words, its [`Forecast`], or a [`Rolled`].

mod aliases;
mod eval;
mod expression;
mod forecast;
mod game_roll;
pub mod games;
mod lints;
mod macros;
mod odds;
mod prefix;
mod reading;
mod repeat;
mod roll;
mod rolled;
mod script;
mod syntax;
#[cfg(test)]
mod tests;

pub use expression::Expression;
pub use forecast::Forecast;
pub use macros::{Expansion, MacroName, Macros};
pub use roll::Roll;
pub use rolled::{Offer, Rolled, Verdict};
pub use script::Script;

pub use eval::breakdown::{Face, Piece};
pub use eval::roller::Outcome;
pub use odds::{Effort, Odds};
pub use syntax::condition::{Comparison, Condition};
pub use syntax::dialect::Dialect;
pub use syntax::error::DiceError;
pub use syntax::limits::{DiceBudget, check_length};
pub use syntax::parse::Grammar;
