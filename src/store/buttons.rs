//! What buttons and forms will do, kept so that they outlast the process.

use super::{Result, Store, Transaction};
use crate::ids::{Realm, Timestamp, UserId};

/// How long a button works.
pub const MAX_BUTTON_DAYS: i64 = 30;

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

impl Transaction<'_> {
    pub async fn save_button(
        &mut self,
        id: &str,
        payload: &str,
        owner: UserId,
        now: Timestamp,
    ) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO buttons (id, realm, owner, payload, created_at)
             VALUES ($1, $2, $3, $4, $5)",
        );
        let query = query.bind(id).bind(&self.realm).bind(owner.stored()).bind(payload);
        query.bind(now.0).execute(&mut *self.sql).await?;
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
        change.save_button("id", "payload", UserId(7), made).await.unwrap();
        change.commit().await.unwrap();
        let is_found = async |when| store.button("id", Realm::Local, when).await.unwrap().is_some();

        store.expire(now).await.unwrap();
        assert!(is_found(now).await);
        assert!(!is_found(Timestamp(now.0 + 1)).await);
        store.expire(Timestamp(now.0 + 1)).await.unwrap();
        assert!(!is_found(made).await);
    }
}
