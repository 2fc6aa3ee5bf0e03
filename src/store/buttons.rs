//! What buttons and forms will do, kept so that they outlast the process.

use super::engine::{Fields, Row, sql};
use super::{Result, Store, Transaction};
use crate::base::ids::{Realm, Timestamp, UserId};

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

impl Fields for SavedButton {
    fn read(row: &mut Row) -> Result<Self> {
        Ok(Self { owner: row.take()?, is_in_realm: row.take()?, payload: row.take()? })
    }
}

impl Store {
    pub async fn button(
        &self,
        id: &str,
        realm: Realm,
        now: Timestamp,
    ) -> Result<Option<SavedButton>> {
        sql("SELECT owner, realm = $2, payload FROM buttons WHERE id = $1 AND created_at >= $3")
            .bind(id)
            .bind(realm.to_string())
            .bind(now.days_earlier(MAX_BUTTON_DAYS))
            .optional(&mut self.readers())
            .await
    }

    pub(super) async fn expire_buttons(&self, now: Timestamp) -> Result<()> {
        // In batches, so that commands get the writer in between.
        let batch = "DELETE FROM buttons
                     WHERE id IN (SELECT id FROM buttons WHERE created_at < $1 LIMIT 1000)";
        while self.write(sql(batch).bind(now.days_earlier(MAX_BUTTON_DAYS))).await? > 0 {}
        Ok(())
    }
}

impl Transaction {
    /// Marks a button as used or unused, and tells whether that changed it. Of two presses at the
    /// same moment, one alone hears `true`.
    pub async fn mark_button(&mut self, id: &str, used: bool) -> Result<bool> {
        let query = sql("UPDATE buttons SET used = $2 WHERE id = $1 AND used <> $2");
        Ok(query.bind(id).bind(used).count_changes(self).await? > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::NewButtons;

    #[tokio::test]
    async fn a_button_lasts_thirty_days_and_is_then_deleted() {
        let folder = tempfile::tempdir().unwrap();
        let store = crate::store::tests::open(&folder).await;
        let now = Timestamp::now();
        let made = now.days_earlier(30);
        let buttons = vec![("id".into(), "payload".into())];
        let new = NewButtons { realm: Realm::Local, owner: UserId(7), made, buttons };
        store.new_buttons.save(new).await.unwrap();
        let is_found = async |when| store.button("id", Realm::Local, when).await.unwrap().is_some();

        store.expire(now).await.unwrap();
        assert!(is_found(now).await);
        assert!(!is_found(Timestamp(now.0 + 1)).await);
        store.expire(Timestamp(now.0 + 1)).await.unwrap();
        assert!(!is_found(made).await);
    }
}
