//! Beginning a change to a realm, which no one else can then change.
//!
//! PostgreSQL has an advisory lock for each realm. SQLite locks them all at once, and nothing may
//! count on that.

use std::sync::Arc;

use sha2::{Digest, Sha256};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::database::Database;
use super::location::Engine;
use super::pool::{OpenTransaction, QUEUE_PATIENCE};
use super::query::{Executor, Query, script, sql};
use super::row::Fields;
use crate::base::gates::Gates;
use crate::base::ids::Realm;
use crate::store::{Result, StoreError};

pub struct Writers {
    database: Database,
    /// A realm's changes queue here first. So however many it sends, another realm waits for one,
    /// and they cannot take all the connections.
    queues: Gates<String>,
    /// One for each writing connection. Waiting here is not taken for a silent server.
    places: Arc<Semaphore>,
    /// Whoever is waiting holds a clone.
    waiting: Arc<()>,
}

/// The right to write, given up when dropped.
pub struct Turn {
    _permits: [OwnedSemaphorePermit; 2],
}

impl Writers {
    pub fn new(database: Database) -> Self {
        let places = Semaphore::new(database.engine().writers() as usize);
        Self { database, queues: Gates::new(1), places: places.into(), waiting: Arc::default() }
    }

    pub async fn begin(&self, realm: &str) -> Result<(OpenTransaction, Turn)> {
        let turn = self.turn(realm).await?;
        let statement = &match self.database.engine() {
            Engine::Sqlite => "BEGIN IMMEDIATE".to_owned(),
            // At this level, each statement sees all that the lock's last holder wrote.
            Engine::Postgres => format!("BEGIN ISOLATION LEVEL READ COMMITTED; {}", locking(realm)),
        };
        let begun =
            self.database.retrying(|pools| async move { pools.writers.begin(statement).await });
        Ok((begun.await?, turn))
    }

    /// Runs one statement that locks no realm and is safe to run twice, and gives its rows.
    pub async fn write<T: Fields>(&self, queue: &str, query: &Query) -> Result<Vec<T>> {
        let _turn = self.turn(queue).await?;
        let sent = self.database.retrying(|pools| async move { pools.writers.send(query).await });
        sent.await?.rows.iter_mut().map(T::read).collect()
    }

    async fn turn(&self, queue: &str) -> Result<Turn> {
        let _waiting = Arc::clone(&self.waiting);
        let queueing = async {
            let first = self.queues.enter(queue.to_owned()).await;
            let place = Arc::clone(&self.places).acquire_owned().await;
            Turn { _permits: [first, place.expect("it is never closed")] }
        };
        timeout(QUEUE_PATIENCE, queueing).await.or(Err(StoreError::Locked))
    }

    /// Waits until a change has this realm too.
    pub async fn add_realm(&self, change: &mut impl Executor, realm: &str) -> Result<()> {
        match self.database.engine() {
            Engine::Sqlite => Ok(()),
            Engine::Postgres => script(locking(realm)).execute(change).await,
        }
    }

    /// Widens a change to those of these realms that are free, and gives them. It waits for none.
    pub async fn widen(
        &self,
        change: &mut impl Executor,
        realms: Vec<Realm>,
    ) -> Result<Vec<Realm>> {
        if self.database.engine() == Engine::Sqlite {
            return Ok(realms);
        }
        let key = |realm: &Realm| lock_of(&realm.to_string());
        let taken: Vec<i64> = sql("SELECT key FROM (")
            .values(realms.iter().map(|realm| [key(realm).into()]))
            .then(") AS wanted (key) WHERE pg_try_advisory_xact_lock(key)")
            .all(change)
            .await?;
        Ok(realms.into_iter().filter(|realm| taken.contains(&key(realm))).collect())
    }

    pub fn waiting(&self) -> usize {
        Arc::strong_count(&self.waiting) - 1
    }
}

fn locking(realm: &str) -> String {
    format!("SELECT pg_advisory_xact_lock({})", lock_of(realm))
}

/// Processes of different releases must agree on this.
fn lock_of(realm: &str) -> i64 {
    let digest = Sha256::digest(realm);
    i64::from_be_bytes(std::array::from_fn(|at| digest[at]))
}
