//! sqlx's SQLite and PostgreSQL behind one face, so that a query is written once.
//!
//! sqlx's own `Any` driver cannot read SQLite's booleans, nor carry a NUL to PostgreSQL.

mod connection;
mod database;
mod driver;
mod location;
mod migrations;
mod pool;
mod preparing;
mod query;
mod row;
mod value;
mod writers;

pub use connection::{Connection, PATIENCE};
pub use database::Database;
pub use location::{Engine, Location};
pub use pool::OpenTransaction;
pub use query::{Executor, Outcome, Query, script, sql};
pub use row::{Fields, Row};
pub use value::Value;
pub use writers::{Turn, Writers};
