//! Listing and loading a realm's tables.

use std::sync::Arc;

use super::encoding::{InfoRow, decode, from_bits, infos};
use crate::store::{Result, Transaction};
use crate::table::{StoredTable, Table, TableInfo, TableName};

/// A query for [`InfoRow`]s of the realm `$1`.
macro_rules! tables_where {
    ($rest:literal) => {
        sqlx::query_as(concat!(
            "SELECT id, name, former_names, maker, deleted, revision, summary, drawn
             FROM loot_tables WHERE realm = $1 AND ",
            $rest
        ))
    };
}

impl Transaction<'_> {
    /// Every table, by name.
    pub async fn tables(&mut self) -> Result<Vec<TableInfo>> {
        let query = tables_where!("NOT deleted ORDER BY name_key, name_rank").bind(&self.realm);
        infos(query.fetch_all(&mut *self.sql).await?)
    }

    /// The tables with this name, in the order in which they took it.
    pub async fn tables_named(&mut self, name: &TableName) -> Result<Vec<TableInfo>> {
        let query = tables_where!("name_key = $2 AND NOT deleted ORDER BY name_rank");
        let rows = query.bind(&self.realm).bind(name.key()).fetch_all(&mut *self.sql);
        infos(rows.await?)
    }

    /// The deleted tables that can be brought back, with this name or with any, latest first.
    pub async fn deleted_tables(&mut self, name: Option<&TableName>) -> Result<Vec<TableInfo>> {
        let query = tables_where!(
            "deleted AND name_key = COALESCE($2, name_key)
             ORDER BY (SELECT MAX(id) FROM loot_undo WHERE table_id = loot_tables.id) DESC
             LIMIT 500"
        );
        let query = query.bind(&self.realm).bind(name.map(TableName::key));
        let rows: Vec<InfoRow> = query.fetch_all(&mut *self.sql).await?;
        infos(rows)
    }

    /// The whole of a table that is not deleted.
    pub async fn load_table(&mut self, info: TableInfo) -> Result<StoredTable> {
        if let Some(table) = self.cache.get(info.id, info.revision) {
            return Ok(StoredTable { drawn: from_bits(&info.drawn_bits), info, table });
        }
        let json =
            sqlx::query_scalar("SELECT definition FROM loot_definitions WHERE table_id = $1")
                .bind(info.id)
                .fetch_one(&mut *self.sql)
                .await?;
        let table = Arc::new(decode(json, |definition| Table::new(definition).ok()).await?);
        self.cache.put(info.id, info.revision, Arc::clone(&table));
        Ok(StoredTable { drawn: from_bits(&info.drawn_bits), info, table })
    }
}
