//! `oddtome serve`: the bot's life, from connecting to a clean stop.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures_util::FutureExt;
use reqwest::Url;
use serenity::all::{Client, ClientBuilder};
use tokio::net::TcpListener;
use tokio::runtime::Builder;
use tokio::time::timeout;

use super::api::Api;
use super::bot::Bot;
use super::dispatch::Dispatch;
use super::health::Health;
use super::logging;
use super::membership::{Membership, Sighting, Sightings};
use super::metrics::Metrics;
use super::register::{Application, register};
use super::shards::{Advice, Shards};
use super::startup::{self, Options, ServeError};
use super::watchdog::{self, Watchdog};
use crate::app::App;
use crate::config::Config;
use crate::store::locks::ShardLocks;

/// An unoptimised build comes near the usual 2 MB. Only the pages that are used cost memory.
const STACK_BYTES: usize = 8 << 20;
const GOODBYE_PATIENCE: Duration = Duration::from_secs(2);
/// What a crash can lose of luck's tallies.
const LUCK_INTERVAL: Duration = Duration::from_secs(5);
const DRAIN_PATIENCE: Duration = Duration::from_secs(60);

/// Why the bot left the gateway.
enum Leaving {
    ForGood,
    ForMoreShards,
    /// Another process holds its shards, so it becomes the standby.
    ToAnother,
}

/// A bot that has only to connect.
struct Prepared {
    bot: Arc<Bot>,
    client: Client,
    watchdog: Watchdog,
    shards: Shards,
    locks: ShardLocks,
}

/// Runs the bot until it is told to stop.
pub fn serve(config: &Config) -> Result<(), ServeError> {
    crate::base::budget::return_freed_memory();
    let options = Options::read(config)?;
    logging::start(&config.text("RUST_LOG").unwrap_or_default());
    let metrics = Arc::new(Metrics::new());
    loop {
        // A runtime of its own, so that no old shard can live on and handle a command twice.
        let runtime =
            Builder::new_multi_thread().enable_all().thread_stack_size(STACK_BYTES).build()?;
        let outcome = runtime.block_on(run(&options, &metrics));
        // Dropping the runtime would wait for any look-up of a name that hangs.
        runtime.shutdown_timeout(GOODBYE_PATIENCE);
        match outcome? {
            Leaving::ForGood => return Ok(()),
            Leaving::ForMoreShards => tracing::info!("reconnecting with more shards"),
            Leaving::ToAnother => {
                tracing::warn!("let go of the gateway: another process holds the shards")
            }
        }
    }
}

async fn run(options: &Options, metrics: &Arc<Metrics>) -> Result<Leaving, ServeError> {
    let stop = stop_signal()?.boxed().shared();
    let app = Arc::new(startup::open_database(&options.database).await?);
    let saver = Arc::clone(&app);
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(LUCK_INTERVAL).await;
            saver.save_luck().await;
        }
    });
    let outcome = tokio::select! {
        prepared = prepare(options, &app, metrics) => Some(prepared),
        () = stop.clone() => None,
    };
    let outcome = match outcome {
        Some(Ok(prepared)) => stay_connected(prepared, options, stop.clone()).await,
        Some(Err(error)) => Err(error),
        None => Ok(Leaving::ForGood),
    };
    app.close().await;
    match outcome {
        Ok(_) if stop.now_or_never().is_some() => Ok(Leaving::ForGood),
        _ => outcome,
    }
}

async fn stay_connected(
    Prepared { bot, mut client, mut watchdog, shards, mut locks }: Prepared,
    options: &Options,
    stop: impl Future,
) -> Result<Leaving, ServeError> {
    let Shards { first, last, total } = shards;
    let may_grow = options.shards.is_none();
    tracing::info!(first, last, total, "starting shards");
    let leaving = tokio::select! {
        // serenity takes the end of this range as a part of it.
        Err(error) = client.start_shard_range(first..last, total) => Err(error.into()),
        () = admit_until_outgrown(&bot, &mut watchdog, shards, may_grow) => Ok(Leaving::ForMoreShards),
        () = bot.link.refused_for(watchdog::PATIENCE) => Err(ServeError::NeverAccepted),
        () = shards.outgrown(&bot.api), if may_grow => Ok(Leaving::ForMoreShards),
        () = locks.lost() => Ok(Leaving::ToAnother),
        _ = stop => Ok(Leaving::ForGood),
    };

    tracing::info!("stopping");
    bot.in_flight.close();
    bot.sightings.tell(Sighting::Last);
    watchdog.shut().await;
    // A shard that is told to shut down after its connection has ended spins for ever, so only a
    // process that is ending says goodbye. Otherwise the connections end with the runtime.
    if matches!(leaving, Ok(Leaving::ForGood)) && !bot.link.is_trying() {
        let _ = timeout(GOODBYE_PATIENCE, client.shard_manager.shutdown_all()).await;
    }
    drop(locks);
    if timeout(DRAIN_PATIENCE, bot.in_flight.wait()).await.is_err() {
        tracing::warn!(in_flight = bot.in_flight.len(), "gave up waiting for commands");
    }
    leaving
}

/// Lets the shards connect, and after each try asks Discord how things stand.
async fn admit_until_outgrown(bot: &Bot, watchdog: &mut Watchdog, shards: Shards, may_grow: bool) {
    loop {
        watchdog.admit().await;
        match Advice::get(&bot.api).await {
            Ok(advice) if may_grow && shards.are_too_few_for(advice.shards) => return,
            Ok(advice) => advice.spare_connections(shards).await,
            Err(error) if error.may_pass() => bot.link.note_outage(),
            Err(_) => {}
        }
    }
}

/// Everything short of connecting to the gateway.
async fn prepare(
    options: &Options,
    app: &Arc<App>,
    metrics: &Arc<Metrics>,
) -> Result<Prepared, ServeError> {
    let listener = match options.health {
        Some(address) => Some(TcpListener::bind(address).await.map_err(ServeError::Health)?),
        None => None,
    };
    let api = Api::new(&options.origin, &options.token)?;
    let (sightings, sighted) = Sightings::new();
    let bot = Bot::new(Arc::clone(app), api, options.reading, Arc::clone(metrics), sightings);
    let bot = Arc::new(bot);
    let application = Application::get(&bot.api).await?;
    register(&bot, &application, options.dev_guild).await?;
    let mut advice = Advice::get(&bot.api).await?;
    Url::parse(&advice.url).or(Err(ServeError::GatewayAddress))?;
    let shards = options.shards.unwrap_or(Shards::all(advice.shards));
    if shards.are_too_few_for(advice.shards) {
        tracing::warn!(advised = advice.shards, "the total in ODDTOME_SHARDS should be raised");
    }

    let health = Health { bot: Arc::clone(&bot), is_standby: Arc::default(), shards };
    if let Some(listener) = listener {
        tracing::info!(address = %listener.local_addr()?, "serving /healthz and /metrics");
        tokio::spawn(health.clone().serve(listener));
    }
    let standing_by = || {
        tracing::info!("another process holds these shards; waiting as its standby");
        health.is_standby.store(true, Ordering::Relaxed);
    };
    let locks = ShardLocks::take(&options.database, shards.first..=shards.last, standing_by).await;
    if health.is_standby.swap(false, Ordering::Relaxed) {
        tracing::info!("taking over");
        // The count of the day's connections is as old as the wait.
        advice = Advice::get(&bot.api).await.unwrap_or(advice);
    }
    advice.spare_connections(shards).await;

    let store = app.store().await?;
    let link = || Arc::clone(&bot.link);
    let membership = Membership::load(store, application.id.get(), shards, sighted, link()).await?;
    bot.in_flight.spawn(membership.keep(Arc::clone(app)));
    let client = client(&bot, options).await?;
    let address = Arc::clone(&client.ws_url);
    let watchdog = Watchdog::new(address, &advice.url, link(), shards.count() as u32).await;
    Ok(Prepared { bot, client, watchdog, shards, locks })
}

async fn client(bot: &Arc<Bot>, options: &Options) -> Result<Client, ServeError> {
    let http = Api::http_for_client(&options.origin, &options.token)?;
    let dispatch = Dispatch::new(Arc::clone(bot));
    let builder = ClientBuilder::new_with_http(http, bot.reading.intents());
    Ok(builder.raw_event_handler(dispatch.clone()).framework(dispatch).await?)
}

/// Listens from now on, and resolves at SIGTERM or Ctrl-C.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
