//! Running the book in the lane that suits the work.

use crate::app::reply::Audience;
use crate::app::{Call, Result};
use crate::base::random::Seed;

/// Runs a job in the lane that suits it. The job is given a way to report its progress.
pub async fn compute<T: Send + 'static>(
    call: &Call,
    is_quick: bool,
    audience: Audience,
    job: impl Fn(&mut dyn FnMut(f64)) -> Result<T> + Send + Sync + 'static,
) -> Result<T> {
    if is_quick {
        return call.compute(move || job(&mut |_| {})).await?;
    }
    call.long(audience, move |progress| job(&mut |part| progress.set(part))).await?
}

/// The seed to use, and whether it came from the `seed` option, which makes a replay.
pub fn seed_for(call: &Call, typed: Option<String>) -> (Seed, bool) {
    typed.map_or_else(|| (call.seed(), false), |text| (Seed::new(text), true))
}
