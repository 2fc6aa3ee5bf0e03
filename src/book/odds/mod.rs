//! The odds of a plan: computed, never simulated.

mod answer;
pub(super) mod binomial;
mod chain;
mod estimate;
mod likelihood;
mod lineage;
mod model;
mod split;
mod standard;
#[cfg(test)]
mod tests;

use std::iter;

use answer::Moment;
pub use answer::{BookOdds, Median, Race};
use chain::least;
use likelihood::Basis;
pub use likelihood::Likelihood;
use model::{Course, Survival};
use split::{ROUNDING, Split};

use super::limits;
use super::plan::{BookMode, Plan};

/// Multiplications that the odds may spend on an exact race in bulk: about 0.2 s and 20 MB.
const MAX_WORK: u64 = 400_000_000;
/// The same for a figure that is only a remark in a reply.
const MAX_REMARK_WORK: u64 = 1_000_000;
/// Up to this target the full budget is enough to follow a race in bulk to its very end.
const SETTLING_TARGET: u64 = 400;

/// How far an estimate may be out, late in a race.
const ESTIMATE_ERROR: f64 = 2e-3;
/// Only the runs that reach the target are estimated, so the error is within this share of them.
const ESTIMATE_SHARE: f64 = 0.05;

impl Plan {
    pub fn odds(&self) -> BookOdds {
        let survival = Survival::of(self);
        let course = self.target.map(|target| {
            let follow = if target <= SETTLING_TARGET { u64::MAX } else { self.readings };
            Course::of(self, target, follow, MAX_WORK)
        });
        let moment = |reading| {
            let Split { reached, ruined } = match &course {
                Some(course) => course.after(reading),
                None => Split { reached: 0.0, ruined: 1.0 - survival.after(reading) },
            };
            Moment { reading, reached, ruined }
        };
        BookOdds {
            survive: self.survival(),
            race: self.target.zip(course.as_ref()).map(|(target, it)| self.race(target, it)),
            expected_count: self.expected_count(),
            median_life: self.median_life(&survival),
            curve: sample_readings(self.readings).map(moment).collect(),
        }
    }

    /// Whether [`Self::odds`] takes no more than some tens of milliseconds.
    pub fn has_quick_odds(&self) -> bool {
        let is_small = self.readings <= 1_000_000 && self.target.is_none_or(|target| target <= 200);
        self.mode == BookMode::Standard || is_small
    }

    /// The chance that a picked run has anything left, given the chance for any run.
    pub fn given_picked(&self, survive: Likelihood) -> Likelihood {
        if self.min_length == self.readings {
            return Likelihood { value: 1.0, basis: Basis::Rules };
        }
        Likelihood { value: (survive.value / self.chance_to_be_picked().value).min(1.0), ..survive }
    }

    /// The chance that a run gets to `count`, with no minimum length. It is cheap to find.
    ///
    /// A run that was stopped counts as having got to any count beyond where it stopped.
    pub fn chance_to_reach(&self, count: u64) -> Likelihood {
        let count = count.min(self.ceiling());
        if count <= self.start {
            return Likelihood { value: 1.0, basis: Basis::Rules };
        }
        self.race(count, &Course::of(self, count, self.readings, MAX_REMARK_WORK)).reached
    }

    /// The chance that a run lasts the minimum length.
    pub fn chance_to_be_picked(&self) -> Likelihood {
        self.chance_to_last(self.min_length)
    }

    /// The chance that anything is left after so many readings, with no target. It is cheap to find.
    pub fn chance_to_last(&self, readings: u64) -> Likelihood {
        self.lasting(readings, if readings == 0 { 1.0 } else { Survival::of(self).after(readings) })
    }

    /// The mean number of readings in a run that is not picked, to about 1 in 1,000.
    pub(super) fn expected_length(&self) -> f64 {
        let course = Course::of(self, self.ceiling(), self.readings, MAX_REMARK_WORK);
        // The sum of the chances that each reading is made, by the trapezium rule.
        let made: Vec<_> = (sample_readings(self.readings - 1))
            .map(|reading| (reading as f64, course.after(reading).undecided()))
            .collect();
        let between = |&[(from, first), (to, last)]: &[(f64, f64); 2]| {
            (to - from - 1.0) * first.midpoint(last) + last
        };
        1.0 + made.array_windows().map(between).sum::<f64>()
    }

    fn survival(&self) -> Likelihood {
        let value = match self.mode {
            BookMode::Bulk => lineage::exact_survival(&self.coin, self.start, self.readings),
            BookMode::Standard => Survival::of(self).after(self.readings),
        };
        self.lasting(self.readings, value)
    }

    /// `value` as the chance of lasting these readings.
    fn lasting(&self, readings: u64, value: f64) -> Likelihood {
        let is_sure = self.coin.is_fixed() || readings < model::soonest_ruin(self);
        Likelihood { value, basis: if is_sure { Basis::Rules } else { Basis::Computed } }
    }

    fn race(&self, target: u64, course: &Course) -> Race {
        let likelihood = |value, is_sure: bool, readings| {
            let basis = match course.is_exact_after(readings) {
                _ if is_sure || self.coin.is_fixed() => Basis::Rules,
                true => Basis::Computed,
                false => Basis::Estimated,
            };
            Likelihood { value, basis }
        };
        let readings = self.readings;
        let split = course.after(self.readings);
        let cannot_reach = readings < model::soonest(self, target);
        let cannot_lose = readings < model::soonest_ruin(self);
        let is_forced = target == 2 || (cannot_reach && cannot_lose);
        let mut still_reading = likelihood(split.undecided(), is_forced, readings);
        let error = match still_reading.basis {
            Basis::Estimated => (course.ever() * ESTIMATE_SHARE).clamp(ROUNDING, ESTIMATE_ERROR),
            _ => ROUNDING,
        };
        if still_reading.basis != Basis::Rules && still_reading.value <= error {
            still_reading.basis = Basis::Negligible;
        }
        Race {
            reached: likelihood(
                if cannot_reach { 0.0 } else { split.reached },
                cannot_reach,
                readings,
            ),
            ruined: likelihood(split.ruined, cannot_lose, readings),
            still_reading,
            ever: likelihood(course.ever(), false, u64::MAX),
        }
    }

    fn expected_count(&self) -> f64 {
        let start = self.start as f64;
        let readings = self.readings as f64;
        let drift = self.coin.drift;
        match self.mode {
            BookMode::Bulk => start * (readings * drift.ln_1p()).exp(),
            BookMode::Standard if self.coin.is_fixed() => (start + readings * drift).max(0.0),
            BookMode::Standard => standard::expected_count(&self.coin, self.start, self.readings),
        }
    }

    fn median_life(&self, survival: &Survival) -> Median {
        // Exactly a half is common: one object has it at the first reading.
        let ever_ruined = (self.start as f64 * self.coin.ln_odds_against()).exp();
        if ever_ruined <= 0.5 + ROUNDING {
            return Median::Never;
        }
        let is_past = |reading| survival.after(reading) <= 0.5 + ROUNDING;
        let mut bounds = (0..=limits::MAX_COUNT.ilog10()).map(|power| 10_u64.pow(power));
        let Some(bound) = bounds.find(|&bound| is_past(bound)) else { return Median::Vast };
        let median = least(bound / 10, bound, is_past);
        let exact_until = match self.mode {
            BookMode::Standard => limits::MAX_FAIR_READINGS,
            BookMode::Bulk => lineage::TABULATED,
        };
        if median <= exact_until { Median::Exactly(median) } else { Median::About(median) }
    }
}

/// Every early reading, then ever fewer, up to the last: even steps on a logarithmic axis.
fn sample_readings(last: u64) -> impl Iterator<Item = u64> {
    iter::successors(Some(0), move |&reading| {
        (reading < last).then(|| last.min(reading + (reading / 25).max(1)))
    })
}
