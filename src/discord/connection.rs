//! One connection of one shard to the gateway, from hello to its end.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use reqwest::Url;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

const PATIENCE: Duration = Duration::from_secs(15);

const DISPATCH: u8 = 0;
const HEARTBEAT: u8 = 1;
pub const IDENTIFY: u8 = 2;
pub const RESUME: u8 = 6;
const RECONNECT: u8 = 7;
const INVALID_SESSION: u8 = 9;
const HELLO: u8 = 10;
const HEARTBEAT_ACK: u8 = 11;

#[derive(Debug, thiserror::Error)]
pub enum Ending {
    #[error("Discord closed it with code {0}")]
    Closed(u16),
    #[error("Discord asked for a new one")]
    Reconnect,
    #[error("Discord has forgotten the session")]
    InvalidSession,
    #[error("Discord stopped answering")]
    Silent,
    #[error("it was cut")]
    Cut,
    #[error("{0}")]
    Failed(String),
}

impl From<tungstenite::Error> for Ending {
    fn from(error: tungstenite::Error) -> Self {
        match error {
            // Its message quotes the frame.
            tungstenite::Error::Utf8(_) => Self::Cut,
            _ => Self::Failed(error.to_string()),
        }
    }
}

#[derive(Deserialize)]
struct Frame {
    op: u8,
    s: Option<u64>,
    t: Option<String>,
    d: Option<Box<RawValue>>,
}

pub struct Connection {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    /// Of the latest event.
    pub sequence: Option<u64>,
    interval: Duration,
    next_beat: Instant,
    is_beat_answered: bool,
}

impl Connection {
    /// Connects, and waits for the hello.
    pub async fn open(mut url: Url, sequence: Option<u64>) -> Result<Self, Ending> {
        #[derive(Deserialize)]
        struct Hello {
            heartbeat_interval: u32,
        }

        url.set_query(Some("v=10&encoding=json"));
        let opening = async {
            let (socket, _) = connect_async_with_config(url.as_str(), None, true).await?;
            let mut it = Self {
                socket,
                sequence,
                interval: PATIENCE,
                next_beat: Instant::now(),
                is_beat_answered: true,
            };
            let hello =
                Some(it.frame().await?).filter(|frame| frame.op == HELLO).and_then(|frame| frame.d);
            let hello = hello.and_then(|data| serde_json::from_str::<Hello>(data.get()).ok());
            let milliseconds =
                hello.ok_or(Ending::Failed("there was no hello".into()))?.heartbeat_interval;
            it.interval = Duration::from_millis(milliseconds.into());
            // Discord asks that the first beat come at a random moment.
            it.next_beat +=
                it.interval.mul_f64(f64::from(getrandom::u32().unwrap_or(0)) / f64::from(u32::MAX));
            Ok(it)
        };
        timeout(PATIENCE, opening).await.unwrap_or(Err(Ending::Silent))
    }

    pub async fn send(&mut self, op: u8, data: Value) -> Result<(), Ending> {
        let sending = self.socket.send(Message::text(json!({ "op": op, "d": data }).to_string()));
        Ok(timeout(PATIENCE, sending).await.or(Err(Ending::Silent))??)
    }

    /// The name and data of the next event. The heartbeat goes on only while this is awaited.
    pub async fn event(&mut self) -> Result<(String, Box<RawValue>), Ending> {
        loop {
            let next_beat = sleep_until(self.next_beat);
            let frame = tokio::select! {
                frame = self.frame() => frame?,
                () = next_beat => {
                    if !std::mem::take(&mut self.is_beat_answered) {
                        return Err(Ending::Silent);
                    }
                    self.next_beat = Instant::now() + self.interval;
                    Frame { op: HEARTBEAT, s: None, t: None, d: None }
                }
            };
            self.sequence = frame.s.or(self.sequence);
            match frame.op {
                DISPATCH => return Ok((frame.t.unwrap_or_default(), frame.d.unwrap_or_default())),
                HEARTBEAT => self.send(HEARTBEAT, json!(self.sequence)).await?,
                HEARTBEAT_ACK => self.is_beat_answered = true,
                INVALID_SESSION if frame.d.is_none_or(|may_resume| may_resume.get() != "true") => {
                    return Err(Ending::InvalidSession);
                }
                RECONNECT | INVALID_SESSION => return Err(Ending::Reconnect),
                _ => {}
            }
        }
    }

    /// Ends the session too, so that the bot shows as offline at once.
    pub async fn say_goodbye(mut self) {
        let goodbye = CloseFrame { code: CloseCode::Normal, reason: "".into() };
        let _ = timeout(Duration::from_secs(2), self.socket.close(Some(goodbye))).await;
    }

    async fn frame(&mut self) -> Result<Frame, Ending> {
        loop {
            match self.socket.next().await.ok_or(Ending::Cut)?? {
                Message::Text(text) => match serde_json::from_str(&text) {
                    Ok(frame) => return Ok(frame),
                    Err(_) => tracing::warn!("a gateway message could not be read"),
                },
                Message::Close(frame) => {
                    return Err(frame.map_or(Ending::Cut, |it| Ending::Closed(it.code.into())));
                }
                _ => {}
            }
        }
    }
}
