//! Changing a realm's tables. All is worked out beforehand, so the lock is held only to write.

use serde::Serialize;

use super::history::{OVERHEAD_BYTES, Record};
use super::summary::Summary;
use crate::ids::UserId;
use crate::store::{Result, Transaction};
use crate::table::{StoredTable, TableInfo};

/// One step of a change. With a record, it can be undone.
pub enum Write {
    /// Gives a table, deleted or not, this definition and all that `info` now says. A new one is made.
    Save { info: TableInfo, json: String, record: Option<Record> },
    /// The table stays listed as deleted for as long as its history lasts.
    Delete { info: TableInfo, record: Record },
    /// Records which cards are out of a deck.
    Draw { info: TableInfo },
    /// Takes this step, which must be the latest, off a table's history.
    Unwind { table: i64, step: i64 },
}

impl Write {
    pub fn saving(stored: &StoredTable, record: Option<Record>) -> Self {
        let mut json = to_json(stored.table.definition());
        json.shrink_to_fit();
        let info = TableInfo {
            bytes: (json.len() as i64 + OVERHEAD_BYTES).unsigned_abs(),
            ..stored.info.clone()
        };
        Self::Save { info, json, record }
    }
}

/// What a realm's tables take, without their history, which gives way to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::FromRow)]
pub struct Usage {
    pub tables: u64,
    pub bytes: u64,
}

impl Transaction {
    /// Tells whether the write still applied.
    pub async fn write_table(&mut self, write: Write) -> Result<bool> {
        match write {
            Write::Save { info, json, record } => self.save_table(info, json, record).await?,
            Write::Delete { info, record } => {
                self.remember(info.id, record).await?;
                for statement in [
                    "UPDATE loot_tables SET deleted = TRUE, bytes = 0, drawn = x'' WHERE id = $1",
                    "DELETE FROM loot_definitions WHERE table_id = $1",
                ] {
                    sqlx::query(statement).bind(info.id).execute(&mut *self.sql).await?;
                }
            }
            Write::Draw { info } => {
                let query = sqlx::query("UPDATE loot_tables SET drawn = $2 WHERE id = $1");
                query.bind(info.id).bind(info.drawn_bits).execute(&mut *self.sql).await?;
            }
            Write::Unwind { table, step } => return self.unwind(table, step).await,
        }
        Ok(true)
    }

    async fn save_table(
        &mut self,
        info: TableInfo,
        json: String,
        record: Option<Record>,
    ) -> Result<()> {
        let old_id = (!info.is_new()).then_some(info.id);
        if let Some((id, record)) = old_id.zip(record) {
            self.remember(id, record).await?;
        }
        let TableInfo { access, style, rows, has_links, .. } = info;
        let id: i64 = sqlx::query_scalar(
            "INSERT INTO loot_tables (id, realm, name, name_key, former_names, maker, maker_is_gm,
                                      revision, summary, bytes, drawn, deleted, name_rank)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, FALSE,
                 (SELECT COALESCE(MAX(name_rank), 0) + 1 FROM loot_tables
                  WHERE realm = $2 AND name_key = $4))
             ON CONFLICT (id) DO UPDATE SET
                 name_rank = CASE WHEN name_key = $4 AND NOT deleted
                     THEN name_rank ELSE excluded.name_rank END,
                 name = $3, name_key = $4, former_names = $5, maker = $6, maker_is_gm = $7,
                 revision = $8, summary = $9, bytes = $10, drawn = $11, deleted = FALSE
             RETURNING id",
        )
        .bind(old_id)
        .bind(&self.realm)
        .bind(info.name.as_str())
        .bind(info.name.key())
        .bind(to_json(&info.former_names))
        .bind(info.maker.stored())
        .bind(info.maker_is_gm)
        .bind(info.revision.0)
        .bind(to_json(&Summary { access, style, rows, has_links }))
        .bind(info.bytes.cast_signed())
        .bind(&info.drawn_bits)
        .fetch_one(&mut *self.sql)
        .await?;
        let query = sqlx::query(
            "INSERT INTO loot_definitions (table_id, definition) VALUES ($1, $2)
             ON CONFLICT (table_id) DO UPDATE SET definition = excluded.definition",
        );
        query.bind(id).bind(json).execute(&mut *self.sql).await?;
        match record {
            Some(record) if old_id.is_none() => self.remember_making(id, record).await,
            _ => Ok(()),
        }
    }

    /// Notes on each of a person's tables whether they are a GM.
    pub async fn set_maker_is_gm(&mut self, maker: UserId, is_gm: bool) -> Result<()> {
        let query = sqlx::query(
            "UPDATE loot_tables SET maker_is_gm = $3 WHERE realm = $1 AND maker = $2 AND maker_is_gm <> $3",
        );
        query.bind(&self.realm).bind(maker.stored()).bind(is_gm).execute(&mut *self.sql).await?;
        Ok(())
    }

    pub async fn table_usage(&mut self) -> Result<Usage> {
        let query = sqlx::query_as(
            "SELECT COUNT(*) AS tables, COALESCE(SUM(bytes), 0) AS bytes
             FROM loot_tables WHERE realm = $1 AND NOT deleted",
        );
        Ok(query.bind(&self.realm).fetch_one(&mut *self.sql).await?)
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a table holds only text, numbers and lists")
}
