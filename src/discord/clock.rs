//! The time by Discord's clock, since the host's may be wrong.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use reqwest::Response;
use reqwest::header::DATE;
use serenity::all::InteractionId;

/// The latest `Date` header, and when it came.
#[derive(Default)]
pub struct Clock(Mutex<Option<(SystemTime, Instant)>>);

impl Clock {
    pub fn set_by(&self, response: &Response) {
        let date = response.headers().get(DATE).and_then(|date| date.to_str().ok());
        let date = date.and_then(|date| httpdate::parse_http_date(date).ok());
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) =
            date.map(|it| (it, Instant::now()));
    }

    /// How old an interaction is at least, if that is known, and how old that knowledge is.
    pub fn age_of(&self, id: InteractionId) -> Option<(Duration, Duration)> {
        /// The top bits of an id count the milliseconds since 2015.
        const EPOCH: u64 = 1_420_070_400_000;

        let (date, read_at) = (*self.0.lock().unwrap_or_else(PoisonError::into_inner))?;
        let made = UNIX_EPOCH + Duration::from_millis(EPOCH + (id.get() >> 22));
        Some(((date + read_at.elapsed()).duration_since(made).ok()?, read_at.elapsed()))
    }
}
