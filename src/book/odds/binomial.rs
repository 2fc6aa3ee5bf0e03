//! Binomial chances as logarithms, accurate far into the tails and up to 10¹⁵ tosses.

use std::f64::consts::TAU;

use crate::book::coin::Coin;

/// `ln P(exactly ups of the tosses duplicate)`, by Loader's saddle-point form.
///
/// Differences of log-factorials would lose a digit for each digit of `tosses`; this does not.
pub fn ln_exactly(coin: &Coin, tosses: u64, ups: u64) -> f64 {
    let ln_of = |side: f64, other: f64| if side < 0.5 { side.ln() } else { (-other).ln_1p() };
    let (n, k) = (tosses as f64, ups as f64);
    match ups {
        _ if ups > tosses => f64::NEG_INFINITY,
        0 => n * ln_of(coin.down, coin.up),
        _ if ups == tosses => n * ln_of(coin.up, coin.down),
        _ => {
            stirling_error(n)
                - stirling_error(k)
                - stirling_error(n - k)
                - deviance(k, n * coin.up)
                - deviance(n - k, n * coin.down)
                + 0.5 * (n / (TAU * k * (n - k))).ln()
        }
    }
}

/// `ln P(at least ups of the tosses duplicate)`.
pub fn ln_at_least(coin: &Coin, tosses: u64, ups: u64) -> f64 {
    match ups {
        0 => 0.0,
        _ if ups > tosses => f64::NEG_INFINITY,
        _ if excess(coin, tosses, ups) >= 0.0 => ln_far_tail(coin, tosses, ups),
        _ => (-ln_far_tail(&coin.flipped(), tosses, tosses - ups + 1).exp()).ln_1p(),
    }
}

/// How far `ups` lies past `(tosses + 1) × up`, reckoned from the rarer side for its precision.
fn excess(coin: &Coin, tosses: u64, ups: u64) -> f64 {
    let (n, k) = ((tosses + 1) as f64, ups as f64);
    if coin.up <= coin.down { k - n * coin.up } else { n * coin.down - (n - k) }
}

/// The tail that lies away from the mean, by DiDonato and Morris's continued fraction for the
/// incomplete beta function. On this side all its terms are positive, so nothing cancels.
fn ln_far_tail(coin: &Coin, tosses: u64, ups: u64) -> f64 {
    if ups == tosses {
        return ln_exactly(coin, tosses, ups);
    }
    let (a, b, p) = (ups as f64, (tosses - ups + 1) as f64, coin.up);
    let lead = excess(coin, tosses, ups) + 1.0;

    // Lentz's method. The fraction ends at m = b, and converges long before if that is large.
    let mut fraction = a * lead / (a + 1.0);
    let mut forward = fraction;
    let mut backward = 0.0;
    for m in (1..=tosses - ups).map(|m| m as f64) {
        let shared = m * (b - m) * p / (a + 2.0 * m - 1.0);
        let top = shared * p * (a + m - 1.0) * (a + b + m - 1.0) / (a + 2.0 * m - 1.0);
        let bottom = m + shared + (a + m) * (lead + m * (1.0 + coin.down)) / (a + 2.0 * m + 1.0);
        forward = bottom + top / forward;
        backward = 1.0 / (bottom + top * backward);
        fraction *= forward * backward;
        if (forward * backward - 1.0).abs() < 2.0 * f64::EPSILON {
            break;
        }
    }
    ln_exactly(coin, tosses, ups) + (a * coin.down / fraction).ln()
}

/// `ln n!` less Stirling's formula for it.
fn stirling_error(n: f64) -> f64 {
    if n < 16.0 {
        return libm::lgamma(n + 1.0) - n * n.ln() + n - 0.5 * (TAU * n).ln();
    }
    let series = [1.0 / 1188.0, -1.0 / 1680.0, 1.0 / 1260.0, -1.0 / 360.0, 1.0 / 12.0];
    series.into_iter().fold(0.0, |sum, coefficient| sum / (n * n) + coefficient) / n
}

/// `seen × ln(seen / mean) + mean - seen`, by a series where those terms would cancel.
fn deviance(seen: f64, mean: f64) -> f64 {
    let gap = (seen - mean) / (seen + mean);
    if gap.abs() >= 0.1 {
        return seen * (seen / mean).ln() + mean - seen;
    }
    let series = (1..=8).rev().fold(0.0, |sum, j| (sum + 1.0 / f64::from(2 * j + 1)) * gap * gap);
    gap * (seen - mean + 2.0 * seen * series)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::machine::Probability;

    #[test]
    fn terms_and_tails_match_pascals_triangle() {
        for chance in ["1/2", "0.3", "0.97"] {
            let coin = Coin::new(chance.parse().unwrap());
            let mut row = vec![1.0];
            for tosses in 1..=120 {
                let at = |ups: usize| row.get(ups).copied().unwrap_or(0.0);
                let next = |ups: usize| at(ups) * coin.down + at(ups.wrapping_sub(1)) * coin.up;
                row = (0..=row.len()).map(next).collect();
                for (ups, term) in row.iter().enumerate() {
                    let tail: f64 = row[ups..].iter().sum();
                    assert!((ln_exactly(&coin, tosses, ups as u64) - term.ln()).abs() < 1e-12);
                    assert!((ln_at_least(&coin, tosses, ups as u64) - tail.ln()).abs() < 1e-12);
                }
            }
        }
    }

    #[test]
    fn an_odd_number_of_fair_tosses_splits_evenly_at_any_size() {
        for half in [5_000_000, 500_000_000, 500_000_000_000_000] {
            let tail = ln_at_least(&Coin::new(Probability::HALF), 2 * half + 1, half + 1).exp();
            assert!((tail - 0.5).abs() < 1e-11, "{half}: {tail}");
        }
    }
}
