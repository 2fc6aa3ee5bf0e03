//! Work that computes, kept off the async threads in two lanes so that quick never waits for slow.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::lane::Lane;
use super::workers::Workers;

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
}

/// A lane, and the threads that run what is in it.
pub struct Crew {
    pub lane: Lane,
    pub(super) workers: Workers,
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
        let crew =
            |lane, threads, niceness| Crew { lane, workers: Workers::new(threads, niceness) };
        Self {
            // With more places than threads, a thread finds its next job without going to sleep.
            quick: crew(Lane::new(1, cores, quick * 3), quick, QUICK_NICENESS),
            slow: crew(Lane::for_slow_work(slow, slow + 1), slow + 1, SLOW_NICENESS),
            alone: crew(Lane::new(1, slow, slow), slow, 0),
            long: Lane::new(1, slow * 6, slow * 8),
            files: Lane::for_slow_work(slow, slow + 1),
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
