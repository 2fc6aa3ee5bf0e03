//! `/pm`: loot tables. Every use case reaches them through a [`desk::Desk`], which shows it only
//! what [`access`] allows.

mod access;
mod chart;
pub mod choose;
mod desk;
pub mod edit;
pub mod export;
pub mod import;
mod linked;
pub mod list;
pub mod manage;
mod overview;
mod paging;
pub mod probability;
mod receipt;
mod results;
pub mod rows;
mod save;
pub mod settings;
pub mod show;
pub mod starter;
pub mod suggest;
#[cfg(test)]
mod tests;
pub mod undo;

use super::Error;
use super::reply::Example;
use crate::table::{DrawError, TableError, TableName};

/// `/pm <command>` for this table.
fn example_for(command: &str, table: impl ToString) -> Example {
    Example::of(&format!("pm {command}")).argument("table", table)
}

/// A command that makes this table, if it is not there.
fn example_of_adding(table: impl ToString) -> Example {
    example_for("add", table).argument("choice", "Healing potion").argument("chance", "25%")
}

/// A name as our own sentences quote it.
fn quoted(name: &TableName) -> String {
    format!("“{name}”")
}

impl From<TableError> for Error {
    fn from(error: TableError) -> Self {
        Self::input(error)
    }
}

impl From<DrawError> for Error {
    fn from(error: DrawError) -> Self {
        match &error {
            DrawError::EmptyDeck(deck) => {
                Self::input(&error).or_example(example_for("shuffle", deck))
            }
            _ => Self::input(error),
        }
    }
}
