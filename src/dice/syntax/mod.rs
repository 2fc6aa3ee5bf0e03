//! The roll language: its tree, and how text becomes one that is safe to roll.
//!
//! It knows nothing of games, macros or commands. [`parse::notation`] gives a [`tree::Node`].

pub mod bounds;
pub mod condition;
pub mod cursor;
pub mod dialect;
pub mod die;
pub mod error;
pub mod faces;
pub mod in_words;
pub mod limits;
pub mod modifier;
pub mod operator;
pub mod parse;
mod pool_bounds;
pub mod question;
mod spelling;
pub mod tree;
pub mod trigger;
