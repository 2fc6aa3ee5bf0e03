//! How processes on PostgreSQL share Discord: advisory locks on shards.
//!
//! A lock belongs to a connection, so it goes with its holder. With SQLite there are none.

use std::ops::RangeInclusive;
use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::engine::{Connection, Executor, Location, Outcome, PATIENCE, Query, sql};
use super::{Result, StoreError};
use crate::base::random::Seed;

/// The first half of a lock's key. Processes of different releases must agree on it.
const SHARD: i64 = 1;

/// Between a holder's signs of life, and between a standby's tries.
const INTERVAL: Duration = Duration::from_millis(500);
/// After so long without a sign, the server ends a connection and so frees its locks.
const MAX_SILENCE: Duration = Duration::from_secs(7);
/// After an outage, how long a standby leaves the holder to take its locks back.
const HEAD_START: Duration = Duration::from_secs(6);

/// A connection for locks alone.
struct LockConnection(Connection);

impl LockConnection {
    async fn open(location: &Location, name: &str) -> Result<Self> {
        let mut line = Self(location.connect().await?);
        let settings = sql("SELECT set_config('application_name', $1, FALSE),
                                   set_config('idle_session_timeout', $2, FALSE)");
        settings.bind(name).bind(MAX_SILENCE.as_millis().to_string()).execute(&mut line).await?;
        Ok(line)
    }
}

impl Executor for LockConnection {
    fn send<'a>(&'a mut self, query: &'a Query) -> BoxFuture<'a, Result<Outcome>> {
        Box::pin(
            async move { timeout(PATIENCE, self.0.send(query)).await.or(Err(StoreError::Silent))? },
        )
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Us,
    Another,
    /// The database is away, or has yet to notice that our last connection is gone.
    Unknown,
}

struct Claim {
    location: Location,
    /// What tells this process's connections from others'.
    name: String,
    shards: RangeInclusive<u32>,
    /// The connection, and whether it holds the locks.
    line: Option<(LockConnection, bool)>,
}

impl Claim {
    /// Keeps the locks, or tries for them.
    async fn renew(&mut self) -> Holder {
        self.try_renew().await.unwrap_or(Holder::Unknown)
    }

    async fn outlast_outage(&self) {
        while self.location.connect().await.is_err() {
            sleep(INTERVAL).await;
        }
        sleep(HEAD_START).await;
    }

    async fn try_renew(&mut self) -> Result<Holder> {
        let (mut line, is_held) = match self.line.take() {
            Some(line) => line,
            None => (LockConnection::open(&self.location, &self.name).await?, false),
        };
        let holder = if is_held {
            sql("SELECT").execute(&mut line).await?;
            Holder::Us
        } else {
            self.try_lock(&mut line).await?
        };
        self.line = Some((line, holder == Holder::Us));
        Ok(holder)
    }

    /// Takes all or none. It stops at the first that is taken, so of two rivals one gets them all.
    async fn try_lock(&self, line: &mut LockConnection) -> Result<Holder> {
        let [first, last] = [self.shards.start(), self.shards.end()].map(|&id| i64::from(id));
        let taken = sql("SELECT shard FROM generate_series($2, $3) AS shard
                         WHERE NOT pg_try_advisory_lock($1::INT, shard::INT) LIMIT 1");
        let Some(shard) = taken.bind(SHARD).bind(first).bind(last).optional::<i64>(line).await?
        else {
            return Ok(Holder::Us);
        };
        sql("SELECT pg_advisory_unlock_all()").execute(line).await?;
        let is_anothers = sql(
            "SELECT EXISTS (SELECT FROM pg_locks JOIN pg_stat_activity USING (pid)
             WHERE locktype = 'advisory' AND (classid::BIGINT, objid::BIGINT, objsubid) = ($1, $2, 2)
             AND datname = current_database() AND application_name <> $3)",
        );
        let is_anothers = is_anothers.bind(SHARD).bind(shard).bind(&*self.name).one(line).await?;
        Ok(if is_anothers { Holder::Another } else { Holder::Unknown })
    }
}

/// This process's hold on its shards, given up when dropped.
pub struct ShardLocks(AbortOnDropHandle<()>);

impl ShardLocks {
    /// Waits until the shards are free. `standing_by` is called once, if they are not.
    pub async fn take(
        location: &Location,
        shards: RangeInclusive<u32>,
        standing_by: impl FnOnce(),
    ) -> Self {
        if matches!(location, Location::Sqlite(_)) {
            return Self(AbortOnDropHandle::new(tokio::spawn(std::future::pending())));
        }
        let name = format!("oddtome shards {}", Seed::fresh());
        let mut claim = Claim { location: location.clone(), name, shards, line: None };
        let mut standing_by = Some(standing_by);
        while claim.renew().await != Holder::Us {
            if let Some(tell) = standing_by.take() {
                tell();
            }
            sleep(INTERVAL).await;
            if claim.line.is_none() {
                claim.outlast_outage().await;
            }
        }
        Self(AbortOnDropHandle::new(tokio::spawn(async move {
            while claim.renew().await != Holder::Another {
                sleep(INTERVAL).await;
            }
        })))
    }

    /// Resolves once another process holds one of the shards, and never for an outage alone.
    pub async fn lost(&mut self) {
        let _ = (&mut self.0).await;
    }
}
