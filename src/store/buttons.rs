//! What buttons and forms will do, kept so that they outlast the process.

use super::engine::{Fields, Query, Row, sql};
use super::{Result, Store, Transaction};
use crate::base::ids::{Realm, Timestamp, UserId};

/// How long a button works.
pub const MAX_BUTTON_DAYS: i64 = 30;

/// What one person's buttons may take, in all realms together.
const MAX_BYTES: i64 = 4_000_000;
/// What a button counts as beyond its payload.
const OVERHEAD_BYTES: i64 = 256;

/// The buttons of one reply.
pub struct NewButtons {
    pub realm: Realm,
    pub owner: UserId,
    pub made: Timestamp,
    /// Each an id and a payload.
    pub buttons: Vec<(String, String)>,
}

impl NewButtons {
    /// Inserts them unless their owner's earlier buttons take more than `room`.
    fn inserting(&self, room: i64) -> Query {
        let rows = self.buttons.iter().map(|(id, payload)| {
            [id.as_str().into(), payload.as_str().into(), stored_bytes(payload).into()]
        });
        sql("WITH added (id, payload, bytes) AS (")
            .bind(self.realm.to_string())
            .bind(self.owner)
            .bind(self.made)
            .bind(room)
            .values(rows)
            .then(
                ") INSERT INTO buttons (id, payload, bytes, realm, owner, created_at)
                   SELECT id, payload, bytes, $1, $2, $3 FROM added
                   WHERE $4 >= (SELECT COALESCE(SUM(bytes), 0) FROM buttons WHERE owner = $2)
                   ON CONFLICT DO NOTHING",
            )
    }
}

fn stored_bytes(payload: &str) -> i64 {
    payload.len() as i64 + OVERHEAD_BYTES
}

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
    /// If their owner would then be past the quota, the largest earlier buttons make room.
    pub async fn save_buttons(&self, new: &NewButtons) -> Result<()> {
        let bytes: i64 = new.buttons.iter().map(|(_, payload)| stored_bytes(payload)).sum();
        let room = MAX_BYTES - bytes;
        // Apart from the realm's changes, so that a reply never waits for one of those.
        let queue = format!("buttons of {}", new.realm);
        if self.writers.write(&queue, &new.inserting(room)).await? > 0 {
            return Ok(());
        }
        let make_room = sql("DELETE FROM buttons WHERE id IN (SELECT id FROM
                 (SELECT id, SUM(bytes) OVER (ORDER BY bytes, created_at DESC, id) AS with_smaller
                  FROM buttons WHERE owner = $1) AS sums
             WHERE with_smaller > $2)");
        let mut change = self.begin_change_of(queue).await?;
        make_room.bind(new.owner).bind(room).execute(&mut change).await?;
        new.inserting(i64::MAX).execute(&mut change).await?;
        change.commit().await
    }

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

    #[tokio::test]
    async fn a_button_lasts_thirty_days_and_is_then_deleted() {
        let folder = tempfile::tempdir().unwrap();
        let store = crate::store::tests::open(&folder).await;
        let now = Timestamp::now();
        let made = now.days_earlier(30);
        let buttons = vec![("id".into(), "payload".into())];
        let new = NewButtons { realm: Realm::Local, owner: UserId(7), made, buttons };
        store.save_buttons(&new).await.unwrap();
        let is_found = async |when| store.button("id", Realm::Local, when).await.unwrap().is_some();

        store.expire(now).await.unwrap();
        assert!(is_found(now).await);
        assert!(!is_found(Timestamp(now.0 + 1)).await);
        store.expire(Timestamp(now.0 + 1)).await.unwrap();
        assert!(!is_found(made).await);
    }
}
