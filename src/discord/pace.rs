//! At most so many requests in any stretch of time.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// Discord counts in fixed windows, in one of which a token bucket could spend twice its burst.
pub struct Pace {
    places: Arc<Semaphore>,
    window: Duration,
}

/// The right to one request. If it is dropped unspent, the next in line has it at once.
pub struct Place {
    permit: OwnedSemaphorePermit,
    window: Duration,
}

impl Pace {
    pub fn new(requests: usize, window: Duration) -> Self {
        Self { places: Arc::new(Semaphore::new(requests)), window }
    }

    /// First come, first served.
    pub async fn place(&self) -> Place {
        let permit = Arc::clone(&self.places).acquire_owned().await.expect("it is never closed");
        Place { permit, window: self.window }
    }
}

impl Place {
    pub fn spend(self) {
        tokio::spawn(async move {
            tokio::time::sleep(self.window).await;
            drop(self.permit);
        });
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::Instant;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn only_what_is_spent_counts_and_only_for_one_window() {
        let pace = Pace::new(2, Duration::from_secs(5));
        let start = Instant::now();
        let mut seconds = Vec::new();
        for _ in 0..5 {
            drop(pace.place().await);
            pace.place().await.spend();
            seconds.push(start.elapsed().as_secs());
        }
        assert_eq!(seconds, [0, 0, 5, 5, 10]);
    }
}
