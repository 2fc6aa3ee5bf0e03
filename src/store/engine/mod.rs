//! SQLite and PostgreSQL behind one face, so that a query is written once.
//!
//! sqlx's own `Any` driver cannot read SQLite's booleans, nor carry a NUL to PostgreSQL.

mod connection;
mod group;
mod location;
mod opening;
mod pool;
mod query;
mod row;
mod session;
mod value;
mod writers;

pub use connection::{Connection, PATIENCE};
pub use location::{Engine, Location};
pub use pool::Pool;
pub use query::{Link, Outcome, Query, script, sql};
pub use row::{Fields, Row};
pub use session::Session;
pub use value::Value;
pub use writers::Writers;
