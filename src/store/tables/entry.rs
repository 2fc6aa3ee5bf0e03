//! A table as the store lists it, holds it and takes it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::random::Seed;
use crate::store::{Result, StoreError, UserId};
use crate::table::{Access, Definition, Drawn, Style, Table, TableError, TableName};

/// What is known of a table without reading its rows.
#[derive(Clone, Debug)]
pub struct Entry {
    pub(super) id: i64,
    pub name: TableName,
    /// The names that it had before, latest first. Links to them still lead here.
    pub former_names: Vec<TableName>,
    pub maker: UserId,
    pub is_deleted: bool,
    pub revision: Revision,
    pub summary: Summary,
    pub(super) drawn: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub access: Access,
    pub style: Style,
    pub rows: usize,
    pub has_links: bool,
}

/// Stands for one state of one table's definition, and is never used again. Draws keep it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision(pub(super) i64);

impl Revision {
    /// Random, since a count would repeat after a rollback or a restored backup.
    pub(super) fn fresh() -> Self {
        Self(Seed::fresh().generator().next_word().cast_signed())
    }
}

pub(super) type EntryRow = (i64, String, String, i64, bool, i64, String, Vec<u8>);

impl Entry {
    /// Whether both are the same table, whatever has happened to it in between.
    pub fn is(&self, other: &Self) -> bool {
        self.id == other.id
    }

    pub(super) fn from_rows(rows: Vec<EntryRow>) -> Result<Vec<Self>> {
        let read = |(id, name, former, maker, is_deleted, revision, summary, drawn): EntryRow| {
            Some(Self {
                id,
                name: name.parse().ok()?,
                former_names: serde_json::from_str(&former).ok()?,
                maker: UserId::from_stored(maker),
                is_deleted,
                revision: Revision(revision),
                summary: serde_json::from_str(&summary).ok()?,
                drawn,
            })
        };
        rows.into_iter().map(read).collect::<Option<_>>().ok_or(StoreError::Unreadable("table"))
    }
}

/// A whole table.
#[derive(Clone, Debug)]
pub struct Stored {
    pub entry: Entry,
    /// Shared through the cache, and so with no card out.
    pub table: Arc<Table>,
    pub drawn: Drawn,
}

impl Stored {
    pub(super) fn new(entry: Entry, table: Arc<Table>) -> Self {
        Self { drawn: from_bits(&entry.drawn), entry, table }
    }

    /// A copy to edit or export, with the cards that are out.
    pub fn definition(&self) -> Definition {
        Definition { drawn: self.drawn.clone(), ..self.table.definition().clone() }
    }
}

/// A definition that is checked and ready to write. Making one is work for a job thread.
#[derive(Debug)]
pub struct Version {
    pub(super) table: Arc<Table>,
    pub(super) drawn: Drawn,
    pub(super) json: String,
}

impl Version {
    pub fn new(definition: Definition) -> std::result::Result<Self, TableError> {
        let (table, drawn) = Table::new(definition)?.without_drawn();
        Ok(Self { json: to_json(table.definition()), table: Arc::new(table), drawn })
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    /// Whether writing this would change nothing.
    pub fn is_same_as(&self, stored: &Stored) -> bool {
        self.drawn == stored.drawn && self.table.definition() == stored.table.definition()
    }

    pub(super) fn summary(&self) -> Summary {
        let Definition { access, style, ref rows, .. } = *self.table.definition();
        Summary { access, style, rows: rows.len(), has_links: !self.table.links().is_empty() }
    }
}

pub(super) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a table holds only text, numbers and lists")
}

pub(super) fn to_bits(drawn: &Drawn) -> Vec<u8> {
    let mut bytes = vec![0; drawn.last().map_or(0, |last| last / 8 + 1)];
    drawn.iter().for_each(|card| bytes[card / 8] |= 1 << (card % 8));
    bytes
}

pub(super) fn from_bits(bytes: &[u8]) -> Drawn {
    (0..bytes.len() * 8).filter(|card| bytes[card / 8] >> (card % 8) & 1 == 1).collect()
}
