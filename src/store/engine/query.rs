//! A statement with its values, for either engine.

use std::borrow::Cow;

use futures_util::future::BoxFuture;

use super::row::{Fields, Row};
use super::value::Value;
use crate::store::{Result, StoreError};

/// Its text is ours alone. Whatever comes from a person is bound.
#[must_use]
pub struct Query {
    pub(super) text: Cow<'static, str>,
    pub(super) values: Vec<Value>,
    pub(super) is_script: bool,
    /// Whether it is worth keeping prepared, as one with a list of any length is not.
    pub(super) is_common: bool,
}

#[derive(Default)]
pub struct Outcome {
    pub rows: Vec<Row>,
    /// How many rows the last statement changed.
    pub changed: u64,
}

/// Whatever can run a query.
///
/// Its futures are boxed, since sqlx's are so large that each caller's would swell with them.
pub trait Executor: Send {
    fn send<'a>(&'a mut self, query: &'a Query) -> BoxFuture<'a, Result<Outcome>>;

    /// For a query whose outcome is not wanted, and which may wait to go with the next.
    fn send_soon(&mut self, query: Query) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move { self.send(&query).await.map(drop) })
    }
}

/// One statement, in which `$1` is the first value to be bound.
pub fn sql(text: impl Into<Cow<'static, str>>) -> Query {
    Query { text: text.into(), values: Vec::new(), is_script: false, is_common: true }
}

/// Several statements in one round trip. They can have no values.
pub fn script(text: impl Into<Cow<'static, str>>) -> Query {
    Query { is_script: true, ..sql(text) }
}

impl Query {
    pub fn bind(mut self, value: impl Into<Value>) -> Self {
        self.values.push(value.into());
        self
    }

    /// Adds to the text.
    pub fn then(mut self, text: &str) -> Self {
        self.text.to_mut().extend([" ", text]);
        self
    }

    /// Adds `VALUES` with these rows, of which there must be one at least.
    pub fn values(mut self, rows: impl IntoIterator<Item: IntoIterator<Item = Value>>) -> Self {
        const MAX_COMMON_ROWS: usize = 3;

        let places = |row| {
            let first = self.values.len() + 1;
            self.values.extend(row);
            let places = Vec::from_iter((first..=self.values.len()).map(|at| format!("${at}")));
            format!("({})", places.join(", "))
        };
        let rows = Vec::from_iter(rows.into_iter().map(places));
        self.is_common &= rows.len() <= MAX_COMMON_ROWS;
        self.then("VALUES").then(&rows.join(", "))
    }

    /// Adds another statement, with its values. Only SQLite can run the two as one.
    pub(super) fn followed_by(mut self, next: &Self) -> Self {
        let shifted = next.with_places(|place| format!("${}", self.values.len() + place));
        self.text.to_mut().extend([";", &shifted]);
        self.values.extend_from_slice(&next.values);
        self.is_common &= next.is_common;
        self
    }

    /// The query with a `?` for each value, if it has many. SQLite looks each `$1` up among all the
    /// others, in time that grows with their square.
    pub(super) fn unnumbered(&self) -> Option<Self> {
        if self.is_common {
            return None;
        }
        let mut values = Vec::new();
        let text = self.with_places(|place| {
            values.push(self.values[place - 1].clone());
            "?".to_owned()
        });
        Some(Self { text: text.into(), values, ..*self })
    }

    /// The text, with each `$1` and the like written anew.
    fn with_places(&self, mut written: impl FnMut(usize) -> String) -> String {
        let mut pieces = self.text.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
            let place = piece[..piece.len() - rest.len()].parse().expect("a number follows");
            text.extend([&written(place), rest]);
        }
        text
    }

    /// In a transaction, a failure may show only at a later step.
    pub async fn execute(self, executor: &mut impl Executor) -> Result<()> {
        executor.send_soon(self).await
    }

    /// Runs it, and tells how many rows it changed.
    pub async fn count_changes(self, executor: &mut impl Executor) -> Result<u64> {
        Ok(executor.send(&self).await?.changed)
    }

    pub async fn all<T: Fields>(self, executor: &mut impl Executor) -> Result<Vec<T>> {
        executor.send(&self).await?.rows.iter_mut().map(T::read).collect()
    }

    pub async fn optional<T: Fields>(self, executor: &mut impl Executor) -> Result<Option<T>> {
        Ok(self.all(executor).await?.pop())
    }

    pub async fn one<T: Fields>(self, executor: &mut impl Executor) -> Result<T> {
        self.optional(executor).await?.ok_or(StoreError::Damaged("row"))
    }
}
