//! Connections that are kept for the next query, and what is done when a server stops answering.
//!
//! sqlx's own pool spends a round trip on each connection that comes back, and waits out its whole
//! time-out on a server that is down.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use deadpool::managed::{self, Metrics, Object, PoolError, RecycleError, RecycleResult};
use tokio::time::{sleep, timeout};

use super::connection::{Connection, PATIENCE};
use super::location::Location;
use super::query::{Link, Outcome, Query};
use crate::store::{Result, StoreError};

/// How long a command waits for its turn.
pub(super) const QUEUE_PATIENCE: Duration = Duration::from_secs(10);

/// Firewalls drop idle connections without a word, most of them after five minutes or more.
const MAX_IDLE: Duration = Duration::from_secs(180);

#[derive(Clone)]
pub struct Pool(managed::Pool<Source>);

pub type Pooled = Object<Source>;

pub struct Source {
    location: Location,
    silence: Arc<Mutex<Silence>>,
}

/// When the server last gave no answer.
#[derive(Clone, Copy)]
enum Silence {
    Never,
    /// Nothing waits for it but the one task that watches for its return.
    Ongoing,
    /// Connections from before then may be dead, with nothing to show it.
    Until(Instant),
}

pub struct Slot {
    pub connection: Connection,
    /// Whether it is known to be in no transaction, and in the middle of no query.
    pub is_clean: bool,
}

impl managed::Manager for Source {
    type Type = Slot;
    type Error = StoreError;

    async fn create(&self) -> Result<Slot> {
        if matches!(*lock(&self.silence), Silence::Ongoing) {
            return Err(StoreError::Silent);
        }
        let connection = self.location.connect().await.inspect_err(|error| self.note(error))?;
        Ok(Slot { connection, is_clean: true })
    }

    async fn recycle(&self, slot: &mut Slot, metrics: &Metrics) -> RecycleResult<StoreError> {
        let is_recent = match *lock(&self.silence) {
            Silence::Never => true,
            Silence::Ongoing => false,
            Silence::Until(end) => metrics.created > end,
        };
        let is_usable = slot.is_clean && is_recent && metrics.last_used() < MAX_IDLE;
        if is_usable { Ok(()) } else { Err(RecycleError::message("it may be broken")) }
    }
}

impl Source {
    fn note(&self, error: &StoreError) {
        if matches!(error, StoreError::Silent)
            && !matches!(
                std::mem::replace(&mut *lock(&self.silence), Silence::Ongoing),
                Silence::Ongoing
            )
        {
            let (location, silence) = (self.location.clone(), Arc::clone(&self.silence));
            tokio::spawn(async move {
                while matches!(location.connect().await, Err(StoreError::Silent)) {}
                *lock(&silence) = Silence::Until(Instant::now());
            });
        }
    }
}

fn lock(silence: &Mutex<Silence>) -> MutexGuard<'_, Silence> {
    silence.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    pub fn new(location: &Location, size: usize) -> Self {
        Self::of(
            Source { location: location.clone(), silence: Arc::new(Silence::Never.into()) },
            size,
        )
    }

    /// Another pool of the same database.
    pub fn sibling(&self, size: usize) -> Self {
        let Source { location, silence } = self.0.manager();
        Self::of(Source { location: location.clone(), silence: Arc::clone(silence) }, size)
    }

    fn of(source: Source, size: usize) -> Self {
        Self(managed::Pool::builder(source).max_size(size).build().expect("it has no time-outs"))
    }

    /// Runs a query that may be run twice, and gives the connection that it ran on.
    pub(super) async fn start(&self, query: &Query) -> Result<(Pooled, Outcome)> {
        match self.attempt(query).await {
            // The server may have restarted since the pool's connections were made.
            Err(StoreError::Away(_)) => {
                self.0.retain(|_, _| false);
                self.attempt(query).await
            }
            outcome => outcome,
        }
    }

    async fn attempt(&self, query: &Query) -> Result<(Pooled, Outcome)> {
        let mut slot = timeout(QUEUE_PATIENCE, self.get()).await.or(Err(StoreError::Locked))??;
        slot.is_clean = false;
        let outcome = slot.connection.send_within(PATIENCE, query).await;
        match outcome {
            Ok(outcome) => Ok((slot, outcome)),
            Err(error) => {
                self.0.manager().note(&error);
                // It may be in a transaction that failed, which must not wait for its next use.
                drop(Object::take(slot));
                Err(error)
            }
        }
    }

    async fn get(&self) -> Result<Pooled> {
        loop {
            match self.0.get().await {
                Ok(slot) => return Ok(slot),
                // One of those that are open will soon be free.
                Err(PoolError::Backend(StoreError::Crowded)) if self.connections() > 0 => {
                    sleep(Duration::from_millis(20)).await
                }
                Err(PoolError::Backend(error)) => return Err(error),
                Err(_) => return Err(StoreError::Locked),
            }
        }
    }

    pub fn connections(&self) -> usize {
        self.0.status().size
    }

    /// Gives what is being rolled back a moment to end.
    pub async fn close(&self) {
        let closing = async {
            while self.connections() > 0 {
                let idle = self.0.retain(|_, _| false).removed;
                if idle.is_empty() {
                    sleep(Duration::from_millis(1)).await;
                }
                for slot in idle {
                    let _ = slot.connection.close().await;
                }
            }
        };
        let _ = timeout(PATIENCE, closing).await;
        self.0.close();
    }
}

/// Each query runs by itself, on whichever connection is free.
impl Link for Pool {
    async fn send(&mut self, query: &Query) -> Result<Outcome> {
        let (mut slot, outcome) = self.start(query).await?;
        slot.is_clean = true;
        Ok(outcome)
    }
}
