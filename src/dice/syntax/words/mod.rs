//! What people say among their dice, on the surface tree.
//!
//! Typed text goes through each stage in turn: [`marks`] takes off what chat puts round a roll,
//! [`rules`] writes rule words as notation, [`questions`] stops at what has two meanings, and
//! [`prose`] makes labels and a comment of the words that are left. Stored text is explicit
//! already, and goes through only the last.

mod loop_slips;
pub mod marks;
mod modifier_words;
mod offers;
pub mod prose;
pub mod questions;
mod rule_doubts;
mod rule_places;
pub mod rules;
mod slips;
