//! A table as its owner wrote it: plain data, not yet checked.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Chance, Guesses};

/// The indexes of the cards that are out of a deck.
pub type Drawn = BTreeSet<usize>;

/// Everything about a table but its name and maker.
///
/// Its JSON is what the store keeps, so whatever was once written must stay readable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Definition {
    /// With a die every chance is a range, and without one none is.
    pub rows: Vec<Row>,
    /// The die of a die table, as typed: `d100`, `2d6`, `d66`.
    pub die: Option<String>,
    /// The text of the default choice.
    pub default: String,
    /// What becomes of the chance that the rows leave.
    pub leftover: Leftover,
    /// How rows are drawn.
    pub style: Style,
    /// Who may see and edit the table.
    pub access: Access,
    /// The cards that are out. Only a deck has any.
    #[serde(skip_serializing_if = "Drawn::is_empty")]
    pub drawn: Drawn,
    /// The links that never lead to a secret table in public.
    #[serde(skip_serializing_if = "Guesses::is_unrecorded")]
    pub guesses: Guesses,
}

impl Definition {
    /// The default choice's text, until it is set.
    pub const NOTHING: &str = "Nothing";

    /// Whether the two differ at most in their rows and cards.
    pub fn has_settings_of(&self, other: &Self) -> bool {
        let Self { rows, drawn: _, guesses: _, die, default, leftover, style, access } = self;
        // An empty table cannot reroll, so emptying one, or undoing that, changes its leftover.
        let is_either_empty = rows.is_empty() || other.rows.is_empty();
        (die, default, *style, *access) == (&other.die, &other.default, other.style, other.access)
            && (*leftover == other.leftover || is_either_empty)
    }
}

impl Default for Definition {
    fn default() -> Self {
        Self {
            rows: Vec::new(),
            die: None,
            default: Self::NOTHING.to_owned(),
            leftover: Leftover::default(),
            style: Style::default(),
            access: Access::default(),
            drawn: Drawn::new(),
            guesses: Guesses::default(),
        }
    }
}

/// One choice of a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// What the row gives. It may hold `[[dice]]` and `[[other tables]]`.
    pub text: String,
    /// How often it comes up.
    pub chance: Chance,
}

/// What becomes of the chance that a table's rows leave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Leftover {
    /// The default choice gets it.
    #[default]
    Default,
    /// The rows share it in proportion.
    Reroll,
}

/// How a table's rows are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// One row a draw, and any row may come up again.
    #[default]
    Repeat,
    /// A drawn row stays out until the table is shuffled.
    Deck,
    /// Every row is tried on its own fixed chance.
    Drops,
}

/// Who may see and edit a table, besides its maker and the GMs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    /// Anyone may draw.
    #[default]
    Locked,
    /// Anyone may draw and edit.
    Open,
    /// Nobody else knows that it is there.
    Secret,
}
