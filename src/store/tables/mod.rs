//! Loot tables, with their history.

mod encoding;
mod history;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub use history::{Change, MAX_UNDO_DAYS, MAX_UNDO_STEPS, Record, UndoSnapshot};
pub use write::{MAX_BYTES, MAX_TABLES, Usage};
