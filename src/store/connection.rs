//! The open database, and the one way to begin a change to it.

use std::collections::HashMap;
use std::sync::Mutex;

use sqlx::{Sqlite, SqlitePool};

use super::cache::Cache;
use super::{Location, Result};
use crate::ids::{Realm, Timestamp, UserId};
use crate::luck::Tally;

/// An open database.
#[derive(Debug)]
pub struct Store {
    pub(super) readers: SqlitePool,
    /// SQLite allows one writer, and a fair queue for one connection beats polling for its lock.
    pub(super) writer: SqlitePool,
    pub cache: Cache,
    /// The tallies that are yet to be written.
    pub(super) luck: Mutex<HashMap<(Realm, UserId), Tally>>,
    /// Held while some are on their way to the disk.
    pub(super) saving_luck: tokio::sync::Mutex<()>,
}

/// One realm's data, as it is at one moment. Dropping it takes back whatever was written.
pub struct Transaction {
    pub(super) sql: sqlx::Transaction<'static, Sqlite>,
    pub(super) realm: String,
}

impl Store {
    /// Opens the database, making or migrating it if need be.
    pub async fn open(location: &Location) -> Result<Self> {
        location.prepare().await?;
        Ok(Self {
            readers: location.pool(3),
            writer: location.pool(1),
            cache: Cache::default(),
            luck: Mutex::default(),
            saving_luck: Default::default(),
        })
    }

    /// A transaction that only reads, and keeps no one waiting.
    pub async fn begin_read(&self, realm: Realm) -> Result<Transaction> {
        let sql = self.readers.begin().await?;
        Ok(Transaction { sql, realm: realm.to_string() })
    }

    /// A transaction in which no one else can change the realm, so what it reads stays true.
    ///
    /// SQLite locks every realm at once. Nothing may count on that.
    pub async fn begin_change(&self, realm: Realm) -> Result<Transaction> {
        let sql = self.writer.begin_with("BEGIN IMMEDIATE").await?;
        Ok(Transaction { sql, realm: realm.to_string() })
    }

    /// Checks that the database answers.
    pub async fn ping(&self) -> Result<()> {
        sqlx::query("SELECT 1 FROM settings LIMIT 1").fetch_optional(&self.readers).await?;
        Ok(())
    }

    /// Deletes whatever has outlived its use.
    pub async fn expire(&self, now: Timestamp) -> Result<()> {
        self.expire_undo(now).await?;
        self.expire_documents(now).await?;
        self.expire_buttons(now).await
    }

    /// Empties the write-ahead log, which may hold copies of what has been deleted.
    pub async fn empty_log(&self) -> Result<()> {
        sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)").execute(&self.writer).await?;
        Ok(())
    }

    /// Closes the connections, which folds the write-ahead log into the file.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

impl Transaction {
    /// Makes everything that was written lasting.
    pub async fn commit(self) -> Result<()> {
        Ok(self.sql.commit().await?)
    }
}
