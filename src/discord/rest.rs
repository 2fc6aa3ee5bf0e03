//! Requests to Discord's REST API, retried when it is busy or down.
//!
//! serenity's own client either ignores `DISCORD_API_URL` (with its rate limiter) or discards
//! `Retry-After` (without it), so requests go through reqwest with serenity's types as bodies.

use std::time::Duration;

use bytes::Bytes;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, RETRY_AFTER};
use reqwest::multipart::{Form, Part};
use reqwest::{Client, Method, RequestBuilder, Response, StatusCode};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const MAX_ATTEMPTS: u32 = 5;
/// Doubled each time, so that four retries fit in the 3 seconds given to acknowledge.
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const MAX_PAUSE: Duration = Duration::from_secs(60);

/// Not `Debug`, since it holds the token.
#[derive(Clone)]
pub struct Rest {
    pub client: Client,
    base: String,
    token: String,
}

/// A file sent with a message.
pub struct Upload {
    pub name: String,
    pub bytes: Bytes,
}

/// Holds no URL, since an interaction's URL holds its token.
#[derive(Debug, thiserror::Error)]
pub enum RestError {
    #[error("Discord answered {status} (code {code}: {message})")]
    Refused { status: StatusCode, code: u32, message: String },
    #[error("Discord could not be reached: {}", root_cause(.0))]
    Unreachable(reqwest::Error),
    #[error("a body could not be read or written as JSON: {0}")]
    Json(#[from] serde_json::Error),
}

impl From<reqwest::Error> for RestError {
    fn from(error: reqwest::Error) -> Self {
        Self::Unreachable(error.without_url())
    }
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

impl Rest {
    /// `origin` is Discord's, or that of a proxy or stand-in.
    pub fn new(origin: &str, token: &str) -> Result<Self, RestError> {
        let agent = concat!("DiscordBot (oddtome, ", env!("CARGO_PKG_VERSION"), ")");
        let client = Client::builder()
            .user_agent(agent)
            .connect_timeout(Duration::from_secs(5))
            .timeout(Duration::from_secs(20))
            .build()?;
        let base = format!("{}/api/v10", origin.trim_end_matches('/'));
        Ok(Self { client, base, token: token.to_owned() })
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, RestError> {
        let response = retried(|| Ok(self.request(Method::GET, path))).await?;
        Ok(serde_json::from_slice(&response.bytes().await?)?)
    }

    pub async fn delete(&self, path: &str) -> Result<(), RestError> {
        retried(|| Ok(self.request(Method::DELETE, path))).await.map(drop)
    }

    pub async fn send(
        &self,
        method: Method,
        path: &str,
        body: &impl Serialize,
        uploads: &[Upload],
    ) -> Result<(), RestError> {
        let json = serde_json::to_string(body)?;
        let build = || {
            let request = self.request(method.clone(), path);
            if uploads.is_empty() {
                return Ok(request.header(CONTENT_TYPE, "application/json").body(json.clone()));
            }
            let mut form = Form::new().percent_encode_noop().text("payload_json", json.clone());
            for (index, Upload { name, bytes }) in uploads.iter().enumerate() {
                let part = Part::stream_with_length(bytes.clone(), bytes.len() as u64)
                    .file_name(name.clone())
                    .mime_str(mime_guess::from_path(name).first_or_octet_stream().as_ref())?;
                form = form.part(format!("files[{index}]"), part);
            }
            Ok(request.multipart(form))
        };
        // Reading the answer to its end frees the connection for the next request.
        let _ = retried(build).await?.bytes().await;
        Ok(())
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let url = format!("{}{path}", self.base);
        self.client.request(method, url).header(AUTHORIZATION, format!("Bot {}", self.token))
    }
}

async fn retried(
    build: impl Fn() -> reqwest::Result<RequestBuilder>,
) -> Result<Response, RestError> {
    let mut attempt = 1;
    loop {
        let backoff = FIRST_PAUSE * 2_u32.pow(attempt - 1);
        let (error, pause) = match build()?.send().await {
            Ok(response) if response.status().is_success() => return Ok(response),
            Ok(response) => {
                let status = response.status();
                let may_pass = status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error();
                let pause = may_pass.then(|| retry_after(&response).unwrap_or(backoff));
                (refusal(response).await, pause)
            }
            Err(error) if error.is_builder() => (error.into(), None),
            Err(error) => (error.into(), Some(backoff)),
        };
        match pause {
            Some(pause) if attempt < MAX_ATTEMPTS && pause <= MAX_PAUSE => {
                tracing::warn!(%error, attempt, "retrying a request");
                tokio::time::sleep(pause).await;
            }
            _ => return Err(error),
        }
        attempt += 1;
    }
}

fn retry_after(response: &Response) -> Option<Duration> {
    let seconds = response.headers().get(RETRY_AFTER)?.to_str().ok()?.parse().ok()?;
    Duration::try_from_secs_f64(seconds).ok()
}

async fn refusal(response: Response) -> RestError {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Body {
        code: u32,
        message: String,
    }

    let status = response.status();
    let bytes = response.bytes().await.unwrap_or_default();
    let Body { code, message } = serde_json::from_slice(&bytes).unwrap_or_default();
    RestError::Refused { status, code, message }
}
