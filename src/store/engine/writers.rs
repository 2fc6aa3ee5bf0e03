//! Beginning a change to a realm, which no one else can then change.

use std::sync::Arc;

use sha2::{Digest, Sha256};
use tokio::time::{Instant, timeout_at};

use super::group::Groups;
use super::location::Engine;
use super::pool::{Pool, QUEUE_PATIENCE};
use super::query::{Link, script, sql};
use super::session::Session;
use crate::gates::Gates;
use crate::ids::Realm;
use crate::store::{Result, StoreError};

pub struct Writers {
    pub pool: Pool,
    /// A realm's changes queue here first. So however many it sends, another realm waits for one,
    /// and they cannot take all the connections.
    turns: Gates<String>,
    locks: Locks,
    /// Whoever is waiting holds a clone.
    waiting: Arc<()>,
}

enum Locks {
    /// SQLite locks every realm at once. Nothing may count on that.
    Whole(Groups),
    /// PostgreSQL has an advisory lock for each realm.
    ByRealm,
}

impl Writers {
    pub fn new(engine: Engine, readers: &Pool) -> Self {
        let pool = readers.sibling(engine.pick(1, 8));
        let locks = match engine {
            Engine::Sqlite => Locks::Whole(Groups::new(pool.clone())),
            Engine::Postgres => Locks::ByRealm,
        };
        Self { pool, turns: Gates::new(1), locks, waiting: Arc::default() }
    }

    pub async fn begin(&self, realm: &str) -> Result<Session> {
        let _waiting = Arc::clone(&self.waiting);
        let deadline = Instant::now() + QUEUE_PATIENCE;
        let turn = timeout_at(deadline, self.turns.enter(realm.to_owned())).await;
        let turn = turn.or(Err(StoreError::Locked))?;
        let mut session = match &self.locks {
            Locks::Whole(groups) => {
                timeout_at(deadline, groups.join()).await.or(Err(StoreError::Locked))??
            }
            Locks::ByRealm => {
                // At this level, each statement sees all that the lock's last holder wrote.
                let begin = format!("BEGIN ISOLATION LEVEL READ COMMITTED; {}", locking(realm));
                Session::begin(&self.pool, &script(begin)).await?
            }
        };
        session.turn = Some(turn);
        Ok(session)
    }

    /// Waits until a change has this realm too.
    pub async fn add_realm(&self, change: &mut impl Link, realm: &str) -> Result<()> {
        match self.locks {
            Locks::Whole(_) => Ok(()),
            Locks::ByRealm => script(locking(realm)).post(change).await,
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

fn locking(realm: &str) -> String {
    format!("SELECT pg_advisory_xact_lock({})", lock_of(realm))
}

/// Processes of different releases must agree on this.
fn lock_of(realm: &str) -> i64 {
    let digest = Sha256::digest(realm);
    i64::from_be_bytes(std::array::from_fn(|at| digest[at]))
}
