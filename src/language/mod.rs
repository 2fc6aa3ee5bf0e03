//! The roll language: one syntax tree, which is parsed, checked, rolled, explained and solved.
//!
//! It knows nothing of games, macros or commands. [`parse::notation`] gives a [`tree::Node`] that is
//! safe to roll, [`roller::Tray`] rolls it, and [`odds::Odds`] has its chances.

pub mod bounds;
pub mod condition;
pub mod cursor;
pub mod dialect;
pub mod die;
pub mod error;
mod faces;
mod fraction;
pub mod limits;
pub mod modifier;
pub mod odds;
pub mod operator;
pub mod parse;
mod pool_bounds;
pub mod question;
pub mod reading;
pub mod roller;
mod spelling;
mod throw;
pub mod tree;
mod trigger;
pub mod ways;
pub mod working;
