//! SQLite's one writer. Changes that queue for it share a transaction, and so a sync of the disk.
//!
//! Each has a savepoint, so one that is dropped takes back only its own writes. None is confirmed
//! before the whole group is on the disk.

use std::time::{Duration, Instant};

use tokio::sync::{mpsc, oneshot};

use super::connection::Connection;
use super::pool::Pool;
use super::query::script;
use super::session::{Member, Session};
use crate::store::{Result, StoreError};

/// How long a group takes in more changes, while its first waits to be confirmed.
const MAX_GATHERING: Duration = Duration::from_millis(10);

type Borrower = oneshot::Sender<Result<Session>>;

pub struct Groups(mpsc::UnboundedSender<Borrower>);

impl Groups {
    /// `pool` has one connection.
    pub fn new(pool: Pool) -> Self {
        let (sender, mut queue) = mpsc::unbounded_channel::<Borrower>();
        tokio::spawn(async move {
            while let Some(first) = queue.recv().await {
                let mut members = Vec::new();
                if !first.is_closed() {
                    let outcome = write(&pool, first, &mut queue, &mut members).await;
                    members.into_iter().for_each(|member| drop(member.send(outcome.clone())));
                }
            }
        });
        Self(sender)
    }

    pub async fn join(&self) -> Result<Session> {
        let (borrower, loan) = oneshot::channel();
        let _ = self.0.send(borrower);
        loan.await.unwrap_or(Err(StoreError::Locked))
    }
}

/// Lends the connection to one change after another, and commits those that are kept.
async fn write(
    pool: &Pool,
    mut borrower: Borrower,
    queue: &mut mpsc::UnboundedReceiver<Borrower>,
    members: &mut Vec<oneshot::Sender<Result<()>>>,
) -> Result<()> {
    let mut slot = match pool.start(&script("BEGIN IMMEDIATE; SAVEPOINT change")).await {
        Ok((slot, _)) => slot,
        Err(error) => return borrower.send(Err(error)).or(Ok(())),
    };
    let began = Instant::now();
    let outcome = loop {
        let (back, returned) = oneshot::channel();
        drop(borrower.send(Ok(Session::in_group(slot, back))));
        let member;
        (slot, member) = returned.await.or(Err(StoreError::Locked))?;
        if let Err(error) = settle(&mut slot.connection, member, members).await {
            break Err(error);
        }
        match (began.elapsed() < MAX_GATHERING).then(|| queue.try_recv()) {
            Some(Ok(next)) => borrower = next,
            _ => break script("COMMIT").post(&mut slot.connection).await,
        }
    };
    slot.is_clean = outcome.is_ok();
    if outcome.is_err() {
        // A transaction that is still open would keep other processes waiting.
        let _ = script("ROLLBACK").post(&mut slot.connection).await;
    }
    outcome
}

/// Adds a change to the group or takes it back, and leaves a savepoint for the next. It fails if a
/// fault has made SQLite end the whole transaction.
async fn settle(
    connection: &mut Connection,
    member: Option<Member>,
    members: &mut Vec<oneshot::Sender<Result<()>>>,
) -> Result<()> {
    if let Some(Member { unsent, confirm }) = member {
        let keep = script("RELEASE change; SAVEPOINT change");
        let keep = match unsent {
            Some(unsent) => unsent.followed_by(&keep),
            None => keep,
        };
        match keep.post(connection).await {
            Ok(()) => {
                members.push(confirm);
                return Ok(());
            }
            Err(error) => drop(confirm.send(Err(error))),
        }
    }
    script("ROLLBACK TO change").post(connection).await
}
