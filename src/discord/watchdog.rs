//! Keeps serenity's shards from connecting too often, or in vain for ever.
//!
//! serenity resumes with no pause, and reports nothing while its resumes fail. But it locks the
//! gateway's address before every connection, so whoever holds that lock sees each try and can make
//! it wait.

use std::pin::pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Wake};
use std::thread::{self, ThreadId};
use std::time::Duration;

use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::task::unconstrained;
use tokio::time::{Instant, sleep};

use super::link::Link;

/// With the minute and a half that serenity can lose on a close code, the end comes in three minutes.
pub const PATIENCE: Duration = Duration::from_secs(85);

const LOOK_INTERVAL: Duration = Duration::from_millis(50);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const MAX_PAUSE_WHILE_REFUSED: Duration = Duration::from_secs(16);
/// A shard that is accepted and dropped all day then identifies 720 times, of the 1,000 allowed.
const MAX_PAUSE: Duration = Duration::from_secs(120);

pub struct Watchdog {
    address: Arc<Mutex<String>>,
    held: Option<OwnedMutexGuard<String>>,
    link: Arc<Link>,
    shards: u32,
    /// The one that the last try has earned.
    pause: Duration,
}

impl Watchdog {
    /// Takes hold of a client's address and sets it, since serenity falls back on Discord's own.
    pub async fn new(address: Arc<Mutex<String>>, url: &str, link: Arc<Link>, shards: u32) -> Self {
        let mut held = Arc::clone(&address).lock_owned().await;
        url.clone_into(&mut held);
        Self { address, held: Some(held), link, shards, pause: Duration::ZERO }
    }

    /// Waits out the last try's pause, and then resolves when the next has been let through.
    pub async fn admit(&mut self) {
        let shorter = self.pause.min(MAX_PAUSE_WHILE_REFUSED);
        sleep(shorter).await;
        if !self.link.is_trying() {
            sleep(self.pause - shorter).await;
        }

        let opened = Instant::now();
        let was_refused = self.link.is_trying();
        let is_again = was_refused || self.link.connected() == self.shards as usize;
        let attempt = self.let_through().await;
        let was_calm = attempt - opened >= MAX_PAUSE / self.shards;
        let longest = if was_refused { MAX_PAUSE_WHILE_REFUSED } else { MAX_PAUSE };
        self.pause =
            if was_calm { FIRST_PAUSE } else { (self.pause * 2).clamp(FIRST_PAUSE, longest) };
        if is_again {
            tracing::warn!(pause = ?self.pause, "the gateway connection ended; reconnecting");
        }
        self.link.note_attempt(attempt);
    }

    /// Lets no shard connect again.
    pub async fn shut(mut self) {
        drop(self.held.take());
        std::mem::forget(self.address.lock_owned().await);
    }

    async fn let_through(&mut self) -> Instant {
        loop {
            let now = Instant::now();
            if self.go_to_the_back().await {
                return now;
            }
            sleep(LOOK_INTERVAL).await;
        }
    }

    /// Queues for the lock, lets go of it, and tells whether a shard was ahead in the queue.
    ///
    /// Whoever lets go wakes the next in line there and then. So it is this thread that wakes us
    /// if no shard was waiting, and only then, however quickly one comes and goes.
    async fn go_to_the_back(&mut self) -> bool {
        // On a budget, a first poll might not join the queue.
        let mut turn = pin!(unconstrained(Arc::clone(&self.address).lock_owned()));
        let witness = Arc::new(Witness::default());
        let _ = turn.as_mut().poll(&mut Context::from_waker(&Arc::clone(&witness).into()));
        drop(self.held.take());
        let was_first = witness.0.get() == Some(&thread::current().id());
        self.held = Some(turn.await);
        !was_first
    }
}

/// A waker that notes which thread called it.
#[derive(Default)]
struct Witness(OnceLock<ThreadId>);

impl Wake for Witness {
    fn wake(self: Arc<Self>) {
        let _ = self.0.set(thread::current().id());
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::timeout;

    use super::*;

    /// How often a shard connects in `span`, if each connection ends after a tenth of a second.
    async fn connections(link: &Arc<Link>, is_accepted: bool, span: Duration) -> usize {
        let address = Arc::new(Mutex::new(String::new()));
        let mut watchdog = Watchdog::new(Arc::clone(&address), "ws://a", Arc::clone(link), 1).await;
        let mut count = 0;
        let shard = async {
            loop {
                assert_eq!(*address.lock().await, "ws://a");
                count += 1;
                sleep(Duration::from_millis(100)).await;
                if is_accepted {
                    link.note_acceptance(0);
                }
            }
        };
        let watch = async {
            loop {
                watchdog.admit().await;
            }
        };
        timeout(span, async { tokio::join!(shard, watch) }).await.unwrap_err();
        assert!(is_accepted || watchdog.pause <= MAX_PAUSE_WHILE_REFUSED);
        count
    }

    #[tokio::test(start_paused = true)]
    async fn a_gateway_that_keeps_closing_gets_few_connections() {
        let [minute, day] = [60, 86_400].map(Duration::from_secs);
        assert_eq!(connections(&Arc::default(), false, minute).await, 9);
        assert_eq!(connections(&Arc::default(), true, minute).await, 8);
        assert_eq!(connections(&Arc::default(), true, day).await, 728);
    }

    #[tokio::test(start_paused = true)]
    async fn only_a_gateway_that_never_accepts_is_given_up_on() {
        for is_accepted in [false, true] {
            let link = Arc::<Link>::default();
            let is_given_up = tokio::select! {
                () = link.refused_for(PATIENCE) => true,
                _ = connections(&link, is_accepted, Duration::from_secs(90)) => false,
            };
            assert_eq!(is_given_up, !is_accepted);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn an_outage_of_all_discord_is_waited_out() {
        let link = Link::default();
        let start = Instant::now();
        link.note_attempt(start);
        let outage = async {
            sleep(Duration::from_secs(80)).await;
            link.note_outage();
        };
        tokio::join!(link.refused_for(PATIENCE), outage);
        assert_eq!(start.elapsed().as_secs(), 165);
    }
}
