//! Work that computes, kept off the async threads in two lanes so that quick never waits for long.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::Semaphore;

use super::{Error, Result};
use crate::ids::UserId;

/// How many long jobs may be running or waiting, for each that can run.
const MAX_ADMITTED_PER_WORKER: usize = 8;

pub struct Jobs {
    quick: Arc<Semaphore>,
    long: Arc<Semaphore>,
    max_admitted: usize,
    /// Who has a long job running or waiting. One each is what keeps the queue fair.
    admitted: Arc<Mutex<HashSet<UserId>>>,
}

/// A person's place in the long lane, given up when dropped.
pub struct Ticket {
    user: UserId,
    admitted: Arc<Mutex<HashSet<UserId>>>,
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.admitted.lock().unwrap_or_else(PoisonError::into_inner).remove(&self.user);
    }
}

/// How many quick and long jobs run at once: at least two of each, so that one person's job is
/// never all that runs.
fn workers() -> (usize, usize) {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    (cores.max(2) * 2, (cores / 2).max(2))
}

/// The blocking threads that a runtime needs: one for each job, and two for whatever else blocks.
pub fn blocking_threads() -> usize {
    let (quick, long) = workers();
    quick + long + 2
}

impl Jobs {
    pub fn for_this_machine() -> Self {
        let (quick, long) = workers();
        Self::new(quick, long)
    }

    fn new(quick_workers: usize, long_workers: usize) -> Self {
        Self {
            quick: Arc::new(Semaphore::new(quick_workers)),
            long: Arc::new(Semaphore::new(long_workers)),
            max_admitted: long_workers * MAX_ADMITTED_PER_WORKER,
            admitted: Arc::default(),
        }
    }

    pub async fn quick<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        run_in(&self.quick, job).await
    }

    /// Answers at once, with a place in the long lane or with "busy".
    pub fn admit(&self, user: UserId) -> Result<Ticket> {
        let mut admitted = self.admitted.lock().unwrap_or_else(PoisonError::into_inner);
        if admitted.contains(&user) {
            return Err(Error::PersonBusy);
        }
        if admitted.len() >= self.max_admitted {
            return Err(Error::BotBusy);
        }
        admitted.insert(user);
        Ok(Ticket { user, admitted: Arc::clone(&self.admitted) })
    }

    pub async fn long<T: Send + 'static>(
        &self,
        ticket: Ticket,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        run_in(&self.long, move || {
            let _held = ticket;
            job()
        })
        .await
    }
}

async fn run_in<T: Send + 'static>(
    lane: &Arc<Semaphore>,
    job: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let permit = Arc::clone(lane).acquire_owned().await.map_err(Error::internal)?;
    // The thread holds the permit, since it runs on even if no one is waiting for it any more.
    let task = tokio::task::spawn_blocking(move || {
        let _held = permit;
        job()
    });
    // A panic's message may quote a person's text; the panic hook has logged its place.
    task.await.map_err(|_| Error::internal("a job panicked"))
}

/// How far a long job has come, shared between the job and whoever shows it.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<AtomicU64>);

impl Progress {
    /// Records the part done, from 0 to 1.
    pub fn set(&self, part: f64) {
        self.0.store(part.to_bits(), Ordering::Relaxed);
    }

    pub fn part(&self) -> f64 {
        f64::from_bits(self.0.load(Ordering::Relaxed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_long_lane_is_bounded_for_each_person_and_for_all() {
        let jobs = Jobs::new(1, 1);
        let mut tickets: Vec<_> = (1..=8).map(|id| jobs.admit(UserId(id)).unwrap()).collect();
        assert!(matches!(jobs.admit(UserId(1)), Err(Error::PersonBusy)));
        assert!(matches!(jobs.admit(UserId(9)), Err(Error::BotBusy)));
        tickets.pop();
        assert!(jobs.admit(UserId(9)).is_ok());
    }

    #[tokio::test]
    async fn quick_work_passes_a_full_long_lane() {
        let jobs = Jobs::new(1, 1);
        let (sender, receiver) = std::sync::mpsc::channel();
        // The long job cannot end until the quick one has run.
        let long = jobs.long(jobs.admit(UserId(1)).unwrap(), move || receiver.recv().unwrap());
        let (received, _) = tokio::join!(long, jobs.quick(move || sender.send(20)));
        assert_eq!(received.unwrap(), 20);
    }

    #[tokio::test]
    async fn a_panic_is_an_error_and_frees_its_place() {
        let jobs = Jobs::new(1, 1);
        let outcome = jobs.long::<()>(jobs.admit(UserId(1)).unwrap(), || panic!("private")).await;
        assert_eq!(outcome.unwrap_err().to_string(), "a job panicked");
        assert!(jobs.admit(UserId(1)).is_ok());
    }
}
