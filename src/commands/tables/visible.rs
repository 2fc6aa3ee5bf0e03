//! A realm's tables as one person sees them, for the length of one job.

use std::cell::OnceCell;
use std::sync::Arc;

use super::access::Viewer;
use super::commit::Changes;
use super::fetched::{Fetched, Wanted};
use super::wording::{example_for, example_of_adding, quoted};
use crate::app::reply::Example;
use crate::app::{Call, Error, Result};
use crate::base::budget;
use crate::base::words::closest;
use crate::store::tables::{UndoSnapshot, UndoStep};
use crate::table::{Definition, LoadError, StoredTable, Table, TableInfo, TableName};

/// The steps of decoding a stored byte.
const BYTE_COST: usize = 8;

pub struct VisibleTables {
    pub call: Call,
    pub viewer: Viewer,
    /// Every table, secret or not, with the job's changes. Namesakes are in the order in which
    /// they took their name.
    pub(super) listed: Vec<TableInfo>,
    pub(super) changes: Changes,
    pub(super) fetched: Arc<Fetched>,
    /// The first thing that the job missed. Once there is one, its result is thrown away.
    pub(super) missed: OnceCell<Wanted>,
}

impl VisibleTables {
    /// The tables that this person may see.
    pub fn all(&self) -> impl Iterator<Item = &TableInfo> {
        self.listed.iter().filter(|info| self.viewer.sees(info))
    }

    /// The deleted tables that this person may see, with this name or with any, latest first.
    pub fn deleted(&self, name: Option<&TableName>) -> Result<Vec<TableInfo>> {
        let tables = self.all_deleted(name)?.iter();
        Ok(tables.filter(|info| self.viewer.sees(info)).cloned().collect())
    }

    /// [`Self::deleted`], secret or not.
    pub(super) fn all_deleted(&self, name: Option<&TableName>) -> Result<&[TableInfo]> {
        if self.call.app.open_store().is_none() {
            return Ok(&[]);
        }
        let tables = self.fetched.deleted.get(&name.cloned());
        Ok(tables.ok_or_else(|| self.miss(Wanted::Deleted(name.cloned())))?)
    }

    /// The changes to a table that can be taken back, latest first.
    pub(super) fn history(&self, table: &TableInfo) -> Result<&[UndoStep]> {
        let steps = self.fetched.histories.get(&table.id);
        Ok(steps.ok_or_else(|| self.miss(Wanted::History { table: table.id }))?)
    }

    pub(super) fn snapshot(&self, table: &TableInfo, step: UndoStep) -> Result<&UndoSnapshot> {
        let snapshot = self.fetched.snapshots.get(&step.id);
        Ok(snapshot.ok_or_else(|| self.miss(Wanted::Snapshot { table: table.id, step }))?)
    }

    fn miss(&self, wanted: Wanted) -> LoadError {
        let _ = self.missed.set(wanted);
        LoadError::NotFetched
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
        Ok(StoredTable::new(info.clone(), budget::unmetered(|| self.table(info))?))
    }

    pub(super) fn table(&self, info: &TableInfo) -> std::result::Result<Arc<Table>, LoadError> {
        let build = || {
            let unwritten = self.changes.definition_of(info).map(str::as_bytes);
            let stored = self.fetched.definitions.get(&info.revision).map(|json| json.as_slice());
            let json =
                unwritten.or(stored).ok_or_else(|| self.miss(Wanted::Definition(info.clone())))?;
            budget::spend(BYTE_COST * json.len());
            let table = decoded(json).and_then(|definition| Table::new(definition).ok());
            table.ok_or_else(|| LoadError::Damaged(info.name.to_string()))
        };
        match self.call.app.open_store() {
            Some(store) => store.cache.get_or_load(info.revision, build),
            None => build().map(Arc::new),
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
