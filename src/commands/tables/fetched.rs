//! What has been read from the store for a job, which itself only computes.
//!
//! Links decide what a job needs, so that cannot be known beforehand. A job that misses something
//! says what, and is run again once that is here.

use std::collections::HashMap;
use std::sync::Arc;

use crate::app::{Call, Error, Result, Ticket};
use crate::store::Store;
use crate::store::tables::{UndoSnapshot, UndoStep};
use crate::table::{Revision, TableInfo, TableName};

/// The bytes of other tables that come along with the first one that is missed.
const FIRST_BATCH_BYTES: u64 = 256 << 10;
/// Each later batch is so many times all before it, so no job is run more than a few times.
const GROWTH: u64 = 3;
/// Few commands at once may hold more than this.
const MAX_SMALL_BYTES: u64 = 2 << 20;

pub enum Wanted {
    Definition(TableInfo),
    /// The deleted tables with this name, or with any.
    Deleted(Option<TableName>),
    History {
        table: i64,
    },
    Snapshot {
        table: i64,
        step: UndoStep,
    },
}

#[derive(Clone, Default)]
pub struct Fetched {
    /// The JSON of each table.
    pub definitions: HashMap<Revision, Arc<Vec<u8>>>,
    pub deleted: HashMap<Option<TableName>, Vec<TableInfo>>,
    /// The history of each table, by its id.
    pub histories: HashMap<i64, Vec<UndoStep>>,
    /// What each undo step restores, by its id.
    pub snapshots: HashMap<i64, UndoSnapshot>,
    /// Held from the time that the definitions come to more than [`MAX_SMALL_BYTES`].
    ticket: Option<Arc<Ticket>>,
}

impl Fetched {
    /// It fails as overtaken if what is wanted has gone since the tables were `listed`.
    pub async fn add(&mut self, wanted: Wanted, listed: &[TableInfo], call: &Call) -> Result<()> {
        let store = call.store().await?;
        match wanted {
            Wanted::Definition(table) => self.add_definitions(&table, listed, store, call).await?,
            Wanted::Deleted(name) => {
                let tables = store.deleted_tables(call.caller.realm, name.as_ref()).await?;
                self.deleted.insert(name, tables);
            }
            Wanted::History { table } => {
                self.histories.insert(table, store.history(table).await?);
            }
            Wanted::Snapshot { table, step } => {
                let snapshot = store.snapshot(table, step).await?;
                self.snapshots.insert(step.id, snapshot.ok_or(Error::Overtaken)?);
            }
        }
        Ok(())
    }

    /// Fetches one table, and with it the smallest of the others.
    async fn add_definitions(
        &mut self,
        wanted: &TableInfo,
        listed: &[TableInfo],
        store: &Store,
        call: &Call,
    ) -> Result<()> {
        let held: u64 = self.definitions.values().map(|json| json.len() as u64).sum();
        let room = FIRST_BATCH_BYTES.max(GROWTH * held);
        let is_other = |table: &&TableInfo| {
            table.id != wanted.id && !self.definitions.contains_key(&table.revision)
        };
        let mut others: Vec<_> = listed.iter().filter(is_other).collect();
        others.sort_by_key(|table| table.bytes);

        let mut batch = vec![wanted];
        let mut bytes = 0;
        for other in others {
            if bytes + other.bytes > room {
                break;
            }
            bytes += other.bytes;
            batch.push(other);
        }
        if held + wanted.bytes + bytes > MAX_SMALL_BYTES && self.ticket.is_none() {
            self.ticket = Some(call.app.jobs.large_loads.enter(&call.caller, true).await?.into());
        }
        for (revision, json) in store.definitions(&batch).await? {
            self.definitions.insert(revision, json.into());
        }
        if self.definitions.contains_key(&wanted.revision) { Ok(()) } else { Err(Error::Overtaken) }
    }
}
