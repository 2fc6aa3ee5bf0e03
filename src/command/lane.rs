//! Bounds on how much one person, one realm and everyone may have going at once.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{Caller, Error, Result};
use crate::ids::{Realm, UserId};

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

    fn try_enter(&self, key: K) -> Option<OwnedSemaphorePermit> {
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

/// Three gates in a row. Whoever waits at the last has passed the others, so neither a person nor
/// a realm can fill its queue.
pub struct Lane {
    person: Gates<UserId>,
    realm: Gates<Realm>,
    all: Gates<()>,
}

/// A place in a lane, given up when dropped.
pub struct Ticket {
    _places: [OwnedSemaphorePermit; 3],
}

impl Lane {
    pub fn new(each_person: usize, each_realm: usize, in_all: usize) -> Self {
        Self {
            person: Gates::new(each_person),
            realm: Gates::new(each_realm),
            all: Gates::new(in_all),
        }
    }

    pub async fn enter(&self, caller: &Caller) -> Ticket {
        let person = self.person.enter(caller.user).await;
        let realm = self.realm.enter(caller.realm).await;
        Ticket { _places: [person, realm, self.all.enter(()).await] }
    }

    /// Answers at once, with a place or with "busy".
    pub fn try_enter(&self, caller: &Caller) -> Result<Ticket> {
        let person = self.person.try_enter(caller.user).ok_or(Error::PersonBusy)?;
        let realm = self.realm.try_enter(caller.realm).ok_or(Error::BotBusy)?;
        Ok(Ticket { _places: [person, realm, self.all.try_enter(()).ok_or(Error::BotBusy)?] })
    }
}

#[cfg(test)]
mod tests {
    use std::task::{Context, Waker};

    use super::*;

    fn caller(user: u64, server: u64) -> Caller {
        Caller { user: UserId(user), ..Caller::host(Realm::Server(server), None) }
    }

    #[test]
    fn a_lane_is_bounded_for_each_person_each_realm_and_all() {
        let lane = Lane::new(1, 2, 3);
        let enter = |user, server| lane.try_enter(&caller(user, server));
        let mut tickets = vec![enter(1, 1).unwrap(), enter(2, 1).unwrap()];
        assert!(matches!(enter(1, 2), Err(Error::PersonBusy)));
        assert!(matches!(enter(3, 1), Err(Error::BotBusy)));
        tickets.push(enter(3, 2).unwrap());
        assert!(matches!(enter(4, 3), Err(Error::BotBusy)));
        tickets.pop();
        assert!(enter(4, 3).is_ok());
    }

    #[test]
    fn a_newcomer_passes_one_persons_backlog() {
        let (lane, greedy, other) = (Lane::new(1, 1, 1), caller(1, 1), caller(2, 2));
        let running = lane.try_enter(&greedy).unwrap();
        let [mut backlog, mut newcomer] = [&greedy, &other].map(|it| Box::pin(lane.enter(it)));
        let mut are_in = || {
            [&mut backlog, &mut newcomer]
                .map(|it| it.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready())
        };
        assert_eq!(are_in(), [false, false]);
        drop(running);
        assert_eq!(are_in(), [false, true]);
    }

    #[test]
    fn gates_that_no_one_holds_are_forgotten() {
        let gates = Gates::new(1);
        (0..10_000).for_each(|key| drop(gates.try_enter(key)));
        assert!(gates.in_use.into_inner().unwrap().len() < 10);
    }
}
