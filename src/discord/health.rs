//! `GET /healthz` and `GET /metrics`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::time::timeout;

use super::bot::Bot;
use super::metrics::{self, Level};
use super::shards::Shards;
use crate::app::Lane;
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
        let router = Router::new()
            .route("/healthz", get(health_page))
            .route("/metrics", get(metrics_page))
            .fallback(no_such_page)
            .with_state(self);
        // It deals with a failure to accept by itself, and never returns.
        let _ = axum::serve(listener, router).await;
    }

    /// A standby is well, or whatever watches it would keep restarting it.
    async fn report(&self) -> (bool, Value) {
        let gateway = self.bot.link.connected() == self.shards.count();
        let database = self.has_database().await;
        let is_standby = self.is_standby.load(Ordering::Relaxed);
        let mut report = json!({ "gateway": gateway, "database": database });
        if is_standby {
            report["standby"] = true.into();
        }
        (database && (gateway || is_standby), report)
    }

    async fn levels(&self) -> [Level; 7] {
        let bot = &self.bot;
        let one = |value| vec![(None, value)];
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
            ("shards_connected", "The shards that are connected", one(self.bot.link.connected())),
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

async fn health_page(State(health): State<Health>) -> impl IntoResponse {
    let (is_well, report) = health.report().await;
    json_page(if is_well { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE }, &report)
}

async fn metrics_page(State(health): State<Health>) -> impl IntoResponse {
    ([(CONTENT_TYPE, metrics::CONTENT_TYPE)], health.bot.metrics.page(health.levels().await))
}

async fn no_such_page() -> impl IntoResponse {
    json_page(StatusCode::NOT_FOUND, &json!({ "error": "only /healthz and /metrics are served" }))
}

fn json_page(status: StatusCode, body: &Value) -> impl IntoResponse + use<> {
    (status, [(CONTENT_TYPE, "application/json")], format!("{body}\n"))
}
