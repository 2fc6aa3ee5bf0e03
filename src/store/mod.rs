//! The database. Each file adds the queries of one subject to [`Store`] and [`Transaction`].

pub mod buttons;
mod cache;
mod connection;
mod documents;
mod error;
mod forget;
mod games;
pub mod luck;
mod macros;
mod open;
mod servers;
pub mod settings;
pub mod tables;

pub use connection::{Store, Transaction};
pub use documents::{Document, MAX_REALM_BYTES};
pub use error::{Result, StoreError};
pub use open::Location;
