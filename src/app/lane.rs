//! Bounds on how much one person, one realm and everyone may have going at once.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::{Caller, Error, Result};
use crate::base::gates::Gates;
use crate::base::ids::{Realm, UserId};

/// It leaves most of 10 seconds for the work itself.
const MAX_WAIT: Duration = Duration::from_secs(4);

/// Three gates in a row. Whoever waits at the last has passed the others, so neither a person nor
/// a realm can fill its queue.
pub struct Lane {
    person: Gates<UserId>,
    realm: Gates<Realm>,
    all: Arc<Semaphore>,
    places: usize,
    /// Those who come for the first time wait at the last gate one by one.
    newcomers: Semaphore,
    /// Whoever is waiting holds a clone.
    waiting: Arc<()>,
    /// How long anyone waits for other people. Waiting behind one's own work has no limit.
    patience: Option<Duration>,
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
            all: Semaphore::new(in_all).into(),
            places: in_all,
            newcomers: Semaphore::new(1),
            waiting: Arc::default(),
            patience: None,
        }
    }

    /// A lane whose places may be held for seconds, so that a long wait for one ends in "busy".
    pub fn for_slow_work(each_realm: usize, in_all: usize) -> Self {
        Self { patience: Some(MAX_WAIT), ..Self::new(1, each_realm, in_all) }
    }

    /// A command that `is_under_way` has queued once already, and passes those that have yet to
    /// begin. Otherwise its wait would grow with the number of its jobs.
    pub async fn enter(&self, caller: &Caller, is_under_way: bool) -> Result<Ticket> {
        let _waiting = Arc::clone(&self.waiting);
        let person = self.person.enter(caller.user).await;
        let behind_others = async {
            let realm = self.realm.enter(caller.realm).await;
            let _turn = if is_under_way { None } else { self.newcomers.acquire().await.ok() };
            let all = Arc::clone(&self.all).acquire_owned().await.expect("no gate is ever closed");
            Ticket { _places: [person, realm, all] }
        };
        match self.patience {
            Some(patience) => timeout(patience, behind_others).await.or(Err(Error::BotBusy)),
            None => Ok(behind_others.await),
        }
    }

    /// Answers at once, with a place or with "busy".
    pub fn try_enter(&self, caller: &Caller) -> Result<Ticket> {
        let person = self.person.try_enter(caller.user).ok_or(Error::PersonBusy)?;
        let realm = self.realm.try_enter(caller.realm).ok_or(Error::BotBusy)?;
        let all = Arc::clone(&self.all).try_acquire_owned().or(Err(Error::BotBusy))?;
        Ok(Ticket { _places: [person, realm, all] })
    }

    pub fn running(&self) -> usize {
        self.places - self.all.available_permits()
    }

    pub fn waiting(&self) -> usize {
        Arc::strong_count(&self.waiting) - 1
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
    fn a_command_under_way_waits_for_one_new_command_at_most() {
        let lane = Lane::new(1, 1, 1);
        let callers = [1, 2, 3, 4].map(|id| caller(id, id));
        let running = lane.try_enter(&caller(9, 9)).unwrap();
        let mut waiting = Vec::from_iter(
            callers
                .iter()
                .map(|caller| (caller.user.0, Box::pin(lane.enter(caller, caller.user.0 == 4)))),
        );
        let mut order = Vec::new();
        let mut held = Some(running);
        while !waiting.is_empty() {
            waiting.retain_mut(|(id, entry)| {
                let ticket = entry.as_mut().poll(&mut Context::from_waker(Waker::noop()));
                ticket.map(|_| order.push(*id)).is_pending()
            });
            held.take();
        }
        assert_eq!(order, [1, 4, 2, 3]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_wait_for_others_ends_in_busy_and_a_wait_for_oneself_does_not() {
        let lane = Lane::for_slow_work(1, 2);
        let heavy = caller(1, 1);
        let _running = lane.try_enter(&heavy).unwrap();
        assert!(timeout(100 * MAX_WAIT, lane.enter(&heavy, false)).await.is_err());

        let _neighbour = lane.enter(&caller(2, 2), false).await.unwrap();
        for late in [caller(3, 1), caller(3, 3)] {
            let start = tokio::time::Instant::now();
            assert!(matches!(lane.enter(&late, false).await, Err(Error::BotBusy)));
            assert_eq!(start.elapsed(), MAX_WAIT);
        }
    }

    #[test]
    fn a_newcomer_passes_one_persons_backlog() {
        let lane = Lane::new(1, 1, 1);
        let greedy = caller(1, 1);
        let other = caller(2, 2);
        let running = lane.try_enter(&greedy).unwrap();
        let [mut backlog, mut newcomer] =
            [&greedy, &other].map(|it| Box::pin(lane.enter(it, false)));
        let mut are_in = || {
            [&mut backlog, &mut newcomer]
                .map(|it| it.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready())
        };
        assert_eq!(are_in(), [false, false]);
        drop(running);
        assert_eq!(are_in(), [false, true]);
    }
}
