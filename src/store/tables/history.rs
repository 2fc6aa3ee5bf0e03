//! What each table was before its latest changes.

use crate::ids::{Timestamp, UserId};
use crate::store::{Result, Store, Transaction};

/// How many changes to one table can be taken back.
pub const MAX_UNDO_STEPS: i64 = 20;
/// For how long a change can be taken back.
pub const MAX_UNDO_DAYS: i64 = 30;

/// What a table or an undo snapshot counts as beyond its definition, so that none is free.
pub(super) const OVERHEAD_BYTES: i64 = 256;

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
    /// An undo that removed the table.
    Undo,
}

/// One change, with who made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    pub change: Change,
    pub author: UserId,
    pub made_at: Timestamp,
    /// Who had made the table, if the change gave it to its author.
    pub former_maker: Option<UserId>,
}

/// A change that can be taken back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UndoStep {
    pub id: i64,
    pub record: Record,
}

/// A table as it was before a change.
#[derive(sqlx::FromRow)]
pub struct UndoSnapshot {
    pub name: String,
    pub drawn_bits: Vec<u8>,
    /// The JSON of its definition; `None` if the change made it.
    pub definition: Option<Vec<u8>>,
}

impl Transaction {
    /// Keeps tables as they now are, before `record`'s change is made to them.
    pub(super) async fn remember(&mut self, tables: &[i64], record: Record) -> Result<()> {
        let statement = "INSERT INTO loot_undo
                 (table_id, realm, change, author, made_at, former_maker, bytes, name, drawn, definition)
             SELECT id, realm, $2, $3, $4, $5, bytes, name, drawn, COALESCE(definition, '')
             FROM loot_tables LEFT JOIN loot_definitions ON table_id = id
             WHERE id IN (SELECT value FROM json_each($1))";
        recording(statement, tables, record).execute(&mut *self.sql).await?;
        sqlx::query(
            "DELETE FROM loot_undo WHERE id IN (SELECT id FROM
                 (SELECT id, ROW_NUMBER() OVER (PARTITION BY table_id ORDER BY id DESC) AS age
                  FROM loot_undo WHERE table_id IN (SELECT value FROM json_each($1))) AS steps
             WHERE age > $2)",
        )
        .bind(format!("{tables:?}"))
        .bind(MAX_UNDO_STEPS)
        .execute(&mut *self.sql)
        .await?;
        Ok(())
    }

    /// Notes that tables were not there before `record`'s change.
    pub(super) async fn remember_making(&mut self, tables: &[i64], record: Record) -> Result<()> {
        let statement = "INSERT INTO loot_undo
                 (table_id, realm, change, author, made_at, former_maker, bytes, name, drawn)
             SELECT id, realm, $2, $3, $4, $5, $6, name, x'' FROM loot_tables
             WHERE id IN (SELECT value FROM json_each($1))";
        let query = recording(statement, tables, record).bind(OVERHEAD_BYTES);
        query.execute(&mut *self.sql).await?;
        Ok(())
    }

    pub(super) async fn unwind(&mut self, table: i64, step: i64) -> Result<bool> {
        let query = sqlx::query(
            "DELETE FROM loot_undo
             WHERE id = $2 AND id = (SELECT MAX(id) FROM loot_undo WHERE table_id = $1)",
        );
        Ok(query.bind(table).bind(step).execute(&mut *self.sql).await?.rows_affected() > 0)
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

/// Binds the tables to `$1`, as a JSON list, and the record to `$2` to `$5`.
fn recording(statement: &'static str, tables: &[i64], record: Record) -> Query {
    let query = sqlx::query(statement).bind(format!("{tables:?}")).bind(record.change);
    query
        .bind(record.author.stored())
        .bind(record.made_at.0)
        .bind(record.former_maker.map(UserId::stored))
}

impl Store {
    /// The changes to a table that can be taken back, latest first.
    pub async fn history(&self, table: i64) -> Result<Vec<UndoStep>> {
        let query = sqlx::query_as(
            "SELECT id, change, author, made_at, former_maker FROM loot_undo
             WHERE table_id = $1 ORDER BY id DESC",
        );
        let step = |(id, change, author, made_at, maker): (_, _, _, _, Option<i64>)| {
            let (author, former_maker) =
                (UserId::from_stored(author), maker.map(UserId::from_stored));
            UndoStep {
                id,
                record: Record { change, author, made_at: Timestamp(made_at), former_maker },
            }
        };
        Ok(query.bind(table).fetch_all(&self.readers).await?.into_iter().map(step).collect())
    }

    pub async fn snapshot(&self, table: i64, step: UndoStep) -> Result<Option<UndoSnapshot>> {
        let query = sqlx::query_as(
            "SELECT name, drawn AS drawn_bits, definition FROM loot_undo WHERE id = $1 AND table_id = $2",
        );
        Ok(query.bind(step.id).bind(table).fetch_optional(&self.readers).await?)
    }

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
