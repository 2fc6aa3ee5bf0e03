//! What is asked of a table, and what comes of it.

use std::collections::BTreeSet;

use serde::Serialize;

use super::haul::Haul;
use crate::table::{Drawn, LinkedTables, TableInfo, TableName};

/// What one command asks of a table.
#[derive(Clone, Copy, Debug)]
pub struct Order {
    pub count: usize,
    /// No row comes up twice, in this table or in any nested one.
    pub unique: bool,
    /// Added to the roll of the table's die, but not to those of nested tables.
    pub modifier: i64,
    /// What the die showed, if it was thrown at the table.
    pub roll: Option<i64>,
    /// Whether the limits on nested draws and on dice start again for each draw.
    pub limits_each_draw: bool,
    /// Whether to record [`Draw::path`].
    pub with_paths: bool,
}

impl Order {
    /// One plain draw.
    pub const ONE: Self = Self {
        count: 1,
        unique: false,
        modifier: 0,
        roll: None,
        limits_each_draw: false,
        with_paths: true,
    };
}

/// One choice that came up. A draw from a drops table may give several.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Draw {
    /// Which of the command's draws gave it, from 0.
    #[serde(rename = "draw")]
    pub number: usize,
    /// The row, or for the default the number of rows.
    pub index: usize,
    /// The row's text, with its dice rolled and its links drawn.
    pub text: String,
    /// What the table's die showed, before the modifier.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roll: Option<i64>,
    /// The nested draws, each before those inside it.
    #[serde(skip)]
    pub path: Vec<Step>,
}

/// One choice that came up in a nested table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The table's place among the linked tables.
    pub table: usize,
    pub index: usize,
    pub roll: Option<i64>,
    /// 1 for a table that the drawn row names, 2 for one that that names, and so on.
    pub depth: usize,
}

/// All that came of an [`Order`].
#[derive(Debug, Default)]
pub struct Outcome {
    pub draws: Vec<Draw>,
    pub haul: Haul,
    /// Each deck that lost a card, by its place, with the cards now out.
    pub decks: Vec<(usize, Drawn)>,
    /// The places of the tables that had no row left when one was wanted.
    pub ran_out: BTreeSet<usize>,
    /// Each pair of places from and to which a link was followed.
    pub followed: BTreeSet<(usize, usize)>,
    /// Each sealed link that came up: the id of its table, and the link as it is written.
    pub sealed: Vec<(i64, String)>,
    /// The names in the links that led nowhere.
    pub missing: BTreeSet<TableName>,
}

impl Outcome {
    /// The decks that lost a card, as they now are.
    pub fn changed_decks(&self, linked: &LinkedTables) -> Vec<TableInfo> {
        let changed = |(place, drawn): &(usize, Drawn)| {
            let mut info = linked.infos()[*place].clone();
            info.set_drawn(drawn);
            info
        };
        self.decks.iter().map(changed).collect()
    }
}
