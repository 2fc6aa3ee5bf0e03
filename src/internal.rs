//! What the binary and the benchmarks reach. None of it is part of the stable interface.

pub use crate::book::Coin;
pub use crate::launch::main;
