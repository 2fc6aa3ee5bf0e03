//! What each table was before its latest changes.

use serde::{Deserialize, Serialize};

use crate::base::ids::{Timestamp, UserId};
use crate::store::engine::{Fields, Query, Row, Value, sql};
use crate::store::{Result, Store, Transaction};

/// How many of one person's changes to one table can be taken back.
pub const MAX_UNDO_STEPS: i64 = 20;
/// For how long a change can be taken back.
pub const MAX_UNDO_DAYS: i64 = 30;

/// What a table or an undo snapshot counts as beyond its definition, so that none is free.
pub(super) const OVERHEAD_BYTES: i64 = 256;

/// Deletes the deleted tables that can no longer be brought back.
pub(super) const PURGE: &str = "DELETE FROM loot_tables WHERE deleted
    AND NOT EXISTS (SELECT 1 FROM loot_undo WHERE table_id = loot_tables.id)";

/// What was done to a table, by the name of the command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Add,
    #[serde(rename = "change")]
    Row,
    Remove,
    Reset,
    Delete,
    Rename,
    Settings,
    Shuffle,
    Import,
    Edit,
    /// An undo that can itself be undone: it removed the table, or took back another's change.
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
#[derive(Clone)]
pub struct UndoSnapshot {
    pub name: String,
    pub drawn_bits: Vec<u8>,
    /// The JSON of its definition; `None` if the change made it.
    pub definition: Option<Vec<u8>>,
}

impl Fields for UndoStep {
    fn read(row: &mut Row) -> Result<Self> {
        let id = row.take()?;
        let record = Record {
            change: row.word()?,
            author: row.take()?,
            made_at: row.take()?,
            former_maker: row.take()?,
        };
        Ok(Self { id, record })
    }
}

impl Fields for UndoSnapshot {
    fn read(row: &mut Row) -> Result<Self> {
        Ok(Self { name: row.take()?, drawn_bits: row.take()?, definition: row.take()? })
    }
}

impl Transaction {
    /// Keeps tables as they now are, before `record`'s change is made to them.
    pub(super) async fn remember(&mut self, tables: &[i64], record: Record) -> Result<()> {
        let statement = "INSERT INTO loot_undo (table_id, realm, change, author, made_at,
                 former_maker, bytes, name, drawn, definition, holds_others_work)
             SELECT id, realm, $1, $2, $3, $4, bytes, name, drawn, COALESCE(definition, ''),
                 $2 <> COALESCE((SELECT author FROM loot_undo
                                 WHERE table_id = loot_tables.id ORDER BY id DESC LIMIT 1), maker)
             FROM loot_tables LEFT JOIN loot_definitions ON table_id = id WHERE id";
        among(recording(statement, record), tables).then("ORDER BY id").execute(self).await?;
        let oldest =
            sql("DELETE FROM loot_undo WHERE id IN (SELECT old.id FROM loot_tables AS kept
             JOIN loot_undo AS old ON table_id = kept.id AND author = $1 AND old.id <=
                 (SELECT id FROM loot_undo WHERE table_id = kept.id AND author = $1
                  ORDER BY id DESC LIMIT 1 OFFSET $2)
             WHERE NOT holds_others_work AND kept.id");
        among(oldest.bind(record.author).bind(MAX_UNDO_STEPS), tables).then(")").execute(self).await
    }

    /// Notes that tables were not there before `record`'s change.
    pub(super) async fn remember_making(&mut self, tables: &[i64], record: Record) -> Result<()> {
        let statement = "INSERT INTO loot_undo
                 (table_id, realm, change, author, made_at, former_maker, bytes, name, drawn)
             SELECT id, realm, $1, $2, $3, $4, $5, name, $6 FROM loot_tables WHERE id";
        let query = recording(statement, record).bind(OVERHEAD_BYTES).bind(Vec::new());
        among(query, tables).then("ORDER BY id").execute(self).await
    }

    pub(super) async fn unwind(&mut self, table: i64, step: i64) -> Result<bool> {
        let query = sql("DELETE FROM loot_undo
             WHERE id = $2 AND id = (SELECT MAX(id) FROM loot_undo WHERE table_id = $1)");
        Ok(query.bind(table).bind(step).count_changes(self).await? > 0)
    }
}

/// Binds the record to `$1` to `$4`.
fn recording(statement: &'static str, record: Record) -> Query {
    let Record { change, author, made_at, former_maker } = record;
    sql(statement).bind(Value::word(change)).bind(author).bind(made_at).bind(former_maker)
}

pub(super) fn among(query: Query, tables: &[i64]) -> Query {
    query.then("IN (").values(tables.iter().map(|&id| [id.into()])).then(")")
}

impl Store {
    /// The changes to a table that can be taken back, latest first.
    pub async fn history(&self, table: i64) -> Result<Vec<UndoStep>> {
        let query = sql("SELECT id, change, author, made_at, former_maker FROM loot_undo
             WHERE table_id = $1 ORDER BY id DESC");
        query.bind(table).all(&mut self.readers()).await
    }

    pub async fn snapshot(&self, table: i64, step: UndoStep) -> Result<Option<UndoSnapshot>> {
        let query =
            sql("SELECT name, drawn, definition FROM loot_undo WHERE id = $1 AND table_id = $2");
        query.bind(step.id).bind(table).optional(&mut self.readers()).await
    }

    pub(in crate::store) async fn expire_undo(&self, now: Timestamp) -> Result<()> {
        // In small batches, since each may be megabytes and commands are waiting for the writer.
        let batch = "DELETE FROM loot_undo
             WHERE id IN (SELECT id FROM loot_undo WHERE made_at < $1 ORDER BY made_at LIMIT 20)";
        while self.write(sql(batch).bind(now.days_earlier(MAX_UNDO_DAYS))).await? > 0 {}
        self.write(sql(PURGE)).await.map(drop)
    }
}
