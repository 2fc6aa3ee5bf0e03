//! Luck's tallies, which gather in memory so that no roll waits for the disk.

use std::collections::HashMap;
use std::sync::{MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::{Document, Result, Store, StoreError, Transaction};
use crate::ids::{Realm, Timestamp, UserId};
use crate::luck::Tally;

pub const MAX_LUCK_DAYS: i64 = 90;
/// In one transaction, which others' changes wait for.
const MAX_BATCH: usize = 50;

/// One player's rolls in one hour. Its name starts with the hour, so that a period is a range.
#[derive(Serialize, Deserialize)]
struct Hour {
    player: UserId,
    tally: Tally,
}

impl Document for Hour {
    const KIND: &str = "luck";
    const DAYS: Option<i64> = Some(MAX_LUCK_DAYS);

    fn person(&self) -> Option<UserId> {
        Some(self.player)
    }
}

fn hour_of(time: Timestamp) -> String {
    format!("{:08}", time.0 / 3_600)
}

impl Store {
    fn unsaved_luck(&self) -> MutexGuard<'_, HashMap<(Realm, UserId), Tally>> {
        self.luck.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn count_luck(&self, realm: Realm, player: UserId, tally: &Tally) {
        self.unsaved_luck().entry((realm, player)).or_default().add(tally);
    }

    /// Writes what has gathered. What cannot be written is kept for the next time.
    pub async fn save_luck(&self) -> Result<()> {
        let _saving = self.saving_luck.lock().await;
        let all = Vec::from_iter(self.unsaved_luck().drain());
        for (index, batch) in all.chunks(MAX_BATCH).enumerate() {
            if let Err(error) = self.save_batch(batch).await {
                all[index * MAX_BATCH..]
                    .iter()
                    .for_each(|((realm, player), tally)| self.count_luck(*realm, *player, tally));
                return Err(error);
            }
        }
        Ok(())
    }

    async fn save_batch(&self, batch: &[((Realm, UserId), Tally)]) -> Result<()> {
        let (mut change, hour) =
            (self.begin_change(batch[0].0.0).await?, hour_of(Timestamp::now()));
        for &((realm, player), ref tally) in batch {
            // One sync of the disk serves many realms.
            change.realm = realm.to_string();
            if change.settings().await?.ignores_luck {
                continue;
            }
            let name = format!("{hour} {}", player.0);
            let mut sum =
                change.document(&name).await?.unwrap_or(Hour { player, tally: Tally::default() });
            sum.tally.add(tally);
            match change.save_document(&name, &sum).await {
                Ok(()) | Err(StoreError::Full) => {}
                Err(error) => return Err(error),
            }
        }
        change.commit().await
    }

    /// Drops the unsaved tallies of those who are forgotten.
    pub async fn drop_unsaved_luck(&self, is_dropped: impl Fn(Realm, UserId) -> bool) {
        let _saving = self.saving_luck.lock().await;
        self.unsaved_luck().retain(|&(realm, player), _| !is_dropped(realm, player));
    }

    /// Each player's rolls from the hour of `since` on, saved or not.
    pub async fn luck(&self, realm: Realm, since: Timestamp) -> Result<HashMap<UserId, Tally>> {
        let (_saving, mut sums) = (self.saving_luck.lock().await, HashMap::<_, Tally>::new());
        let saved: Vec<Hour> = self.begin_read(realm).await?.documents(&hour_of(since)).await?;
        let unsaved = self.unsaved_luck();
        let unsaved =
            unsaved.iter().filter(|(key, _)| key.0 == realm).map(|(key, tally)| (key.1, tally));
        for (player, tally) in saved.iter().map(|it| (it.player, &it.tally)).chain(unsaved) {
            sums.entry(player).or_default().add(tally);
        }
        Ok(sums)
    }
}

impl Transaction {
    pub async fn delete_luck(&mut self) -> Result<()> {
        let query = sqlx::query("DELETE FROM documents WHERE realm = $1 AND kind = $2");
        query.bind(&self.realm).bind(Hour::KIND).execute(&mut *self.sql).await?;
        Ok(())
    }
}
