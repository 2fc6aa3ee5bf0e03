//! Who may see, edit and manage a table. No other file decides that.

use std::collections::BTreeSet;

use super::wording::{example_for, quoted};
use crate::app::{Call, Error, Result};
use crate::base::ids::UserId;
use crate::table::{
    Access, Definition, Guesses, StoredTable, Table, TableInfo, TableName, newly_linked,
};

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

    /// Which links of `new` may be guesses, once this person has put it in the place of `old`.
    pub fn guesses_in(self, new: &Table, old: Option<&StoredTable>, takes_over: bool) -> Guesses {
        let mut names = BTreeSet::new();
        let mut was_shared = new.definition().access == Access::Open;
        if let Some(StoredTable { info, table, .. }) = old {
            let is_unknown = info.access == Access::Open && info.guesses.is_unrecorded();
            // Under a GM's name, a player's links would reach what that player may not see.
            let doubts_all = is_unknown || takes_over && !info.maker_is_gm;
            was_shared |= doubts_all || !info.guesses.is_unrecorded();
            let is_doubted = |name: &&TableName| doubts_all || info.guesses.include(name);
            names.extend(table.links().iter().filter(is_doubted).cloned());
            if !self.manages(info) {
                names.extend(newly_linked(table.texts(), new.texts()));
            }
        }
        names.retain(|name| new.links().binary_search(name).is_ok());
        if was_shared || !names.is_empty() { Guesses::of(names) } else { Guesses::Unrecorded }
    }

    pub fn manages(self, table: &TableInfo) -> bool {
        self.is_gm || table.maker == self.user
    }
}

/// Whether all who can edit `holder`, or wrote its link to `named`, may see that table, so that the
/// link is no guess.
pub fn may_link(holder: &TableInfo, named: &TableInfo) -> bool {
    if !named.is_secret() {
        return true;
    }
    let is_makers_to_know = holder.maker_is_gm || holder.maker == named.maker;
    let mut names = named.former_names.iter().chain([&named.name]);
    holder.access != Access::Open
        && is_makers_to_know
        && !names.any(|name| holder.guesses.include(name))
}

/// Whether plain words in `holder` may be made a link to `named`. Anyone may have written them, if
/// the table has ever been open.
pub fn may_link_words(holder: &TableInfo, named: &TableInfo) -> bool {
    may_link(holder, named) && (!named.is_secret() || holder.guesses.is_unrecorded())
}

fn refusal(table: &TableInfo, rule: &str) -> Error {
    Error::input(format!("The table {} {rule}.", quoted(&table.name)))
        .or_example(example_for("choose", &table.name))
}
