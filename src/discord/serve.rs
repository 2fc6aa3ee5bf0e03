//! `oddtome serve`: the bot's life, from connecting to a clean stop.

use std::sync::Arc;
use std::time::Duration;

use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::Notify;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::bot::Bot;
use super::gateway::Gateway;
use super::health::Health;
use super::logging;
use super::membership::Membership;
use super::rest::Rest;
use super::shards::{Advice, Shards};
use super::startup::{self, Options, ServeError};
use crate::command::{App, blocking_threads};
use crate::config::Config;

const GOODBYE_PATIENCE: Duration = Duration::from_secs(2);
/// What a crash can lose of luck's tallies.
const LUCK_INTERVAL: Duration = Duration::from_secs(5);
const DRAIN_PATIENCE: Duration = Duration::from_secs(60);

/// Why the bot left the gateway.
#[derive(PartialEq, Eq)]
enum Leaving {
    ForGood,
    ForMoreShards,
}

/// Runs the bot until it is told to stop.
pub fn serve(config: &Config) -> Result<(), ServeError> {
    crate::budget::return_freed_memory();
    let options = Options::read(config)?;
    logging::start(&config.text("RUST_LOG").unwrap_or_default());
    loop {
        // A runtime of its own, so that no old shard can live on and handle a command twice.
        let runtime = runtime()?;
        let outcome = runtime.block_on(run(&options));
        // Dropping the runtime would wait for any job that outlasted the drain.
        runtime.shutdown_timeout(GOODBYE_PATIENCE);
        if outcome? == Leaving::ForGood {
            return Ok(());
        }
        tracing::info!("reconnecting with more shards");
    }
}

fn runtime() -> std::io::Result<Runtime> {
    // Left alone, tokio starts a thread whenever none is idle just then, and each holds memory.
    Builder::new_multi_thread().max_blocking_threads(blocking_threads()).enable_all().build()
}

async fn run(options: &Options) -> Result<Leaving, ServeError> {
    let mut stop = stop_signal()?.boxed().shared();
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
        gateway = prepare(options, &app, &in_flight) => Some(gateway),
        () = &mut stop => None,
    };
    let outcome = match outcome {
        Some(Ok(gateway)) => stay_connected(gateway, options, stop.clone()).await,
        Some(Err(error)) => Err(error),
        None => Ok(Leaving::ForGood),
    };

    in_flight.close();
    if timeout(DRAIN_PATIENCE, in_flight.wait()).await.is_err() {
        tracing::warn!(in_flight = in_flight.len(), "gave up waiting for commands");
    }
    app.close().await;
    match outcome {
        Ok(Leaving::ForMoreShards) if stop.now_or_never().is_some() => Ok(Leaving::ForGood),
        _ => outcome,
    }
}

async fn stay_connected(
    gateway: Gateway,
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
    in_flight: &TaskTracker,
) -> Result<Gateway, ServeError> {
    let listener = match options.health {
        Some(address) => Some(TcpListener::bind(address).await.map_err(ServeError::Health)?),
        None => None,
    };
    let (rest, store) = (Rest::new(&options.origin, &options.token)?, app.store().await?);
    let application = startup::register(&rest, store, options.dev_guild).await?;
    let advice = Advice::get(&rest).await?;
    let url = advice.url.parse().or(Err(ServeError::GatewayAddress))?;
    let shards = options.shards.unwrap_or(Shards::all(advice.shards));
    if shards.are_too_few_for(advice.shards) {
        tracing::warn!(advised = advice.shards, "the total in ODDTOME_SHARDS should be raised");
    }
    advice.spare_connections(shards).await;

    let connected = Arc::default();
    if let Some(listener) = listener {
        tracing::info!(address = %listener.local_addr()?, "serving /healthz");
        tokio::spawn(
            Health { app: Arc::clone(app), connected: Arc::clone(&connected), shards }
                .serve(listener),
        );
    }
    let (membership, sightings) = Membership::load(store, application, shards).await?;
    in_flight.spawn(membership.keep(Arc::clone(app)));
    let buckets = advice.session_start_limit.max_concurrency.clamp(1, shards.total as usize);
    Ok(Gateway {
        bot: Arc::new(Bot::new(Arc::clone(app), rest, options.reading)),
        url,
        shards,
        buckets: (0..buckets).map(|_| Instant::now().into()).collect(),
        sightings,
        in_flight: in_flight.clone(),
        stop: CancellationToken::new(),
        connected,
        resumed: Notify::new(),
    })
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
