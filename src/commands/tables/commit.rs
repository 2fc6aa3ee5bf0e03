//! What a job has changed, and writing it: all or nothing, and only if no one else got there first.

use std::collections::BTreeSet;

use super::access::Viewer;
use super::quota;
use crate::app::{Call, Error, Result};
use crate::store::tables::Write;
use crate::table::{TableInfo, TableName};

#[derive(Default)]
pub struct Changes {
    pub writes: Vec<Write>,
    /// The names under which all must still be as the job found it.
    pub names: BTreeSet<TableName>,
    /// The tables whose maker this person has become.
    pub taken_over: Vec<TableName>,
}

impl Changes {
    /// The JSON of a table that is yet to be written.
    pub fn definition_of(&self, table: &TableInfo) -> Option<&str> {
        self.writes.iter().find_map(|write| match write {
            Write::Save { info, json, .. } if info.revision == table.revision => Some(&**json),
            _ => None,
        })
    }

    /// `found` is the listing that the job began with.
    pub async fn commit(self, call: &Call, viewer: Viewer, found: &[TableInfo]) -> Result<()> {
        if self.writes.is_empty() {
            return Ok(());
        }
        let store = call.store().await?;
        let is_touched = |info: &&TableInfo| self.names.contains(&info.name);
        let mut change = call.begin_change(call.caller.realm).await?;
        let listed = change.tables().await?;
        if !listed.iter().filter(is_touched).eq(found.iter().filter(is_touched)) {
            return Err(Error::Overtaken);
        }
        let replaced = |write: &Write| match write {
            Write::Save { info, .. } | Write::Delete { info, .. } => Some(info.id),
            _ => None,
        };
        let replaced: BTreeSet<_> = self.writes.iter().filter_map(replaced).collect();

        if !change.write_tables(self.writes).await? {
            return Err(Error::Overtaken);
        }
        if !viewer.is_overheard {
            change.set_maker_is_gm(viewer.user, viewer.is_gm).await?;
        }
        if !replaced.is_empty() {
            quota::enforce(&mut change, viewer, &listed).await?;
        }
        change.commit().await?;
        found
            .iter()
            .filter(|it| replaced.contains(&it.id))
            .for_each(|it| store.cache.remove(it.revision));
        Ok(())
    }
}
