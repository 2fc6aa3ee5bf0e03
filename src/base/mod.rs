//! What every layer may use, and what knows nothing of games.

pub mod budget;
pub mod gates;
pub mod ids;
pub mod random;
#[cfg(test)]
pub mod testing;
pub mod words;
