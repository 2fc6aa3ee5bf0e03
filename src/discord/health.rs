//! `GET /healthz` and `GET /metrics`.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use hyper::body::Incoming;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};

use super::bot::Bot;
use super::metrics::{self, Level};
use super::shards::Shards;
use crate::command::Lane;
use crate::store::Store;

const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Health {
    pub bot: Arc<Bot>,
    /// Whether it is waiting for another process to let go of the shards.
    pub is_standby: Arc<AtomicBool>,
    pub shards: Shards,
}

impl Health {
    pub async fn serve(self, listener: TcpListener) {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // Out of file descriptors, most likely, which waiting may mend.
                sleep(PATIENCE).await;
                continue;
            };
            let health = self.clone();
            tokio::spawn(async move {
                let service = service_fn(|request| health.answer(request));
                let connection = http1::Builder::new()
                    .keep_alive(false)
                    .serve_connection(TokioIo::new(stream), service);
                // A client that stalls or hangs up is its own affair.
                let _ = timeout(PATIENCE * 2, connection).await;
            });
        }
    }

    async fn answer(&self, request: Request<Incoming>) -> Result<Response<String>, Infallible> {
        const JSON: &str = "application/json";
        let (status, kind, body) = match request.uri().path() {
            "/healthz" => {
                let (is_well, report) = self.report().await;
                let status = if is_well { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
                (status, JSON, format!("{report}\n"))
            }
            "/metrics" => {
                (StatusCode::OK, metrics::CONTENT_TYPE, self.bot.metrics.page(self.levels().await))
            }
            _ => {
                let error = json!({ "error": "only /healthz and /metrics are served" });
                (StatusCode::NOT_FOUND, JSON, format!("{error}\n"))
            }
        };
        let mut response = Response::new(body);
        *response.status_mut() = status;
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(kind));
        Ok(response)
    }

    /// A standby is well, or whatever watches it would keep restarting it.
    async fn report(&self) -> (bool, Value) {
        let gateway = self.bot.link.connected() == self.shards.count();
        let (database, is_standby) =
            (self.has_database().await, self.is_standby.load(Ordering::Relaxed));
        let mut report = json!({ "gateway": gateway, "database": database });
        if is_standby {
            report["standby"] = true.into();
        }
        (database && (gateway || is_standby), report)
    }

    async fn levels(&self) -> [Level; 7] {
        let (bot, one) = (&self.bot, |value| vec![(None, value)]);
        let store = bot.app.store().await.ok();
        let lanes = [
            ("commands", &bot.commands),
            ("quick", &bot.app.jobs.quick.lane),
            ("slow", &bot.app.jobs.slow.lane),
        ];
        let of_lanes = |count: fn(&Lane) -> usize| {
            Vec::from(lanes.map(|(name, lane)| (Some(("queue", name)), count(lane))))
        };
        let mut waiting = of_lanes(Lane::waiting);
        waiting.push((Some(("queue", "database")), store.map_or(0, Store::waiting_changes)));
        [
            ("queue_running", "What is under way in each queue", of_lanes(Lane::running)),
            ("queue_waiting", "What waits for its turn in each queue", waiting),
            ("shards", "This process's share of the shards", one(self.shards.count())),
            ("shards_connected", "Those that are connected", one(self.bot.link.connected())),
            (
                "standby",
                "Whether another process holds them",
                one(self.is_standby.load(Ordering::Relaxed).into()),
            ),
            ("database_up", "Whether the database answers", one(self.has_database().await.into())),
            (
                "database_connections",
                "Open connections to it, for commands",
                one(store.map_or(0, Store::connections)),
            ),
        ]
    }

    async fn has_database(&self) -> bool {
        let ping = async { self.bot.app.store().await?.ping().await };
        matches!(timeout(PATIENCE, ping).await, Ok(Ok(())))
    }
}
