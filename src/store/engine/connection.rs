//! One connection to either engine.

use std::time::Duration;

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use sqlx::{AssertSqlSafe, Connection as _, Either, Executor, PgConnection, SqliteConnection};

use super::query::{Link, Outcome, Query};
use super::row::Row;
use super::value::{Value, without_nul};
use crate::store::{Result, StoreError};

/// How long a server may take over what should be quick, before it counts as silent.
pub const PATIENCE: Duration = Duration::from_secs(5);

pub enum Connection {
    Sqlite(SqliteConnection),
    Postgres(PgConnection),
}

/// The query as sqlx has it, for whichever engine it is then given to.
macro_rules! bound {
    ($query:ident, $as_stored:expr) => {{
        let blank = sqlx::query(AssertSqlSafe($query.text.clone())).persistent($query.is_common);
        $query.values.iter().fold(blank, |query, value| match value {
            Value::Integer(number) => query.bind(number),
            Value::Text(text) => query.bind(text.as_deref().map($as_stored)),
            Value::Flag(flag) => query.bind(flag),
            Value::Bytes(bytes) => query.bind(bytes),
        })
    }};
}

impl Connection {
    /// Counts of changed rows, and rows, as they come.
    pub fn stream<'a>(
        &'a mut self,
        query: &'a Query,
    ) -> BoxStream<'a, sqlx::Result<Either<u64, Row>>> {
        match self {
            Self::Sqlite(connection) => {
                let unnumbered = query.unnumbered();
                let query = unnumbered.as_ref().unwrap_or(query);
                let steps = connection.fetch_many(bound!(query, std::convert::identity));
                steps
                    .map_ok(|step| step.map_either(|done| done.rows_affected(), Row::sqlite))
                    .boxed()
            }
            Self::Postgres(connection) => match query.is_script {
                true => connection.fetch_many(AssertSqlSafe(query.text.clone())),
                false => connection.fetch_many(bound!(query, without_nul)),
            }
            .map_ok(|step| step.map_either(|done| done.rows_affected(), Row::postgres))
            .boxed(),
        }
    }

    /// Gives a server only so long. A file is waited for, since it cannot go away.
    pub async fn send_within(&mut self, patience: Duration, query: &Query) -> Result<Outcome> {
        match self {
            Self::Sqlite(_) => self.send(query).await,
            Self::Postgres(_) => tokio::time::timeout(patience, self.send(query))
                .await
                .or(Err(StoreError::Silent))?,
        }
    }

    pub async fn close(self) -> Result<()> {
        match self {
            Self::Sqlite(connection) => Ok(connection.close().await?),
            Self::Postgres(connection) => Ok(connection.close().await?),
        }
    }
}

impl Link for Connection {
    async fn send(&mut self, query: &Query) -> Result<Outcome> {
        let (mut steps, mut outcome) = (self.stream(query), Outcome::default());
        while let Some(step) = steps.try_next().await? {
            step.either_with(
                &mut outcome,
                |it, changed| it.changed = changed,
                |it, row| it.rows.push(row),
            );
        }
        Ok(outcome)
    }
}
