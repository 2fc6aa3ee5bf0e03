//! What buttons and forms will do, kept so that they outlast the process.

use super::{Result, Store, Transaction};
use crate::ids::{Realm, Timestamp, UserId};

/// How long a button works.
pub const MAX_BUTTON_DAYS: i64 = 30;

/// What one person's buttons may take, in all realms together.
const MAX_BYTES: i64 = 4_000_000;
/// What a button counts as beyond its payload.
const OVERHEAD_BYTES: i64 = 256;

/// A button as found by someone who pressed it.
#[derive(Debug, PartialEq, Eq)]
pub struct SavedButton {
    /// Whose command made it.
    pub owner: UserId,
    /// Whether it was made in the realm where it is being pressed.
    pub is_in_realm: bool,
    pub payload: String,
}

impl Store {
    pub async fn button(
        &self,
        id: &str,
        realm: Realm,
        now: Timestamp,
    ) -> Result<Option<SavedButton>> {
        let row: Option<(i64, bool, String)> = sqlx::query_as(
            "SELECT owner, realm = $2, payload FROM buttons WHERE id = $1 AND created_at >= $3",
        )
        .bind(id)
        .bind(realm.to_string())
        .bind(now.days_earlier(MAX_BUTTON_DAYS).0)
        .fetch_optional(&self.readers)
        .await?;
        Ok(row.map(|(owner, is_in_realm, payload)| SavedButton {
            owner: UserId::from_stored(owner),
            is_in_realm,
            payload,
        }))
    }

    pub(super) async fn expire_buttons(&self, now: Timestamp) -> Result<()> {
        // In batches, so that commands get the writer in between.
        loop {
            let outcome = sqlx::query(
                "DELETE FROM buttons
                 WHERE id IN (SELECT id FROM buttons WHERE created_at < $1 LIMIT 1000)",
            )
            .bind(now.days_earlier(MAX_BUTTON_DAYS).0)
            .execute(&self.writer)
            .await?;
            if outcome.rows_affected() == 0 {
                return Ok(());
            }
        }
    }
}

impl Transaction {
    /// Saves one reply's buttons, each an id and a payload. If the owner is then past their quota,
    /// their largest earlier buttons make room.
    pub async fn save_buttons(
        &mut self,
        buttons: &[(String, String)],
        owner: UserId,
        now: Timestamp,
    ) -> Result<()> {
        let size = |payload: &String| payload.len() as i64 + OVERHEAD_BYTES;
        let room = MAX_BYTES - buttons.iter().map(|(_, payload)| size(payload)).sum::<i64>();
        let taken =
            sqlx::query_scalar("SELECT COALESCE(SUM(bytes), 0) FROM buttons WHERE owner = $1");
        let taken: i64 = taken.bind(owner.stored()).fetch_one(&mut *self.sql).await?;
        if taken > room {
            let query = sqlx::query(
                "DELETE FROM buttons WHERE id IN (SELECT id FROM
                     (SELECT id, SUM(bytes) OVER (ORDER BY bytes, created_at DESC, id) AS with_smaller
                      FROM buttons WHERE owner = $1) AS sums
                 WHERE with_smaller > $2)",
            );
            query.bind(owner.stored()).bind(room).execute(&mut *self.sql).await?;
        }
        for (id, payload) in buttons {
            let query = sqlx::query(
                "INSERT INTO buttons (id, realm, owner, payload, created_at, bytes)
                 VALUES ($1, $2, $3, $4, $5, $6)",
            );
            let query = query.bind(id).bind(&self.realm).bind(owner.stored()).bind(payload);
            query.bind(now.0).bind(size(payload)).execute(&mut *self.sql).await?;
        }
        Ok(())
    }

    /// Marks a button as used or unused, and tells whether that changed it. Of two presses at the
    /// same moment, one alone hears `true`.
    pub async fn mark_button(&mut self, id: &str, used: bool) -> Result<bool> {
        let query = sqlx::query("UPDATE buttons SET used = $2 WHERE id = $1 AND used <> $2");
        Ok(query.bind(id).bind(used).execute(&mut *self.sql).await?.rows_affected() > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_button_lasts_thirty_days_and_is_then_deleted() {
        let folder = tempfile::tempdir().unwrap();
        let url = format!("sqlite://{}/test.db", folder.path().display());
        let store = Store::open(&url.parse().unwrap()).await.unwrap();
        let now = Timestamp::now();
        let made = now.days_earlier(30);
        let mut change = store.begin_change(Realm::Local).await.unwrap();
        change.save_buttons(&[("id".into(), "payload".into())], UserId(7), made).await.unwrap();
        change.commit().await.unwrap();
        let is_found = async |when| store.button("id", Realm::Local, when).await.unwrap().is_some();

        store.expire(now).await.unwrap();
        assert!(is_found(now).await);
        assert!(!is_found(Timestamp(now.0 + 1)).await);
        store.expire(Timestamp(now.0 + 1)).await.unwrap();
        assert!(!is_found(made).await);
    }
}
