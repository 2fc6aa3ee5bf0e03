//! Handing a query to sqlx's driver for each engine.

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use sqlx::{AssertSqlSafe, Either, Postgres, Sqlite};

use super::query::{Outcome, Query};
use super::row::Row;
use super::value::{Value, without_nul};

/// Counts of changed rows, and rows, as they come.
pub type Steps<'a> = BoxStream<'a, sqlx::Result<Either<u64, Row>>>;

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

pub fn on_sqlite<'a>(
    executor: impl sqlx::Executor<'a, Database = Sqlite>,
    query: &Query,
) -> Steps<'a> {
    let unnumbered = query.unnumbered();
    let query = unnumbered.as_ref().unwrap_or(query);
    let steps = executor.fetch_many(bound!(query, std::convert::identity));
    steps.map_ok(|step| step.map_either(|done| done.rows_affected(), Row::sqlite)).boxed()
}

pub fn on_postgres<'a>(
    executor: impl sqlx::Executor<'a, Database = Postgres>,
    query: &Query,
) -> Steps<'a> {
    let steps = if query.is_script {
        executor.fetch_many(AssertSqlSafe(query.text.clone()))
    } else {
        executor.fetch_many(bound!(query, without_nul))
    };
    steps.map_ok(|step| step.map_either(|done| done.rows_affected(), Row::postgres)).boxed()
}

pub async fn collect(mut steps: Steps<'_>) -> sqlx::Result<Outcome> {
    let mut outcome = Outcome::default();
    while let Some(step) = steps.try_next().await? {
        match step {
            Either::Left(changed) => outcome.changed = changed,
            Either::Right(row) => outcome.rows.push(row),
        }
    }
    Ok(outcome)
}
