//! Which application serves from this database, and the servers that it has seen itself in.

use std::collections::BTreeMap;

use super::{Result, Store};
use crate::ids::{Realm, Timestamp};

/// How long a server's data outlasts the bot's removal.
const MAX_REMOVED_DAYS: i64 = 30;

impl Store {
    /// Notes who is serving, and returns the server in which it last registered its commands.
    ///
    /// Another application's servers say nothing of this one's, so they are all forgotten.
    pub async fn claim(&self, application: u64) -> Result<Option<u64>> {
        let mut change = self.begin_change(Realm::Local).await?;
        for statement in [
            "DELETE FROM servers WHERE NOT EXISTS (SELECT 1 FROM application WHERE id = $1)",
            "DELETE FROM application WHERE id <> $1",
            "INSERT INTO application (id) VALUES ($1) ON CONFLICT DO NOTHING",
        ] {
            sqlx::query(statement)
                .bind(application.cast_signed())
                .execute(&mut *change.sql)
                .await?;
        }
        let query = sqlx::query_scalar("SELECT dev_guild FROM application");
        let dev_guild: Option<i64> = query.fetch_one(&mut *change.sql).await?;
        change.commit().await?;
        Ok(dev_guild.map(i64::cast_unsigned))
    }

    pub async fn set_dev_guild(&self, guild: Option<u64>) -> Result<()> {
        let query = sqlx::query("UPDATE application SET dev_guild = $1");
        query.bind(guild.map(u64::cast_signed)).execute(&self.writer).await?;
        Ok(())
    }

    /// Each server, with when the bot was removed from it if it has been.
    pub async fn servers(&self) -> Result<BTreeMap<u64, Option<Timestamp>>> {
        let query = sqlx::query_as("SELECT id, removed_at FROM servers");
        let rows: Vec<(i64, Option<i64>)> = query.fetch_all(&self.readers).await?;
        Ok(rows.into_iter().map(|(id, at)| (id.cast_unsigned(), at.map(Timestamp))).collect())
    }

    /// Records what [`Self::servers`] will give, unless another application has since claimed them.
    pub async fn set_servers(
        &self,
        application: u64,
        servers: &[(u64, Option<Timestamp>)],
    ) -> Result<()> {
        // In batches, so that commands get the writer in between.
        for batch in servers.chunks(200) {
            let mut change = self.begin_change(Realm::Local).await?;
            for (id, removed_at) in batch {
                let query = sqlx::query(
                    "INSERT INTO servers (id, removed_at) SELECT $1, $2 FROM application WHERE id = $3
                     ON CONFLICT (id) DO UPDATE SET removed_at = $2",
                );
                let query = query.bind(id.cast_signed()).bind(removed_at.map(|it| it.0));
                query.bind(application.cast_signed()).execute(&mut *change.sql).await?;
            }
            change.commit().await?;
        }
        Ok(())
    }

    /// Deletes a server's data if the bot was removed from it long enough ago, and tells whether.
    pub async fn expire_server(&self, id: u64, now: Timestamp) -> Result<bool> {
        let mut change = self.begin_change(Realm::Server(id)).await?;
        let query = sqlx::query("DELETE FROM servers WHERE id = $1 AND removed_at < $2");
        let query = query.bind(id.cast_signed()).bind(now.days_earlier(MAX_REMOVED_DAYS).0);
        let is_due = query.execute(&mut *change.sql).await?.rows_affected() > 0;
        if is_due {
            change.forget_realm().await?;
            change.commit().await?;
        }
        Ok(is_due)
    }
}
