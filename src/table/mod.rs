//! Loot tables: what one is, its exact odds, and draws from it.
//!
//! A [`Definition`] is plain data, as typed or imported. [`Table::new`] checks one against every
//! rule and limit, and works out its real odds and warnings.

mod chance;
mod checked;
mod definition;
mod die;
mod error;
mod layout;
pub mod limits;
mod name;
mod range;
mod shares;
mod warning;

pub use chance::{Chance, TypedChance, Weight};
pub use checked::Table;
pub use definition::{Access, Definition, Drawn, Leftover, Row, Style};
pub use error::TableError;
pub use name::TableName;
pub use range::Range;
pub use warning::Warning;
