//! Values that are worth keeping for a while, and can be made again.

use std::collections::HashMap;
use std::hash::Hash;

use super::meter::spare_bytes;

/// A map that empties itself sooner than take more than its share of the budget's memory.
pub struct Memo<K, V> {
    values: HashMap<K, V>,
    bytes: usize,
}

impl<K: Eq + Hash, V> Memo<K, V> {
    pub fn new() -> Self {
        Self { values: HashMap::new(), bytes: 0 }
    }

    pub fn get(&mut self, key: &K) -> Option<&mut V> {
        self.values.get_mut(key)
    }

    /// Keeps a value that takes about `bytes`.
    pub fn keep(&mut self, key: K, value: V, bytes: usize) -> &mut V {
        if self.bytes + bytes > spare_bytes() {
            *self = Self::new();
        }
        self.bytes += bytes;
        self.values.entry(key).insert_entry(value).into_mut()
    }
}
