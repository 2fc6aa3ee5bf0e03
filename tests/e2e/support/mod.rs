//! What the tests share. The stand-in Discord is in `tests/standin`, since benchmarks use it too.

pub mod database;
pub mod fixtures;
pub mod pasting;
pub mod terminal;
