//! What `/roll` and `/odds` do, without a front end.

use oddtome::Seed;
use oddtome::internal::{Effort, Script, anonymous_reply};

/// Makes the whole reply to a roll, and returns its PNG.
pub fn roll_picture(dice: &str, seed: &Seed) -> Option<Vec<u8>> {
    anonymous_reply(&Script::parse(dice).ok()?, seed)?.chart?.png().ok()
}

/// Reads dice and works out their exact odds, for the mean or a check's chance, summed over a sweep.
pub fn exact_mean(dice: &str) -> Option<f64> {
    let script = Script::parse(dice).ok()?;
    let mut effort = Effort::thorough();
    let forecasts = script.rolls().iter().map(|roll| roll.exact_forecast(&mut effort).ok());
    forecasts.map(|it| it.map(|it| it.pass.unwrap_or(it.totals.mean()))).sum()
}
