//! Rolling a tree, and showing how it went.

pub mod breakdown;
pub mod fraction;
pub mod roller;
pub mod throw;
