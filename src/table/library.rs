//! A table together with the tables that its links lead to.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Drawn, Table, TableName};

/// One table of a [`Library`], as it stands now.
#[derive(Clone, Debug)]
pub struct Volume {
    pub name: TableName,
    pub table: Arc<Table>,
    pub drawn: Drawn,
}

/// The tables that one person's draw can reach. A name that is not here is a missing table.
#[derive(Clone, Debug)]
pub struct Library {
    volumes: Vec<Volume>,
    by_name: HashMap<TableName, usize>,
}

impl Library {
    /// The place of the table that is drawn from.
    pub const ROOT: usize = 0;

    /// A library in which no link leads anywhere yet.
    pub fn new(root: Volume) -> Self {
        Self { volumes: vec![root], by_name: HashMap::new() }
    }

    /// Adds a table and returns its place.
    pub fn add(&mut self, volume: Volume) -> usize {
        self.volumes.push(volume);
        self.volumes.len() - 1
    }

    /// Makes links to `name` lead to the table at `place`.
    pub fn link(&mut self, name: TableName, place: usize) {
        self.by_name.insert(name, place);
    }

    /// The place of the table that links to `name` lead to.
    pub fn find(&self, name: &TableName) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// The tables, by place.
    pub fn volumes(&self) -> &[Volume] {
        &self.volumes
    }

    /// The places of the tables that some link leads to.
    pub(super) fn linked(&self) -> impl Iterator<Item = usize> {
        self.by_name.values().copied()
    }
}
