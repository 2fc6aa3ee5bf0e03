//! Saving buttons, which a quarter of all replies do.
//!
//! Those that come together share a statement. With one each, the load's 99th percentile is 3.5
//! times its reference on SQLite and 2.4 on PostgreSQL, over the floor in docs/performance.md.

use std::sync::Arc;

use tokio::sync::{mpsc, oneshot};

use super::engine::{Query, Value, Writers, sql};
use super::{Result, StoreError};
use crate::base::ids::{Realm, Timestamp, UserId};

/// What one person's buttons may take, in all realms together.
const MAX_BYTES: i64 = 4_000_000;
/// What a button counts as beyond its payload.
const OVERHEAD_BYTES: i64 = 256;
/// The replies in one statement, which may bind only so many values.
const MAX_REPLIES: usize = 100;
/// Their place among the changes, apart from every realm's.
const QUEUE: &str = "buttons";

/// The buttons of one reply.
pub struct NewButtons {
    pub realm: Realm,
    pub owner: UserId,
    pub made: Timestamp,
    /// The id and payload of each button.
    pub buttons: Vec<(String, String)>,
}

pub struct ButtonQueue(mpsc::UnboundedSender<(NewButtons, oneshot::Sender<Result<()>>)>);

impl ButtonQueue {
    pub(super) fn new(writers: Arc<Writers>) -> Self {
        let (sender, mut queue) = mpsc::unbounded_channel();
        let handle = Self(sender);
        tokio::spawn(async move {
            let mut batch = Vec::new();
            while queue.recv_many(&mut batch, MAX_REPLIES).await > 0 {
                let (replies, confirms): (Vec<_>, Vec<_>) = batch.drain(..).unzip();
                let outcome = save_all(&writers, &replies).await;
                confirms.into_iter().for_each(|confirm| drop(confirm.send(outcome.clone())));
            }
        });
        handle
    }

    /// If their owner would then be past the quota, the largest earlier buttons make room.
    pub async fn save(&self, buttons: NewButtons) -> Result<()> {
        let (confirm, confirmed) = oneshot::channel();
        let _ = self.0.send((buttons, confirm));
        confirmed.await.unwrap_or(Err(StoreError::Unconfirmed))
    }
}

async fn save_all(writers: &Writers, replies: &[NewButtons]) -> Result<()> {
    let query = inserting(replies, |owner| room_left(owner, replies));
    let saved: Vec<String> = writers.write(QUEUE, &query).await?;
    for reply in
        replies.iter().filter(|reply| reply.buttons.iter().any(|(id, _)| !saved.contains(id)))
    {
        let make_room = sql("DELETE FROM buttons WHERE id IN (SELECT id FROM
                 (SELECT id, SUM(bytes) OVER (ORDER BY bytes, created_at DESC, id) AS with_smaller
                  FROM buttons WHERE owner = $1) AS sums
             WHERE with_smaller > $2)");
        let alone = std::slice::from_ref(reply);
        let (mut change, _turn) = writers.begin(QUEUE).await?;
        make_room
            .bind(reply.owner)
            .bind(room_left(reply.owner, alone))
            .execute(&mut change)
            .await?;
        inserting(alone, |_| i64::MAX).execute(&mut change).await?;
        change.commit().await?;
    }
    Ok(())
}

/// Inserts the buttons of each reply whose owner has room for them, and returns their ids.
fn inserting(replies: &[NewButtons], room_of: impl Fn(UserId) -> i64) -> Query {
    let rows = replies.iter().flat_map(|reply| {
        let room = room_of(reply.owner);
        reply.buttons.iter().map(move |(id, payload)| -> [Value; 7] {
            [
                id.as_str().into(),
                payload.as_str().into(),
                stored_bytes(payload).into(),
                reply.realm.to_string().into(),
                reply.owner.into(),
                reply.made.into(),
                room.into(),
            ]
        })
    });
    sql("WITH added (id, payload, bytes, realm, owner, made, room) AS (").values(rows).then(
        ") INSERT INTO buttons (id, payload, bytes, realm, owner, created_at)
           SELECT id, payload, bytes, realm, owner, made FROM added
           WHERE room >= (SELECT COALESCE(SUM(bytes), 0) FROM buttons WHERE owner = added.owner)
           ON CONFLICT DO NOTHING RETURNING id",
    )
}

/// What a person's earlier buttons may take, beside all of theirs among these replies.
fn room_left(owner: UserId, replies: &[NewButtons]) -> i64 {
    let own = replies.iter().filter(|reply| reply.owner == owner).flat_map(|reply| &reply.buttons);
    MAX_BYTES - own.map(|(_, payload)| stored_bytes(payload)).sum::<i64>()
}

fn stored_bytes(payload: &str) -> i64 {
    payload.len() as i64 + OVERHEAD_BYTES
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn one_persons_replies_in_a_batch_share_their_quota() {
        let folder = tempfile::tempdir().unwrap();
        let store = crate::store::tests::open(&folder).await;
        let reply = |id: u8| NewButtons {
            realm: Realm::Local,
            owner: UserId(7),
            made: Timestamp(id.into()),
            buttons: vec![(id.to_string(), "x".repeat(1_500_000))],
        };
        save_all(&store.writers, &[1, 2, 3].map(reply)).await.unwrap();
        let kept = sql("SELECT id FROM buttons ORDER BY id");
        assert_eq!(kept.all::<String>(&mut store.readers()).await.unwrap(), ["2", "3"]);
    }
}
