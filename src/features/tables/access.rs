//! Who may see, edit and manage a table. No other file decides that.

use super::wording::{example_for, quoted};
use crate::command::{Call, Error, Result};
use crate::ids::UserId;
use crate::table::{Access, Definition, TableInfo};

/// The person whose command it is.
#[derive(Clone, Copy, Debug)]
pub struct Viewer {
    pub user: UserId,
    pub is_gm: bool,
    /// Then even their own secrets are hidden, since the channel would see the answer.
    pub is_overheard: bool,
}

impl Viewer {
    pub async fn of(call: &Call) -> Result<Self> {
        Ok(Self {
            user: call.caller.user,
            is_gm: call.is_gm().await?,
            is_overheard: call.caller.is_overheard,
        })
    }

    /// A table that they may not see is, for every purpose, not there.
    pub fn sees(self, table: &TableInfo) -> bool {
        !table.is_secret() || self.manages(table) && !self.is_overheard
    }

    /// For changing rows, and shuffling.
    pub fn must_edit(self, table: &TableInfo) -> Result<()> {
        if table.access == Access::Open || self.manages(table) {
            return Ok(());
        }
        Err(refusal(
            table,
            "is locked: anyone can draw from it, but only its maker and GMs edit it",
        ))
    }

    /// For deleting, renaming and changing settings.
    pub fn must_manage(self, table: &TableInfo) -> Result<()> {
        if self.manages(table) {
            return Ok(());
        }
        Err(refusal(
            table,
            "can be renamed, deleted or given other settings only by its maker and GMs",
        ))
    }

    /// For replacing one definition with another, by whatever command.
    pub fn must_change(self, table: &TableInfo, old: &Definition, new: &Definition) -> Result<()> {
        if old.has_settings_of(new) { self.must_edit(table) } else { self.must_manage(table) }
    }

    /// Whether their renaming of `named` may write its new name into `holder`: that must be theirs
    /// to manage, and everyone who can read it must be free to know the name.
    pub fn may_relink(self, holder: &TableInfo, named: &TableInfo) -> bool {
        let keeps_secret = holder.is_secret() && holder.maker == named.maker;
        self.manages(holder) && (!named.is_secret() || keeps_secret)
    }

    pub fn manages(self, table: &TableInfo) -> bool {
        self.is_gm || table.maker == self.user
    }
}

/// Whether everyone who can edit `holder` may see `named`, so that a link to it is no guess.
pub fn may_link(holder: &TableInfo, named: &TableInfo) -> bool {
    let is_makers_to_know = holder.maker_is_gm || holder.maker == named.maker;
    !named.is_secret() || holder.access != Access::Open && is_makers_to_know
}

fn refusal(table: &TableInfo, rule: &str) -> Error {
    Error::input(format!("The table {} {rule}.", quoted(&table.name)))
        .or_example(example_for("choose", &table.name))
}
