//! A table as a realm holds it: with a name, a maker and the cards that are out.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Access, Definition, Drawn, Guesses, Style, Table, TableName};
use crate::base::budget;
use crate::base::ids::UserId;

/// What is known of a table without reading its rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableInfo {
    /// The same whatever happens to the table, once it has been written. Until then, negative.
    pub id: i64,
    pub name: TableName,
    /// The names that it had before, latest first. Links to them still lead here.
    pub former_names: Vec<TableName>,
    pub maker: UserId,
    /// As of the maker's latest change in the realm, or their latest command there as a GM.
    pub maker_is_gm: bool,
    pub is_deleted: bool,
    pub revision: Revision,
    pub access: Access,
    pub style: Style,
    pub rows: usize,
    pub has_links: bool,
    pub guesses: Guesses,
    /// What it takes in the store.
    pub bytes: u64,
    /// A bit for each card that is out.
    pub drawn_bits: Vec<u8>,
}

/// Stands for one state of one table's definition, and is never used again. Draws keep it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Revision(pub i64);

/// A whole table, as it stands now.
#[derive(Clone, Debug)]
pub struct StoredTable {
    pub info: TableInfo,
    /// Shared among commands, and so with no card out.
    pub table: Arc<Table>,
    pub drawn: Drawn,
}

impl TableInfo {
    /// A table with no rows, which is yet to be written.
    pub fn blank(id: i64, name: TableName, maker: UserId) -> Self {
        Self {
            id,
            name,
            former_names: Vec::new(),
            maker,
            maker_is_gm: false,
            is_deleted: false,
            revision: Revision(0),
            access: Access::default(),
            style: Style::default(),
            rows: 0,
            has_links: false,
            guesses: Guesses::default(),
            bytes: 0,
            drawn_bits: Vec::new(),
        }
    }

    /// The table that this becomes when it is given another definition.
    pub fn holding(mut self, table: Table, revision: Revision) -> StoredTable {
        let (table, drawn) = table.without_drawn();
        let Definition { access, style, ref rows, .. } = *table.definition();
        let rows = rows.len();
        let has_links = !table.links().is_empty();
        self.set_drawn(&drawn);
        self.guesses = table.definition().guesses.clone();
        let info = Self { is_deleted: false, revision, access, style, rows, has_links, ..self };
        StoredTable { info, table: Arc::new(table), drawn }
    }

    pub fn drawn(&self) -> Drawn {
        cards_in(&self.drawn_bits)
    }

    pub fn set_drawn(&mut self, drawn: &Drawn) {
        self.drawn_bits = vec![0; drawn.last().map_or(0, |last| last / 8 + 1)];
        drawn.iter().for_each(|card| self.drawn_bits[card / 8] |= 1 << (card % 8));
    }

    pub fn is_new(&self) -> bool {
        self.id < 0
    }

    /// Whether its name and odds must stay out of the channel.
    pub fn is_secret(&self) -> bool {
        self.access == Access::Secret
    }
}

impl StoredTable {
    pub fn new(info: TableInfo, table: Arc<Table>) -> Self {
        Self { drawn: info.drawn(), info, table }
    }

    /// A copy to edit or export, with the cards that are out.
    pub fn definition(&self) -> Definition {
        Definition { drawn: self.drawn.clone(), ..self.table.definition().clone() }
    }
}

/// The cards whose bits are set.
pub fn cards_in(bits: &[u8]) -> Drawn {
    budget::spend(200 * bits.len());
    (0..bits.len() * 8).filter(|card| bits[card / 8] >> (card % 8) & 1 == 1).collect()
}
