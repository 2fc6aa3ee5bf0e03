//! Trying a request again while Discord is busy or down, and why one fails in the end.

use std::time::{Duration, Instant};

use reqwest::header::RETRY_AFTER;
use reqwest::{RequestBuilder, Response, StatusCode};
use serde::Deserialize;

/// For how long a request is worth trying.
#[derive(Clone, Copy)]
pub enum Persistence {
    /// Five tries, which fit in the 3 seconds given to acknowledge.
    Brief,
    Until(Instant),
}

impl Persistence {
    /// The pause after a failed attempt, unless that was the last. Discord may have `asked` for one.
    fn pause(
        self,
        attempt: u32,
        trying_for: Duration,
        asked: Option<Duration>,
    ) -> Option<Duration> {
        let longest = Duration::from_secs(if trying_for.as_secs() < 60 { 2 } else { 15 });
        let pause = asked.unwrap_or(longest.min(Duration::from_millis(50 << attempt.min(10))));
        let may_go_on = match self {
            Self::Brief => attempt < 5 && pause.as_secs() <= 60,
            Self::Until(end) => pause < end.saturating_duration_since(Instant::now()),
        };
        may_go_on.then_some(pause)
    }
}

pub async fn retried(
    persistence: Persistence,
    build: impl Fn() -> reqwest::Result<RequestBuilder>,
) -> Result<Response, RestError> {
    let (start, mut attempt) = (Instant::now(), 0);
    loop {
        attempt += 1;
        let (error, asked) = match build()?.send().await {
            Ok(response) if response.status().is_success() => return Ok(response),
            Ok(response) => {
                let asked = retry_after(&response);
                (refusal(response).await, asked)
            }
            Err(error) => (error.into(), None),
        };
        match persistence.pause(attempt, start.elapsed(), asked).filter(|_| error.may_pass()) {
            Some(pause) => {
                tracing::warn!(%error, attempt, "retrying a request");
                tokio::time::sleep(pause).await;
            }
            None => return Err(error),
        }
    }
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

impl RestError {
    pub fn status(&self) -> Option<StatusCode> {
        if let Self::Refused { status, .. } = self { Some(*status) } else { None }
    }

    fn may_pass(&self) -> bool {
        match self {
            Self::Refused { status, .. } => {
                *status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error()
            }
            Self::Unreachable(error) => !error.is_builder(),
            Self::Json(_) => false,
        }
    }
}

impl From<reqwest::Error> for RestError {
    fn from(error: reqwest::Error) -> Self {
        Self::Unreachable(error.without_url())
    }
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_answer_is_tried_often_at_first_and_until_its_token_ends() {
        let seconds = Duration::from_secs;
        let living = Persistence::Until(Instant::now() + seconds(900));
        assert_eq!(living.pause(30, seconds(59), None), Some(seconds(2)));
        assert_eq!(living.pause(31, seconds(61), None), Some(seconds(15)));
        assert_eq!(living.pause(1, seconds(0), Some(seconds(300))), Some(seconds(300)));
        assert_eq!(Persistence::Until(Instant::now()).pause(1, seconds(0), None), None);
    }
}
