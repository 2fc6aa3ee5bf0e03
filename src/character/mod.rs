//! Characters: named sets of macros, and reading them from other programs' files.

mod file;
mod foundry;
mod import;
mod pathbuilder;
mod playing;
mod sheet;
#[cfg(test)]
mod tests;

pub use file::Imported;
pub use import::import;
pub use playing::{FirstPlayer, Playing};
pub use sheet::{Character, CharacterError, MAX_CHARACTERS};
