//! Survival in bulk mode, a branching process: each object founds a line of its own.
//!
//! If a line lasts `k` readings with the chance `u`, it lasts `k + 1` with `up × u × (2 - u)`.

use std::iter;

use crate::book::coin::Coin;

/// Readings that are iterated for [`Lineage`]. Its closed form is within 1 in 10,000 beyond them.
pub const TABULATED: u64 = 4_096;

/// The chance that anything is left, in time proportional to `readings`.
pub fn exact_survival(coin: &Coin, start: u64, readings: u64) -> f64 {
    let line = lasting(coin).take(readings as usize + 1).last().unwrap_or(1.0);
    -ln_all_gone(line, start as f64).exp_m1()
}

/// The chance that one line lasts 0, 1, 2, … readings, until it stops changing.
fn lasting(coin: &Coin) -> impl Iterator<Item = f64> {
    iter::successors(Some(1.0), |&line: &f64| {
        let next = coin.up * line * (2.0 - line);
        // Subnormal numbers are slow and may never reach zero.
        (next < line).then_some(if next < f64::MIN_POSITIVE { 0.0 } else { next })
    })
}

fn ln_all_gone(line: f64, lines: f64) -> f64 {
    lines * (-line).ln_1p()
}

/// Survival after any number of readings, in constant time.
pub struct Lineage {
    coin: Coin,
    table: Vec<f64>,
}

impl Lineage {
    pub fn new(coin: &Coin) -> Self {
        Self { coin: *coin, table: lasting(coin).take(TABULATED as usize + 1).collect() }
    }

    /// The log of the chance that nothing is left of `start` objects.
    pub fn ln_all_gone(&self, start: f64, readings: u64) -> f64 {
        ln_all_gone(self.line(readings), start)
    }

    pub fn survival(&self, start: f64, readings: u64) -> f64 {
        -self.ln_all_gone(start, readings).exp_m1()
    }

    fn line(&self, readings: u64) -> f64 {
        let last = self.table.len() - 1;
        if readings <= TABULATED || (last as u64) < TABULATED {
            return self.table[readings.min(last as u64) as usize];
        }
        // A reading takes 1 / u to (1 / u + 1 / (2 - u)) / (2 × up). By now u changes slowly or is
        // small, so the second term is taken at its limit, which leaves a geometric series.
        let beyond = (readings - TABULATED) as f64;
        let drift = self.coin.drift;
        let shrink = -beyond * drift.ln_1p();
        let series = if drift == 0.0 { beyond } else { -shrink.exp_m1() / drift };
        1.0 / (shrink.exp() / self.table[last] + self.coin.up.max(0.5) * series)
    }
}
