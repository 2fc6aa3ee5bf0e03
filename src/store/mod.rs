//! The SQLite database. Each file adds the queries of one subject to [`Store`].

pub mod buttons;
mod error;
mod ids;
pub mod macros;
mod open;
pub mod settings;
pub mod tables;

pub use error::StoreError;
pub use ids::{Realm, RoleId, Timestamp, UserId};
pub use open::Location;
use sqlx::{Sqlite, SqlitePool, Transaction};

pub type Result<T> = std::result::Result<T, StoreError>;

/// An open database.
#[derive(Debug)]
pub struct Store {
    readers: SqlitePool,
    /// SQLite allows one writer, and a fair queue for one connection beats polling for its lock.
    writer: SqlitePool,
    tables: tables::Cache,
}

impl Store {
    /// Opens the database, making or migrating it if need be.
    pub async fn open(location: &Location) -> Result<Self> {
        location.prepare().await?;
        Ok(Self { readers: location.pool(3), writer: location.pool(1), tables: Default::default() })
    }

    /// Checks that the database answers.
    pub async fn ping(&self) -> Result<()> {
        sqlx::query("SELECT 1 FROM settings LIMIT 1").fetch_optional(&self.readers).await?;
        Ok(())
    }

    /// Deletes whatever has outlived its use.
    pub async fn expire(&self, now: Timestamp) -> Result<()> {
        self.expire_undo(now).await?;
        self.expire_buttons(now).await
    }

    /// Closes the connections, which folds the write-ahead log into the file.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }

    /// Starts a change. It holds the write lock from the first read, so what it reads stays true.
    async fn begin_change(&self) -> Result<Transaction<'static, Sqlite>> {
        Ok(self.writer.begin_with("BEGIN IMMEDIATE").await?)
    }
}
