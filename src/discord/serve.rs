//! `oddtome serve`: the bot's life, from connecting to a clean stop.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::bot::Bot;
use super::gateway::Gateway;
use super::health::Health;
use super::logging;
use super::membership::Membership;
use super::metrics::Metrics;
use super::rest::Rest;
use super::shards::{Advice, Shards};
use super::startup::{self, Options, ServeError};
use crate::command::App;
use crate::config::Config;
use crate::store::locks::ShardLocks;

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

/// Runs the bot until it is told to stop.
pub fn serve(config: &Config) -> Result<(), ServeError> {
    crate::budget::return_freed_memory();
    let options = Options::read(config)?;
    logging::start(&config.text("RUST_LOG").unwrap_or_default());
    let metrics = Arc::new(Metrics::new());
    loop {
        // A runtime of its own, so that no old shard can live on and handle a command twice.
        let runtime = Runtime::new()?;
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
    let in_flight = TaskTracker::new();
    let saver = Arc::clone(&app);
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(LUCK_INTERVAL).await;
            saver.save_luck().await;
        }
    });
    let outcome = tokio::select! {
        gateway = prepare(options, &app, metrics, &in_flight) => Some(gateway),
        () = stop.clone() => None,
    };
    let outcome = match outcome {
        Some(Ok((gateway, locks))) => stay_connected(gateway, locks, options, stop.clone()).await,
        Some(Err(error)) => Err(error),
        None => Ok(Leaving::ForGood),
    };

    in_flight.close();
    if timeout(DRAIN_PATIENCE, in_flight.wait()).await.is_err() {
        tracing::warn!(in_flight = in_flight.len(), "gave up waiting for commands");
    }
    app.close().await;
    match outcome {
        Ok(_) if stop.now_or_never().is_some() => Ok(Leaving::ForGood),
        _ => outcome,
    }
}

async fn stay_connected(
    gateway: Gateway,
    mut locks: ShardLocks,
    options: &Options,
    stop: impl Future,
) -> Result<Leaving, ServeError> {
    const TOO_FEW_SHARDS: u16 = 4_011;

    let (shards @ Shards { first, last, total }, rest) = (gateway.shards, &gateway.bot.rest);
    tracing::info!(first, last, total, "starting shards");
    let mut running: FuturesUnordered<_> = (first..=last).map(|id| gateway.keep(id)).collect();
    let mut leaving = tokio::select! {
        Some(Err(code)) = running.next() => Err(ServeError::Gateway(code)),
        () = shards.outgrown(rest, &gateway.resumed), if options.shards.is_none() => Ok(Leaving::ForMoreShards),
        () = locks.lost() => Ok(Leaving::ToAnother),
        _ = stop => Ok(Leaving::ForGood),
    };
    tracing::info!("stopping");
    gateway.stop.cancel();
    running.count().await;
    if matches!(leaving, Err(ServeError::Gateway(TOO_FEW_SHARDS)))
        && options.shards.is_none()
        && Advice::get(rest).await.is_ok_and(|advice| advice.shards > total)
    {
        leaving = Ok(Leaving::ForMoreShards);
    }
    leaving
}

/// Everything short of connecting to the gateway.
async fn prepare(
    options: &Options,
    app: &Arc<App>,
    metrics: &Arc<Metrics>,
    in_flight: &TaskTracker,
) -> Result<(Gateway, ShardLocks), ServeError> {
    let listener = match options.health {
        Some(address) => Some(TcpListener::bind(address).await.map_err(ServeError::Health)?),
        None => None,
    };
    let (rest, store) = (Rest::new(&options.origin, &options.token)?, app.store().await?);
    let application = startup::register(&rest, store, options.dev_guild).await?;
    let mut advice = Advice::get(&rest).await?;
    let url = advice.url.parse().or(Err(ServeError::GatewayAddress))?;
    let shards = options.shards.unwrap_or(Shards::all(advice.shards));
    if shards.are_too_few_for(advice.shards) {
        tracing::warn!(advised = advice.shards, "the total in ODDTOME_SHARDS should be raised");
    }

    let bot = Arc::new(Bot::new(Arc::clone(app), rest, options.reading, Arc::clone(metrics)));
    let health = Health {
        bot: Arc::clone(&bot),
        is_standby: Arc::default(),
        connected: Arc::default(),
        shards,
    };
    if let Some(listener) = listener {
        tracing::info!(address = %listener.local_addr()?, "serving /healthz and /metrics");
        tokio::spawn(health.clone().serve(listener));
    }
    let standing_by = || {
        tracing::info!("another process holds these shards; waiting as its standby");
        health.is_standby.store(true, Ordering::Relaxed);
    };
    let locks = ShardLocks::take(&options.database, shards.first..=shards.last, standing_by).await;
    let resumed = Notify::new();
    if health.is_standby.swap(false, Ordering::Relaxed) {
        tracing::info!("taking over");
        // The count of the day's connections, and that of the shards, are as old as the wait.
        resumed.notify_one();
        advice = Advice::get(&bot.rest).await.unwrap_or(advice);
    }
    advice.spare_connections(shards).await;
    let (membership, sightings) = Membership::load(store, application, shards).await?;
    in_flight.spawn(membership.keep(Arc::clone(app)));
    let buckets = advice.session_start_limit.max_concurrency.clamp(1, shards.total as usize);
    let gateway = Gateway {
        bot,
        url,
        shards,
        buckets: (0..buckets).map(|_| Instant::now().into()).collect(),
        database: options.database.clone(),
        sightings,
        in_flight: in_flight.clone(),
        stop: CancellationToken::new(),
        connected: health.connected,
        resumed,
    };
    Ok((gateway, locks))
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
