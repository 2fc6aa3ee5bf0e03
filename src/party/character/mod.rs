//! Characters: named sets of macros.

mod playing;
mod sheet;

pub use playing::{FirstPlayer, Playing};
pub use sheet::{Character, CharacterError, MAX_CHARACTERS};
