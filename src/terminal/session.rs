//! Running one use case for the person at the terminal.

use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tokio::runtime::{Builder, Runtime};

use super::{Common, Failure, output};
use crate::app::reply::Reply;
use crate::app::{App, Call, Caller, Progress, UseCase};
use crate::config::Config;
use crate::random::Seed;
use crate::store::Realm;

pub struct Session {
    runtime: Runtime,
    call: Call,
    common: Common,
}

pub fn runtime() -> Result<Runtime, Failure> {
    Builder::new_current_thread().enable_time().build().map_err(Failure::other)
}

impl Session {
    pub fn new(config: &Config, common: Common) -> Result<Self, Failure> {
        // DATABASE_URL is often some other project's, which must not stop a reading of the book.
        let app = Arc::new(config.database().map_or_else(|_| App::without_database(), App::new));
        let realm = common.guild.map_or(Realm::Local, |id| Realm::Server(id.get()));
        let caller = Caller::at_terminal(realm, common.seed.clone().map(Seed::new));
        Ok(Self { runtime: runtime()?, call: Call::new(app, caller), common })
    }

    /// Runs a use case and prints its reply.
    pub fn run(&self, request: impl UseCase) -> Result<(), Failure> {
        output::show(&self.reply_to(request)?, &self.common)
    }

    /// Runs a use case, with a progress bar if it takes more than a second.
    pub fn reply_to(&self, request: impl UseCase) -> Result<Reply, Failure> {
        self.runtime.block_on(async {
            tokio::select! {
                outcome = self.call.run(request) => Ok(outcome?),
                never = show_progress(&self.call.progress) => match never {},
            }
        })
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.runtime.block_on(self.call.app.close());
    }
}

/// Draws on standard error if that is a terminal, and wipes the bar when dropped.
async fn show_progress(progress: &Progress) -> std::convert::Infallible {
    const STEPS: u64 = 1_000;
    tokio::time::sleep(Duration::from_secs(1)).await;
    let style = ProgressStyle::with_template("{wide_bar} {percent}% {elapsed}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(STEPS).with_style(style);
    loop {
        bar.set_position((progress.part() * STEPS as f64) as u64);
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}
