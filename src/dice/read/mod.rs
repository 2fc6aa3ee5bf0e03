//! From text to a [`Script`], as one person means it.
//!
//! Each roll is parsed once, into a [`phrase::Phrase`]. Typed text then has its words read and its
//! questions asked. Macros are expanded on the tree, and what is left is lowered or given to a game.

mod addition;
mod advice;
mod aliases;
mod call;
mod game;
mod game_rolls;
mod given_names;
mod inline;
mod phrase;
mod reader;
mod reading;
mod saving;
mod upgrade;

pub use phrase::{Body, Phrase};
pub use reader::{Reader, Source};
pub use reading::{Expansion, Reading};
pub use saving::{Edits, Saveable};
