//! Luck's tallies, which gather in memory so that no roll waits for the disk.

use std::collections::HashMap;
use std::sync::{MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::documents::{BYTES_TAKEN, decoded, encoded, saving};
use super::engine::sql;
use super::{Document, MAX_REALM_BYTES, Result, Store, StoreError, Transaction};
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
        let mut left = Vec::from_iter(self.unsaved_luck().drain());
        while !left.is_empty() {
            let mut batch = left.split_off(left.len().saturating_sub(MAX_BATCH));
            match self.save_batch(&batch).await {
                Ok(saved) => batch.retain(|((realm, _), _)| !saved.contains(&realm.to_string())),
                // Better to lose some rolls than to count them twice.
                Err(StoreError::Unconfirmed) => batch.clear(),
                Err(error) => {
                    for ((realm, player), tally) in left.iter().chain(&batch) {
                        self.count_luck(*realm, *player, tally);
                    }
                    return Err(error);
                }
            }
            left.append(&mut batch);
        }
        Ok(())
    }

    /// Saves the tallies of the first realm, and of any other that is free. Gives those realms.
    async fn save_batch(&self, batch: &[((Realm, UserId), Tally)]) -> Result<Vec<String>> {
        let hour = hour_of(Timestamp::now());
        let named = |((realm, player), _): &((Realm, UserId), Tally)| {
            (realm.to_string(), format!("{hour} {}", player.0))
        };
        let names = Vec::from_iter(batch.iter().map(named));
        let mut change = self.writers.begin(&names[0].0).await?;
        let held =
            self.writers.widen(&mut change, names.iter().map(|it| it.0.clone()).collect()).await?;

        // A tally's size is bounded, so the quota is checked only for a new hour.
        let rows = (0_u64..).zip(&names).filter(|(_, (realm, _))| held.contains(realm));
        let wanted = sql("WITH asked (at, realm, name) AS (")
            .bind(Hour::KIND)
            .bind(MAX_REALM_BYTES)
            .values(rows.map(|(at, (realm, name))| [at.into(), realm.as_str().into(), name.as_str().into()]))
            .then(") SELECT at, json FROM asked
                   LEFT JOIN documents AS old ON (old.realm, kind, old.name) = (asked.realm, $1, asked.name)
                   WHERE NOT EXISTS (SELECT 1 FROM settings WHERE realm = asked.realm AND ignores_luck)
                   AND (json IS NOT NULL OR $2 >")
            .then(BYTES_TAKEN)
            .then(")");
        let mut sums = Vec::new();
        for (at, json) in wanted.all::<(u64, Option<String>)>(&mut change).await? {
            let ((_, player), ref tally) = batch[at as usize];
            // One that is damaged starts again, and keeps no other from being saved.
            let mut sum = json
                .and_then(|json| decoded(json).ok())
                .unwrap_or(Hour { player, tally: Tally::default() });
            sum.tally.add(tally);
            sums.push((&names[at as usize], encoded(&sum)?, sum));
        }
        if !sums.is_empty() {
            let rows = sums
                .iter()
                .map(|((realm, name), json, sum)| (&**realm, &**name, sum, json.clone()));
            saving(rows).post(&mut change).await?;
        }
        change.commit().await.map(|()| held)
    }

    /// Drops the unsaved tallies of those who are forgotten.
    pub async fn drop_unsaved_luck(&self, is_dropped: impl Fn(Realm, UserId) -> bool) {
        let _saving = self.saving_luck.lock().await;
        self.unsaved_luck().retain(|&(realm, player), _| !is_dropped(realm, player));
    }

    /// Each player's rolls from the hour of `since` on, saved or not.
    pub async fn luck(&self, realm: Realm, since: Timestamp) -> Result<HashMap<UserId, Tally>> {
        let (_saving, mut sums) = (self.saving_luck.lock().await, HashMap::<_, Tally>::new());
        let saved: Vec<Hour> = self.read(realm).documents(&hour_of(since)).await?;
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
        let query = self.sql("DELETE FROM documents WHERE realm = $1 AND kind = $2");
        query.bind(Hour::KIND).post(self).await
    }
}
