//! Queues that exist only while someone is in them.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// So many places for each key, given out in the order in which they were asked for.
pub struct Gates<K> {
    places: usize,
    in_use: Mutex<HashMap<K, Weak<Semaphore>>>,
}

impl<K: Eq + Hash> Gates<K> {
    pub fn new(places: usize) -> Self {
        Self { places, in_use: Mutex::default() }
    }

    pub async fn enter(&self, key: K) -> OwnedSemaphorePermit {
        self.gate(key).acquire_owned().await.expect("no gate is ever closed")
    }

    pub fn try_enter(&self, key: K) -> Option<OwnedSemaphorePermit> {
        self.gate(key).try_acquire_owned().ok()
    }

    fn gate(&self, key: K) -> Arc<Semaphore> {
        let mut in_use = self.in_use.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            if in_use.len() == in_use.capacity() {
                in_use.retain(|_, gate| gate.strong_count() > 0);
            }
            let gate = Arc::new(Semaphore::new(self.places));
            in_use.insert(key, Arc::downgrade(&gate));
            gate
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gates_that_no_one_holds_are_forgotten() {
        let gates = Gates::new(1);
        (0..10_000).for_each(|key| drop(gates.try_enter(key)));
        assert!(gates.in_use.into_inner().unwrap().len() < 10);
    }
}
