//! Where a table's links lead one reader, and what they are told of those that are secret.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::text::with_links_replaced;
use super::{LoadError, Table, TableInfo, TableName};

/// Stands for a link whose name must not be told.
pub const A_SECRET: &str = "a secret";

/// A realm's tables, as one reader may follow their links.
pub trait TableSource {
    fn lead(&self, holder: &TableInfo, link: &TableName) -> Lead<'_>;

    fn load(&self, table: &TableInfo) -> Result<Arc<Table>, LoadError>;

    /// The links of `table` whose names this reader must not be shown.
    fn secrets(&self, holder: &TableInfo, table: &Table) -> Secrets {
        let is_secret = |link: &&TableName| {
            matches!(self.lead(holder, link), Lead::Unnamed(_) | Lead::Sealed(_))
        };
        Secrets(table.links().iter().filter(is_secret).cloned().collect())
    }
}

#[derive(Clone, Copy)]
pub enum Lead<'a> {
    To(&'a TableInfo),
    /// The link is followed, but its name is not told.
    Unnamed(&'a TableInfo),
    /// It is neither followed nor named.
    Sealed(&'a TableInfo),
    Nowhere,
}

impl<'a> Lead<'a> {
    pub fn followed(self) -> Option<&'a TableInfo> {
        if let Self::To(table) | Self::Unnamed(table) = self { Some(table) } else { None }
    }
}

/// The names in a table's links that must not be shown.
#[derive(Clone, Debug)]
pub struct Secrets(BTreeSet<TableName>);

impl Secrets {
    pub fn masked<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.0.is_empty() {
            return text.into();
        }
        with_links_replaced(text, |link| self.0.contains(&link.table).then(|| A_SECRET.into()))
            .into()
    }
}
