//! Words and examples that the replies about tables share.

use crate::app::Error;
use crate::app::reply::Example;
use crate::import::ReadError;
use crate::table::{Access, DrawError, LoadError, TableError, TableName};

/// `/pm <command>` for this table.
pub fn example_for(command: &str, table: impl ToString) -> Example {
    Example::of(&format!("pm {command}")).with("table", table)
}

/// A command that makes this table, if it is not there.
pub fn example_of_adding(table: impl ToString) -> Example {
    example_for("add", table).with("choice", "Healing potion").with("chance", "25%")
}

/// A name as our own sentences quote it.
pub fn quoted(name: &TableName) -> String {
    format!("“{name}”")
}

pub fn access_word(access: Access) -> &'static str {
    match access {
        Access::Locked => "locked",
        Access::Open => "open",
        Access::Secret => "secret",
    }
}

pub fn missing_table(name: &TableName) -> String {
    format!("The table {} is missing, so the link to it stays as text.", quoted(name))
}

impl From<TableError> for Error {
    fn from(error: TableError) -> Self {
        if let TableError::Load(error) = error { error.into() } else { Self::input(error) }
    }
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        Self::input(error)
    }
}

impl From<DrawError> for Error {
    fn from(error: DrawError) -> Self {
        match &error {
            DrawError::EmptyDeck(deck) => {
                Self::input(&error).or_example(example_for("shuffle", deck))
            }
            DrawError::Load(error) => error.clone().into(),
            _ => Self::input(error),
        }
    }
}

impl From<LoadError> for Error {
    fn from(error: LoadError) -> Self {
        match &error {
            LoadError::NotFetched => Self::internal(error),
            LoadError::Damaged(table) => Self::input(&error).or_example(example_for("undo", table)),
        }
    }
}
