//! The tabletop bot that knows the odds.
//!
//! What this page lists is the library's stable interface.

mod book;
mod budget;
mod character;
mod chart;
mod command;
mod config;
mod dice;
mod discord;
mod features;
mod fight;
mod games;
mod gates;
mod hoard;
mod ids;
#[doc(hidden)]
pub mod internal;
mod language;
mod launch;
mod luck;
mod machine;
mod random;
mod reply;
mod store;
mod table;
mod terminal;
#[cfg(test)]
mod testing;
mod words;

pub use book::{Book, BookEnding, BookError, BookMode, BookOdds, BookRun};
pub use dice::{DiceError, Expression, Odds};
pub use machine::{Machine, MachineError, Probability, ProbabilityError};
pub use random::{Generator, Seed};
