//! Writing tables: checked for access and quota, all or nothing, and able to be undone.

use std::collections::HashSet;

use super::access::is_secret;
use super::desk::Desk;
use super::linked::View;
use super::{example_for, quoted};
use crate::app::{Call, Error, Result};
use crate::store::Timestamp;
use crate::store::tables::{Change, Entry, MAX_BYTES, MAX_TABLES, Record, Stored, Usage, Version};
use crate::table::{Access, Definition, TableName};
use crate::words::grouped;

/// A table as it has been saved.
pub struct Saved {
    pub view: View,
    pub is_new: bool,
}

/// Saves several tables in one transaction, making those that are not there.
///
/// `plan` gives the definition for each index of `names`, from the table as it is at that moment.
/// It runs on a job thread while other changes wait. If anything is refused, nothing is saved.
pub async fn save_all(
    call: &Call,
    change: Change,
    names: Vec<TableName>,
    mut plan: impl FnMut(usize, Option<&Stored>) -> Result<Definition> + Send + 'static,
) -> Result<Vec<Saved>> {
    check_names(&names)?;
    let mut desk = Desk::to_change(call).await?;
    let mut tables = Vec::new();
    for name in names {
        let old = desk.find(&name).await?;
        old.iter().try_for_each(|old| desk.viewer.must_edit(&old.entry))?;
        tables.push((name, old));
    }

    let is_one = tables.len() == 1;
    let prepare =
        move |(index, (name, old)): (usize, (TableName, Option<Stored>))| match Version::new(plan(
            index,
            old.as_ref(),
        )?) {
            Ok(version) => Ok((name, old, version)),
            Err(error) if is_one => Err(error.into()),
            Err(error) => Err(Error::input(format!("In {}: {error}", quoted(&name)))),
        };
    let job = move || tables.into_iter().enumerate().map(prepare).collect::<Result<Vec<_>>>();

    let (mut written, mut are_new) = (Vec::new(), Vec::new());
    for (name, old, version) in call.quick(job).await?? {
        are_new.push(old.is_none());
        written.push(match old {
            Some(old) => desk.replace(old, version, change).await?,
            None => desk.create(name, version, change).await?,
        });
    }
    let views = if let [only] = &written[..] {
        vec![desk.view(only.clone()).await?]
    } else {
        // Following the links of each of 500 tables to their end would hold up other changes.
        let links = desk.links_for(&written).await?;
        written.into_iter().map(|stored| links.view(stored)).collect()
    };
    desk.finish().await?;
    Ok(views.into_iter().zip(are_new).map(|(view, is_new)| Saved { view, is_new }).collect())
}

/// Edits one table that is there, and returns it with whatever `edit` has to tell.
pub async fn revise<T: Send + 'static>(
    call: &Call,
    name: &str,
    change: Change,
    edit: impl FnOnce(&mut Definition) -> Result<T> + Send + 'static,
) -> Result<(View, T)> {
    let (mut desk, old) = Desk::changing(call, name).await?;
    desk.viewer.must_edit(&old.entry)?;
    let job = move || -> Result<_> {
        let mut definition = old.definition();
        let told = edit(&mut definition)?;
        Ok((Version::new(definition)?, old, told))
    };
    let (version, old, told) = call.quick(job).await??;
    let stored = desk.replace(old, version, change).await?;
    Ok((desk.finish_with(stored).await?, told))
}

fn check_names(names: &[TableName]) -> Result<()> {
    if names.len() as u64 > MAX_TABLES {
        return Err(too_many_tables(names.len() as u64));
    }
    let mut seen = HashSet::new();
    match names.iter().find(|&name| !seen.insert(name)) {
        Some(name) => {
            Err(Error::input(format!("Two tables are called {}. Rename one.", quoted(name))))
        }
        None => Ok(()),
    }
}

impl Desk<'_> {
    async fn create(
        &mut self,
        name: TableName,
        version: Version,
        change: Change,
    ) -> Result<Stored> {
        let stored = self.shelf.create(name, self.viewer.user, version).await?;
        self.shelf.remember_making(&stored.entry, self.record(change)).await?;
        Ok(stored)
    }

    async fn replace(&mut self, old: Stored, version: Version, change: Change) -> Result<Stored> {
        self.may_replace(&old, &version).await?;
        if version.is_same_as(&old) {
            return Ok(old);
        }
        self.remember(&old.entry, change).await?;
        Ok(self.shelf.write(old.entry, version).await?)
    }

    /// Checks this person's rights, and that no two tables in plain sight would share a name.
    pub(super) async fn may_replace(&mut self, old: &Stored, version: &Version) -> Result<()> {
        let new = version.table().definition();
        self.viewer.must_change(&old.entry, old.table.definition(), new)?;
        if is_secret(&old.entry) && new.access != Access::Secret {
            let namesakes = self.shelf.named(&old.entry.name).await?;
            if !namesakes.iter().all(is_secret) {
                return Err(name_is_taken(&old.entry.name));
            }
        }
        Ok(())
    }

    /// Lets the coming change to a table be undone.
    pub(super) async fn remember(&mut self, entry: &Entry, change: Change) -> Result<()> {
        Ok(self.shelf.remember(entry, self.record(change)).await?)
    }

    /// Commits, unless the realm would be past a quota.
    pub(super) async fn finish(mut self) -> Result<()> {
        let Usage { tables, bytes } = self.shelf.usage().await?;
        if tables > MAX_TABLES {
            return Err(too_many_tables(tables));
        }
        let Some(room) = MAX_BYTES.checked_sub(bytes) else {
            return Err(no_room(format!(
                "The tables here may take 50 MB ({} bytes), and this would make {}.",
                grouped(MAX_BYTES),
                grouped(bytes)
            )));
        };
        self.shelf.trim_history(room).await?;
        Ok(self.shelf.commit().await?)
    }

    /// [`Self::finish`], with a view of the table that was changed.
    pub(super) async fn finish_with(mut self, stored: Stored) -> Result<View> {
        let view = self.view(stored).await?;
        self.finish().await.map(|()| view)
    }

    fn record(&self, change: Change) -> Record {
        Record { change, author: self.viewer.user, made_at: Timestamp::now() }
    }
}

pub fn name_is_taken(name: &TableName) -> Error {
    Error::input(format!("Another table is called {}. Rename one of them first.", quoted(name)))
        .or_example(example_for("rename", name).argument("name", "old loot"))
}

fn too_many_tables(tables: u64) -> Error {
    no_room(format!(
        "There may be {MAX_TABLES} tables here, and this would make {}.",
        grouped(tables)
    ))
}

fn no_room(cause: String) -> Error {
    Error::input(format!("{cause} Delete one that is no longer needed."))
        .or_example(example_for("delete", "old loot"))
}
