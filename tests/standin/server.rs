//! The stand-in's state, and the server that holds it.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use axum::Router;
use axum::serve::ListenerExt;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::watch;

use super::answer::Answer;
use super::channel::Channel;
use super::payload::APPLICATION;
use super::{gateway, rest};

pub const TOKEN: &str = "stand-in.bot.token";
/// Long enough for a debug build on a busy machine. It only ever ends a test that has failed.
pub const PATIENCE: Duration = Duration::from_secs(600);

#[derive(Clone)]
pub struct Discord {
    pub address: String,
    /// The URL of the gateway.
    pub gateway: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    /// Every broken rule. A test ends with none.
    pub violations: Vec<String>,
    pub commands: Value,
    /// Each path that commands were registered at, and how many.
    pub registrations: Vec<(String, usize)>,
    /// What `GET /oauth2/applications/@me` gives.
    pub application: Value,
    /// The servers that the bot is in.
    pub servers: BTreeSet<u64>,
    /// How far Discord's clock is behind this machine's.
    pub skew: Duration,
    /// How long each new interaction has already waited.
    pub delay: Duration,
    /// Changes each interaction before it is sent.
    pub quirk: Option<fn(&mut Value)>,
    /// What `GET /gateway/bot` recommends.
    pub recommended_shards: u64,
    pub connections_left: u64,
    /// By shard.
    pub sessions: HashMap<u64, gateway::Session>,
    /// When each came.
    pub identifies: Vec<Instant>,
    /// Those of the last identify.
    pub intents: u64,
    /// Whether the application has the Message Content intent switched on.
    pub may_read_content: bool,
    /// Of everyone who has used a command.
    pub names: HashMap<u64, &'static str>,
    /// Whether the application has an Activity, whose command must be kept.
    pub has_entry_point: bool,
    pub channels: HashMap<u64, Channel>,
    /// What the bot has posted in channels.
    pub posts: Vec<Answer>,
    /// The messages that have followed an interaction's answer, until a test takes them.
    pub follow_ups: Vec<Answer>,
    /// Whom each message has pinged. A test that expects any takes them, since it ends with none.
    pub pings: Vec<u64>,
    pub resumes: usize,
    /// While set, the gateway says hello and then only counts what it is sent.
    pub is_gateway_silent: bool,
    pub ignored_frames: usize,
    /// While set, the gateway answers each identify and resume by closing with this code.
    pub slam: Option<u16>,
    /// Whether each connection that was slammed tried to resume.
    pub slammed: Vec<bool>,
    /// Each is dealt once, to the next request whose path holds its text.
    pub faults: Vec<(&'static str, Fault)>,
    pub pending: HashMap<String, Pending>,
    pub attachments: Vec<Vec<u8>>,
    last_id: u64,
}

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// The request is turned away with this status.
    Refuse(u16),
    /// The request takes effect, but is answered with this status.
    LoseAnswer(u16),
    /// The request is held up this long, and then handled.
    Delay(Duration),
}

/// An interaction that the bot may still answer.
pub struct Pending {
    pub sent: Instant,
    /// Whether its 3 seconds were over before it was sent.
    pub is_expired: bool,
    pub is_forced_private: bool,
    pub answer: watch::Sender<Answer>,
}

impl Discord {
    pub async fn start() -> Self {
        let (listener, address) = listen().await;
        let (gateway_listener, gateway_address) = listen().await;
        let state = State {
            application: json!({ "id": APPLICATION.to_string() }),
            servers: [800].into(),
            recommended_shards: 1,
            connections_left: 1_000,
            ..State::default()
        };
        let gateway = format!("ws://{gateway_address}/gateway");
        let discord = Self { address, gateway, state: Arc::new(Mutex::new(state)) };
        tokio::spawn(gateway::serve(discord.clone(), gateway_listener));
        let router = Router::new().fallback(rest::handle).with_state(discord.clone());
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        tokio::spawn(axum::serve(listener, router).into_future());
        discord
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn wait_until(&self, what: &str, holds: impl Fn(&State) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !holds(&self.state()) {
            assert!(Instant::now() < deadline, "gave up waiting until {what}");
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }

    pub fn fail_next(&self, path: &'static str, fault: Fault) {
        self.state().faults.push((path, fault));
    }

    /// Hosts a file under `/attachments/`, and returns it as the value of an option.
    pub fn attach(&self, name: &str, bytes: impl Into<Vec<u8>>) -> Value {
        let bytes = bytes.into();
        let mut state = self.state();
        let url = format!("http://{}/attachments/{}", self.address, state.attachments.len());
        let value = json!({ "id": "400", "filename": name, "size": bytes.len(), "url": url, "proxy_url": url });
        state.attachments.push(bytes);
        value
    }
}

async fn listen() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").await.expect("loopback is available");
    let address = listener.local_addr().expect("the listener is bound").to_string();
    (listener, address)
}

impl State {
    pub fn next_id(&mut self) -> u64 {
        let made = (self.now() - self.delay).duration_since(UNIX_EPOCH).unwrap_or_default();
        self.last_id += 1;
        (made.as_millis() as u64 - 1_420_070_400_000) << 22 | self.last_id
    }

    pub fn now(&self) -> SystemTime {
        SystemTime::now() - self.skew
    }

    /// The one session of a bot with one shard.
    pub fn session(&mut self) -> &mut gateway::Session {
        self.sessions.get_mut(&0).expect("the bot has identified")
    }
}
