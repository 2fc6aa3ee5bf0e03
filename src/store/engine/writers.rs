//! Beginning a change to a realm, which no one else can then change.

use std::sync::Arc;

use sha2::{Digest, Sha256};
use tokio::time::timeout;

use super::group::Groups;
use super::location::Engine;
use super::pool::{Pool, QUEUE_PATIENCE};
use super::query::{script, sql};
use super::session::Session;
use crate::gates::Gates;
use crate::ids::Realm;
use crate::store::{Result, StoreError};

pub struct Writers {
    pub pool: Pool,
    locks: Locks,
    /// Whoever is waiting holds a clone.
    waiting: Arc<()>,
}

enum Locks {
    /// SQLite locks every realm at once. Nothing may count on that.
    Whole(Groups),
    /// PostgreSQL has an advisory lock for each realm. A process's changes to one first queue here,
    /// so that they cannot take all its connections.
    ByRealm(Gates<String>),
}

impl Writers {
    pub fn new(engine: Engine, readers: &Pool) -> Self {
        let pool = readers.sibling(engine.pick(1, 8));
        let locks = match engine {
            Engine::Sqlite => Locks::Whole(Groups::new(pool.clone())),
            Engine::Postgres => Locks::ByRealm(Gates::new(1)),
        };
        Self { pool, locks, waiting: Arc::default() }
    }

    pub async fn begin(&self, realm: &str) -> Result<Session> {
        let _waiting = Arc::clone(&self.waiting);
        match &self.locks {
            Locks::Whole(groups) => {
                timeout(QUEUE_PATIENCE, groups.join()).await.or(Err(StoreError::Locked))?
            }
            Locks::ByRealm(turns) => {
                let turn = timeout(QUEUE_PATIENCE, turns.enter(realm.to_owned())).await;
                let turn = turn.or(Err(StoreError::Locked))?;
                // At this level, each statement sees all that the lock's last holder wrote.
                let begin = format!(
                    "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({})",
                    lock_of(realm)
                );
                let mut session = Session::begin(&self.pool, &script(begin)).await?;
                session.turn = Some(turn);
                Ok(session)
            }
        }
    }

    /// Widens a change to those of these realms that are free, and gives them. It waits for none.
    pub async fn widen(&self, session: &mut Session, realms: Vec<Realm>) -> Result<Vec<Realm>> {
        if matches!(self.locks, Locks::Whole(_)) {
            return Ok(realms);
        }
        let key = |realm: &Realm| lock_of(&realm.to_string());
        let taken: Vec<i64> = sql("SELECT key FROM (")
            .values(realms.iter().map(|realm| [key(realm).into()]))
            .then(") AS wanted (key) WHERE pg_try_advisory_xact_lock(key)")
            .all(session)
            .await?;
        Ok(realms.into_iter().filter(|realm| taken.contains(&key(realm))).collect())
    }

    pub fn waiting(&self) -> usize {
        Arc::strong_count(&self.waiting) - 1
    }
}

/// Processes of different releases must agree on this.
fn lock_of(realm: &str) -> i64 {
    let digest = Sha256::digest(realm);
    i64::from_be_bytes(std::array::from_fn(|at| digest[at]))
}
