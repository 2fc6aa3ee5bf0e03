//! `/book`: reading the book of duplication, its ledger, its odds and trials of it.

mod ledger;
mod odds;
mod options;
mod preview;
mod read;
mod summary;
mod trials;

pub use odds::ShowBookOdds;
pub use options::{BookOptions, ModeName};
pub use preview::suggest_readings;
pub use read::ReadBook;
use serde::{Deserialize, Serialize};
pub use trials::RunTrials;

use super::reply::{Audience, Reply};
use super::{Call, Error, Result};
use crate::book::{BookError, TextError};
use crate::random::Seed;

/// What the buttons under a run do.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BookAction {
    Read(read::Sequel),
    Open(ledger::Ledger),
    Page(ledger::Ledger, u64),
    Csv(ledger::Ledger),
}

impl BookAction {
    pub(super) async fn run(self, call: &Call) -> Result<Reply> {
        match self {
            Self::Read(sequel) => sequel.run(call).await,
            Self::Open(ledger) => ledger.page(0, call).await,
            Self::Page(ledger, page) => ledger.turn_to(page, call).await,
            Self::Csv(ledger) => ledger.csv(call).await,
        }
    }
}

/// Runs a job in the lane that suits it. The job is given a way to report its progress.
async fn compute<T: Send + 'static>(
    call: &Call,
    is_quick: bool,
    audience: Audience,
    job: impl FnOnce(&mut dyn FnMut(f64)) -> Result<T> + Send + 'static,
) -> Result<T> {
    if is_quick {
        return call.quick(|| job(&mut |_| {})).await?;
    }
    call.long(audience, |progress| job(&mut |part| progress.set(part))).await?
}

/// The seed to use, and whether it came from Discord's `seed` option, which makes a replay.
fn seed_for(call: &Call, typed: Option<String>) -> (Seed, bool) {
    typed.map_or_else(|| (call.seed(), false), |text| (Seed::new(text), true))
}

impl From<BookError> for Error {
    fn from(error: BookError) -> Self {
        Self::input(error)
    }
}

impl From<TextError> for Error {
    fn from(error: TextError) -> Self {
        Self::input(error)
    }
}
