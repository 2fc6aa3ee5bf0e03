//! The tabletop bot that knows the odds.
//!
//! What this page lists is the library's stable interface.

mod app;
mod base;
mod book;
mod chart;
mod commands;
mod config;
mod dice;
mod discord;
mod export;
mod import;
mod party;
mod store;
mod table;
mod terminal;

pub use base::random::{Generator, Seed};
pub use book::{Book, BookEnding, BookError, BookMode, BookOdds, BookRun};
pub use dice::{DiceError, Expression, Odds};
pub use table::machine::{Machine, MachineError, Probability, ProbabilityError};

/// What the binary and the benchmarks reach. None of it is part of the stable interface.
#[doc(hidden)]
pub mod internal {
    pub use crate::base::budget::CountingAllocator;
    pub use crate::book::Coin;
    pub use crate::commands::roll::anonymous_reply;
    pub use crate::dice::{Effort, Script};
    pub use crate::import::{Source, read as read_tables};
    pub use crate::table::limits::MAX_FILE_BYTES;
    pub use crate::table::{Definition, Table};
    pub use crate::terminal::main;
}
