//! A table together with the tables that its links lead to.

use std::collections::HashMap;

use super::{StoredTable, TableName};

/// The tables that one person's draw can reach. A name that is not here is a missing table.
#[derive(Clone, Debug)]
pub struct LinkedTables {
    tables: Vec<StoredTable>,
    by_name: HashMap<TableName, usize>,
}

impl LinkedTables {
    /// The place of the table that is drawn from.
    pub const ROOT: usize = 0;

    /// The root alone, whose links lead nowhere yet.
    pub fn new(root: StoredTable) -> Self {
        Self { tables: vec![root], by_name: HashMap::new() }
    }

    /// Adds a table and returns its place.
    pub fn add(&mut self, stored: StoredTable) -> usize {
        self.tables.push(stored);
        self.tables.len() - 1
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
    pub fn tables(&self) -> &[StoredTable] {
        &self.tables
    }

    pub fn root(&self) -> &StoredTable {
        &self.tables[Self::ROOT]
    }

    /// Each name that a link follows, with the table that it leads to.
    pub fn links(&self) -> impl Iterator<Item = (&TableName, &StoredTable)> {
        self.by_name.iter().map(|(name, &place)| (name, &self.tables[place]))
    }
}
