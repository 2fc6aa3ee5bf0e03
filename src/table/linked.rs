//! A table together with the tables that its links lead to.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::sync::Arc;

use super::source::{Lead, TableSource};
use super::{LoadError, StoredTable, Table, TableInfo, TableName};
use crate::base::budget::{self, Memo};

/// The tables that one reader's draw can reach, each at a place.
///
/// Together they may be far larger than memory, so each is loaded only while it is wanted.
pub struct LinkedTables<'a> {
    pub source: &'a dyn TableSource,
    root: StoredTable,
    infos: Vec<TableInfo>,
    /// The place of each table, by its id.
    places: HashMap<i64, usize>,
    /// For each place, those that it links to.
    pub(super) links: Vec<BTreeSet<usize>>,
    loaded: RefCell<Memo<usize, Arc<Table>>>,
    ever_loaded: RefCell<BTreeSet<usize>>,
}

impl<'a> LinkedTables<'a> {
    /// The place of the table that is drawn from.
    pub const ROOT: usize = 0;

    pub fn new(source: &'a dyn TableSource, root: StoredTable) -> Result<Self, LoadError> {
        let infos = vec![root.info.clone()];
        let places = [(root.info.id, Self::ROOT)].into();
        let links = Vec::new();
        let loaded = Memo::new().into();
        let ever_loaded = RefCell::default();
        let mut linked = Self { source, root, infos, places, links, loaded, ever_loaded };
        while let Some(holder) = linked.infos.get(linked.links.len()).cloned() {
            let table = holder.has_links.then(|| linked.table(linked.links.len())).transpose()?;
            let names = table.iter().flat_map(|table| table.links());
            let targets = names.filter_map(|name| source.lead(&holder, name).followed());
            let links = targets.map(|target| linked.add(target)).collect();
            linked.links.push(links);
        }
        Ok(linked)
    }

    fn add(&mut self, table: &TableInfo) -> usize {
        *self.places.entry(table.id).or_insert_with(|| {
            self.infos.push(table.clone());
            self.infos.len() - 1
        })
    }

    pub fn root(&self) -> &StoredTable {
        &self.root
    }

    /// The tables, in the order of their places.
    pub fn infos(&self) -> &[TableInfo] {
        &self.infos
    }

    pub fn table(&self, place: usize) -> Result<Arc<Table>, LoadError> {
        let mut loaded = self.loaded.borrow_mut();
        if let Some(table) =
            loaded.get(&place).map(|it| &*it).or((place == Self::ROOT).then_some(&self.root.table))
        {
            return Ok(Arc::clone(table));
        }
        // Whatever was once stored must still open, however much work that is.
        let load = || self.source.load(&self.infos[place]);
        let table = if self.ever_loaded.borrow_mut().insert(place) {
            budget::unmetered(load)
        } else {
            load()
        }?;
        let bytes = table.bytes();
        Ok(Arc::clone(loaded.keep(place, table, bytes)))
    }

    /// Where a link in the table at `holder` leads.
    pub fn lead(&self, holder: usize, link: &TableName) -> Lead<'a> {
        self.source.lead(&self.infos[holder], link)
    }

    /// The place that a link in the table at `holder` is followed to.
    pub fn find(&self, holder: usize, link: &TableName) -> Option<usize> {
        self.places.get(&self.lead(holder, link).followed()?.id).copied()
    }

    /// Shows `visit` each choice's place, index and text, as far as the reader may know that.
    pub fn each_text(
        &self,
        mut visit: impl FnMut(usize, usize, &str) -> ControlFlow<()>,
    ) -> Result<(), LoadError> {
        for (place, info) in self.infos().iter().enumerate() {
            let table = self.table(place)?;
            let secrets = self.source.secrets(info, &table);
            for (choice, text) in table.texts().enumerate() {
                budget::spend(100 + 5 * text.len());
                if visit(place, choice, &secrets.masked(text)).is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
