//! Changing a realm's tables. All is worked out beforehand, so the lock is held only to write.

use std::collections::BTreeMap;

use serde::Serialize;

use super::history::{OVERHEAD_BYTES, Record};
use super::summary::Summary;
use crate::base::ids::UserId;
use crate::store::engine::{Fields, Query, Row, Value, sql};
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

/// What some tables take, without their history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    pub tables: u64,
    pub bytes: u64,
}

impl Fields for Usage {
    fn read(row: &mut Row) -> Result<Self> {
        Ok(Self { tables: row.take()?, bytes: row.take()? })
    }
}

/// What counts towards the quotas when one person makes a change.
pub struct Standing {
    pub realm: Usage,
    /// The tables that they made, and the bytes of those and of any that they have lately changed.
    pub own: Usage,
    pub history_bytes: u64,
}

impl Fields for Standing {
    fn read(row: &mut Row) -> Result<Self> {
        Ok(Self { realm: row.take()?, own: row.take()?, history_bytes: row.take()? })
    }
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
                    let query = sql(
                        "UPDATE loot_tables SET deleted = TRUE, bytes = 0, drawn = $2 WHERE id = $1",
                    );
                    query.bind(info.id).bind(Vec::new()).execute(self).await?;
                    sql("DELETE FROM loot_definitions WHERE table_id = $1")
                        .bind(info.id)
                        .execute(self)
                        .await?;
                }
                Write::Draw { info } => {
                    let query = sql("UPDATE loot_tables SET drawn = $2 WHERE id = $1");
                    query.bind(info.id).bind(info.drawn_bits).execute(self).await?;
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
        let query = self.saving_infos(infos.clone());
        let ids: BTreeMap<String, i64> = if old.len() == tables.len() {
            query.execute(self).await?;
            infos.map(|it| (it.name.key().to_owned(), it.id)).collect()
        } else {
            query.then("RETURNING name_key, id").all(self).await?.into_iter().collect()
        };
        sql("INSERT INTO loot_definitions (table_id, definition)")
            .values(
                tables.into_iter().map(|(info, json)| [ids[info.name.key()].into(), json.into()]),
            )
            .then("ON CONFLICT (table_id) DO UPDATE SET definition = excluded.definition")
            .execute(self)
            .await?;
        let new: Vec<_> = ids.into_values().filter(|id| !old.contains(id)).collect();
        match record {
            Some(record) if !new.is_empty() => self.remember_making(&new, record).await,
            _ => Ok(()),
        }
    }

    fn saving_infos<'a>(&self, infos: impl Iterator<Item = &'a TableInfo>) -> Query {
        let row = |info: &TableInfo| -> [Value; 11] {
            let TableInfo { access, style, rows, has_links, .. } = *info;
            let guesses = info.guesses.clone();
            [
                (!info.is_new()).then_some(info.id).into(),
                self.realm.as_str().into(),
                info.name.as_str().into(),
                info.name.key().into(),
                to_json(&info.former_names).into(),
                info.maker.into(),
                info.maker_is_gm.into(),
                info.revision.0.into(),
                to_json(&Summary { access, style, rows, has_links, guesses }).into(),
                info.bytes.into(),
                info.drawn_bits.clone().into(),
            ]
        };
        sql("WITH saved (id, realm, name, name_key, former_names, maker, maker_is_gm, revision,
                                     summary, bytes, drawn) AS (")
        .values(infos.map(row))
        .then(
            ") INSERT INTO loot_tables AS old (id, realm, name, name_key, former_names, maker,
                         maker_is_gm, revision, summary, bytes, drawn, deleted, name_rank) SELECT",
        )
        // SQLite numbers a row whose id is NULL.
        .then(self.engine.pick("id", "COALESCE(id, nextval('loot_tables_id_seq'))"))
        .then(
            ", realm, name, name_key, former_names, maker, maker_is_gm, revision, summary, bytes,
                       drawn, FALSE, (SELECT COALESCE(MAX(name_rank), 0) + 1 FROM loot_tables
                                      WHERE realm = saved.realm AND name_key = saved.name_key)
                   FROM saved WHERE TRUE
                   ON CONFLICT (id) DO UPDATE SET
                       name_rank = CASE WHEN old.name_key = excluded.name_key AND NOT old.deleted
                           THEN old.name_rank ELSE excluded.name_rank END,
                       name = excluded.name, name_key = excluded.name_key,
                       former_names = excluded.former_names, maker = excluded.maker,
                       maker_is_gm = excluded.maker_is_gm, revision = excluded.revision,
                       summary = excluded.summary, bytes = excluded.bytes, drawn = excluded.drawn,
                       deleted = FALSE",
        )
    }

    /// Notes on each of a person's tables whether they are a GM.
    pub async fn set_maker_is_gm(&mut self, maker: UserId, is_gm: bool) -> Result<()> {
        let query = self.sql(
            "UPDATE loot_tables SET maker_is_gm = $3 WHERE realm = $1 AND maker = $2 AND maker_is_gm <> $3",
        );
        query.bind(maker).bind(is_gm).execute(self).await
    }

    /// One query, since every round trip of a change keeps the others waiting on SQLite.
    pub async fn standing_of(&mut self, person: UserId) -> Result<Standing> {
        let query = self.sql(
            "SELECT COUNT(*),
                 CAST(COALESCE(SUM(bytes), 0) AS BIGINT),
                 COUNT(*) FILTER (WHERE maker = $2),
                 CAST(COALESCE(SUM(bytes) FILTER (WHERE maker = $2 OR id IN
                     (SELECT table_id FROM loot_undo WHERE realm = $1 AND author = $2)), 0) AS BIGINT),
                 (SELECT CAST(COALESCE(SUM(bytes), 0) AS BIGINT) FROM loot_undo
                  WHERE realm = $1 AND author = $2)
             FROM loot_tables WHERE realm = $1 AND NOT deleted",
        );
        query.bind(person).one(self).await
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a table holds only text, numbers and lists")
}
