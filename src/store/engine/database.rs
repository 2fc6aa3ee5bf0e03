//! A database's pools, and what becomes of them when its server goes away.
//!
//! Left to sqlx, every command would wait out an outage for itself. Here the first one does, and
//! the rest fail at once until a task has seen the server return.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::sync::{Semaphore, SemaphorePermit, watch};
use tokio::time::timeout;

use super::location::{Engine, Location};
use super::pool::{OpenTransaction, Pool, QUEUE_PATIENCE};
use super::query::{Executor, Outcome, Query};
use crate::store::{Result, StoreError};

const RETRY_INTERVAL: Duration = Duration::from_millis(200);

/// As an [`Executor`], it runs each query by itself on whichever reader is free.
#[derive(Clone)]
pub struct Database {
    location: Arc<Location>,
    state: watch::Sender<State>,
    /// One for each read that may be under way. Waiting here is not taken for a silent server.
    reading: Arc<Semaphore>,
}

enum State {
    Up(Pools),
    /// A connection has failed, and a new one is being tried.
    InDoubt,
    Down(StoreError),
}

/// There is room for all the reads and all the changes at once, so neither waits behind the other.
#[derive(Clone)]
pub(super) struct Pools {
    readers: Pool,
    pub writers: Pool,
}

impl Engine {
    /// How many changes can be under way at once.
    pub(super) fn writers(self) -> u32 {
        self.pick(1, 8)
    }

    fn readers(self) -> u32 {
        self.pick(3, 8)
    }
}

impl Pools {
    fn new(location: &Location) -> Self {
        let engine = location.engine();
        match engine {
            Engine::Sqlite => Self {
                readers: Pool::new(location, engine.readers()),
                writers: Pool::new(location, engine.writers()),
            },
            // Shared, so that idle readers cannot hold all that a server allows.
            Engine::Postgres => {
                let pool = Pool::new(location, engine.readers() + engine.writers());
                Self { readers: pool.clone(), writers: pool }
            }
        }
    }
}

impl Database {
    pub fn new(location: &Location) -> Self {
        let state = watch::Sender::new(State::Up(Pools::new(location)));
        let reading = Semaphore::new(location.engine().readers() as usize).into();
        Self { location: Arc::new(location.clone()), state, reading }
    }

    pub fn engine(&self) -> Engine {
        self.location.engine()
    }

    /// Begins a transaction that sees one moment, and keeps no one waiting.
    pub async fn begin_snapshot(&self) -> Result<OpenTransaction> {
        let _place = self.place_to_read().await?;
        let statement = self.engine().snapshot();
        self.retrying(|pools| async move { pools.readers.begin(statement).await }).await
    }

    async fn place_to_read(&self) -> Result<SemaphorePermit<'_>> {
        let place = timeout(QUEUE_PATIENCE, self.reading.acquire()).await;
        Ok(place.or(Err(StoreError::Locked))?.expect("it is never closed"))
    }

    /// Does work that is safe to do twice, as it is if the server has restarted unnoticed.
    pub(super) async fn retrying<T, F>(&self, work: impl Fn(Pools) -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        match self.attempt(&work).await {
            Err(StoreError::Away(_)) => self.attempt(&work).await,
            outcome => outcome,
        }
    }

    async fn attempt<T, F>(&self, work: impl Fn(Pools) -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let mut state = self.state.subscribe();
        let pools = loop {
            match &*state.borrow_and_update() {
                State::Up(pools) => break pools.clone(),
                State::Down(error) => return Err(error.clone()),
                State::InDoubt => {}
            }
            let _ = state.changed().await;
        };
        tokio::select! {
            biased;
            _ = state.changed() => Err(StoreError::Away("a connection to it failed".into())),
            outcome = Box::pin(work(pools)) => outcome.inspect_err(|error| self.note_failure(error)),
        }
    }

    /// After an outage any connection may be dead with nothing to show it, so the pools are new.
    fn note_failure(&self, error: &StoreError) {
        let next = match error {
            StoreError::Silent => State::Down(StoreError::Silent),
            _ if error.is_outage() => State::InDoubt,
            _ => return,
        };
        let is_first = self.state.send_if_modified(|state| {
            let was_up = matches!(state, State::Up(_));
            if was_up {
                *state = next;
            }
            was_up
        });
        if is_first {
            tokio::spawn(self.clone().await_return());
        }
    }

    async fn await_return(self) {
        while let Err(error) = self.location.connect().await {
            self.state.send_replace(State::Down(error));
            tokio::time::sleep(RETRY_INTERVAL).await;
        }
        self.state.send_replace(State::Up(Pools::new(&self.location)));
    }

    fn pools(&self) -> Vec<Pool> {
        match &*self.state.borrow() {
            State::Up(pools) if self.engine() == Engine::Postgres => vec![pools.readers.clone()],
            State::Up(pools) => vec![pools.readers.clone(), pools.writers.clone()],
            State::InDoubt | State::Down(_) => Vec::new(),
        }
    }

    pub fn connections(&self) -> usize {
        self.pools().iter().map(|pool| pool.connections() as usize).sum()
    }

    pub async fn close(&self) {
        for pool in self.pools() {
            pool.close().await;
        }
    }
}

impl Executor for Database {
    fn send<'a>(&'a mut self, query: &'a Query) -> BoxFuture<'a, Result<Outcome>> {
        Box::pin(async move {
            let _place = self.place_to_read().await?;
            self.retrying(|pools| async move { pools.readers.send(query).await }).await
        })
    }
}
