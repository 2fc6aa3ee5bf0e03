//! What a command rolls: several rolls of the [language](crate::language), games, and macros.
//!
//! Text becomes a [`Script`] of [`Roll`]s, by way of [`Macros`] if it names any. A roll that has
//! parsed is safe to make, and can give its reading in words, its [`Forecast`], or a [`Rolled`].

mod addition;
mod aliases;
mod doubts;
mod expression;
mod forecast;
mod game_roll;
mod inline;
mod lookalike;
mod macros;
mod opening;
mod reading;

mod repeat;
mod roll;
mod rolled;
mod script;
#[cfg(test)]
mod tests;

pub use expression::Expression;
pub use forecast::Forecast;
pub use macros::{Expansion, MacroName, Macros};
pub use roll::Roll;
pub use rolled::{Offer, Rolled, Verdict};
pub use script::Script;

pub use crate::language::condition::{Comparison, Condition};
pub use crate::language::dialect::Dialect;
pub use crate::language::error::DiceError;
pub use crate::language::limits::{DiceBudget, check_length};
pub use crate::language::odds::{Effort, Odds};
pub use crate::language::parse::Grammar;
pub use crate::language::roller::Outcome;
pub use crate::language::working::{Face, Piece};
