//! sqlx's pools and transactions, each as an enum of two.
//!
//! A server is given only so long to answer. A file is waited for, since it cannot go away.

use std::time::Duration;

use futures_util::future::BoxFuture;
use sqlx::pool::PoolOptions;
use sqlx::{AssertSqlSafe, PgPool, Postgres, Sqlite, SqlitePool};
use tokio::time::timeout;

use super::connection::PATIENCE;
use super::driver::{collect, on_postgres, on_sqlite};
use super::location::Location;
use super::query::{Executor, Outcome, Query};
use crate::store::{Result, StoreError};

/// How long a command waits for its turn.
pub(super) const QUEUE_PATIENCE: Duration = Duration::from_secs(10);
/// In a transaction, one statement may write megabytes or read a whole table.
const STATEMENT_PATIENCE: Duration = Duration::from_secs(30);
/// How long sqlx tries a server that allows no more connections, before it is asked again for one
/// that has come free.
const CONNECT_PATIENCE: Duration = Duration::from_millis(2_500);
/// Past so many values, the statements that are waiting are sent.
const MAX_UNSENT_VALUES: usize = 100;
/// Firewalls drop idle connections without a word, most of them after five minutes or more.
const MAX_IDLE: Duration = Duration::from_secs(180);

#[derive(Clone)]
pub enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

/// Dropping it takes back whatever was written.
pub enum OpenTransaction {
    Sqlite {
        transaction: sqlx::Transaction<'static, Sqlite>,
        /// Statements that go with the next round trip, since each keeps all other changes waiting.
        /// Sent one by one, they take the load's 99th percentile to 2.8 times its reference.
        unsent: Option<Query>,
    },
    Postgres(sqlx::Transaction<'static, Postgres>),
    /// After a failure nothing more may be sent, since either engine may have rolled back.
    Failed(StoreError),
}

fn options<D: sqlx::Database>(size: u32, patience: Duration) -> PoolOptions<D> {
    PoolOptions::new()
        .max_connections(size)
        .acquire_timeout(patience)
        .idle_timeout(MAX_IDLE)
        // It would cost every query a round trip, and one that meets a dead connection is retried.
        .test_before_acquire(false)
}

impl Pool {
    /// It connects when it is first used.
    pub fn new(location: &Location, size: u32) -> Self {
        match location {
            Location::Sqlite(file) => {
                Self::Sqlite(options(size, QUEUE_PATIENCE).connect_lazy_with(Location::tuned(file)))
            }
            Location::Postgres(server) => {
                Self::Postgres(options(size, CONNECT_PATIENCE).connect_lazy_with(*server.clone()))
            }
        }
    }

    pub async fn send(&self, query: &Query) -> Result<Outcome> {
        match self {
            Self::Sqlite(pool) => Ok(collect(on_sqlite(pool, query)).await?),
            Self::Postgres(pool) => ask_server(|| collect(on_postgres(pool, query))).await,
        }
    }

    /// `statement` starts the transaction.
    pub async fn begin(&self, statement: &str) -> Result<OpenTransaction> {
        let statement = || AssertSqlSafe(statement.to_owned());
        Ok(match self {
            Self::Sqlite(pool) => {
                let transaction = pool.begin_with(statement()).await?;
                OpenTransaction::Sqlite { transaction, unsent: None }
            }
            Self::Postgres(pool) => {
                OpenTransaction::Postgres(ask_server(|| pool.begin_with(statement())).await?)
            }
        })
    }

    pub fn connections(&self) -> u32 {
        match self {
            Self::Sqlite(pool) => pool.size(),
            Self::Postgres(pool) => pool.size(),
        }
    }

    /// Gives what is being rolled back a moment to end.
    pub async fn close(&self) {
        let _ = match self {
            Self::Sqlite(pool) => timeout(PATIENCE, pool.close()).await,
            Self::Postgres(pool) => timeout(PATIENCE, pool.close()).await,
        };
    }
}

async fn ask_server<T, F: Future<Output = sqlx::Result<T>>>(ask: impl Fn() -> F) -> Result<T> {
    let until_connected = async {
        loop {
            match ask().await {
                Err(sqlx::Error::PoolTimedOut) => continue,
                answer => return answer,
            }
        }
    };
    within(PATIENCE, until_connected).await
}

async fn within<T>(patience: Duration, answer: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
    Ok(timeout(patience, answer).await.or(Err(StoreError::Silent))??)
}

impl OpenTransaction {
    /// Returns once the changes are on the disk.
    pub async fn commit(self) -> Result<()> {
        match self {
            Self::Sqlite { mut transaction, unsent } => {
                if let Some(unsent) = unsent {
                    collect(on_sqlite(&mut *transaction, &unsent)).await?;
                }
                Ok(transaction.commit().await?)
            }
            Self::Postgres(transaction) => {
                match within(STATEMENT_PATIENCE, transaction.commit()).await {
                    Err(error) if error.is_outage() => Err(StoreError::Unconfirmed),
                    outcome => outcome,
                }
            }
            Self::Failed(error) => Err(error),
        }
    }
}

impl Executor for OpenTransaction {
    fn send<'a>(&'a mut self, query: &'a Query) -> BoxFuture<'a, Result<Outcome>> {
        Box::pin(async move {
            let outcome = match self {
                Self::Sqlite { transaction, unsent } => {
                    let joined = unsent.take().map(|unsent| unsent.followed_by(query));
                    let steps = on_sqlite(&mut **transaction, joined.as_ref().unwrap_or(query));
                    collect(steps).await.map_err(StoreError::from)
                }
                Self::Postgres(transaction) => {
                    within(STATEMENT_PATIENCE, collect(on_postgres(&mut **transaction, query)))
                        .await
                }
                Self::Failed(error) => Err(error.clone()),
            };
            outcome.inspect_err(|error| *self = Self::Failed(error.clone()))
        })
    }

    fn send_soon(&mut self, query: Query) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            let Self::Sqlite { unsent, .. } = self else {
                return self.send(&query).await.map(drop);
            };
            let all = match unsent.take() {
                Some(earlier) => earlier.followed_by(&query),
                None => query,
            };
            if all.values.len() > MAX_UNSENT_VALUES {
                return self.send(&all).await.map(drop);
            }
            *unsent = Some(all);
            Ok(())
        })
    }
}
