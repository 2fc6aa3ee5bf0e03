//! The tabletop bot that knows the odds.
//!
//! What this page lists is the library's stable interface.

mod machine;
mod random;
mod table;
#[cfg(test)]
mod testing;
mod words;

pub use machine::{Machine, MachineError, Probability, ProbabilityError};
pub use random::{Generator, Seed};
