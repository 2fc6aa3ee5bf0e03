//! Links that someone wrote into a table that was not theirs, and which may guess at a secret.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::TableName;
use super::text::links;
use crate::base::budget;

/// Every listing of tables carries these, so past this many, all of a table's links are doubted.
const MAX_NAMES: usize = 50;

/// The names that a table's links must not be trusted with, for as long as any link has them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Guesses {
    /// None; or, in an open table, all that it has, since nothing says who wrote them.
    #[default]
    Unrecorded,
    /// There may be none, which still tells that others could once write in the table.
    Names(BTreeSet<TableName>),
    All,
}

impl Guesses {
    pub fn is_unrecorded(&self) -> bool {
        *self == Self::Unrecorded
    }

    pub fn include(&self, name: &TableName) -> bool {
        match self {
            Self::Unrecorded => false,
            Self::Names(names) => names.contains(name),
            Self::All => true,
        }
    }

    pub fn of(names: BTreeSet<TableName>) -> Self {
        if names.len() > MAX_NAMES { Self::All } else { Self::Names(names) }
    }

    /// A guess stays one when its link is pointed at a table's new name.
    pub(super) fn rename(&mut self, old: &TableName, new: &TableName) {
        if let Self::Names(names) = self
            && names.remove(old)
        {
            names.insert(new.clone());
        }
    }
}

/// The names that are linked to from texts that are among `new` and not among `old`.
pub fn newly_linked<'a>(
    old: impl Iterator<Item = &'a str>,
    new: impl Iterator<Item = &'a str>,
) -> BTreeSet<TableName> {
    let old: HashSet<_> = old.collect();
    let written = new.filter(|text| !old.contains(text)).inspect(|text| budget::spend(text.len()));
    written.flat_map(links).map(|link| link.table).collect()
}
