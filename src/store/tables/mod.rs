//! Loot tables, with their history.

mod eviction;
mod history;
mod read;
mod summary;
#[cfg(test)]
mod tests;
mod write;

pub use eviction::Loss;
pub use history::{Change, MAX_UNDO_DAYS, MAX_UNDO_STEPS, Record, UndoSnapshot, UndoStep};
pub use write::{Standing, Usage, Write};
