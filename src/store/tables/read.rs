//! Listing a realm's tables, and fetching their definitions.

use super::history::among;
use super::summary::Summary;
use crate::base::ids::Realm;
use crate::store::engine::{Fields, Row, sql};
use crate::store::{Result, Store, StoreError, Transaction};
use crate::table::{Revision, TableInfo, TableName};

const INFOS_WHERE: &str = "
    SELECT id, name, summary, former_names, maker, maker_is_gm, deleted, revision, bytes, drawn
    FROM loot_tables WHERE realm = $1 AND";

const LATEST_FIRST: &str =
    "(SELECT MAX(id) FROM loot_undo WHERE table_id = loot_tables.id) DESC NULLS LAST";

/// One damaged table must not hide the others, nor keep itself from being deleted.
impl Fields for TableInfo {
    fn read(row: &mut Row) -> Result<Self> {
        let (id, name): (i64, String) = row.take()?;
        let name = name.parse().or_else(|_| format!("damaged {id}").parse());
        let summary = serde_json::from_slice(&row.take::<Vec<u8>>()?).unwrap_or(Summary::DAMAGED);
        Ok(Self {
            id,
            name: name.or(Err(StoreError::Damaged("table")))?,
            former_names: serde_json::from_slice(&row.take::<Vec<u8>>()?).unwrap_or_default(),
            maker: row.take()?,
            maker_is_gm: row.take()?,
            is_deleted: row.take()?,
            revision: Revision(row.take()?),
            access: summary.access,
            style: summary.style,
            rows: summary.rows,
            has_links: summary.has_links,
            guesses: summary.guesses,
            bytes: row.take()?,
            drawn_bits: row.take()?,
        })
    }
}

impl Transaction {
    /// Every table by name, and those with one name in the order in which they took it.
    pub async fn tables(&mut self) -> Result<Vec<TableInfo>> {
        self.sql(INFOS_WHERE).then("NOT deleted ORDER BY name_key, name_rank").all(self).await
    }
}

impl Store {
    /// The deleted tables that can be brought back, with this name or with any, latest first.
    ///
    /// Where there are too many, those of players are left out before any of a GM's.
    pub async fn deleted_tables(
        &self,
        realm: Realm,
        name: Option<&TableName>,
    ) -> Result<Vec<TableInfo>> {
        let query = sql(INFOS_WHERE).then(
            "id IN (SELECT id FROM loot_tables
                    WHERE realm = $1 AND deleted AND name_key = COALESCE($2, name_key)
                    ORDER BY maker_is_gm DESC,",
        );
        let query = query.then(LATEST_FIRST).then("LIMIT 500) ORDER BY").then(LATEST_FIRST);
        query.bind(realm.to_string()).bind(name.map(TableName::key)).all(&mut self.readers()).await
    }

    /// The JSON of each table's definition, with the revision that it now has.
    pub async fn definitions(&self, tables: &[&TableInfo]) -> Result<Vec<(Revision, Vec<u8>)>> {
        /// So that no query holds a connection for long, however large the tables.
        const BATCH: usize = 16;

        let mut definitions = Vec::new();
        for batch in tables.chunks(BATCH) {
            let query = sql("SELECT revision, COALESCE(definition, '') FROM loot_tables
                 LEFT JOIN loot_definitions ON table_id = id WHERE NOT deleted AND id");
            let ids: Vec<_> = batch.iter().map(|table| table.id).collect();
            let rows = among(query, &ids).all(&mut self.readers()).await?;
            definitions.extend(rows.into_iter().map(|(revision, json)| (Revision(revision), json)));
        }
        Ok(definitions)
    }
}
