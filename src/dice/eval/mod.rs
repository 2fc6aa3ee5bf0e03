//! Rolling a tree, and showing how it went.

pub mod breakdown;
pub mod fraction;
mod loops;
pub mod roller;
pub mod throw;
mod trace;
