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

        let in_flight = || Lane::new(8, 64, 100_000);
        Self {
            app,
            rest,
            reading,
            metrics,
            forbidden: LruCache::new(MAX_CHANNELS).into(),
            commands: in_flight(),
            suggestions: in_flight(),
            attachments: Lane::new(1, 1, 2),
        }
    }
}
