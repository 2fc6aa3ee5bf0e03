//! `/pm delete` and `/pm rename`.

use serde::Deserialize;
use serde_json::json;

use super::job::answer;
use super::options::TABLE;
use super::save::name_is_taken;
use super::visible::VisibleTables;
use super::wording::{example_for, quoted};
use crate::app::reply::{Audience, Line, Reply};
use crate::app::{Call, Command, Kind, Opt, Result};
use crate::base::words::counted;
use crate::store::tables::{Change, MAX_UNDO_DAYS, MAX_UNDO_STEPS, Record};
use crate::table::{Definition, LoadError, StoredTable, Table, TableInfo, TableName, TableSource};

/// What one rename rewrites of other tables, since all other changes wait while it is written.
const MAX_RELINKED_BYTES: u64 = 4_000_000;

#[derive(Deserialize)]
pub struct DeleteTable {
    table: String,
}

impl Command for DeleteTable {
    const PATH: &str = "pm delete";
    const DESCRIPTION: &str = "Delete a table";
    const OPTIONS: &[Opt] = &[TABLE];
    const EXAMPLES: &[&str] = &["pm delete table:loot"];

    async fn run(self, call: &Call) -> Result<Reply> {
        answer(call, move |tables| {
            let info = tables.require(&self.table)?.clone();
            tables.remove(
                &info,
                Change::Delete,
                Reply::private().title(Line::from("Deleted ").user(info.name.as_str())),
            )
        })
        .await
    }
}

#[derive(Deserialize)]
pub struct RenameTable {
    table: String,
    name: String,
}

impl Command for RenameTable {
    const PATH: &str = "pm rename";
    const DESCRIPTION: &str = "Rename a table; links to it keep working";
    const OPTIONS: &[Opt] =
        &[TABLE.described("The table's name now"), Kind::Text.required("name", "Its new name")];
    const EXAMPLES: &[&str] = &["pm rename table:loot name:forest loot"];

    async fn run(self, call: &Call) -> Result<Reply> {
        answer(call, move |tables| {
            let (name, old): (TableName, _) = (self.name.parse()?, tables.require(&self.table)?);
            tables.viewer.must_manage(old)?;
            let title =
                Line::from("Renamed ").user(format!("{} to {}", quoted(&old.name), quoted(&name)));
            let old = tables.load(old)?;
            let record = Some(tables.record(Change::Rename));
            let (stored, notes) =
                tables.rename(old.info.clone(), old.definition(), name, record)?;
            Ok(tables.overview(stored)?.reply(
                &tables.call,
                Reply::private().title(title).lines(notes),
                None,
            ))
        })
        .await
    }
}

impl VisibleTables {
    /// Deletes a table, and adds to `heading` how to get it back and a last look at it.
    pub(super) fn remove(
        &mut self,
        table: &TableInfo,
        change: Change,
        heading: Reply,
    ) -> Result<Reply> {
        self.viewer.must_manage(table)?;
        let undo = Line::from(format!("For {MAX_UNDO_DAYS} days you can get it back: "));
        let example = example_for("undo", &table.name);
        let example =
            if change == Change::Undo { example.with("which", "deleted") } else { example };
        let heading = heading.line(undo.example(example));
        let stored = self.load(table);
        self.delete(table, change);
        let reply = match stored {
            Err(LoadError::Damaged(_)) => {
                heading.line("It was damaged, so an undo gives it as it was before that.")
            }
            stored => self.overview(stored?)?.reply(&self.call, heading.line("It held:"), None),
        };
        Ok(Reply { buttons: Vec::new(), ..reply }
            .json(json!({ "table": table.name, "deleted": true })))
    }

    /// Writes a table under a new name, and says what became of the links to it.
    ///
    /// A link that this person may not rewrite, that would pass a limit, or that an undo brings
    /// back, keeps the old name and is led here by the table's former names.
    pub(super) fn rename(
        &mut self,
        mut info: TableInfo,
        definition: Definition,
        name: TableName,
        record: Option<Record>,
    ) -> Result<(StoredTable, Vec<Line>)> {
        if self.all().any(|other| other.name == name && other.id != info.id) {
            return Err(name_is_taken(&name));
        }
        let old_name = std::mem::replace(&mut info.name, name);
        info.former_names.retain(|former| *former != info.name && *former != old_name);
        info.former_names.insert(0, old_name.clone());
        let relinked = |mut definition: Definition| {
            definition.relink(&old_name, &info.name);
            Table::new(definition).ok()
        };

        let mut rewritten = Vec::new();
        let mut kept = 0;
        let mut room = MAX_RELINKED_BYTES;
        let mut still_used: Vec<_> =
            info.former_names.iter().take(MAX_UNDO_STEPS as usize).cloned().collect();
        let view = self.view(Audience::Private);
        for holder in self.listed.iter().filter(|it| it.has_links && it.id != info.id) {
            let other = match self.load(holder) {
                Err(LoadError::Damaged(_)) => continue,
                other => other?,
            };
            let links = other.table.links();
            still_used.extend(info.former_names.iter().filter(|it| links.contains(it)).cloned());
            // Counting a link that leads to a secret namesake would confirm that there is one.
            let leads_here =
                view.lead(holder, &old_name).followed().is_some_and(|it| it.id == info.id);
            if !leads_here || !links.contains(&old_name) {
                continue;
            }
            let may_rewrite = self.viewer.may_relink(holder, &info) && holder.bytes <= room;
            match may_rewrite.then(|| relinked(other.definition())).flatten() {
                Some(table) => {
                    room -= holder.bytes;
                    rewritten.push((other.info, table));
                }
                None => kept += usize::from(self.viewer.sees(holder)),
            }
        }

        let table = relinked(definition.clone()).map_or_else(|| Table::new(definition), Ok)?;
        info.former_names.retain(|former| still_used.contains(former));
        let stored = self.write(info, table, record);
        let notes = link_notes(rewritten.len(), kept);
        for (holder, table) in rewritten {
            self.write(holder, table, None);
        }
        Ok((stored, notes))
    }
}

fn link_notes(rewritten: usize, kept: usize) -> Vec<Line> {
    let notes =
        [(rewritten, "now use the new name"), (kept, "keep the old name, and still lead here")];
    let note = |(tables, fate)| {
        Line::from(format!("The links in {} {fate}.", counted(tables, "other table")))
    };
    notes.into_iter().filter(|&(tables, _)| tables > 0).map(note).collect()
}
