//! `/pm delete` and `/pm rename`.

use serde::Deserialize;
use serde_json::json;

use super::options::TABLE;
use super::overview::Overview;
use super::save::name_is_taken;
use super::visible::VisibleTables;
use super::wording::{example_for, quoted};
use crate::command::{Call, Command, Kind, Opt, Result};
use crate::reply::{Line, Reply};
use crate::store::tables::{Change, MAX_UNDO_DAYS, MAX_UNDO_STEPS};
use crate::table::{Definition, StoredTable, Table, TableInfo, TableName};
use crate::words::counted;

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
        let (mut visible, stored) = VisibleTables::changing(call, &self.table).await?;
        visible.viewer.must_manage(&stored.info)?;
        visible.remember(&stored.info, Change::Delete).await?;
        visible.transaction.delete_table(&stored.info).await?;
        let overview = visible.finish_with(stored).await?;
        let undo = Line::from(format!("For {MAX_UNDO_DAYS} days you can get it back: "))
            .example(example_for("undo", &overview.stored.info.name));
        Ok(farewell(call, &overview, overview.heading("Deleted ").line(undo)))
    }
}

/// The reply about a table that is gone, with a last look at it.
pub(super) fn farewell(call: &Call, overview: &Overview, heading: Reply) -> Reply {
    let last_look = overview.reply(call, heading.line("It held:"), None);
    let result = json!({ "table": overview.stored.info.name, "deleted": true });
    Reply { buttons: Vec::new(), ..last_look }.json(result)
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
        let name: TableName = self.name.parse()?;
        let (mut visible, old) = VisibleTables::changing(call, &self.table).await?;
        visible.viewer.must_manage(&old.info)?;
        visible.remember(&old.info, Change::Rename).await?;
        let title =
            Line::from("Renamed ").user(format!("{} to {}", quoted(&old.info.name), quoted(&name)));
        let definition = old.definition();
        let (stored, notes) = visible.rename(old.info, definition, name).await?;
        let overview = visible.finish_with(stored).await?;
        Ok(overview.reply(call, Reply::private().title(title).lines(notes), None))
    }
}

impl VisibleTables<'_> {
    /// Writes a table under a new name, and says what became of the links to it.
    ///
    /// A link that this person may not rewrite, that would take its row past a limit, or that an
    /// undo brings back, keeps the old name and is led here by the table's former names.
    pub(super) async fn rename(
        &mut self,
        mut info: TableInfo,
        definition: Definition,
        name: TableName,
    ) -> Result<(StoredTable, Vec<Line>)> {
        let mut others = self.transaction.tables().await?;
        others.retain(|other| other.id != info.id);
        if others.iter().any(|other| other.name == name && self.viewer.sees(other)) {
            return Err(name_is_taken(&name));
        }
        let old_name = std::mem::replace(&mut info.name, name);
        info.former_names.retain(|former| *former != info.name && *former != old_name);
        info.former_names.insert(0, old_name.clone());

        let (mut rewritten, mut kept, mut still_used) = (0, 0, Vec::new());
        for other in others.into_iter().filter(|other| other.has_links) {
            let mut other = self.transaction.load_table(other).await?;
            if other.table.links().contains(&old_name) {
                match self.relinked(other.definition(), &old_name, &info.name).await? {
                    Some(table) if self.viewer.may_relink(&other.info, &info) => {
                        other = self.transaction.write_table(other.info, table).await?;
                        rewritten += 1;
                    }
                    _ => kept += usize::from(self.viewer.sees(&other.info)),
                }
            }
            let used = info.former_names.iter().filter(|it| other.table.links().contains(it));
            still_used.extend(used.cloned());
        }
        still_used.extend(info.former_names.iter().take(MAX_UNDO_STEPS as usize).cloned());
        info.former_names.retain(|former| still_used.contains(former));

        let table = match self.relinked(definition.clone(), &old_name, &info.name).await? {
            Some(table) => table,
            None => self.call.quick(|| Table::new(definition)).await??,
        };
        Ok((self.transaction.write_table(info, table).await?, link_notes(rewritten, kept)))
    }

    /// The definition with its links pointed at the new name, unless that breaks a limit.
    async fn relinked(
        &self,
        mut definition: Definition,
        old: &TableName,
        new: &TableName,
    ) -> Result<Option<Table>> {
        let (old, new) = (old.clone(), new.clone());
        let job = move || {
            definition.relink(&old, &new);
            Table::new(definition).ok()
        };
        self.call.quick(job).await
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
