//! `oddtome serve`: the bot's life, from connecting to a clean stop.

use std::sync::Arc;
use std::time::Duration;

use serenity::all::{
    Client, ClientBuilder, CurrentApplicationInfo, FullEvent, GatewayIntents, HttpBuilder,
};
use serenity::futures::FutureExt;
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};
use tokio_util::task::TaskTracker;

use super::health::Health;
use super::rest::Rest;
use super::shards::Shards;
use super::startup::{self, Options, ServeError};
use super::{Bot, Never, commands, events, logging};
use crate::command::{App, blocking_threads};
use crate::config::Config;
use crate::ids::Timestamp;

const GOODBYE_PATIENCE: Duration = Duration::from_secs(2);
const DRAIN_PATIENCE: Duration = Duration::from_secs(60);
const EXPIRY_INTERVAL: Duration = Duration::from_secs(60 * 60);

/// Why the bot left the gateway.
#[derive(PartialEq, Eq)]
enum Leaving {
    ForGood,
    ForMoreShards,
}

/// Runs the bot until it is told to stop.
pub fn serve(config: &Config) -> Result<(), ServeError> {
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
    }
}

fn runtime() -> std::io::Result<Runtime> {
    // Left alone, tokio starts a thread whenever none is idle just then, and each holds memory.
    Builder::new_multi_thread().max_blocking_threads(blocking_threads()).enable_all().build()
}

async fn run(options: &Options) -> Result<Leaving, ServeError> {
    let mut stop = std::pin::pin!(stop_signal()?);
    let rest = Rest::new(&options.origin, &options.token)?;
    let resumed = Arc::new(Notify::new());
    let app = Arc::new(startup::open_database(&options.database).await?);
    let in_flight = TaskTracker::new();

    let served = async {
        let bot = Bot { app: Arc::clone(&app), rest: rest.clone(), resumed: Arc::clone(&resumed) };
        let (mut client, shards) = tokio::select! {
            prepared = prepare(options, bot, &in_flight) => prepared?,
            () = &mut stop => return Ok(Leaving::ForGood),
        };
        let manager = Arc::clone(&client.shard_manager);
        tracing::info!(
            first = shards.first,
            last = shards.last,
            total = shards.total,
            "starting shards"
        );
        // serenity reads this range as including its end.
        let connected = client.start_shard_range(shards.first..shards.last, shards.total);
        let leaving = tokio::select! {
            ended = connected => ended.map(|()| Leaving::ForGood)?,
            never = expire_hourly(&app) => match never {},
            advised = shards.outgrown(&rest, &resumed), if options.shards.is_none() => {
                tracing::info!(advised, "reconnecting with more shards");
                Leaving::ForMoreShards
            }
            () = &mut stop => Leaving::ForGood,
        };
        tracing::info!(in_flight = in_flight.len(), "stopping");
        // A gateway that does not return the goodbye must not hold up the exit.
        let _ = timeout(GOODBYE_PATIENCE, manager.shutdown_all()).await;
        Ok(leaving)
    };
    let outcome = served.await;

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

/// Everything short of connecting to the gateway.
async fn prepare(
    options: &Options,
    bot: Bot,
    in_flight: &TaskTracker,
) -> Result<(Client, Shards), ServeError> {
    let listener = match options.health {
        Some(address) => Some(TcpListener::bind(address).await.map_err(ServeError::Health)?),
        None => None,
    };
    let (app, rest) = (Arc::clone(&bot.app), &bot.rest);
    let application: CurrentApplicationInfo = rest.get("/oauth2/applications/@me").await?;
    startup::register(rest, &application, options.dev_guild).await?;
    let (gateway, shards) = startup::find_gateway(rest, options.shards).await?;

    // serenity heeds the proxy only while its rate limiter is off.
    let http = HttpBuilder::new(&options.token)
        .client(rest.client.clone())
        .proxy(&options.origin)
        .ratelimiter_disabled(true)
        .application_id(application.id)
        .build();
    let framework = Tracked { inner: framework(bot), in_flight: in_flight.clone() };
    let client =
        ClientBuilder::new_with_http(http, GatewayIntents::empty()).framework(framework).await?;
    // serenity falls back to the real gateway when its own look-up fails.
    *client.ws_url.lock().await = gateway;

    if let Some(listener) = listener {
        tracing::info!(address = %listener.local_addr()?, "serving /healthz");
        let manager = Arc::clone(&client.shard_manager);
        tokio::spawn(Health { app, manager, shards }.serve(listener));
    }
    Ok((client, shards))
}

fn framework(bot: Bot) -> poise::Framework<Bot, Never> {
    let options = poise::FrameworkOptions {
        commands: commands::all(),
        on_error: |error| Box::pin(events::on_error(error)),
        event_handler: |framework, event| Box::pin(events::on_event(framework, event)),
        initialize_owners: false,
        manual_cooldowns: true,
        ..Default::default()
    };
    poise::Framework::new(options, |_, _, _| Box::pin(async { Ok(bot) }))
}

/// poise, with a count of the events that it is still handling.
struct Tracked {
    inner: poise::Framework<Bot, Never>,
    in_flight: TaskTracker,
}

#[serenity::async_trait]
impl serenity::framework::Framework for Tracked {
    async fn init(&mut self, client: &Client) {
        self.inner.init(client).await;
    }

    async fn dispatch(&self, ctx: serenity::all::Context, event: FullEvent) {
        self.in_flight.track_future(self.inner.dispatch(ctx, event)).await;
    }
}

async fn expire_hourly(app: &App) -> Never {
    loop {
        sleep(EXPIRY_INTERVAL).await;
        if let Err(error) = async { app.store().await?.expire(Timestamp::now()).await }.await {
            tracing::warn!(%error, "old buttons and undo steps could not be deleted");
        }
    }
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
