//! Changing a realm's tables.

use std::sync::Arc;

use super::encoding::{Summary, to_bits, to_json};
use crate::ids::UserId;
use crate::random::Seed;
use crate::store::{Result, Transaction};
use crate::table::{Definition, Drawn, Revision, StoredTable, Table, TableInfo, TableName};

/// The tables that a realm may have.
pub const MAX_TABLES: u64 = 500;
/// What a realm's tables and their undo history may take together.
pub const MAX_BYTES: u64 = 50_000_000;
/// What a table or an undo snapshot counts as beyond its definition, so that none is free.
pub(super) const OVERHEAD_BYTES: i64 = 256;

/// What a realm's tables take, without their history, which gives way to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::FromRow)]
pub struct Usage {
    pub tables: u64,
    pub bytes: u64,
}

impl Transaction<'_> {
    /// Adds a table.
    pub async fn create_table(
        &mut self,
        name: TableName,
        maker: UserId,
        table: Table,
    ) -> Result<StoredTable> {
        let id = sqlx::query_scalar(
            "INSERT INTO loot_tables (realm, name, name_key, name_rank, former_names, maker,
                                      deleted, revision, summary, bytes, drawn)
             VALUES ($1, '', '', 0, '[]', $2, TRUE, 0, '', 0, x'') RETURNING id",
        )
        .bind(&self.realm)
        .bind(maker.stored())
        .fetch_one(&mut *self.sql)
        .await?;
        self.write_table(TableInfo::blank(id, name, maker), table).await
    }

    /// Gives a table, deleted or not, this definition and the names that `info` now has.
    pub async fn write_table(&mut self, info: TableInfo, table: Table) -> Result<StoredTable> {
        let (table, drawn) = table.without_drawn();
        let Definition { access, style, ref rows, .. } = *table.definition();
        let (rows, has_links) = (rows.len(), !table.links().is_empty());
        // Random, since a count would repeat after a rollback or a restored backup.
        let revision = Revision(Seed::fresh().generator().next_word().cast_signed());
        let (drawn_bits, json) = (to_bits(&drawn), to_json(table.definition()));
        let info = TableInfo {
            is_deleted: false,
            revision,
            access,
            style,
            rows,
            has_links,
            drawn_bits,
            ..info
        };
        sqlx::query(
            "UPDATE loot_tables SET
                 name_rank = CASE WHEN name_key = $3 AND NOT deleted THEN name_rank ELSE
                     (SELECT COALESCE(MAX(name_rank), 0) + 1 FROM loot_tables
                      WHERE realm = $9 AND name_key = $3) END,
                 name = $2, name_key = $3, former_names = $4, deleted = FALSE, revision = $5,
                 summary = $6, bytes = $7, drawn = $8
             WHERE id = $1",
        )
        .bind(info.id)
        .bind(info.name.as_str())
        .bind(info.name.key())
        .bind(to_json(&info.former_names))
        .bind(info.revision.0)
        .bind(to_json(&Summary { access, style, rows, has_links }))
        .bind(json.len() as i64 + OVERHEAD_BYTES)
        .bind(&info.drawn_bits)
        .bind(&self.realm)
        .execute(&mut *self.sql)
        .await?;
        sqlx::query(
            "INSERT INTO loot_definitions (table_id, definition) VALUES ($1, $2)
             ON CONFLICT (table_id) DO UPDATE SET definition = excluded.definition",
        )
        .bind(info.id)
        .bind(json)
        .execute(&mut *self.sql)
        .await?;
        let table = Arc::new(table);
        // Safe before the commit: if that never comes, no one will ask for this revision.
        self.cache.put(info.id, info.revision, Arc::clone(&table));
        Ok(StoredTable { info, table, drawn })
    }

    /// Records which cards are out of a deck.
    pub async fn set_drawn(&mut self, info: &TableInfo, drawn: &Drawn) -> Result<()> {
        let query = sqlx::query("UPDATE loot_tables SET drawn = $2 WHERE id = $1");
        query.bind(info.id).bind(to_bits(drawn)).execute(&mut *self.sql).await?;
        Ok(())
    }

    /// Deletes a table. Its info lasts as long as its history does.
    pub async fn delete_table(&mut self, info: &TableInfo) -> Result<()> {
        for statement in [
            "UPDATE loot_tables SET deleted = TRUE, bytes = 0, drawn = x'' WHERE id = $1",
            "DELETE FROM loot_definitions WHERE table_id = $1",
        ] {
            sqlx::query(statement).bind(info.id).execute(&mut *self.sql).await?;
        }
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
