//! Requests to Discord's REST API, retried when it is busy or down.
//!
//! serenity's own client either ignores `DISCORD_API_URL` (with its rate limiter) or discards
//! `Retry-After` (without it), so requests go through reqwest with serenity's types as bodies.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE};
use reqwest::multipart::{Form, Part};
use reqwest::{Client, Method, RequestBuilder};
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::clock::Clock;
use super::retry::{Persistence, RestError, retried};

/// Not `Debug`, since it holds the token.
#[derive(Clone)]
pub struct Rest {
    pub client: Client,
    pub clock: Arc<Clock>,
    pub token: String,
    base: String,
    persistence: Persistence,
}

/// A file sent with a message.
pub struct Upload {
    pub name: String,
    pub bytes: Bytes,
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
        Ok(Self {
            client,
            clock: Arc::default(),
            token: token.to_owned(),
            base,
            persistence: Persistence::Brief,
        })
    }

    /// The same client, but it keeps trying each request until `end`.
    pub fn until(&self, end: Instant) -> Self {
        Self { persistence: Persistence::Until(end), ..self.clone() }
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, RestError> {
        let response = retried(self.persistence, || Ok(self.request(Method::GET, path))).await?;
        self.clock.set_by(&response);
        Ok(serde_json::from_slice(&response.bytes().await?)?)
    }

    /// Whether what has this id is so old that its player has long given up on it. Only Discord's own
    /// word on the time, lately given, can make it so.
    pub async fn is_stale(&self, id: u64) -> bool {
        const MAX_AGE: Duration = Duration::from_secs(30);

        let doubt = || {
            self.clock.age_of(id.into()).filter(|&(age, _)| age > MAX_AGE).map(|(_, doubt)| doubt)
        };
        if doubt().is_some_and(|doubt| doubt > MAX_AGE) {
            let _ = self.get::<IgnoredAny>("/gateway").await;
        }
        doubt().is_some_and(|doubt| doubt <= MAX_AGE)
    }

    pub async fn delete(&self, path: &str) -> Result<(), RestError> {
        retried(self.persistence, || Ok(self.request(Method::DELETE, path))).await.map(drop)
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
        let response = retried(self.persistence, build).await?;
        self.clock.set_by(&response);
        // Reading the answer to its end frees the connection for the next request.
        let _ = response.bytes().await;
        Ok(())
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let url = format!("{}{path}", self.base);
        self.client.request(method, url).header(AUTHORIZATION, format!("Bot {}", self.token))
    }
}
