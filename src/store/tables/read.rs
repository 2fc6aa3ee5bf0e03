//! Listing a realm's tables, and fetching their definitions.

use super::summary::Summary;
use crate::ids::Realm;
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

    /// The JSON of a table's definition, unless the table has changed since it was listed.
    pub async fn definition(&self, table: &TableInfo) -> Result<Option<Vec<u8>>> {
        let query = sql(
            "SELECT COALESCE(definition, '') FROM loot_tables LEFT JOIN loot_definitions ON table_id = id
             WHERE id = $1 AND revision = $2 AND NOT deleted",
        );
        query.bind(table.id).bind(table.revision.0).optional(&mut self.readers()).await
    }
}
