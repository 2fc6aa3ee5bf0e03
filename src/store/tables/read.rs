//! Listing a realm's tables, and fetching their definitions.

use super::summary::Summary;
use crate::ids::{Realm, UserId};
use crate::store::{Result, Store, Transaction};
use crate::table::{Revision, TableInfo, TableName};

#[derive(sqlx::FromRow)]
struct InfoRow {
    id: i64,
    name: String,
    former_names: Vec<u8>,
    maker: i64,
    maker_is_gm: bool,
    deleted: bool,
    revision: i64,
    summary: Vec<u8>,
    bytes: u64,
    drawn: Vec<u8>,
}

/// A query for [`InfoRow`]s of the realm `$1`.
macro_rules! tables_where {
    ($rest:literal) => {
        sqlx::query_as(concat!(
            "SELECT id, name, former_names, maker, maker_is_gm, deleted, revision, summary, bytes, drawn
             FROM loot_tables WHERE realm = $1 AND ",
            $rest
        ))
    };
}

/// One damaged table must not hide the others, nor keep itself from being deleted.
fn infos(rows: Vec<InfoRow>) -> Vec<TableInfo> {
    let info = |row: InfoRow| {
        let summary = serde_json::from_slice(&row.summary).unwrap_or(Summary::DAMAGED);
        Some(TableInfo {
            id: row.id,
            name: row.name.parse().or_else(|_| format!("damaged {}", row.id).parse()).ok()?,
            former_names: serde_json::from_slice(&row.former_names).unwrap_or_default(),
            maker: UserId::from_stored(row.maker),
            maker_is_gm: row.maker_is_gm,
            is_deleted: row.deleted,
            revision: Revision(row.revision),
            access: summary.access,
            style: summary.style,
            rows: summary.rows,
            has_links: summary.has_links,
            bytes: row.bytes,
            drawn_bits: row.drawn,
        })
    };
    rows.into_iter().filter_map(info).collect()
}

impl Transaction {
    /// Every table by name, and those with one name in the order in which they took it.
    pub async fn tables(&mut self) -> Result<Vec<TableInfo>> {
        let query = tables_where!("NOT deleted ORDER BY name_key, name_rank").bind(&self.realm);
        Ok(infos(query.fetch_all(&mut *self.sql).await?))
    }
}

impl Store {
    /// The deleted tables that can be brought back, with this name or with any, latest first.
    pub async fn deleted_tables(
        &self,
        realm: Realm,
        name: Option<&TableName>,
    ) -> Result<Vec<TableInfo>> {
        let query = tables_where!(
            "deleted AND name_key = COALESCE($2, name_key)
             ORDER BY (SELECT MAX(id) FROM loot_undo WHERE table_id = loot_tables.id) DESC
             LIMIT 500"
        );
        let query = query.bind(realm.to_string()).bind(name.map(TableName::key));
        Ok(infos(query.fetch_all(&self.readers).await?))
    }

    /// The JSON of a table's definition, unless the table has changed since it was listed.
    pub async fn definition(&self, table: &TableInfo) -> Result<Option<Vec<u8>>> {
        let query = sqlx::query_scalar(
            "SELECT COALESCE(definition, '') FROM loot_tables LEFT JOIN loot_definitions ON table_id = id
             WHERE id = $1 AND revision = $2 AND NOT deleted",
        );
        Ok(query.bind(table.id).bind(table.revision.0).fetch_optional(&self.readers).await?)
    }
}
