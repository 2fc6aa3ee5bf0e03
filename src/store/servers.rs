//! Which application serves from this database, and the servers that it has seen itself in.

use std::collections::BTreeMap;

use super::engine::sql;
use super::{Result, Store};
use crate::base::ids::{Realm, Timestamp};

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
            sql(statement).bind(application).execute(&mut change).await?;
        }
        let dev_guild = sql("SELECT dev_guild FROM application").one(&mut change).await?;
        change.commit().await.map(|()| dev_guild)
    }

    pub async fn set_dev_guild(&self, guild: Option<u64>) -> Result<()> {
        self.write(sql("UPDATE application SET dev_guild = $1").bind(guild)).await.map(drop)
    }

    /// Each server, with when the bot was removed from it if it has been.
    pub async fn servers(&self) -> Result<BTreeMap<u64, Option<Timestamp>>> {
        let rows = sql("SELECT id, removed_at FROM servers").all(&mut self.readers()).await?;
        Ok(rows.into_iter().collect())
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
            let query = sql("WITH seen (id, removed_at) AS (")
                .bind(application)
                .values(batch.iter().map(|&(id, removed_at)| [id.into(), removed_at.into()]))
                .then(
                    ") INSERT INTO servers (id, removed_at) SELECT seen.* FROM seen, application
                       WHERE application.id = $1
                       ON CONFLICT (id) DO UPDATE SET removed_at = excluded.removed_at",
                );
            query.execute(&mut change).await?;
            change.commit().await?;
        }
        Ok(())
    }

    /// Deletes a server's data if the bot was removed from it long enough ago, and tells whether.
    pub async fn expire_server(&self, id: u64, now: Timestamp) -> Result<bool> {
        let mut change = self.begin_change(Realm::Server(id)).await?;
        let query = sql("DELETE FROM servers WHERE id = $1 AND removed_at < $2").bind(id);
        let is_due =
            query.bind(now.days_earlier(MAX_REMOVED_DAYS)).count_changes(&mut change).await? > 0;
        if is_due {
            change.forget_realm().await?;
            change.commit().await?;
        }
        Ok(is_due)
    }
}
