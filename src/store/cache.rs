//! The tables in use, kept ready to draw from.

use std::sync::Arc;
use std::time::Duration;

use quick_cache::sync::{Cache, DefaultLifecycle, GuardResult};
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};

use crate::base::budget;
use crate::table::{Revision, Table};

const MAX_BYTES: u64 = 32 << 20;
/// How long quick work waits for a table that another thread is loading.
const TRIAL_PATIENCE: Duration = Duration::from_millis(10);

/// A table is known by its revision, so nothing needs to be told of a change, by this process or
/// by another.
pub struct TableCache(Cache<Revision, Arc<Table>, ByBytes>);

#[derive(Clone)]
struct ByBytes;

impl Weighter<Revision, Arc<Table>> for ByBytes {
    fn weight(&self, _: &Revision, table: &Arc<Table>) -> u64 {
        table.bytes() as u64
    }
}

impl Default for TableCache {
    fn default() -> Self {
        let options = OptionsBuilder::new()
            .weight_capacity(MAX_BYTES)
            .estimated_items_capacity(1_000)
            // Each shard has an equal part of the room, and the largest table must fit in one.
            .shards(1)
            .build()
            .expect("the options are whole");
        let hasher = DefaultHashBuilder::default();
        Self(Cache::with_options(options, ByBytes, hasher, DefaultLifecycle::default()))
    }
}

impl TableCache {
    /// Of several threads that want one table, the first loads it and the others wait for that.
    pub fn get_or_load<E>(
        &self,
        revision: Revision,
        load: impl FnOnce() -> Result<Table, E>,
    ) -> Result<Arc<Table>, E> {
        let patience = budget::is_trial().then_some(TRIAL_PATIENCE);
        match self.0.get_value_or_guard(&revision, patience) {
            GuardResult::Value(table) => Ok(table),
            GuardResult::Timeout => load().map(Arc::new),
            GuardResult::Guard(place) => {
                let table = Arc::new(load()?);
                let _ = place.insert(Arc::clone(&table));
                Ok(table)
            }
        }
    }

    pub fn put(&self, revision: Revision, table: Arc<Table>) {
        self.0.insert(revision, table);
    }

    /// Makes room, since this revision will not be asked for again.
    pub fn remove(&self, revision: Revision) {
        self.0.remove(&revision);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::Definition;

    #[test]
    fn a_table_is_loaded_once_until_it_is_removed_and_a_failure_is_not_kept() {
        let cache = TableCache::default();
        let is_kept = || cache.get_or_load(Revision(1), || Err(())).is_ok();
        assert!(!is_kept());
        cache.get_or_load(Revision(1), || Table::new(Definition::default())).unwrap();
        assert!(is_kept());
        cache.remove(Revision(1));
        assert!(!is_kept());
    }
}
