//! `/pm delete` and `/pm rename`.

use serde_json::json;

use super::desk::Desk;
use super::linked::View;
use super::rows::named;
use super::save::name_is_taken;
use super::{example_for, quoted};
use crate::app::reply::{Example, Line, Reply};
use crate::app::{Call, Result, UseCase};
use crate::store::tables::{Change, Entry, MAX_UNDO_STEPS, Stored, UNDO_DAYS, Version};
use crate::table::{Definition, TableName};
use crate::words::counted;

pub struct DeleteTable {
    pub table: String,
}

impl UseCase for DeleteTable {
    fn example() -> Example {
        example_for("delete", "loot")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let (mut desk, stored) = Desk::changing(call, &self.table).await?;
        desk.viewer.must_manage(&stored.entry)?;
        desk.remember(&stored.entry, Change::Delete).await?;
        desk.shelf.delete(&stored.entry).await?;
        let view = desk.finish_with(stored).await?;
        let undo = Line::from(format!("For {UNDO_DAYS} days you can get it back: "))
            .example(example_for("undo", &view.stored.entry.name));
        Ok(farewell(call, &view, Reply::private().title(named("Deleted ", &view)).line(undo)))
    }
}

/// The reply about a table that is gone, with a last look at it.
pub(super) fn farewell(call: &Call, view: &View, heading: Reply) -> Reply {
    let last_look = view.reply(call, heading.line("It held:"), None);
    let result = json!({ "table": view.stored.entry.name, "deleted": true });
    Reply { buttons: Vec::new(), ..last_look }.json(result)
}

pub struct RenameTable {
    pub table: String,
    pub name: String,
}

impl UseCase for RenameTable {
    fn example() -> Example {
        example_for("rename", "loot").argument("name", "forest loot")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let name: TableName = self.name.parse()?;
        let (mut desk, old) = Desk::changing(call, &self.table).await?;
        desk.viewer.must_manage(&old.entry)?;
        desk.remember(&old.entry, Change::Rename).await?;
        let title = Line::from("Renamed ").user(format!(
            "{} to {}",
            quoted(&old.entry.name),
            quoted(&name)
        ));
        let definition = old.definition();
        let (stored, notes) = desk.rename(old.entry, definition, name).await?;
        let view = desk.finish_with(stored).await?;
        Ok(view.reply(call, Reply::private().title(title).lines(notes), None))
    }
}

impl Desk<'_> {
    /// Writes a table under a new name, and says what became of the links to it.
    ///
    /// A link that this person may not rewrite, that would take its row past a limit, or that an
    /// undo brings back, keeps the old name and is led here by the table's former names.
    pub(super) async fn rename(
        &mut self,
        mut entry: Entry,
        definition: Definition,
        name: TableName,
    ) -> Result<(Stored, Vec<Line>)> {
        let mut others = self.shelf.entries().await?;
        others.retain(|other| !other.is(&entry));
        if others.iter().any(|other| other.name == name && self.viewer.sees(other)) {
            return Err(name_is_taken(&name));
        }
        let old_name = std::mem::replace(&mut entry.name, name);
        entry.former_names.retain(|former| *former != entry.name && *former != old_name);
        entry.former_names.insert(0, old_name.clone());

        let (mut rewritten, mut kept, mut still_used) = (0, 0, Vec::new());
        for other in others.into_iter().filter(|other| other.summary.has_links) {
            let mut other = self.shelf.load(other).await?;
            if other.table.links().contains(&old_name) {
                match self.relinked(other.definition(), &old_name, &entry.name).await? {
                    Some(version) if self.viewer.may_relink(&other.entry, &entry) => {
                        other = self.shelf.write(other.entry, version).await?;
                        rewritten += 1;
                    }
                    _ => kept += usize::from(self.viewer.sees(&other.entry)),
                }
            }
            let used = entry.former_names.iter().filter(|it| other.table.links().contains(it));
            still_used.extend(used.cloned());
        }
        still_used.extend(entry.former_names.iter().take(MAX_UNDO_STEPS as usize).cloned());
        entry.former_names.retain(|former| still_used.contains(former));

        let version = match self.relinked(definition.clone(), &old_name, &entry.name).await? {
            Some(version) => version,
            None => self.call.quick(|| Version::new(definition)).await??,
        };
        Ok((self.shelf.write(entry, version).await?, link_notes(rewritten, kept)))
    }

    /// The definition with its links pointed at the new name, unless that breaks a limit.
    async fn relinked(
        &self,
        mut definition: Definition,
        old: &TableName,
        new: &TableName,
    ) -> Result<Option<Version>> {
        let (old, new) = (old.clone(), new.clone());
        let job = move || {
            definition.relink(&old, &new);
            Version::new(definition).ok()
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
