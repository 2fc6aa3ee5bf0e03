//! The tables as one person sees them, for the length of one transaction.

use std::collections::HashMap;
use std::iter::repeat;

use super::access::Viewer;
use super::{example_for, example_of_adding, quoted};
use crate::app::reply::Example;
use crate::app::{Call, Error, Result};
use crate::store::tables::{Entry, Shelf, Stored};
use crate::table::TableName;
use crate::words::closest;

pub struct Desk<'a> {
    pub(super) call: &'a Call,
    pub(super) viewer: Viewer,
    pub(super) shelf: Shelf<'a>,
}

impl<'a> Desk<'a> {
    /// For reading; `None` if there is no database yet, and so no table.
    pub async fn to_read(call: &'a Call) -> Result<Option<Self>> {
        let Some(store) = call.existing_store().await? else { return Ok(None) };
        // First, since it may need a connection of its own.
        let viewer = Viewer::of(call).await?;
        Ok(Some(Self { call, viewer, shelf: store.read_tables(call.caller.realm).await? }))
    }

    /// For changing. Every other change waits until this desk is finished or dropped.
    pub async fn to_change(call: &'a Call) -> Result<Self> {
        let viewer = Viewer::of(call).await?;
        Ok(Self {
            call,
            viewer,
            shelf: call.store().await?.change_tables(call.caller.realm).await?,
        })
    }

    /// A desk for reading, with the table of this name.
    pub async fn reading(call: &'a Call, name: &str) -> Result<(Self, Stored)> {
        let name = name.parse()?;
        let mut desk = Self::to_read(call).await?.ok_or_else(|| no_such_table(&name, &[]))?;
        let stored = desk.require(&name).await?;
        Ok((desk, stored))
    }

    /// A desk for changing, with the table of this name.
    pub async fn changing(call: &'a Call, name: &str) -> Result<(Self, Stored)> {
        let name = name.parse()?;
        call.existing_store().await?.ok_or_else(|| no_such_table(&name, &[]))?;
        let mut desk = Self::to_change(call).await?;
        let stored = desk.require(&name).await?;
        Ok((desk, stored))
    }

    /// The tables that this person may see, by name.
    pub async fn entries(&mut self) -> Result<Vec<Entry>> {
        let mut entries = self.shelf.entries().await?;
        entries.retain(|entry| self.viewer.sees(entry));
        Ok(entries)
    }

    /// The deleted tables that this person may see, with this name or with any, latest first.
    pub async fn deleted(&mut self, name: Option<&TableName>) -> Result<Vec<Entry>> {
        let mut entries = self.shelf.deleted(name).await?;
        entries.retain(|entry| self.viewer.sees(entry));
        Ok(entries)
    }

    /// The table that this name means to this person. If they see two, it is the first so named.
    pub async fn find(&mut self, name: &TableName) -> Result<Option<Stored>> {
        match self.shelf.named(name).await?.into_iter().find(|entry| self.viewer.sees(entry)) {
            Some(entry) => self.load(entry).await.map(Some),
            None => Ok(None),
        }
    }

    /// [`Self::find`], or a refusal with the nearest name.
    pub async fn require(&mut self, name: &TableName) -> Result<Stored> {
        match self.find(name).await? {
            Some(stored) => Ok(stored),
            None => Err(no_such_table(name, &self.entries().await?)),
        }
    }

    /// The whole of one of [`Self::entries`].
    pub async fn load(&mut self, entry: Entry) -> Result<Stored> {
        Ok(self.shelf.load(entry).await?)
    }

    /// Where the links of these tables lead. Most have none, which spares reading the list.
    pub async fn links_for(&mut self, tables: &[Stored]) -> Result<Links> {
        if tables.iter().all(|stored| stored.table.links().is_empty()) {
            return Ok(Links::default());
        }
        Ok(Links::new(self.entries().await?))
    }
}

/// Where links lead one person: to the table so named, or else to one that used to be.
#[derive(Default)]
pub struct Links {
    entries: Vec<Entry>,
    places: HashMap<TableName, usize>,
}

impl Links {
    fn new(entries: Vec<Entry>) -> Self {
        let all = || entries.iter().enumerate();
        let current = all().map(|(place, entry)| (&entry.name, place));
        let former = all().flat_map(|(place, it)| it.former_names.iter().zip(repeat(place)));
        let mut places = HashMap::new();
        for (name, place) in current.chain(former) {
            places.entry(name.clone()).or_insert(place);
        }
        Self { entries, places }
    }

    pub fn follow(&self, name: &TableName) -> Option<&Entry> {
        self.places.get(name).map(|&place| &self.entries[place])
    }
}

pub fn no_such_table(name: &TableName, visible: &[Entry]) -> Error {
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
