//! What the binary and the benchmarks reach. None of it is part of the stable interface.

pub use crate::book::Coin;
pub use crate::budget::CountingAllocator;
pub use crate::launch::main;
pub use crate::table::format::{Source, read as read_tables};
pub use crate::table::limits::MAX_FILE_BYTES;
pub use crate::table::{Definition, Table};

/// Reads and rolls dice as `/roll` does, for the first total.
pub fn roll_total(dice: &str, generator: &mut crate::Generator) -> Option<i64> {
    Some(crate::dice::Script::parse(dice).ok()?.roll(generator).ok()?.first()?.total)
}

/// Makes the whole reply to `/roll`, and returns its PNG.
pub fn roll_picture(dice: &str, seed: &crate::Seed) -> Option<Vec<u8>> {
    let script = crate::dice::Script::parse(dice).ok()?;
    crate::features::roll::anonymous_reply(&script, seed)?.chart?.png().ok()
}

/// Reads dice and works out their exact odds, for the mean or a check's chance, summed over a sweep.
pub fn exact_mean(dice: &str) -> Option<f64> {
    let (script, mut effort) =
        (crate::dice::Script::parse(dice).ok()?, crate::dice::Effort::thorough());
    let forecasts = script.rolls().iter().map(|roll| roll.exact_forecast(&mut effort));
    forecasts.map(|it| it.map(|it| it.pass.unwrap_or(it.totals.mean()))).sum()
}
