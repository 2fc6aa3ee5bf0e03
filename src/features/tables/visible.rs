//! The tables as one person sees them, for the length of one transaction.

use std::collections::HashMap;
use std::iter::repeat;

use super::access::Viewer;
use super::wording::{example_for, example_of_adding, quoted};
use crate::command::{Call, Error, Result};
use crate::reply::Example;
use crate::store::Transaction;
use crate::table::{StoredTable, TableInfo, TableName};
use crate::words::closest;

pub struct VisibleTables<'a> {
    pub(super) call: &'a Call,
    pub(super) viewer: Viewer,
    pub(super) transaction: Transaction<'a>,
}

impl<'a> VisibleTables<'a> {
    /// For reading; `None` if there is no database yet, and so no table.
    pub async fn to_read(call: &'a Call) -> Result<Option<Self>> {
        let Some(store) = call.app.existing_store().await? else { return Ok(None) };
        // First, since it may need a connection of its own.
        let viewer = Viewer::of(call).await?;
        Ok(Some(Self { call, viewer, transaction: store.begin_read(call.caller.realm).await? }))
    }

    /// For changing. Every other change waits until this is finished or dropped.
    pub async fn to_change(call: &'a Call) -> Result<Self> {
        let viewer = Viewer::of(call).await?;
        let transaction = call.store().await?.begin_change(call.caller.realm).await?;
        Ok(Self { call, viewer, transaction })
    }

    /// For reading, with the table of this name.
    pub async fn reading(call: &'a Call, name: &str) -> Result<(Self, StoredTable)> {
        let name = name.parse()?;
        let mut visible = Self::to_read(call).await?.ok_or_else(|| no_such_table(&name, &[]))?;
        let stored = visible.require(&name).await?;
        Ok((visible, stored))
    }

    /// For changing, with the table of this name.
    pub async fn changing(call: &'a Call, name: &str) -> Result<(Self, StoredTable)> {
        let name = name.parse()?;
        call.app.existing_store().await?.ok_or_else(|| no_such_table(&name, &[]))?;
        let mut visible = Self::to_change(call).await?;
        let stored = visible.require(&name).await?;
        Ok((visible, stored))
    }

    /// The tables that this person may see, by name.
    pub async fn all(&mut self) -> Result<Vec<TableInfo>> {
        let mut tables = self.transaction.tables().await?;
        tables.retain(|info| self.viewer.sees(info));
        Ok(tables)
    }

    /// The deleted tables that this person may see, with this name or with any, latest first.
    pub async fn deleted(&mut self, name: Option<&TableName>) -> Result<Vec<TableInfo>> {
        let mut tables = self.transaction.deleted_tables(name).await?;
        tables.retain(|info| self.viewer.sees(info));
        Ok(tables)
    }

    /// The table that this name means to this person. If they see two, it is the first so named.
    pub async fn find(&mut self, name: &TableName) -> Result<Option<StoredTable>> {
        let named = self.transaction.tables_named(name).await?;
        match named.into_iter().find(|info| self.viewer.sees(info)) {
            Some(info) => Ok(Some(self.transaction.load_table(info).await?)),
            None => Ok(None),
        }
    }

    /// [`Self::find`], or a refusal with the nearest name.
    pub async fn require(&mut self, name: &TableName) -> Result<StoredTable> {
        match self.find(name).await? {
            Some(stored) => Ok(stored),
            None => Err(no_such_table(name, &self.all().await?)),
        }
    }

    /// Where the links of these tables lead. Most have none, which spares reading the list.
    pub async fn links_for(&mut self, tables: &[StoredTable]) -> Result<Links> {
        if tables.iter().all(|stored| stored.table.links().is_empty()) {
            return Ok(Links::default());
        }
        Ok(Links::new(self.all().await?))
    }
}

/// Where links lead one person: to the table so named, or else to one that used to be.
#[derive(Default)]
pub struct Links {
    tables: Vec<TableInfo>,
    places: HashMap<TableName, usize>,
}

impl Links {
    fn new(tables: Vec<TableInfo>) -> Self {
        let all = || tables.iter().enumerate();
        let current = all().map(|(place, info)| (&info.name, place));
        let former = all().flat_map(|(place, it)| it.former_names.iter().zip(repeat(place)));
        let mut places = HashMap::new();
        for (name, place) in current.chain(former) {
            places.entry(name.clone()).or_insert(place);
        }
        Self { tables, places }
    }

    pub fn follow(&self, name: &TableName) -> Option<&TableInfo> {
        self.places.get(name).map(|&place| &self.tables[place])
    }
}

pub fn no_such_table(name: &TableName, visible: &[TableInfo]) -> Error {
    let missing = format!("There is no table called {} here.", quoted(name));
    let renamed =
        visible.iter().find(|it| it.former_names.contains(name)).map(|it| it.name.as_str());
    match renamed.or_else(|| closest(name.as_str(), visible.iter().map(|it| it.name.as_str()))) {
        Some(guess) => Error::input(format!("{missing} Did you mean “{guess}”?"))
            .or_example(example_for("show", guess)),
        None if visible.is_empty() => Error::input(format!("{missing} Adding a row makes it."))
            .or_example(example_of_adding(name)),
        None => Error::input(missing).or_example(Example::of("pm list")),
    }
}
