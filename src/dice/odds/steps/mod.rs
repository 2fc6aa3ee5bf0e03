//! Steps over numbered slots, and the one dynamic programme that solves them: a game's rules, or a
//! round of a loop.
//!
//! A state holds only the slots that later steps will read, so states merge as soon as nothing
//! tells them apart. Each throw splits a state by the joint answers that the solver gives.

pub mod formula;
pub mod run;
pub mod states;
pub mod step;
