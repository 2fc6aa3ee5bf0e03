//! serenity's `Http`, with the retries and the global limit that it has only with its rate limiter.
//!
//! That limiter is off, since it ignores `DISCORD_API_URL` and keeps a bucket for every interaction.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use serde::de::DeserializeOwned;
use serenity::all::{Http, HttpBuilder, LightMethod, Request, Route, StatusCode};
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until, timeout};

use super::pace::Pace;
use super::refusal::ApiError;

const PATIENCE: Duration = Duration::from_secs(20);
/// The slowest line on which an upload is waited for: 10 MiB get five minutes.
const MIN_BYTES_A_SECOND: usize = 32 << 10;
/// Under Discord's 50.
const MAX_REQUESTS_A_SECOND: usize = 45;
/// serenity does not pass on `Retry-After`, and the global limit is counted by the second.
const GLOBAL_PAUSE: Duration = Duration::from_secs(2);

type Result<T> = std::result::Result<T, ApiError>;

/// Not `Debug`, since it holds the token.
pub struct Api {
    pub http: Http,
    /// Sends no token, and has no time limit of its own.
    pub client: reqwest::Client,
    global: Pace,
    paused_until: watch::Sender<Instant>,
}

/// How hard a request is tried.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    /// Without it there are five tries, which fit in the 3 seconds given to acknowledge.
    pub until: Option<Instant>,
    /// How much each try uploads.
    pub bytes: usize,
    /// The least pause after a 429.
    pub window: Duration,
}

impl Effort {
    fn patience(self) -> Duration {
        PATIENCE + Duration::from_secs((self.bytes / MIN_BYTES_A_SECOND) as u64)
    }

    fn pauses(self) -> ExponentialBuilder {
        let pauses = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(100))
            .with_max_delay(Duration::from_secs(5));
        if self.until.is_some() { pauses.without_max_times() } else { pauses.with_max_times(4) }
    }
}

impl Api {
    /// `origin` is Discord's, or that of a proxy or stand-in.
    pub fn new(origin: &str, token: &str) -> Result<Self> {
        let client = client_builder().build()?;
        Ok(Self {
            http: http(origin, token, client.clone()),
            client,
            global: Pace::new(MAX_REQUESTS_A_SECOND, Duration::from_secs(1)),
            paused_until: watch::Sender::new(Instant::now()),
        })
    }

    /// One for the little that serenity's `Client` and poise send by themselves.
    pub fn http_for_client(origin: &str, token: &str) -> Result<Http> {
        Ok(http(origin, token, client_builder().timeout(PATIENCE).build()?))
    }

    /// Reads only what `T` asks for, where serenity's model would refuse a partial object.
    pub async fn get<T: DeserializeOwned>(&self, route: Route<'_>) -> Result<T> {
        self.fire(Request::new(route, LightMethod::Get)).await
    }

    pub async fn fire<T: DeserializeOwned>(&self, request: Request<'_>) -> Result<T> {
        self.limited(Effort::default(), || self.http.fire(request.clone())).await
    }

    /// Makes a request that counts towards the global limit, as all do but an interaction's.
    pub async fn limited<T, F>(&self, effort: Effort, request: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = serenity::Result<T>>,
    {
        let attempt = || async {
            let place = self.global.place().await;
            let resumption = *self.paused_until.borrow();
            sleep_until(resumption).await;
            place.spend();
            within(effort, request()).await.inspect_err(|error| self.heed(error))
        };
        retried(effort, attempt).await
    }

    /// Makes a request with an interaction's token.
    pub async fn unlimited<T, F>(&self, effort: Effort, request: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = serenity::Result<T>>,
    {
        retried(effort, || within(effort, request())).await
    }

    /// Channels are paced, so a 429 is taken for the global limit unless its code names another.
    fn heed(&self, error: &ApiError) {
        if let ApiError::Refused { status: StatusCode::TOO_MANY_REQUESTS, code: 0, .. } = error {
            self.paused_until.send_replace(Instant::now() + GLOBAL_PAUSE);
        }
    }
}

/// For a request whose answer is not wanted, and so may be unreadable.
pub fn delivered<T>(outcome: Result<T>) -> Result<()> {
    match outcome {
        Ok(_) | Err(ApiError::Unreadable) => Ok(()),
        Err(error) => Err(error),
    }
}

fn client_builder() -> reqwest::ClientBuilder {
    reqwest::Client::builder().connect_timeout(Duration::from_secs(5))
}

fn http(origin: &str, token: &str, client: reqwest::Client) -> Http {
    HttpBuilder::new(token).client(client).proxy(origin).ratelimiter_disabled(true).build()
}

async fn within<T>(
    effort: Effort,
    request: impl Future<Output = serenity::Result<T>>,
) -> Result<T> {
    let outcome = timeout(effort.patience(), request).await;
    Ok(outcome.map_err(|_| ApiError::Unreachable("it did not answer in time".into()))??)
}

async fn retried<T, F>(effort: Effort, attempt: impl FnMut() -> F) -> Result<T>
where
    F: Future<Output = Result<T>>,
{
    attempt
        .retry(effort.pauses())
        .when(|error| error.may_pass() && effort.until.is_none_or(|end| Instant::now() < end))
        .adjust(|error, pause| match error.status() {
            Some(StatusCode::TOO_MANY_REQUESTS) => Some(pause?.max(effort.window)),
            _ => pause,
        })
        .notify(|error, _| tracing::warn!(%error, "retrying a request"))
        .await
}

#[cfg(test)]
mod tests {
    use std::future::ready;

    use super::*;

    fn api() -> Api {
        Api::new("http://127.0.0.1:9", "token").unwrap()
    }

    #[tokio::test(start_paused = true)]
    async fn a_request_is_tried_five_times_or_until_its_token_ends() {
        let start = Instant::now();
        for (until, expected) in [(None, 5), (Some(start + Duration::from_secs(60)), 18)] {
            let mut tries = 0;
            let attempt = || {
                tries += 1;
                ready(Err::<(), _>(ApiError::Unreachable(String::new())))
            };
            retried(Effort { until, ..Effort::default() }, attempt).await.unwrap_err();
            assert_eq!(tries, expected);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn the_largest_file_may_take_five_minutes() {
        let upload = || async {
            tokio::time::sleep(Duration::from_secs(300)).await;
            Ok(())
        };
        assert!(
            api().unlimited(Effort { bytes: 10 << 20, ..Effort::default() }, upload).await.is_ok()
        );
        assert!(api().unlimited(Effort::default(), upload).await.is_err());
    }

    #[tokio::test(start_paused = true)]
    async fn a_global_429_pauses_all_but_interactions_and_slow_mode_pauses_nothing() {
        const SLOW_MODE: isize = 20_016;

        let api = api();
        let start = Instant::now();
        for (code, pause) in [(SLOW_MODE, Duration::ZERO), (0, GLOBAL_PAUSE)] {
            let status = StatusCode::TOO_MANY_REQUESTS;
            api.heed(&ApiError::Refused { status, code, message: String::new() });
            let waited = || ready(Ok(start.elapsed()));
            assert_eq!(api.unlimited(Effort::default(), waited).await.unwrap(), Duration::ZERO);
            assert_eq!(api.limited(Effort::default(), waited).await.unwrap(), pause);
        }
    }
}
