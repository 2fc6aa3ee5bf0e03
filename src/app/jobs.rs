//! Work that computes, kept off the async threads in two lanes so that quick never waits for slow.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinHandle;

use super::lane::Lane;
use crate::base::budget::give_way;

/// Many times what the deepest macros and brackets take. Only the pages that are used cost memory.
const STACK_BYTES: usize = 16 << 20;

/// Niceness also counts against other programs. Beside four busy ones on two cores, a thread at 5
/// still gets a seventh of a core, where one at 15 would get a sixtieth.
const SLOW_NICENESS: i32 = 5;
pub(super) const QUICK_NICENESS: i32 = 1;

pub struct Jobs {
    pub quick: Crew,
    pub slow: Crew,
    /// For a caller who has the machine alone.
    pub(super) alone: Crew,
    /// Who has a job running or waiting that is known to be long.
    pub long: Lane,
    /// Who has a process reading a file.
    pub(super) files: Lane,
    /// Who holds megabytes of stored data, fetched for a job.
    pub large_loads: Lane,
}

/// A lane, and the threads that run what is in it.
pub struct Crew {
    pub lane: Lane,
    /// Only its blocking threads are used. It is the lane's own so that they can have a priority.
    runtime: Option<Runtime>,
}

impl Crew {
    fn new(lane: Lane, threads: usize, niceness: i32) -> Self {
        let runtime = Builder::new_current_thread()
            .max_blocking_threads(threads)
            .thread_stack_size(STACK_BYTES)
            .on_thread_start(move || give_way(niceness))
            .build()
            .expect("a runtime without drivers needs nothing of the system");
        Self { lane, runtime: Some(runtime) }
    }

    pub(super) fn spawn<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> JoinHandle<T> {
        self.runtime.as_ref().expect("it is taken only when dropped").spawn_blocking(job)
    }
}

/// A runtime that is simply dropped waits for its threads, which async code must not do.
impl Drop for Crew {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

impl Jobs {
    /// At least two of each kind run at once, so that one person's job is never all that runs, and
    /// no realm can take the last place.
    ///
    /// When every core is busy, slow work gives way to quick, and both to the threads that talk to
    /// Discord and the database, for which all else waits.
    pub fn for_this_machine() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from).max(2);
        let quick = cores * 2;
        let slow = (cores / 2).max(2);
        Self {
            // With more places than threads, a thread finds its next job without going to sleep.
            quick: Crew::new(Lane::new(1, cores, quick * 3), quick, QUICK_NICENESS),
            slow: Crew::new(Lane::for_slow_work(slow, slow + 1), slow + 1, SLOW_NICENESS),
            alone: Crew::new(Lane::new(1, slow, slow), slow, 0),
            long: Lane::new(1, slow * 6, slow * 8),
            files: Lane::for_slow_work(slow, slow + 1),
            large_loads: Lane::for_slow_work(1, slow),
        }
    }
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
