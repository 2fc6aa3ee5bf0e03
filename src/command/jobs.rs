//! Work that computes, kept off the async threads in two lanes so that quick never waits for slow.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::lane::Lane;

pub struct Jobs {
    pub quick: Lane,
    pub slow: Lane,
    /// Who has a job running or waiting that is known to be long.
    pub long: Lane,
}

/// How many quick and slow jobs run at once: at least two of each, so that one person's job is
/// never all that runs.
fn workers() -> (usize, usize) {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    (cores.max(2) * 2, (cores / 2).max(2))
}

/// The blocking threads that a runtime needs: one for each job, and two for whatever else blocks.
pub fn blocking_threads() -> usize {
    let (quick, slow) = workers();
    quick + slow + 2
}

impl Jobs {
    pub fn for_this_machine() -> Self {
        let (quick, slow) = workers();
        Self {
            quick: Lane::new(1, quick / 2, quick),
            slow: Lane::new(1, slow, slow),
            long: Lane::new(1, slow * 6, slow * 8),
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
