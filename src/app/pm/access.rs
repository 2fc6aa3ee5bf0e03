//! Who may see, edit and manage a table. No other file decides that.

use super::{example_for, quoted};
use crate::app::{Call, Error, Result};
use crate::store::UserId;
use crate::store::tables::Entry;
use crate::table::{Access, Definition};

/// The person whose command it is.
#[derive(Clone, Copy, Debug)]
pub struct Viewer {
    pub user: UserId,
    is_gm: bool,
}

impl Viewer {
    pub async fn of(call: &Call) -> Result<Self> {
        Ok(Self { user: call.caller.user, is_gm: call.is_gm().await? })
    }

    /// A table that they may not see is, for every purpose, not there.
    pub fn sees(self, table: &Entry) -> bool {
        !is_secret(table) || self.manages(table)
    }

    /// For changing rows, and shuffling.
    pub fn must_edit(self, table: &Entry) -> Result<()> {
        if table.summary.access == Access::Open || self.manages(table) {
            return Ok(());
        }
        Err(refusal(
            table,
            "is locked: anyone can draw from it, but only its maker and GMs edit it",
        ))
    }

    /// For deleting, renaming and changing settings.
    pub fn must_manage(self, table: &Entry) -> Result<()> {
        if self.manages(table) {
            return Ok(());
        }
        Err(refusal(
            table,
            "can be renamed, deleted or given other settings only by its maker and GMs",
        ))
    }

    /// For replacing one definition with another, by whatever command.
    pub fn must_change(self, table: &Entry, old: &Definition, new: &Definition) -> Result<()> {
        if old.has_settings_of(new) { self.must_edit(table) } else { self.must_manage(table) }
    }

    /// Whether their renaming of `named` may write its new name into `holder`: that must be theirs
    /// to manage, and everyone who can read it must be free to know the name.
    pub fn may_relink(self, holder: &Entry, named: &Entry) -> bool {
        let keeps_secret = is_secret(holder) && holder.maker == named.maker;
        self.manages(holder) && (!is_secret(named) || keeps_secret)
    }

    /// Whether a link in `holder` to the secret table `named` may be the work of someone who cannot
    /// see it, and who hopes that this person's draw will show it to the channel.
    pub fn distrusts_link(self, holder: &Entry, named: &Entry) -> bool {
        let is_trusted = holder.summary.access != Access::Open
            && (holder.maker == self.user || holder.maker == named.maker);
        is_secret(named) && !is_trusted
    }

    fn manages(self, table: &Entry) -> bool {
        self.is_gm || table.maker == self.user
    }
}

/// Whether a table's name and odds must stay out of the channel.
pub fn is_secret(table: &Entry) -> bool {
    table.summary.access == Access::Secret
}

fn refusal(table: &Entry, rule: &str) -> Error {
    Error::input(format!("The table {} {rule}.", quoted(&table.name)))
        .or_example(example_for("choose", &table.name))
}
