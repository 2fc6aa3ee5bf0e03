//! Changing a realm's tables. All is worked out beforehand, so the lock is held only to write.

use std::collections::BTreeMap;

use serde::Serialize;
use sqlx::QueryBuilder;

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

/// Saves that share their statements. One by one, an import's would hold the lock ten times longer.
#[derive(Default)]
struct Batch {
    tables: Vec<(TableInfo, String)>,
    record: Option<Record>,
}

impl Batch {
    fn has_room_for(&self, info: &TableInfo, record: Option<Record>) -> bool {
        const MAX_BYTES: u64 = 1 << 20;
        let mut infos = self.tables.iter().map(|(it, _)| it);
        record == self.record
            && infos.clone().map(|it| it.bytes).sum::<u64>() < MAX_BYTES
            && !infos.any(|it| it.name == info.name || it.id == info.id && !it.is_new())
    }
}

impl Transaction {
    /// Tells whether they all still applied.
    pub async fn write_tables(&mut self, writes: Vec<Write>) -> Result<bool> {
        let mut batch = Batch::default();
        for write in writes {
            if !matches!(&write, Write::Save { info, record, .. } if batch.has_room_for(info, *record))
            {
                self.save_tables(std::mem::take(&mut batch)).await?;
            }
            match write {
                Write::Save { info, json, record } => {
                    batch.tables.push((info, json));
                    batch.record = record;
                }
                Write::Delete { info, record } => {
                    self.remember(&[info.id], record).await?;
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
                Write::Unwind { table, step } => {
                    if !self.unwind(table, step).await? {
                        return Ok(false);
                    }
                }
            }
        }
        self.save_tables(batch).await?;
        Ok(true)
    }

    async fn save_tables(&mut self, Batch { tables, record }: Batch) -> Result<()> {
        if tables.is_empty() {
            return Ok(());
        }
        let infos = tables.iter().map(|(info, _)| info);
        let old: Vec<_> = infos.clone().filter(|it| !it.is_new()).map(|it| it.id).collect();
        if let Some(record) = record.filter(|_| !old.is_empty()) {
            self.remember(&old, record).await?;
        }
        let ids = self.save_infos(infos).await?;
        let mut query = QueryBuilder::new("INSERT INTO loot_definitions (table_id, definition) ");
        query.push_values(tables, |mut row, (info, json)| {
            row.push_bind(ids[info.name.key()]).push_bind(json);
        });
        query.push(" ON CONFLICT (table_id) DO UPDATE SET definition = excluded.definition");
        query.build().persistent(ids.len() == 1).execute(&mut *self.sql).await?;
        let new: Vec<_> = ids.into_values().filter(|id| !old.contains(id)).collect();
        match record {
            Some(record) if !new.is_empty() => self.remember_making(&new, record).await,
            _ => Ok(()),
        }
    }

    /// Returns their ids, by the keys of their names.
    async fn save_infos(
        &mut self,
        infos: impl ExactSizeIterator<Item = &TableInfo>,
    ) -> Result<BTreeMap<String, i64>> {
        let is_one = infos.len() == 1;
        let mut query = QueryBuilder::new(
            "WITH saved (id, realm, name, name_key, former_names, maker, maker_is_gm, revision,
                         summary, bytes, drawn) AS (",
        );
        query.push_values(infos, |mut row, info| {
            let TableInfo { access, style, rows, has_links, .. } = *info;
            row.push_bind((!info.is_new()).then_some(info.id))
                .push_bind(&self.realm)
                .push_bind(info.name.as_str())
                .push_bind(info.name.key())
                .push_bind(to_json(&info.former_names))
                .push_bind(info.maker.stored())
                .push_bind(info.maker_is_gm)
                .push_bind(info.revision.0)
                .push_bind(to_json(&Summary { access, style, rows, has_links }))
                .push_bind(info.bytes.cast_signed())
                .push_bind(&info.drawn_bits);
        });
        query.push(
            ") INSERT INTO loot_tables (id, realm, name, name_key, former_names, maker, maker_is_gm,
                                        revision, summary, bytes, drawn, deleted, name_rank)
             SELECT *, FALSE, (SELECT COALESCE(MAX(name_rank), 0) + 1 FROM loot_tables
                               WHERE realm = saved.realm AND name_key = saved.name_key)
             FROM saved WHERE TRUE
             ON CONFLICT (id) DO UPDATE SET
                 name_rank = CASE WHEN name_key = excluded.name_key AND NOT deleted
                     THEN name_rank ELSE excluded.name_rank END,
                 name = excluded.name, name_key = excluded.name_key,
                 former_names = excluded.former_names, maker = excluded.maker,
                 maker_is_gm = excluded.maker_is_gm, revision = excluded.revision,
                 summary = excluded.summary, bytes = excluded.bytes, drawn = excluded.drawn,
                 deleted = FALSE
             RETURNING name_key, id",
        );
        let rows = query.build_query_as().persistent(is_one).fetch_all(&mut *self.sql).await?;
        Ok(rows.into_iter().collect())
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
            "SELECT COUNT(*) AS tables, COALESCE(SUM(bytes), 0)
                 + (SELECT COALESCE(SUM(bytes), 0) FROM documents WHERE realm = $1) AS bytes
             FROM loot_tables WHERE realm = $1 AND NOT deleted",
        );
        Ok(query.bind(&self.realm).fetch_one(&mut *self.sql).await?)
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a table holds only text, numbers and lists")
}
