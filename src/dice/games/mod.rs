//! Games as data: each is a TOML file whose rules are lines of the [language](crate::dice::syntax).
//!
//! A [`Game`] reads what is typed for its numbers. With those its rules become a [`Play`], a list
//! of steps over numbered slots, which one engine rolls and another works out the odds of.

mod catalogue;
mod compile;
mod file;

mod game;
mod given;
mod numbers;
mod objection;
mod odds;
mod pattern;
mod phrase;
mod play;
mod played;
mod template;

mod typed;

pub use catalogue::Games;
pub use file::GameError;
pub use game::{Game, MAX_FILE_BYTES};
pub use odds::Ending;
pub use play::{Meant, Play};
pub use played::Played;
