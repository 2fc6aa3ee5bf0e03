//! Writing tables: checked for access and quota, all or nothing, and able to be undone.

use std::collections::HashSet;

use super::overview::Overview;
use super::visible::VisibleTables;
use super::wording::{example_for, quoted};
use crate::command::{Call, Error, Result};
use crate::ids::Timestamp;
use crate::store::tables::{Change, MAX_BYTES, MAX_TABLES, Record, Usage};
use crate::table::{Access, Definition, StoredTable, Table, TableInfo, TableName};
use crate::words::{grouped, shortened};

/// Saves several tables in one transaction, making those that are not there.
///
/// `plan` gives the definition for each index of `names`, from the table as it is at that moment.
/// It runs on a job thread while other changes wait. If anything is refused, nothing is saved.
pub async fn save_all(
    call: &Call,
    change: Change,
    names: Vec<TableName>,
    mut plan: impl FnMut(usize, Option<&StoredTable>) -> Result<Definition> + Send + 'static,
) -> Result<Vec<Overview>> {
    check_names(&names)?;
    let mut visible = VisibleTables::to_change(call).await?;
    let mut tables = Vec::new();
    for name in names {
        let old = visible.find(&name).await?;
        old.iter().try_for_each(|old| visible.viewer.must_edit(&old.info))?;
        tables.push((name, old));
    }

    let is_one = tables.len() == 1;
    let job = move || {
        let planned = tables.into_iter().enumerate().map(|(index, (name, old))| {
            match Table::new(plan(index, old.as_ref())?) {
                Ok(table) => Ok((name, old, table)),
                Err(error) if is_one => Err(error.into()),
                Err(error) => Err(Error::input(format!("In {}: {error}", quoted(&name)))),
            }
        });
        planned.collect::<Result<Vec<_>>>()
    };

    let (mut written, mut are_new) = (Vec::new(), Vec::new());
    for (name, old, table) in call.quick(job).await?? {
        are_new.push(old.is_none());
        written.push(match old {
            Some(old) => visible.replace(old, table, change).await?,
            None => visible.create(name, table, change).await?,
        });
    }
    let overviews = if let [only] = &written[..] {
        vec![visible.overview(only.clone()).await?]
    } else {
        // Following the links of each of 500 tables to their end would hold up other changes.
        let links = visible.links_for(&written).await?;
        written.into_iter().map(|stored| Overview::new(stored, &links)).collect()
    };
    visible.finish().await?;
    Ok(overviews.into_iter().zip(are_new).map(|(it, is_new)| Overview { is_new, ..it }).collect())
}

/// Edits one table that is there, and returns it with whatever `edit` has to tell.
pub async fn revise<T: Send + 'static>(
    call: &Call,
    name: &str,
    change: Change,
    edit: impl FnOnce(&mut Definition) -> Result<T> + Send + 'static,
) -> Result<(Overview, T)> {
    let (mut visible, old) = VisibleTables::changing(call, name).await?;
    visible.viewer.must_edit(&old.info)?;
    let job = move || -> Result<_> {
        let mut definition = old.definition();
        let told = edit(&mut definition)?;
        Ok((Table::new(definition)?, old, told))
    };
    let (table, old, told) = call.quick(job).await??;
    let stored = visible.replace(old, table, change).await?;
    Ok((visible.finish_with(stored).await?, told))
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

impl VisibleTables<'_> {
    async fn create(
        &mut self,
        name: TableName,
        table: Table,
        change: Change,
    ) -> Result<StoredTable> {
        let stored = self.transaction.create_table(name, self.viewer.user, table).await?;
        self.transaction.remember_making(&stored.info, self.record(change)).await?;
        Ok(stored)
    }

    async fn replace(
        &mut self,
        old: StoredTable,
        table: Table,
        change: Change,
    ) -> Result<StoredTable> {
        self.may_replace(&old, &table).await?;
        if *table.definition() == old.definition() {
            return Ok(old);
        }
        self.remember(&old.info, change).await?;
        Ok(self.transaction.write_table(old.info, table).await?)
    }

    /// Checks this person's rights, and that no two tables in plain sight would share a name.
    pub(super) async fn may_replace(&mut self, old: &StoredTable, table: &Table) -> Result<()> {
        let new = table.definition();
        self.viewer.must_change(&old.info, old.table.definition(), new)?;
        if old.info.is_secret() && new.access != Access::Secret {
            let namesakes = self.transaction.tables_named(&old.info.name).await?;
            if !namesakes.iter().all(TableInfo::is_secret) {
                return Err(name_is_taken(&old.info.name));
            }
        }
        Ok(())
    }

    /// Lets the coming change to a table be undone.
    pub(super) async fn remember(&mut self, info: &TableInfo, change: Change) -> Result<()> {
        Ok(self.transaction.remember(info, self.record(change)).await?)
    }

    /// Commits, unless the realm would be past a quota.
    pub(super) async fn finish(mut self) -> Result<()> {
        let Usage { tables, bytes } = self.transaction.table_usage().await?;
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
        self.transaction.trim_history(room).await?;
        Ok(self.transaction.commit().await?)
    }

    /// [`Self::finish`], with an overview of the table that was changed.
    pub(super) async fn finish_with(mut self, stored: StoredTable) -> Result<Overview> {
        let overview = self.overview(stored).await?;
        self.finish().await.map(|()| overview)
    }

    fn record(&self, change: Change) -> Record {
        Record { change, author: self.viewer.user, made_at: Timestamp::now() }
    }
}

pub fn name_is_taken(name: &TableName) -> Error {
    let spare = format!("old {}", shortened(name.as_str(), 50));
    Error::input(format!("Another table is called {}. Rename one of them first.", quoted(name)))
        .or_example(example_for("rename", name).with("name", spare))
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
