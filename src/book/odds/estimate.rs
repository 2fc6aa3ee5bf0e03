//! An estimate of the race to a target in bulk mode, for when the exact one is too much work.
//!
//! A run that would stand at or above the target after `n` readings, had it not stopped, first got
//! there at some reading `k`. So
//!
//! ```text
//! P(above at n | start) = Σₖ P(first there at k) × P(above at n - k | target)
//! ```
//!
//! This renewal equation is solved for the arrivals, on a grid of times that widens as it goes.
//! The count of a run that is alive is taken to be a shifted gamma variable with the right
//! first three moments, which is its limit both from one object and from very many.

use std::f64::consts::SQRT_2;

use super::lineage::Lineage;
use super::{Split, standard};
use crate::book::coin::Coin;

/// By how many standard deviations of one step a walk overshoots a distant line: -ζ(½) / √(2π).
const OVERSHOOT: f64 = 0.5826;
/// A step of the grid is at most this share of the time gone by.
const GRID: u64 = 12;

/// The runs that first reach the target in the readings `after + 1 ..= until`.
struct Arrival {
    after: u64,
    until: u64,
    chance: f64,
}

impl Arrival {
    fn middle(&self) -> u64 {
        self.after.midpoint(self.until + 1)
    }
}

pub struct Estimate {
    coin: Coin,
    lineage: Lineage,
    start: f64,
    /// Half-way between the even count that meets the target and the one below.
    line: f64,
    /// The mean count on arrival.
    landing: f64,
    arrivals: Vec<Arrival>,
}

impl Estimate {
    pub fn new(coin: &Coin, start: u64, target: u64) -> Self {
        let start = start as f64;
        let line = (target.next_multiple_of(2) - 1) as f64;
        let step = (4.0 * coin.up * coin.down * line).sqrt();
        let landing = line + OVERSHOOT * step + (coin.drift * line / 4.0).max(0.0);
        let lineage = Lineage::new(coin);
        let mut estimate =
            Self { coin: *coin, lineage, start, line, landing, arrivals: Vec::new() };
        estimate.solve();

        // Unless the curse outweighs the spread of a reading, the gambler's ruin formula gives the
        // total more closely than the grid does.
        let in_the_end = if coin.drift * line > -step / 2.0 {
            standard::ever(coin, start, landing)
        } else {
            estimate.ever().min(standard::ever(coin, start, line + 1.0))
        };
        let scale = in_the_end / estimate.ever().max(f64::MIN_POSITIVE);
        estimate.arrivals.iter_mut().for_each(|arrival| arrival.chance *= scale);
        estimate
    }

    pub fn ever(&self) -> f64 {
        self.reached(u64::MAX)
    }

    pub fn split(&self, readings: u64) -> Split {
        let gone = |from, readings| self.lineage.ln_all_gone(from, readings).exp();
        let gone_after_arriving: f64 = (self.arrivals.iter())
            .map(|each| each.chance * gone(self.landing, readings.saturating_sub(each.middle())))
            .sum();
        let ruined = gone(self.start, readings) - gone_after_arriving;
        Split { reached: self.reached(readings), ruined: ruined.clamp(0.0, 1.0 - self.ever()) }
    }

    fn reached(&self, readings: u64) -> f64 {
        let so_far = |&Arrival { after, until, chance }: &Arrival| {
            chance * (readings.clamp(after, until) - after) as f64 / (until - after) as f64
        };
        self.arrivals.iter().map(so_far).fold(0.0, |sum, chance| sum + chance).min(1.0)
    }

    fn solve(&mut self) {
        // After 8 readings for each object of the target, under 1 run in a million is undecided.
        let horizon = 8 * self.line as u64 + 8;
        let mut after = 0;
        let mut above = 0.0;
        let mut total = 0.0;
        while after < horizon {
            // Where many runs arrive at once, the steps are made short enough to show when.
            let alive = self.lineage.survival(self.start, after);
            let mut width = after / GRID + 1;
            while width > 1 && self.above(self.start, after + width) - above > alive / 40.0 {
                width /= 2;
            }
            let until = after + width;
            above = self.above(self.start, until);

            let earlier: f64 = (self.arrivals.iter())
                .map(|each| each.chance * self.above(self.landing, until - each.middle()))
                .sum();
            let chance = (above - earlier) / self.still_above_within(width);
            if chance > 0.0 {
                self.arrivals.push(Arrival { after, until, chance });
                total += chance;
            }
            if self.lineage.survival(self.start, until) - above <= total * 1e-9 {
                break;
            }
            after = until;
        }
    }

    /// The share of one step's arrivals that are above the line at its end.
    fn still_above_within(&self, width: u64) -> f64 {
        let lags = [1, 3, 5, 7].map(|eighths| 1 + (width - 1) * eighths / 8);
        let mean = lags.map(|lag| self.above(self.landing, lag)).iter().sum::<f64>() / 4.0;
        (1.0 + (width - 1) as f64 * mean) / width as f64
    }

    /// The chance that `from` objects have become more than the line, with no stop on the way.
    fn above(&self, from: f64, readings: u64) -> f64 {
        if readings == 0 {
            return f64::from(from > self.line);
        }
        let n = readings as f64;
        let Coin { up, down, drift, .. } = self.coin;
        let ln_gone = self.lineage.ln_all_gone(from, readings);
        let gone = ln_gone.exp();
        let alive = -ln_gone.exp_m1();
        if alive < 1e-140 || from * n.exp2() < self.line {
            return 0.0;
        }
        // The mean grows by m = 2 × up a reading. These are the sums of m⁻ᵏ and m⁻²ᵏ for k < n.
        let growth = n * drift.ln_1p();
        let once = if drift == 0.0 { n } else { -(-growth).exp_m1() * 2.0 * up / drift };
        let twice = once * (1.0 + (-growth).exp()) * 2.0 * up / (1.0 + 2.0 * up);

        // Central moments in units of the mean: first of all runs, then of those alive.
        let odds = down / up;
        let second = odds * once / from;
        let third =
            odds * (1.5 * odds * (once * once - twice) - drift / up * twice) / (from * from);
        let third = alive * (alive * third - 3.0 * second * gone) + gone * (1.0 + gone);
        let deviation = (alive * second - gone).max(1e-24).sqrt();

        let distance = ((self.line * alive / from).ln() - growth).min(300.0).exp_m1();
        alive * gamma_tail(distance / deviation, third / deviation.powi(3))
    }
}

/// The chance that a shifted gamma variable of this skewness lies more than `score` standard
/// deviations above its mean, by Barndorff-Nielsen's formula, which stays accurate far out.
fn gamma_tail(score: f64, skewness: f64) -> f64 {
    // Past this the formula fails, and only a count that is all but certain is so lopsided.
    let half_skew = (skewness / 2.0).clamp(-2.0, 2.0);
    let excess = score * half_skew;
    let normal_score = match excess {
        ..=-1.0 => return f64::from(half_skew > 0.0),
        -1e-4..1e-4 => score * (1.0 - excess / 3.0) + half_skew / 3.0,
        _ => {
            let root = (2.0 * (excess - excess.ln_1p())).sqrt().copysign(excess) / half_skew;
            root + (score / root).ln() / root
        }
    };
    libm::erfc(normal_score / SQRT_2) / 2.0
}
