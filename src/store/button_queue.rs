//! Saving buttons. Most replies that write anything write only these, so they go in batches.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::oneshot;

use super::engine::{Query, Session, Value, Writers, sql};
use super::{Result, StoreError};
use crate::ids::{Realm, Timestamp, UserId};
use crate::random::Seed;

/// What one person's buttons may take, in all realms together.
const MAX_BYTES: i64 = 4_000_000;
/// What a button counts as beyond its payload.
const OVERHEAD_BYTES: i64 = 256;
/// The replies in one statement, which may bind only so many values.
const MAX_REPLIES: usize = 100;

/// One reply's.
pub struct NewButtons {
    pub realm: Realm,
    pub owner: UserId,
    pub made: Timestamp,
    /// Each an id and a payload.
    pub buttons: Vec<(String, String)>,
}

type Waiting = Vec<(NewButtons, oneshot::Sender<Result<()>>)>;

pub struct ButtonQueue {
    writers: Arc<Writers>,
    /// What its changes lock in place of a realm, so that they keep no other waiting.
    name: String,
    waiting: Mutex<Waiting>,
}

impl ButtonQueue {
    pub(super) fn new(writers: Arc<Writers>) -> Arc<Self> {
        Arc::new(Self {
            writers,
            name: format!("buttons {}", Seed::fresh()),
            waiting: Mutex::default(),
        })
    }

    /// If their owner is then past the quota, the largest earlier buttons make room.
    pub async fn save(self: &Arc<Self>, buttons: NewButtons) -> Result<()> {
        let (confirm, confirmed) = oneshot::channel();
        let is_first = {
            let mut waiting = self.waiting();
            waiting.push((buttons, confirm));
            waiting.len() == 1
        };
        if is_first {
            tokio::spawn(Arc::clone(self).save_all());
        }
        confirmed.await.unwrap_or(Err(StoreError::Unconfirmed))
    }

    /// Takes all that have gathered by the time that it may write.
    async fn save_all(self: Arc<Self>) {
        let change = self.writers.begin(&self.name).await;
        let (replies, confirms): (Vec<_>, Vec<_>) = self.waiting().drain(..).unzip();
        let saving = async {
            let mut change = change?;
            for batch in replies.chunks(MAX_REPLIES) {
                write(&mut change, batch).await?;
            }
            change.commit().await
        };
        let outcome = saving.await;
        confirms.into_iter().for_each(|confirm| drop(confirm.send(outcome.clone())));
    }

    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn write(change: &mut Session, replies: &[NewButtons]) -> Result<()> {
    let mut rooms = HashMap::new();
    replies.iter().for_each(|it| *rooms.entry(it.owner).or_insert(MAX_BYTES) -= it.bytes());
    let cramped: Vec<UserId> = sql("WITH asked (owner, room) AS (")
        .values(rooms.into_iter().map(|(owner, room)| [owner.into(), room.into()]))
        .then(") SELECT owner FROM asked
               WHERE room < (SELECT COALESCE(SUM(bytes), 0) FROM buttons WHERE owner = asked.owner)")
        .all(change)
        .await?;
    let (cramped, others): (Vec<_>, Vec<_>) =
        replies.iter().partition(|it| cramped.contains(&it.owner));
    for reply in cramped {
        let make_room = sql("DELETE FROM buttons WHERE id IN (SELECT id FROM
                 (SELECT id, SUM(bytes) OVER (ORDER BY bytes, created_at DESC, id) AS with_smaller
                  FROM buttons WHERE owner = $1) AS sums
             WHERE with_smaller > $2)");
        make_room.bind(reply.owner).bind(MAX_BYTES - reply.bytes()).post(change).await?;
        inserting(&[reply]).post(change).await?;
    }
    if others.is_empty() { Ok(()) } else { inserting(&others).post(change).await }
}

fn inserting(replies: &[&NewButtons]) -> Query {
    let rows = replies.iter().flat_map(|&&NewButtons { realm, owner, made, ref buttons }| {
        buttons.iter().map(move |(id, payload)| -> [Value; 6] {
            let [id, text] = [id, payload].map(|text| text.as_str().into());
            [id, text, realm.to_string().into(), owner.into(), made.into(), size(payload).into()]
        })
    });
    sql("INSERT INTO buttons (id, payload, realm, owner, created_at, bytes)").values(rows)
}

impl NewButtons {
    fn bytes(&self) -> i64 {
        self.buttons.iter().map(|(_, payload)| size(payload)).sum()
    }
}

fn size(payload: &str) -> i64 {
    payload.len() as i64 + OVERHEAD_BYTES
}
