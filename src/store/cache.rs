//! The tables in use, kept ready to draw from.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lru::LruCache;

use crate::budget;
use crate::table::{Revision, Table};

/// Holds the most recently used tables that fit in a number of bytes.
///
/// A table is known by its revision, so nothing needs to be told of a change, by this process or
/// by another.
#[derive(Debug)]
pub struct Cache {
    max_bytes: usize,
    held: Mutex<Held>,
    /// Whoever is loading a table holds the one that its revision picks.
    loading: [[Mutex<()>; 32]; 2],
}

#[derive(Debug)]
struct Held {
    tables: LruCache<Revision, Arc<Table>>,
    bytes: usize,
}

impl Default for Cache {
    fn default() -> Self {
        Self::new(32 << 20)
    }
}

impl Cache {
    fn new(max_bytes: usize) -> Self {
        let held = Mutex::new(Held { tables: LruCache::unbounded(), bytes: 0 });
        Self { max_bytes, held, loading: Default::default() }
    }

    /// Of several threads that want one table, the first loads it and the others wait for that.
    pub fn get_or_load<E>(
        &self,
        revision: Revision,
        load: impl FnOnce() -> Result<Table, E>,
    ) -> Result<Arc<Table>, E> {
        let kept = || lock(&self.held).tables.get(&revision).cloned();
        if let Some(table) = kept() {
            return Ok(table);
        }
        // Work on a trial must stay quick, so it waits only for other such work.
        let turns = &self.loading[usize::from(budget::is_trial())];
        let _turn = lock(&turns[revision.0 as usize % turns.len()]);
        kept().map_or_else(|| load().map(|table| self.put(revision, Arc::new(table))), Ok)
    }

    pub fn put(&self, revision: Revision, table: Arc<Table>) -> Arc<Table> {
        if table.bytes() <= self.max_bytes {
            let (mut dropped, mut held) = (Vec::new(), lock(&self.held));
            held.bytes += table.bytes();
            dropped.extend(held.tables.put(revision, Arc::clone(&table)));
            held.bytes -= dropped.iter().map(|it| it.bytes()).sum::<usize>();
            while held.bytes > self.max_bytes
                && let Some((_, oldest)) = held.tables.pop_lru()
            {
                held.bytes -= oldest.bytes();
                // Freed once the lock has been let go.
                dropped.push(oldest);
            }
        }
        table
    }

    /// Makes room, since this revision will not be asked for again.
    pub fn remove(&self, revision: Revision) -> Option<Arc<Table>> {
        let mut held = lock(&self.held);
        held.tables.pop(&revision).inspect(|table| held.bytes -= table.bytes())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::table::Definition;

    #[test]
    fn it_keeps_the_latest_used_that_fit() {
        let table = Arc::new(Table::new(Definition::default()).unwrap());
        let cache = Cache::new(2 * table.bytes());
        for revision in [1, 2, 1, 3] {
            cache.put(Revision(revision), Arc::clone(&table));
        }
        let is_kept = |revision| cache.get_or_load(Revision(revision), || Err(())).is_ok();
        assert_eq!([1, 2, 3].map(is_kept), [true, false, true]);
    }

    #[test]
    fn threads_that_want_one_table_share_its_loading() {
        let (cache, loads) = (Cache::default(), AtomicUsize::new(0));
        let load = || {
            loads.fetch_add(1, Ordering::Relaxed);
            std::thread::sleep(std::time::Duration::from_millis(20));
            Table::new(Definition::default())
        };
        std::thread::scope(|scope| {
            (0..4)
                .for_each(|_| drop(scope.spawn(|| cache.get_or_load(Revision(1), load).unwrap())));
        });
        assert_eq!(loads.into_inner(), 1);
    }
}
