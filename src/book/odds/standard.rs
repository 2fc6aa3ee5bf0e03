//! The odds in standard mode, a random walk, by the reflection principle.
//!
//! Every function here needs a coin that can fall both ways.

use super::Split;
use super::binomial::{ln_at_least, ln_exactly};
use crate::book::coin::Coin;

/// The chance that anything is left.
pub fn survival(coin: &Coin, start: u64, readings: u64) -> f64 {
    if start > readings {
        return 1.0;
    }
    // The walks that end above zero, less those among them that touched it on the way.
    let above = ln_gain(coin, readings, 1 - start.cast_signed());
    let touched = ln_gain(coin, readings, 1 + start.cast_signed()) + ln_mirror(coin, start);
    (above.exp() * -(touched - above).exp_m1()).clamp(0.0, 1.0)
}

/// The mean count: the same two sets of walks as in [`survival`], weighted by where they end.
pub fn expected_count(coin: &Coin, start: u64, readings: u64) -> f64 {
    let drift = readings as f64 * coin.drift;
    if start > readings || coin.drift == 0.0 {
        return start as f64 + drift;
    }
    // The mean of `max(offset + gain, 0)`, by de Moivre's formula for a partial binomial mean.
    let mean_above_zero = |offset: i64, ln_weight: f64| {
        let ups = ups_to_gain(readings, 1 - offset);
        let edge = (ln_exactly(coin, readings, ups) + ln_weight).exp();
        let tail = (ln_at_least(coin, readings, ups) + ln_weight).exp();
        2.0 * ups as f64 * coin.down * edge + (offset as f64 + drift) * tail
    };
    let offset = start.cast_signed();
    (mean_above_zero(offset, 0.0) - mean_above_zero(-offset, ln_mirror(coin, start))).max(0.0)
}

/// The chances of having met the target first, and zero first.
pub fn split(coin: &Coin, start: u64, target: u64, readings: u64) -> Split {
    Split {
        reached: reach(coin, start, target, readings),
        ruined: reach(&coin.flipped(), target - start, target, readings),
    }
}

/// The gambler's ruin formula: the chance of meeting `target` before zero, given for ever.
pub fn ever(coin: &Coin, start: f64, target: f64) -> f64 {
    let against = coin.ln_odds_against();
    if coin.drift == 0.0 {
        return start / target;
    }
    let blessed = (-start * against.abs()).exp_m1() / (-target * against.abs()).exp_m1();
    blessed * ((start - target) * against.max(0.0)).exp()
}

/// The method of images: passages to the target, less those that touched zero first, and so on.
///
/// The terms alternate and shrink, and none is above 1. The usual series of sines has terms far
/// larger than its sum when the coin is biased, so it is not used.
fn reach(coin: &Coin, start: u64, target: u64, readings: u64) -> f64 {
    let in_the_end = ever(coin, start as f64, target as f64);
    // By now under 10⁻²⁰ of the walks that will get there are still on their way.
    if readings as f64 >= 10.0 * (target as f64).powi(2) {
        return in_the_end;
    }
    let nearest = target - start;
    let mut sum = 0.0;
    let mut distance = nearest;
    for (sign, to_next) in [(1.0, start), (-1.0, nearest)].into_iter().cycle() {
        let term = passage(coin, readings, distance, ln_mirror(coin, (distance - nearest) / 2));
        if term <= sum * f64::EPSILON {
            break;
        }
        sum += sign * term;
        distance += 2 * to_next;
    }
    f64::clamp(sum, 0.0, in_the_end)
}

/// The chance of being `distance` up at some time, with no floor, times `exp(ln_weight)`.
fn passage(coin: &Coin, readings: u64, distance: u64, ln_weight: f64) -> f64 {
    let stayed = ln_gain(coin, readings, distance.cast_signed());
    let fell_back = ln_gain(&coin.flipped(), readings, distance.cast_signed() + 1);
    (stayed + ln_weight).exp() + (fell_back - ln_mirror(coin, distance) + ln_weight).exp()
}

/// The log of what a walk's chance is multiplied by when `steps` of its ups become downs.
fn ln_mirror(coin: &Coin, steps: u64) -> f64 {
    steps as f64 * coin.ln_odds_against()
}

/// `ln P(a walk with no floor ends at least `gain` up)`.
fn ln_gain(coin: &Coin, readings: u64, gain: i64) -> f64 {
    ln_at_least(coin, readings, ups_to_gain(readings, gain))
}

fn ups_to_gain(readings: u64, gain: i64) -> u64 {
    readings.saturating_add_signed(gain).div_ceil(2)
}
