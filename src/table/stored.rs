//! A table as a realm holds it: with a name, a maker and the cards that are out.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Access, Definition, Drawn, Style, Table, TableName};
use crate::ids::UserId;

/// What is known of a table without reading its rows.
#[derive(Clone, Debug)]
pub struct TableInfo {
    /// The same whatever happens to the table.
    pub id: i64,
    pub name: TableName,
    /// The names that it had before, latest first. Links to them still lead here.
    pub former_names: Vec<TableName>,
    pub maker: UserId,
    pub is_deleted: bool,
    pub revision: Revision,
    pub access: Access,
    pub style: Style,
    pub rows: usize,
    pub has_links: bool,
    /// A bit for each card that is out.
    pub drawn_bits: Vec<u8>,
}

/// Stands for one state of one table's definition, and is never used again. Draws keep it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
            is_deleted: false,
            revision: Revision(0),
            access: Access::default(),
            style: Style::default(),
            rows: 0,
            has_links: false,
            drawn_bits: Vec::new(),
        }
    }

    /// Whether its name and odds must stay out of the channel.
    pub fn is_secret(&self) -> bool {
        self.access == Access::Secret
    }
}

impl StoredTable {
    /// A copy to edit or export, with the cards that are out.
    pub fn definition(&self) -> Definition {
        Definition { drawn: self.drawn.clone(), ..self.table.definition().clone() }
    }
}
