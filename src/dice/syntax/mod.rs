//! The roll language: how text becomes a tree that is safe to roll.
//!
//! [`surface`] gives the text's own tree, [`words`] turns what people say into notation on it, and
//! [`lower`] makes a [`tree::Node`] of that. None of them knows of games or commands.

pub mod bounds;
pub mod condition;
pub mod cursor;
pub mod dialect;
pub mod die;
pub mod error;
pub mod faces;
pub mod in_words;
pub mod lexicon;
pub mod limits;
mod loop_bounds;
pub mod loops;
pub mod lower;
pub mod modifier;
pub mod operator;
pub mod pool_bounds;
pub mod question;
pub mod spelling;
pub mod surface;
pub mod tree;
pub mod trigger;
pub mod words;
