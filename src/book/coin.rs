//! The chance to duplicate, in the forms that sampling and the odds need.

use rand_distr::{Binomial, Distribution};

use crate::base::random::Generator;
use crate::table::machine::Probability;

/// The coin that decides an object's fate.
///
/// Each figure is rounded from the exact fraction, because `1 - up` and `up - down` lose most of
/// their digits in just the cases where they matter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coin {
    chance: Probability,
    /// The chance to duplicate.
    pub(super) up: f64,
    /// The chance to destroy.
    pub(super) down: f64,
    /// `up - down`: what one toss gains on average.
    pub(super) drift: f64,
}

impl Coin {
    /// The coin that duplicates with this chance.
    pub fn new(chance: Probability) -> Self {
        let ups = chance.numerator();
        let whole = chance.denominator();
        let downs = whole - ups;
        let lead = ups.abs_diff(downs) as f64 / whole as f64;
        let drift = if ups < downs { -lead } else { lead };
        Self { chance, up: chance.to_f64(), down: downs as f64 / whole as f64, drift }
    }

    /// The count after one bulk reading to `count` objects, in constant time.
    pub fn toss_all(&self, count: u64, generator: &mut Generator) -> u64 {
        // Counting the rarer side keeps its chance at full precision.
        let rarer = Binomial::new(count, self.up.min(self.down))
            .expect("a probability lies from 0 to 1")
            .sample(generator.as_rng());
        2 * if self.up <= self.down { rarer } else { count - rarer }
    }

    /// Whether one object is duplicated.
    #[inline]
    pub(super) fn toss(&self, generator: &mut Generator) -> bool {
        generator.below_wide(self.chance.denominator()) < self.chance.numerator()
    }

    pub(super) fn chance(&self) -> Probability {
        self.chance
    }

    /// Whether it always falls the same way.
    pub(super) fn is_fixed(&self) -> bool {
        self.chance.denominator() == 1
    }

    /// The coin with its sides swapped.
    pub(super) fn flipped(&self) -> Self {
        Self::new(self.chance.complement())
    }

    /// `ln(down / up)`. In both modes `(down / up)^count` keeps its expected value over a reading.
    pub(super) fn ln_odds_against(&self) -> f64 {
        (self.drift.abs() / self.up.min(self.down)).ln_1p().copysign(-self.drift)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Seed;
    use crate::base::testing::assert_fits;
    use crate::book::odds::binomial::ln_at_least;

    /// Bands a third of a standard deviation wide, and the two tails, against the exact chances.
    #[test]
    fn a_bulk_reading_is_binomial_at_every_size_and_chance() {
        let mut generator = Seed::new("binomial").generator();
        for chance in ["1/2", "0.45", "0.9", "1e-9", "0.999999999"] {
            let coin = Coin::new(chance.parse().unwrap());
            for count in
                [1, 2, 19, 20, 21].into_iter().chain((2..=15).map(|power| 10_u64.pow(power)))
            {
                let mean = count as f64 * coin.up;
                let band = ((mean * coin.down).sqrt() / 3.0).max(1.0);
                let mut edges = vec![0];
                edges.extend((-10..=10).map(|step| (mean + f64::from(step) * band) as u64));
                edges.dedup();

                let mut seen = vec![0; edges.len()];
                for _ in 0..8_000 {
                    let kept = coin.toss_all(count, &mut generator) / 2;
                    seen[edges.partition_point(|&edge| edge <= kept) - 1] += 1;
                }
                edges.push(u64::MAX);
                let tails: Vec<_> =
                    edges.iter().map(|&edge| ln_at_least(&coin, count, edge).exp()).collect();
                assert_fits(seen.into_iter().zip(tails.windows(2).map(|pair| pair[0] - pair[1])));
            }
        }
    }

    #[test]
    fn the_last_digits_are_still_random_at_the_highest_count() {
        let coin = Coin::new(Probability::HALF);
        let mut generator = Seed::new("low").generator();
        let mut seen = [0; 16];
        for _ in 0..20_000 {
            seen[(coin.toss_all(crate::book::limits::MAX_COUNT, &mut generator) / 2 % 16)
                as usize] += 1;
        }
        assert_fits(seen.map(|times| (times, 1.0 / 16.0)));
    }
}
