//! Rolls that have been made, and how their chances are told.

use crate::dice::{Forecast, Odds, Rolled};
use crate::words::percent;

/// A roll that has been made, with its odds if they could be had.
pub struct Made<'a> {
    pub rolled: Rolled<'a>,
    pub forecast: Option<&'a Forecast>,
    /// Which of the typed rolls it is, and which repeat or which of its sweep, both from 0.
    pub origin: (usize, usize),
}

/// What several attacks dealt together.
pub struct Damage {
    pub total: i64,
    pub forecast: Option<Forecast>,
}

/// A chance that was read from these odds, marked if they are only an estimate.
pub fn chance_text(chance: f64, odds: &Odds) -> String {
    match odds.samples() {
        None => percent(chance),
        Some(_) if chance > 0.0 && chance < 1.0 => format!("about {}", percent(chance)),
        Some(_) => format!("about {:.0}%", chance * 100.0),
    }
}
