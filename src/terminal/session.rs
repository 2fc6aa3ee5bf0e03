//! Running one command for the person at the terminal.

use std::fs::File;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::ArgMatches;
use indicatif::{ProgressBar, ProgressStyle};
use tokio::runtime::{Builder, Runtime};

use super::cli::Common;
use super::invocation::{Invocation, invocation};
use super::{Failure, input, output, render};
use crate::app::reply::{Audience, Delivery, Stream};
use crate::app::{self, App, Call, Caller, Progress};
use crate::base::ids::Realm;
use crate::base::random::Seed;
use crate::commands;
use crate::config::Config;

/// Runs one command and prints its reply.
pub fn play(config: &Config, matches: &ArgMatches, common: &Common) -> Result<(), Failure> {
    let Invocation { request, upload, output: stream_file } = invocation(matches)?;
    // DATABASE_URL is often some other project's, which must not stop what needs no database.
    let app = Arc::new(config.database().map_or_else(|_| App::without_database(), App::new));
    let realm = common.guild.map_or(Realm::Local, |id| Realm::Server(id.get()));
    let seed = common.seed.clone().map(Seed::new);
    let dialect = common.dialect.as_ref().and_then(|name| name.parse().ok());
    let campaign = common.campaign.clone();
    let call = Call::new(app, Caller { dialect, campaign, ..Caller::host(realm, seed) });
    if let Some(upload) = upload {
        call.attach(upload);
    }
    let session = Session { runtime: runtime()?, call };

    let run = |request| {
        let outcome = commands::run(request, &session.call);
        session.wait_for(async { outcome.await.map_err(|error| with_common_flags(error, common)) })
    };
    let mut reply = run(request)?;
    if let Delivery::Form(form) = reply.delivery {
        reply = input::edit(&form.text, |text| run(form.request.clone().filled_in(text)))?;
    }
    if let Some(((option, path), stream)) = stream_file.zip(reply.stream.take()) {
        session.write(stream, option, path)?;
    }
    output::show(&reply, common)
}

/// An answer must act where its question did.
fn with_common_flags(mut error: app::Error, common: &Common) -> app::Error {
    let flags =
        [("guild", common.guild.map(|id| id.to_string())), ("campaign", common.campaign.clone())];
    for answer in error.answers_mut().into_iter().flatten() {
        let given =
            flags.iter().filter_map(|(name, value)| Some(((*name).into(), value.clone()?.into())));
        answer.request.options.extend(given);
    }
    error
}

pub fn runtime() -> Result<Runtime, Failure> {
    Builder::new_current_thread().enable_all().build().map_err(Failure::other)
}

struct Session {
    runtime: Runtime,
    call: Call,
}

impl Session {
    /// Shows a progress bar if the work takes more than a second.
    fn wait_for<T>(&self, work: impl Future<Output = app::Result<T>>) -> Result<T, Failure> {
        self.runtime.block_on(async {
            tokio::select! {
                outcome = work => Ok(outcome?),
                never = show_progress(&self.call.progress) => match never {},
            }
        })
    }

    fn write(&self, stream: Stream, option: &str, path: PathBuf) -> Result<(), Failure> {
        let cause = format!("the {option} cannot be written to {}", render::path(&path));
        let job = move |progress: &Progress| {
            stream(&mut File::create(path)?, &mut |part| progress.set(part))
        };
        match self.wait_for(self.call.long(Audience::Private, job))? {
            // The file may be a pipe to a reader that has seen enough.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Failure::other(format!("{cause}: {error}")))
            }
            _ => Ok(()),
        }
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
