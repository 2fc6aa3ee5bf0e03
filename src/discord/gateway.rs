//! Keeping each shard connected, without spending the day's connections.
//!
//! serenity's client hides close codes and reconnects with no pause, so it is not used.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use reqwest::Url;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{from_str, json};
use serenity::all::GuildId;
use tokio::sync::{Mutex, Notify};
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::bot::Bot;
use super::connection::{Connection, Ending, IDENTIFY, RESUME};
use super::events::on_interaction;
use super::interaction::User;
use super::membership::{Sighting, Sightings};
use super::shards::{Advice, Shards};
use super::typed::on_message;
use crate::store::Location;
use crate::store::locks::IdentifyTurn;

/// Between two identifies in one of Discord's buckets.
const IDENTIFY_INTERVAL: Duration = Duration::from_secs(5);
const MAX_PAUSE: Duration = Duration::from_secs(60);
const MAX_FAILED_RESUMES: u32 = 3;

pub struct Gateway {
    pub bot: Arc<Bot>,
    pub url: Url,
    pub shards: Shards,
    /// For each bucket, when it may next identify.
    pub buckets: Vec<Mutex<Instant>>,
    /// Where other processes take their turns too.
    pub database: Location,
    pub sightings: Sightings,
    pub in_flight: TaskTracker,
    pub stop: CancellationToken,
    /// How many shards are.
    pub connected: Arc<AtomicUsize>,
    /// Told when a shard has lost its connection and got it back.
    pub resumed: Notify,
}

#[derive(Default)]
struct Shard {
    id: u32,
    /// Its id, and where it is resumed.
    session: Option<(String, Url)>,
    sequence: Option<u64>,
    has_identified: bool,
    /// The bot's own id.
    user: u64,
    connected_at: Option<Instant>,
}

#[derive(Deserialize)]
struct Ready {
    session_id: String,
    resume_gateway_url: Option<String>,
    guilds: Vec<Server>,
    user: Option<User>,
}

#[derive(Deserialize)]
struct Server {
    id: GuildId,
    unavailable: Option<bool>,
}

impl Gateway {
    /// Runs a shard until the bot stops, or until a close code that no retry would mend.
    pub async fn keep(&self, id: u32) -> Result<(), u16> {
        let mut shard = Shard { id, ..Shard::default() };
        let (mut failures, mut short_lives) = (0, 0);
        while let Err(ending) = self.converse(&mut shard).await {
            match ending {
                Ending::Closed(code @ (4_004 | 4_010..=4_014)) => return Err(code),
                Ending::Closed(4_003 | 4_007 | 4_009) | Ending::InvalidSession => {
                    shard.session = None
                }
                _ => {}
            }
            let (milliseconds, doublings) = match shard.connected_at.take() {
                Some(start) => {
                    self.connected.fetch_sub(1, Ordering::Relaxed);
                    self.sightings.tell(Sighting::Disconnected(id));
                    failures = 0;
                    short_lives = if start.elapsed() < MAX_PAUSE { short_lives + 1 } else { 0 };
                    (25, short_lives)
                }
                None => {
                    failures += 1;
                    shard.session.take_if(|_| failures >= MAX_FAILED_RESUMES);
                    (500, failures)
                }
            };
            let pause = MAX_PAUSE.min(Duration::from_millis(milliseconds << doublings.min(20)));
            tracing::warn!(shard = id, cause = %ending, ?pause, "the gateway connection ended; reconnecting");
            self.stop.run_until_cancelled(sleep(pause)).await;
        }
        Ok(())
    }

    /// Ends well only when the bot stops.
    async fn converse(&self, shard: &mut Shard) -> Result<(), Ending> {
        let Some(connection) = self.stop.run_until_cancelled(self.greet(shard)).await else {
            return Ok(());
        };
        let mut connection = connection?;
        while let Some(event) = self.stop.run_until_cancelled(connection.event()).await {
            let (name, data) = event?;
            shard.sequence = connection.sequence;
            if self.on_event(shard, &name, data).is_err() {
                tracing::error!(event = name, "a gateway event could not be read");
            }
        }
        connection.say_goodbye().await;
        Ok(())
    }

    async fn greet(&self, shard: &mut Shard) -> Result<Connection, Ending> {
        let token = format!("Bot {}", self.bot.rest.token);
        if let Some((session, url)) = &shard.session {
            let mut connection = Connection::open(url.clone(), shard.sequence).await?;
            let resume = json!({ "token": token, "session_id": session, "seq": shard.sequence });
            return connection.send(RESUME, resume).await.map(|()| connection);
        }
        // Start-up has just checked for the first.
        if std::mem::replace(&mut shard.has_identified, true) {
            let advice = Advice::get(&self.bot.rest).await;
            advice
                .map_err(|error| Ending::Failed(error.to_string()))?
                .spare_connections(self.shards)
                .await;
        }
        let bucket = shard.id as usize % self.buckets.len();
        let mut turn = self.buckets[bucket].lock().await;
        sleep_until(*turn).await;
        let shared_turn = IdentifyTurn::take(&self.database, bucket as u64).await;
        let mut connection = Connection::open(self.url.clone(), None).await?;
        *turn = Instant::now() + IDENTIFY_INTERVAL;

        let identify = json!({
            "token": token, "intents": self.bot.reading.intents().bits(), "shard": [shard.id, self.shards.total],
            "properties": { "os": std::env::consts::OS, "browser": "oddtome", "device": "oddtome" },
        });
        let sent = connection.send(IDENTIFY, identify).await;
        shared_turn.end_after(IDENTIFY_INTERVAL);
        sent.map(|()| connection)
    }

    fn on_event(
        &self,
        shard: &mut Shard,
        name: &str,
        data: Box<RawValue>,
    ) -> serde_json::Result<()> {
        match name {
            "INTERACTION_CREATE" => {
                let (bot, sightings) = (Arc::clone(&self.bot), self.sightings.clone());
                self.in_flight.spawn(async move { on_interaction(&bot, &data, &sightings).await });
            }
            "MESSAGE_CREATE" => {
                let (bot, user) = (Arc::clone(&self.bot), shard.user);
                self.in_flight.spawn(async move { on_message(&bot, &data, user).await });
            }
            "READY" => {
                self.count_in(shard);
                let Ready { session_id, resume_gateway_url, guilds, user } = from_str(data.get())?;
                shard.user = user.map_or(0, |user| user.id.get());
                shard.session = Some((session_id, self.resume_url(resume_gateway_url)));
                let servers: BTreeSet<_> = guilds.iter().map(|server| server.id.get()).collect();
                tracing::info!(shard = shard.id, servers = servers.len(), "connected");
                self.sightings.tell(Sighting::Ready(shard.id, servers));
            }
            "RESUMED" => {
                self.count_in(shard);
                tracing::info!(shard = shard.id, "resumed");
                self.sightings.tell(Sighting::Resumed(shard.id));
                self.resumed.notify_one();
            }
            "GUILD_CREATE" => {
                self.sightings.tell(Sighting::Joined(from_str::<Server>(data.get())?.id.get()))
            }
            "GUILD_DELETE" => match from_str(data.get())? {
                Server { unavailable: Some(true), .. } => {}
                Server { id, .. } => self.sightings.tell(Sighting::Removed(id.get())),
            },
            _ => {}
        }
        Ok(())
    }

    fn count_in(&self, shard: &mut Shard) {
        if shard.connected_at.replace(Instant::now()).is_none() {
            self.connected.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// Behind a gateway proxy, Discord's own address must not lead round it.
    fn resume_url(&self, offered: Option<String>) -> Url {
        let is_discords = |url: &Url| url.domain().is_some_and(|it| it.ends_with("discord.gg"));
        let offered = offered.and_then(|url| url.parse().ok());
        offered
            .filter(|url| is_discords(&self.url) || !is_discords(url))
            .unwrap_or_else(|| self.url.clone())
    }
}
