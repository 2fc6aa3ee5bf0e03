//! Dice: the notation, rolling it, and its exact odds, all from one syntax tree.
//!
//! Text becomes a [`Script`] of [`Roll`]s, by way of [`Macros`] if it names any. A roll that has
//! parsed is safe to make, and can give its reading in words, its [`Forecast`], or a [`Rolled`].

mod bounds;
mod condition;
mod cursor;
mod die;
mod error;
mod expression;
mod faces;
mod forecast;
mod games;
mod limits;
mod macros;
mod modifier;
mod odds;
mod parse;
mod reading;
mod rolled;
mod roller;
mod script;
#[cfg(test)]
mod tests;
mod tree;
mod ways;

pub use condition::{Comparison, Condition};
pub use error::DiceError;
pub use expression::Expression;
pub use forecast::Forecast;
pub use limits::DiceBudget;
pub use macros::{MacroName, Macros};
pub use odds::{Effort, Odds};
pub use rolled::{Face, Piece, Rolled, Verdict};
pub use script::{Roll, Script};
