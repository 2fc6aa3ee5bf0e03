//! `GET /healthz`: 200 while every shard is connected and the database answers, else 503.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use hyper::body::Incoming;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};

use super::shards::Shards;
use crate::command::App;

const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Health {
    pub app: Arc<App>,
    pub connected: Arc<AtomicUsize>,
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
        let (status, body) = if request.uri().path() == "/healthz" {
            let gateway = self.connected.load(Ordering::Relaxed) == self.shards.count();
            let database = self.has_database().await;
            let status =
                if gateway && database { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
            (status, json!({ "gateway": gateway, "database": database }))
        } else {
            (StatusCode::NOT_FOUND, json!({ "error": "only /healthz is served" }))
        };
        let mut response = Response::new(format!("{body}\n"));
        *response.status_mut() = status;
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        Ok(response)
    }

    async fn has_database(&self) -> bool {
        let ping = async { self.app.store().await?.ping().await };
        matches!(timeout(PATIENCE, ping).await, Ok(Ok(())))
    }
}
