//! A realm's tables as one person sees them, for the length of one job.

use std::sync::Arc;

use super::access::Viewer;
use super::commit::Changes;
use super::wording::{example_for, example_of_adding, quoted};
use crate::budget;
use crate::command::{Call, Error, Result};
use crate::reply::Example;
use crate::store::{self, Store};
use crate::table::{Definition, LoadError, StoredTable, Table, TableInfo, TableName};
use crate::words::closest;

/// The steps of fetching and decoding a stored byte.
const BYTE_COST: usize = 8;

pub struct VisibleTables {
    pub call: Call,
    pub viewer: Viewer,
    /// Every table, secret or not, with the job's changes. Namesakes are in the order in which
    /// they took their name.
    pub(super) listed: Vec<TableInfo>,
    pub(super) changes: Changes,
}

impl VisibleTables {
    /// The tables that this person may see.
    pub fn all(&self) -> impl Iterator<Item = &TableInfo> {
        self.listed.iter().filter(|info| self.viewer.sees(info))
    }

    /// The deleted tables that this person may see, with this name or with any, latest first.
    pub fn deleted(&self, name: Option<&TableName>) -> Result<Vec<TableInfo>> {
        let realm = self.call.caller.realm;
        let mut tables = self.ask(async |store| store.deleted_tables(realm, name).await)?;
        tables.retain(|info| self.viewer.sees(info));
        Ok(tables)
    }

    /// The table that this name means to this person. If they see two, it is the first so named.
    pub fn find(&self, name: &TableName) -> Option<&TableInfo> {
        self.all().find(|info| info.name == *name)
    }

    /// [`Self::find`], or a refusal with the nearest name.
    pub fn require(&self, name: &str) -> Result<&TableInfo> {
        let name = name.parse()?;
        self.find(&name).ok_or_else(|| self.no_such_table(&name))
    }

    /// [`Self::require`], with the rows.
    pub fn open(&self, name: &str) -> Result<StoredTable> {
        Ok(self.load(self.require(name)?)?)
    }

    /// A table with its rows. Whatever was once stored must still open, however much work that is.
    pub fn load(&self, info: &TableInfo) -> std::result::Result<StoredTable, LoadError> {
        Ok(StoredTable::new(info.clone(), budget::owed(|| self.table(info))?))
    }

    pub(super) fn table(&self, info: &TableInfo) -> std::result::Result<Arc<Table>, LoadError> {
        let store = self.call.wait_for(self.call.app.store()).map_err(failed)?;
        store.cache.get_or_load(info.revision, || {
            budget::spend(BYTE_COST * info.bytes as usize);
            let json = match self.changes.definition_of(info) {
                Some(json) => json.into(),
                None => self
                    .call
                    .wait_for(store.definition(info))
                    .map_err(failed)?
                    .ok_or(LoadError::Changed)?,
            };
            let table = decoded(&json).and_then(|definition| Table::new(definition).ok());
            table.ok_or_else(|| LoadError::Damaged(info.name.to_string()))
        })
    }

    /// Reads from the store, which has the empty answer until there is one.
    pub(super) fn ask<T: Default>(
        &self,
        read: impl AsyncFnOnce(&Store) -> store::Result<T>,
    ) -> Result<T> {
        match self.call.wait_for(self.call.app.existing_store())? {
            Some(store) => Ok(self.call.wait_for(read(store))?),
            None => Ok(T::default()),
        }
    }

    pub fn no_such_table(&self, name: &TableName) -> Error {
        let missing = format!("There is no table called {} here.", quoted(name));
        let renamed =
            self.all().find(|it| it.former_names.contains(name)).map(|it| it.name.as_str());
        match renamed.or_else(|| closest(name.as_str(), self.all().map(|it| it.name.as_str()))) {
            Some(guess) => Error::input(format!("{missing} Did you mean “{guess}”?"))
                .or_example(example_for("show", guess)),
            None if self.all().next().is_none() => {
                Error::input(format!("{missing} Adding a row makes it."))
                    .or_example(example_of_adding(name))
            }
            None => Error::input(missing).or_example(Example::of("pm list")),
        }
    }
}

/// A stored definition, unless it is damaged.
pub fn decoded(json: &[u8]) -> Option<Definition> {
    serde_json::from_slice(json).ok()
}

fn failed(error: store::StoreError) -> LoadError {
    if error.is_outage() { LoadError::Away } else { LoadError::Failed(error.to_string()) }
}
