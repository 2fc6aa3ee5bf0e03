//! What every interaction can reach.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use lru::LruCache;

use super::metrics::Metrics;
use super::reading::Reading;
use super::rest::Rest;
use crate::command::{App, Lane};

pub struct Bot {
    pub app: Arc<App>,
    pub rest: Rest,
    pub reading: Reading,
    pub metrics: Arc<Metrics>,
    /// The channels in which a missing permission has been logged.
    pub forbidden: Mutex<LruCache<u64, ()>>,
    /// The commands, presses and forms in flight.
    pub commands: Lane,
    /// Apart, so that typing does not crowd out commands.
    pub suggestions: Lane,
    /// The commands that hold a large attachment in memory.
    pub attachments: Lane,
}

impl Bot {
    pub fn new(app: Arc<App>, rest: Rest, reading: Reading, metrics: Arc<Metrics>) -> Self {
        const MAX_CHANNELS: NonZeroUsize = NonZeroUsize::new(1_000).expect("it is not 0");

        Self {
            app,
            rest,
            reading,
            metrics,
            forbidden: LruCache::new(MAX_CHANNELS).into(),
            commands: in_flight(),
            suggestions: in_flight(),
            attachments: Lane::for_slow_work(1, 2),
        }
    }
}

fn in_flight() -> Lane {
    Lane::new(8, 64, 100_000)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::command::{Caller, Error};
    use crate::ids::{Realm, UserId};

    #[test]
    fn a_person_has_8_commands_in_flight_and_a_server_64() {
        let lane = in_flight();
        let enter = |user, server| {
            let host = Caller::host(Realm::Server(server), None);
            lane.try_enter(&Caller { user: UserId(user), ..host })
        };
        let senders = (1..=8).flat_map(|user| [user; 8]);
        let _tickets: Vec<_> = senders.map(|user| enter(user, 1).unwrap()).collect();
        assert!(matches!(enter(1, 2), Err(Error::PersonBusy)));
        assert!(matches!(enter(9, 1), Err(Error::BotBusy)));
        assert!(enter(9, 2).is_ok());
    }
}
