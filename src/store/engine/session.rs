//! A connection in a transaction, which is taken back unless it is committed.

use std::time::Duration;

use deadpool::managed::Object;
use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, oneshot};

use super::connection::PATIENCE;
use super::pool::{Pool, Pooled};
use super::query::{Link, Outcome, Query, script};
use crate::store::{Result, StoreError};

/// One statement may write megabytes, or read a whole table.
const STATEMENT_PATIENCE: Duration = Duration::from_secs(30);

/// Past so many values, what has been kept back is sent.
const MAX_KEPT_VALUES: usize = 100;

/// A lent connection on its way back, with the rest of its change if that is to stay.
pub(super) type Return = (Pooled, Option<Member>);

pub(super) struct Member {
    pub unsent: Option<Query>,
    pub confirm: oneshot::Sender<Result<()>>,
}

pub struct Session {
    /// `None` once it has ended.
    slot: Option<Pooled>,
    /// Where the connection goes back to, if its transaction is a group's.
    group: Option<oneshot::Sender<Return>>,
    /// In a group every round trip keeps all other changes waiting, so what can is kept back.
    unsent: Option<Query>,
    /// The process's turn at a realm, which ends with the session.
    pub(super) turn: Option<OwnedSemaphorePermit>,
}

impl Session {
    /// `begin` starts the transaction.
    pub async fn begin(pool: &Pool, begin: &Query) -> Result<Self> {
        Ok(Self { slot: Some(pool.start(begin).await?.0), group: None, unsent: None, turn: None })
    }

    pub(super) fn in_group(slot: Pooled, group: oneshot::Sender<Return>) -> Self {
        Self { slot: Some(slot), group: Some(group), unsent: None, turn: None }
    }

    /// Returns once the changes are on the disk.
    pub async fn commit(mut self) -> Result<()> {
        let mut slot = self.slot.take().ok_or(StoreError::Silent)?;
        if let Some(group) = self.group.take() {
            let (confirm, told) = oneshot::channel();
            let _ = group.send((slot, Some(Member { unsent: self.unsent.take(), confirm })));
            return told.await.unwrap_or(Err(StoreError::Unconfirmed));
        }
        let outcome = slot.connection.send_within(STATEMENT_PATIENCE, &script("COMMIT")).await;
        slot.is_clean = outcome.is_ok();
        outcome
            .map(drop)
            .map_err(|error| if error.is_outage() { StoreError::Unconfirmed } else { error })
    }

    fn roll_back(&mut self) {
        let Some(mut slot) = self.slot.take() else { return };
        if let Some(group) = self.group.take() {
            let _ = group.send((slot, None));
        } else if let Ok(runtime) = Handle::try_current() {
            runtime.spawn(async move {
                match slot.connection.send_within(PATIENCE, &script("ROLLBACK")).await {
                    Ok(_) => slot.is_clean = true,
                    Err(_) => drop(Object::take(slot)),
                }
            });
        }
    }
}

impl Link for Session {
    /// After a failure nothing more can be sent, since either engine may have ended the transaction.
    async fn send(&mut self, query: &Query) -> Result<Outcome> {
        let slot = self.slot.as_mut().ok_or(StoreError::Silent)?;
        let joined = self.unsent.take().map(|unsent| unsent.followed_by(query));
        let outcome =
            slot.connection.send_within(STATEMENT_PATIENCE, joined.as_ref().unwrap_or(query)).await;
        outcome.inspect_err(|_| self.roll_back())
    }

    async fn post(&mut self, query: Query) -> Result<()> {
        let query = match self.unsent.take() {
            Some(unsent) => unsent.followed_by(&query),
            None => query,
        };
        if self.group.is_none() || query.values.len() > MAX_KEPT_VALUES {
            return self.send(&query).await.map(drop);
        }
        self.unsent = Some(query);
        Ok(())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.roll_back();
    }
}
