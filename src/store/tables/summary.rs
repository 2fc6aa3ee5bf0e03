//! The JSON of the `summary` column.

use serde::{Deserialize, Serialize};

use crate::table::{Access, Guesses, Style};

#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub access: Access,
    pub style: Style,
    pub rows: usize,
    pub has_links: bool,
    #[serde(default, skip_serializing_if = "Guesses::is_unrecorded")]
    pub guesses: Guesses,
}

impl Summary {
    /// For one that cannot be read. The table may have been secret, so it is.
    pub const DAMAGED: Self = Self {
        access: Access::Secret,
        style: Style::Repeat,
        rows: 0,
        has_links: false,
        guesses: Guesses::Unrecorded,
    };
}
