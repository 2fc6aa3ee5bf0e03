//! How a run of rolls ranks among all that could have been, and whether a die's faces look fair.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::dice::{Forecast, Rolled, Verdict};

/// How often fair dice put some face outside the band, at most.
pub const UNUSUAL: f64 = 0.05;

/// All that is kept of some rolls.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub rolls: u64,
    /// The sum of each roll's mid-percentile, less a half.
    surplus: f64,
    /// The variance of the surplus, if the dice are fair.
    variance: f64,
    /// By the die's sides, how often each face came up.
    pub faces: BTreeMap<u8, Vec<u64>>,
}

impl Tally {
    /// A roll whose odds were only estimated gives its faces, but no rank.
    pub fn count(&mut self, rolled: &Rolled<'_>, forecast: Option<&Forecast>) {
        self.rolls += u64::from(rolled.roll.has_dice());
        for (sides, face) in rolled.faces().filter(|(sides, _)| matches!(sides, 2..=20 | 100)) {
            self.faces.entry(sides).or_insert_with(|| vec![0; sides.into()])
                [usize::from(face) - 1] += 1;
        }
        let Some(Forecast { totals, pass, outcomes, .. }) =
            forecast.filter(|it| it.totals.is_exact())
        else {
            return;
        };
        match (rolled.verdict(), *pass) {
            (Some(Verdict::Game { index, .. }), _) => {
                self.rank(index, outcomes.iter().map(|it| it.1).enumerate())
            }
            (Some(Verdict::Check { passed }), Some(pass)) => {
                self.rank(passed, [(false, 1.0 - pass), (true, pass)])
            }
            _ => {
                let sign = if rolled.roll.rolls_under() { -1 } else { 1 };
                self.rank(
                    sign * i128::from(rolled.total),
                    totals.iter().map(|(total, chance)| (sign * i128::from(total), chance)),
                );
            }
        }
    }

    /// Ranks what came up among all that could have, where greater is better.
    fn rank<T: Ord>(&mut self, result: T, chances: impl IntoIterator<Item = (T, f64)>) {
        let mut cubes = 0.0;
        for (other, chance) in chances {
            self.surplus += f64::from(result.cmp(&other) as i8) * chance / 2.0;
            cubes += chance.powi(3);
        }
        self.variance += (1.0 - cubes).max(0.0) / 12.0;
    }

    pub fn add(&mut self, other: &Self) {
        self.rolls += other.rolls;
        self.surplus += other.surplus;
        self.variance += other.variance;
        for (&sides, counts) in &other.faces {
            let sums = self.faces.entry(sides).or_insert_with(|| vec![0; sides.into()]);
            sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        }
    }

    /// The share of runs of these same rolls that would be less lucky, by the normal approximation.
    pub fn percentile(&self) -> f64 {
        if self.variance < 1e-12 {
            0.5
        } else {
            libm::erfc(-self.surplus / (2.0 * self.variance).sqrt()) / 2.0
        }
    }

    /// The faces of the die that was thrown most.
    pub fn commonest(&self) -> Option<Faces<'_>> {
        self.faces.values().map(|it| Faces(it)).max_by_key(|it| it.throws())
    }
}

/// How often each face of one die came up.
#[derive(Clone, Copy)]
pub struct Faces<'a>(pub &'a [u64]);

impl Faces<'_> {
    pub fn throws(self) -> u64 {
        self.0.iter().sum()
    }

    /// Koehler and Larntz's rule for when [`Self::fit`] can be trusted.
    pub fn are_enough(self) -> bool {
        self.throws() >= 10 && self.throws().saturating_pow(2) >= 10 * self.0.len() as u64
    }

    /// The chance that a fair die is at least this uneven, by Pearson's test.
    pub fn fit(self) -> f64 {
        let expected = self.throws() as f64 / self.0.len() as f64;
        let freedom = self.0.len() - 1;
        let half =
            self.0.iter().map(|&it| (it as f64 - expected).powi(2)).sum::<f64>() / expected / 2.0;
        if half == 0.0 {
            return 1.0;
        }
        // The tail of chi-squared gains one term for each two degrees of freedom.
        let term = |degrees: usize| {
            let shape = degrees as f64 / 2.0;
            libm::exp(shape * libm::log(half) - half - libm::lgamma(shape + 1.0))
        };
        let odd = if freedom % 2 == 1 { libm::erfc(half.sqrt()) } else { 0.0 };
        (odd + (freedom % 2..freedom).step_by(2).map(term).sum::<f64>()).min(1.0)
    }

    /// The least and the most that all the faces of a fair die stay between, unless it is [`UNUSUAL`].
    pub fn band(self) -> (u64, u64) {
        let throws = self.throws() as f64;
        let chance = 1.0 / self.0.len() as f64;
        let exactly = |count: u64| {
            let hits = count as f64;
            let misses = throws - count as f64;
            let ways =
                libm::lgamma(throws + 1.0) - libm::lgamma(hits + 1.0) - libm::lgamma(misses + 1.0);
            libm::exp(ways + hits * libm::log(chance) + misses * libm::log1p(-chance))
        };
        let end = |counts: &mut dyn Iterator<Item = u64>| {
            let mut tail = 0.0;
            let mut inside = counts.skip_while(|&count| {
                tail += exactly(count);
                tail <= UNUSUAL * chance / 2.0
            });
            inside.next().unwrap_or_default()
        };
        let mean = throws * chance;
        let reach = 10.0 * (throws * chance).sqrt() + 10.0;
        let counts = (mean - reach) as u64..=(mean + reach).min(throws) as u64;
        (end(&mut counts.clone()), end(&mut counts.rev()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Seed;
    use crate::base::testing::assert_fits;
    use crate::dice::{Effort, Script};

    /// Nights of so many rolls of this script.
    fn nights(script: &str, times: usize, nights: usize) -> Vec<Tally> {
        let script = Script::parse(script).unwrap();
        let mut generator = Seed::new("luck").generator();
        let forecasts = Vec::from_iter(
            script.rolls().iter().map(|roll| roll.exact_forecast(&mut Effort::quick()).ok()),
        );
        let mut night = |_| {
            let mut tally = Tally::default();
            for _ in 0..times {
                script
                    .roll(&mut generator)
                    .unwrap()
                    .iter()
                    .zip(&forecasts)
                    .for_each(|(rolled, forecast)| tally.count(rolled, forecast.as_ref()));
            }
            tally
        };
        (0..nights).map(&mut night).collect()
    }

    #[track_caller]
    fn assert_uniform(values: impl Iterator<Item = f64>) {
        let mut tenths = [0; 10];
        values.for_each(|it| tenths[((it * 10.0) as usize).min(9)] += 1);
        assert_fits(tenths.map(|count| (count, 0.1)));
    }

    #[test]
    fn under_fair_dice_the_percentile_and_the_fit_are_uniform() {
        let all = nights(
            "d20+5; d20 adv vs 17; d100 <= 30; fitd2; 4d20r1!!kh1; attack(d20 vs 12, d8)",
            20,
            1_500,
        );
        assert_uniform(all.iter().map(Tally::percentile));
        assert_uniform(all.iter().map(|it| it.commonest().unwrap().fit()));
        let strays = |faces: Faces<'_>| {
            faces.0.iter().any(|it| !(faces.band().0..=faces.band().1).contains(it))
        };
        assert!(
            (1..=75).contains(&all.iter().filter(|it| strays(it.commonest().unwrap())).count())
        );
    }

    #[test]
    fn a_d20_that_shows_20_a_tenth_of_the_time_is_caught_within_2000_throws() {
        let mut generator = Seed::new("loaded").generator();
        for _ in 0..200 {
            let mut counts = [0; 20];
            for _ in 0..2_000 {
                counts[if generator.below(10) == 0 { 19 } else { generator.below(19) as usize }] +=
                    1;
            }
            assert!(Faces(&counts).fit() < 0.001 && counts[19] > Faces(&counts).band().1);
        }
    }

    #[test]
    fn rolling_under_is_lucky_and_the_figures_are_the_textbooks() {
        for night in nights("d100 <= 50", 1, 20) {
            let is_low = night.faces[&100][..50].contains(&1);
            assert!(
                (night.percentile() - if is_low { 0.841_344_746 } else { 0.158_655_254 }).abs()
                    < 1e-9
            );
        }
        assert!((Faces(&[60, 40]).fit() - 0.045_500_264).abs() < 1e-9);
        assert!((Faces(&[20, 10, 0]).fit() - (-10.0_f64).exp()).abs() < 1e-12);
        assert_eq!(Faces(&[60, 40]).band(), (39, 61));
    }
}
