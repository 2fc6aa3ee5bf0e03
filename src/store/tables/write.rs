//! Changing the tables on a shelf.

use super::entry::{to_bits, to_json};
use super::{Entry, Revision, Shelf, Stored, Version};
use crate::store::{Result, UserId};
use crate::table::{Drawn, TableName};

/// The tables that a realm may have.
pub const MAX_TABLES: u64 = 500;
/// What a realm's tables and their undo history may take together.
pub const MAX_BYTES: u64 = 50_000_000;
/// What a table or an earlier version counts as beyond its definition, so that none is free.
pub(super) const OVERHEAD_BYTES: i64 = 256;

/// What a realm's tables take, without their history, which gives way to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::FromRow)]
pub struct Usage {
    pub tables: u64,
    pub bytes: u64,
}

impl Shelf<'_> {
    /// Adds a table.
    pub async fn create(
        &mut self,
        name: TableName,
        maker: UserId,
        version: Version,
    ) -> Result<Stored> {
        let id = sqlx::query_scalar(
            "INSERT INTO loot_tables (realm, name, name_key, name_rank, former_names, maker,
                                      deleted, revision, summary, bytes, drawn)
             VALUES ($1, '', '', 0, '[]', $2, TRUE, 0, '', 0, x'') RETURNING id",
        )
        .bind(&self.realm)
        .bind(maker.stored())
        .fetch_one(&mut *self.transaction)
        .await?;
        let (revision, summary) = (Revision::fresh(), version.summary());
        let (former_names, drawn) = (Vec::new(), Vec::new());
        let entry =
            Entry { id, name, former_names, maker, is_deleted: true, revision, summary, drawn };
        self.write(entry, version).await
    }

    /// Gives a table, deleted or not, this definition and the names that `entry` now has.
    pub async fn write(&mut self, mut entry: Entry, version: Version) -> Result<Stored> {
        entry.is_deleted = false;
        entry.revision = Revision::fresh();
        entry.summary = version.summary();
        entry.drawn = to_bits(&version.drawn);
        sqlx::query(
            "UPDATE loot_tables SET
                 name_rank = CASE WHEN name_key = $3 AND NOT deleted THEN name_rank ELSE
                     (SELECT COALESCE(MAX(name_rank), 0) + 1 FROM loot_tables
                      WHERE realm = $9 AND name_key = $3) END,
                 name = $2, name_key = $3, former_names = $4, deleted = FALSE, revision = $5,
                 summary = $6, bytes = $7, drawn = $8
             WHERE id = $1",
        )
        .bind(entry.id)
        .bind(entry.name.as_str())
        .bind(entry.name.key())
        .bind(to_json(&entry.former_names))
        .bind(entry.revision.0)
        .bind(to_json(&entry.summary))
        .bind(version.json.len() as i64 + OVERHEAD_BYTES)
        .bind(&entry.drawn)
        .bind(&self.realm)
        .execute(&mut *self.transaction)
        .await?;
        sqlx::query(
            "INSERT INTO loot_definitions (table_id, definition) VALUES ($1, $2)
             ON CONFLICT (table_id) DO UPDATE SET definition = excluded.definition",
        )
        .bind(entry.id)
        .bind(version.json)
        .execute(&mut *self.transaction)
        .await?;
        // Safe before the commit: if that never comes, no one will ask for this revision.
        self.cache.put(entry.id, entry.revision, version.table.clone());
        Ok(Stored { entry, table: version.table, drawn: version.drawn })
    }

    /// Records which cards are out of a deck.
    pub async fn set_drawn(&mut self, entry: &Entry, drawn: &Drawn) -> Result<()> {
        let query = sqlx::query("UPDATE loot_tables SET drawn = $2 WHERE id = $1");
        query.bind(entry.id).bind(to_bits(drawn)).execute(&mut *self.transaction).await?;
        Ok(())
    }

    /// Deletes a table. Its entry lasts as long as its history does.
    pub async fn delete(&mut self, entry: &Entry) -> Result<()> {
        for statement in [
            "UPDATE loot_tables SET deleted = TRUE, bytes = 0, drawn = x'' WHERE id = $1",
            "DELETE FROM loot_definitions WHERE table_id = $1",
        ] {
            sqlx::query(statement).bind(entry.id).execute(&mut *self.transaction).await?;
        }
        Ok(())
    }

    pub async fn usage(&mut self) -> Result<Usage> {
        let query = sqlx::query_as(
            "SELECT COUNT(*) AS tables, COALESCE(SUM(bytes), 0) AS bytes
             FROM loot_tables WHERE realm = $1 AND NOT deleted",
        );
        Ok(query.bind(&self.realm).fetch_one(&mut *self.transaction).await?)
    }

    /// Makes everything that was written lasting.
    pub async fn commit(self) -> Result<()> {
        Ok(self.transaction.commit().await?)
    }
}
