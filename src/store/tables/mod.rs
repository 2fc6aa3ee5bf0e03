//! Loot tables. All reading and writing goes through a [`Shelf`], which is one transaction.

mod cache;
mod entry;
mod history;
#[cfg(test)]
mod tests;
mod write;

use std::sync::Arc;

pub(super) use cache::Cache;
use entry::EntryRow;
pub use entry::{Entry, Revision, Stored, Version};
pub use history::{Change, Earlier, MAX_UNDO_STEPS, Record, UNDO_DAYS};
use sqlx::{Sqlite, Transaction};
pub use write::{MAX_BYTES, MAX_TABLES, Usage};

use super::{Realm, Result, Store, StoreError};
use crate::table::{Definition, Table, TableName};

/// One realm's tables, as they are at one moment. Dropping it takes back whatever was written.
pub struct Shelf<'a> {
    transaction: Transaction<'static, Sqlite>,
    realm: String,
    cache: &'a Cache,
}

impl Store {
    /// A shelf that is only read, and keeps no one waiting.
    pub async fn read_tables(&self, realm: Realm) -> Result<Shelf<'_>> {
        let transaction = self.readers.begin().await?;
        Ok(Shelf { transaction, realm: realm.to_string(), cache: &self.tables })
    }

    /// A shelf that no one else can change until it is committed or dropped.
    pub async fn change_tables(&self, realm: Realm) -> Result<Shelf<'_>> {
        let transaction = self.begin_change().await?;
        Ok(Shelf { transaction, realm: realm.to_string(), cache: &self.tables })
    }
}

/// A query for [`EntryRow`]s of the realm `$1`.
macro_rules! entries_where {
    ($rest:literal) => {
        sqlx::query_as(concat!(
            "SELECT id, name, former_names, maker, deleted, revision, summary, drawn
             FROM loot_tables WHERE realm = $1 AND ",
            $rest
        ))
    };
}

impl Shelf<'_> {
    /// Every table, by name.
    pub async fn entries(&mut self) -> Result<Vec<Entry>> {
        let query = entries_where!("NOT deleted ORDER BY name_key, name_rank").bind(&self.realm);
        Entry::from_rows(query.fetch_all(&mut *self.transaction).await?)
    }

    /// The tables with this name, in the order in which they took it.
    pub async fn named(&mut self, name: &TableName) -> Result<Vec<Entry>> {
        let query = entries_where!("name_key = $2 AND NOT deleted ORDER BY name_rank");
        let rows = query.bind(&self.realm).bind(name.key()).fetch_all(&mut *self.transaction);
        Entry::from_rows(rows.await?)
    }

    /// The deleted tables that can be brought back, with this name or with any, latest first.
    pub async fn deleted(&mut self, name: Option<&TableName>) -> Result<Vec<Entry>> {
        let query = entries_where!(
            "deleted AND name_key = COALESCE($2, name_key)
             ORDER BY (SELECT MAX(id) FROM loot_undo WHERE table_id = loot_tables.id) DESC
             LIMIT 500"
        );
        let query = query.bind(&self.realm).bind(name.map(TableName::key));
        let rows: Vec<EntryRow> = query.fetch_all(&mut *self.transaction).await?;
        Entry::from_rows(rows)
    }

    /// The whole of a table that is not deleted.
    pub async fn load(&mut self, entry: Entry) -> Result<Stored> {
        if let Some(table) = self.cache.get(entry.id, entry.revision) {
            return Ok(Stored::new(entry, table));
        }
        let json =
            sqlx::query_scalar("SELECT definition FROM loot_definitions WHERE table_id = $1")
                .bind(entry.id)
                .fetch_one(&mut *self.transaction)
                .await?;
        let table = Arc::new(decode(json, |definition| Table::new(definition).ok()).await?);
        self.cache.put(entry.id, entry.revision, Arc::clone(&table));
        Ok(Stored::new(entry, table))
    }
}

/// Reads a stored definition, off the async threads since it may be megabytes.
async fn decode<T: Send + 'static>(json: String, then: fn(Definition) -> Option<T>) -> Result<T> {
    let task = tokio::task::spawn_blocking(move || then(serde_json::from_str(&json).ok()?));
    task.await.ok().flatten().ok_or(StoreError::Unreadable("table"))
}
