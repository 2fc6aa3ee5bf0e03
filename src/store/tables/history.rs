//! What each table was before its latest changes.

use super::encoding::{decode, from_bits};
use super::write::OVERHEAD_BYTES;
use crate::ids::{Timestamp, UserId};
use crate::store::{Result, Store, StoreError, Transaction};
use crate::table::{Definition, TableInfo, TableName};

/// How many changes to one table can be taken back.
pub const MAX_UNDO_STEPS: i64 = 20;
/// For how long a change can be taken back.
pub const MAX_UNDO_DAYS: i64 = 30;

/// What was done to a table, by the name of the command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type)]
#[sqlx(rename_all = "lowercase")]
pub enum Change {
    Add,
    #[sqlx(rename = "change")]
    Row,
    Remove,
    Reset,
    Delete,
    Rename,
    Settings,
    Shuffle,
    Import,
    Edit,
}

/// One change, with who made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    pub change: Change,
    pub author: UserId,
    pub made_at: Timestamp,
}

/// A table as it was before a change.
#[derive(Debug)]
pub struct UndoSnapshot {
    pub name: TableName,
    pub definition: Definition,
}

impl Transaction<'_> {
    /// Keeps a table as it now is, before `record`'s change is made to it.
    pub async fn remember(&mut self, info: &TableInfo, record: Record) -> Result<()> {
        let statement = "INSERT INTO loot_undo
                 (table_id, realm, change, author, made_at, bytes, name, drawn, definition)
             SELECT id, realm, $2, $3, $4, bytes, name, drawn, definition
             FROM loot_tables JOIN loot_definitions ON table_id = id WHERE id = $1";
        recording(statement, info, record).execute(&mut *self.sql).await?;
        sqlx::query(
            "DELETE FROM loot_undo WHERE table_id = $1 AND id NOT IN
                 (SELECT id FROM loot_undo WHERE table_id = $1 ORDER BY id DESC LIMIT $2)",
        )
        .bind(info.id)
        .bind(MAX_UNDO_STEPS)
        .execute(&mut *self.sql)
        .await?;
        Ok(())
    }

    /// Notes that a table was not there before `record`'s change.
    pub async fn remember_making(&mut self, info: &TableInfo, record: Record) -> Result<()> {
        let statement = "INSERT INTO loot_undo
                 (table_id, realm, change, author, made_at, bytes, name, drawn)
             SELECT id, realm, $2, $3, $4, $5, name, x'' FROM loot_tables WHERE id = $1";
        let query = recording(statement, info, record).bind(OVERHEAD_BYTES);
        query.execute(&mut *self.sql).await?;
        Ok(())
    }

    /// The changes that can be taken back, latest first.
    pub async fn history(&mut self, info: &TableInfo) -> Result<Vec<Record>> {
        let rows: Vec<(Change, i64, i64)> = sqlx::query_as(
            "SELECT change, author, made_at FROM loot_undo WHERE table_id = $1 ORDER BY id DESC",
        )
        .bind(info.id)
        .fetch_all(&mut *self.sql)
        .await?;
        let record = |(change, author, made_at)| Record {
            change,
            author: UserId::from_stored(author),
            made_at: Timestamp(made_at),
        };
        Ok(rows.into_iter().map(record).collect())
    }

    /// Takes the latest change off a history that has one, and gives the table as it was before:
    /// `None` if the change made it.
    pub async fn take_latest(&mut self, info: &TableInfo) -> Result<Option<UndoSnapshot>> {
        let (name, drawn, json): (String, Vec<u8>, Option<String>) = sqlx::query_as(
            "DELETE FROM loot_undo WHERE id = (SELECT MAX(id) FROM loot_undo WHERE table_id = $1)
             RETURNING name, drawn, definition",
        )
        .bind(info.id)
        .fetch_one(&mut *self.sql)
        .await?;
        let Some(json) = json else { return Ok(None) };
        let name = name.parse().map_err(|_| StoreError::Unreadable("table"))?;
        let definition = Definition { drawn: from_bits(&drawn), ..decode(json, Some).await? };
        Ok(Some(UndoSnapshot { name, definition }))
    }

    /// Forgets the realm's oldest changes until the rest fit in `room` bytes.
    pub async fn trim_history(&mut self, room: u64) -> Result<()> {
        let taken: u64 =
            sqlx::query_scalar("SELECT COALESCE(SUM(bytes), 0) FROM loot_undo WHERE realm = $1")
                .bind(&self.realm)
                .fetch_one(&mut *self.sql)
                .await?;
        if taken > room {
            sqlx::query(
                "DELETE FROM loot_undo WHERE id IN (SELECT id FROM
                     (SELECT id, SUM(bytes) OVER (ORDER BY id DESC) AS with_later
                      FROM loot_undo WHERE realm = $1) AS sums
                 WHERE with_later > $2)",
            )
            .bind(&self.realm)
            .bind(room.cast_signed())
            .execute(&mut *self.sql)
            .await?;
        }
        sqlx::query(
            "DELETE FROM loot_tables WHERE realm = $1 AND deleted
             AND NOT EXISTS (SELECT 1 FROM loot_undo WHERE table_id = loot_tables.id)",
        )
        .bind(&self.realm)
        .execute(&mut *self.sql)
        .await?;
        Ok(())
    }
}

type Query = sqlx::query::Query<'static, sqlx::Sqlite, sqlx::sqlite::SqliteArguments>;

/// Binds the table to `$1` and the record to `$2`, `$3` and `$4`.
fn recording(statement: &'static str, info: &TableInfo, record: Record) -> Query {
    let query = sqlx::query(statement).bind(info.id).bind(record.change);
    query.bind(record.author.stored()).bind(record.made_at.0)
}

impl Store {
    pub(in crate::store) async fn expire_undo(&self, now: Timestamp) -> Result<()> {
        // In small batches, since each may be megabytes and commands are waiting for the writer.
        let batch = "DELETE FROM loot_undo
             WHERE id IN (SELECT id FROM loot_undo WHERE made_at < $1 ORDER BY made_at LIMIT 20)";
        let oldest = now.days_earlier(MAX_UNDO_DAYS).0;
        while sqlx::query(batch).bind(oldest).execute(&self.writer).await?.rows_affected() > 0 {}
        sqlx::query(
            "DELETE FROM loot_tables WHERE deleted
             AND NOT EXISTS (SELECT 1 FROM loot_undo WHERE table_id = loot_tables.id)",
        )
        .execute(&self.writer)
        .await?;
        Ok(())
    }
}
