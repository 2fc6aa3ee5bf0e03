//! The tables in use, kept ready to draw from.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lru::LruCache;

use crate::table::{Revision, Table};

/// Holds the most recently used tables that fit in a number of bytes.
///
/// A table is handed out only for the revision that the database has just named, so nothing ever
/// needs to be told of a change, by this process or by another.
#[derive(Debug)]
pub struct Cache {
    max_bytes: usize,
    held: Mutex<Held>,
}

#[derive(Debug)]
struct Held {
    by_id: LruCache<i64, Kept>,
    bytes: usize,
}

#[derive(Debug)]
struct Kept {
    revision: Revision,
    table: Arc<Table>,
    bytes: usize,
}

impl Default for Cache {
    fn default() -> Self {
        Self::new(32 << 20)
    }
}

impl Cache {
    fn new(max_bytes: usize) -> Self {
        Self { max_bytes, held: Mutex::new(Held { by_id: LruCache::unbounded(), bytes: 0 }) }
    }

    pub(super) fn get(&self, id: i64, revision: Revision) -> Option<Arc<Table>> {
        let mut held = self.lock();
        held.by_id.get(&id).filter(|it| it.revision == revision).map(|it| Arc::clone(&it.table))
    }

    pub(super) fn put(&self, id: i64, revision: Revision, table: Arc<Table>) {
        let bytes = table.bytes();
        if bytes > self.max_bytes {
            return;
        }
        let mut held = self.lock();
        let replaced = held.by_id.put(id, Kept { revision, table, bytes });
        held.bytes = held.bytes + bytes - replaced.map_or(0, |it| it.bytes);
        while held.bytes > self.max_bytes
            && let Some((_, oldest)) = held.by_id.pop_lru()
        {
            held.bytes -= oldest.bytes;
        }
    }

    fn lock(&self) -> MutexGuard<'_, Held> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::Definition;

    #[test]
    fn it_keeps_the_latest_used_that_fit_and_only_for_their_revision() {
        let table = Arc::new(Table::new(Definition::default()).unwrap());
        let cache = Cache::new(2 * table.bytes());
        let (old, new) = (Revision(1), Revision(2));
        for (id, revision) in [(1, old), (2, old), (1, new), (3, old)] {
            cache.put(id, revision, Arc::clone(&table));
        }
        let is_kept = |(id, revision)| cache.get(id, revision).is_some();
        assert_eq!(
            [(1, old), (1, new), (2, old), (3, old)].map(is_kept),
            [false, true, false, true]
        );
    }
}
