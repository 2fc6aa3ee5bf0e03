//! The gateway: sessions that number their events, and replay them on a resume.

use std::collections::VecDeque;

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;

use super::payload::{APPLICATION, user};
use super::server::{Discord, State, TOKEN};

/// How many events a session keeps for a resume.
const REPLAY: usize = 256;

const GUILDS: u64 = 1;
/// In servers and in DMs.
pub const MESSAGES: u64 = 1 << 9 | 1 << 12;
pub const MESSAGE_CONTENT: u64 = 1 << 15;

type Connection = UnboundedSender<Message>;

#[derive(Default)]
pub struct Session {
    pub total_shards: u64,
    sequence: u64,
    recent: VecDeque<(u64, String)>,
    connection: Option<Connection>,
}

impl Session {
    /// Sends an event, or keeps it for the resume if the bot is away.
    pub fn dispatch(&mut self, name: &str, data: Value) {
        self.sequence += 1;
        let text = json!({ "op": 0, "s": self.sequence, "t": name, "d": data }).to_string();
        self.connection.take_if(|connection| connection.send(Message::text(&text)).is_err());
        self.recent.push_back((self.sequence, text));
        if self.recent.len() > REPLAY {
            self.recent.pop_front();
        }
    }

    /// Whether the bot is still at the other end.
    pub fn is_connected(&self) -> bool {
        self.connection.as_ref().is_some_and(|connection| !connection.is_closed())
    }

    /// Ends the connection with a close frame, or with `None` by cutting it.
    pub fn drop_connection(&mut self, code: Option<u16>) {
        if let Some(connection) = self.connection.take() {
            close(&connection, code);
        }
    }
}

fn close(connection: &Connection, code: Option<u16>) {
    let frame = code.map(|code| CloseFrame { code: code.into(), reason: "".into() });
    let _ = connection.send(Message::Close(frame));
}

pub async fn serve(discord: Discord, listener: TcpListener) {
    while let Ok((stream, _)) = listener.accept().await {
        tokio::spawn(converse(discord.clone(), stream));
    }
}

async fn converse(discord: Discord, stream: TcpStream) {
    let _ = stream.set_nodelay(true);
    let Ok(mut socket) = tokio_tungstenite::accept_async(stream).await else { return };
    let (connection, mut outgoing) = unbounded_channel();
    send(&connection, json!({ "op": 10, "d": { "heartbeat_interval": 41_250 } }));
    loop {
        tokio::select! {
            Some(message) = outgoing.recv() => {
                if message == Message::Close(None) || socket.send(message).await.is_err() {
                    return;
                }
            }
            incoming = socket.next() => match incoming {
                Some(Ok(Message::Text(text))) => {
                    let frame = serde_json::from_str(&text).expect("the bot sends JSON");
                    receive(&discord.gateway, &mut discord.state(), &connection, &frame);
                }
                Some(Ok(_)) => {}
                _ => return,
            },
        }
    }
}

fn send(connection: &Connection, frame: Value) {
    let _ = connection.send(Message::text(frame.to_string()));
}

fn receive(gateway: &str, state: &mut State, connection: &Connection, frame: &Value) {
    const HEARTBEAT: u64 = 1;
    const IDENTIFY: u64 = 2;
    const RESUME: u64 = 6;

    let data = &frame["d"];
    let number = |value: &Value| value.as_u64().unwrap_or_default();
    match number(&frame["op"]) {
        _ if state.is_gateway_silent => state.ignored_frames += 1,
        HEARTBEAT => send(connection, json!({ "op": 11 })),
        IDENTIFY | RESUME if data["token"] != format!("Bot {TOKEN}") => {
            close(connection, Some(4_004))
        }
        op @ (IDENTIFY | RESUME) if state.slam.is_some() => {
            state.slammed.push(op == RESUME);
            close(connection, state.slam);
        }
        IDENTIFY => {
            state.intents = number(&data["intents"]);
            if state.intents & !(GUILDS | MESSAGES | MESSAGE_CONTENT) != 0 {
                state.violations.push(format!("the bot asked for the intents {}", state.intents));
            }
            if state.intents & MESSAGE_CONTENT != 0 && !state.may_read_content {
                return close(connection, Some(4_014));
            }
            let (shard, total_shards) = (number(&data["shard"][0]), number(&data["shard"][1]));
            let mut session = Session {
                total_shards,
                connection: Some(connection.clone()),
                ..Session::default()
            };
            let servers = state.servers.iter().filter(|&id| (id >> 22) % total_shards == shard);
            let servers: Vec<_> =
                servers.map(|id| json!({ "id": id.to_string(), "unavailable": true })).collect();
            let ready = json!({
                "v": 10, "user": user(APPLICATION, "oddtome"), "guilds": servers, "shard": data["shard"],
                "session_id": shard.to_string(), "resume_gateway_url": gateway,
                "application": { "id": APPLICATION.to_string(), "flags": 0 },
            });
            session.dispatch("READY", ready);
            state.sessions.insert(shard, session);
            state.identifies.push(std::time::Instant::now());
        }
        RESUME => {
            let shard = data["session_id"].as_str().and_then(|id| id.parse().ok());
            let Some(session) = shard.and_then(|shard| state.sessions.get_mut(&shard)) else {
                return send(connection, json!({ "op": 9, "d": false }));
            };
            for (_, text) in session.recent.iter().filter(|event| event.0 > number(&data["seq"])) {
                let _ = connection.send(Message::text(text));
            }
            session.connection = Some(connection.clone());
            session.dispatch("RESUMED", json!({}));
            state.resumes += 1;
        }
        _ => {}
    }
}
