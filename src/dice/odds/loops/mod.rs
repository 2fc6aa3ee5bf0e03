//! The exact odds of a loop.
//!
//! Its round becomes [steps](super::steps), as a game's rules do, and its states are taken through
//! them again and again until next to none is left.

mod chain;
mod compile;
mod program;
mod walk;
