//! What is known about a plan once its odds are computed.

use super::Likelihood;

/// The odds of a [`Book`](crate::Book).
#[derive(Clone, Debug, PartialEq)]
pub struct BookOdds {
    pub(crate) survive: Likelihood,
    pub(crate) race: Option<Race>,
    /// The mean final count, with no stop at the target. It may be infinite.
    pub(crate) expected_count: f64,
    pub(crate) median_life: Median,
    /// The chances over time, from reading 0 to the last.
    pub(crate) curve: Vec<Moment>,
}

impl BookOdds {
    /// The chance that anything is left after all the readings, with no stop at the target.
    pub fn survive(&self) -> f64 {
        self.survive.value
    }

    /// The chance of reaching the target within the readings, if there is a target.
    pub fn reach_target(&self) -> Option<f64> {
        self.race.map(|race| race.reached.value)
    }

    /// Whether both chances are exact. A distant target in bulk mode may get a close estimate.
    pub fn is_exact(&self) -> bool {
        self.race.is_none_or(|race| race.reached.is_exact())
    }
}

/// The three ways that a run with a target can stand after its readings, which sum to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Race {
    pub reached: Likelihood,
    pub ruined: Likelihood,
    pub still_reading: Likelihood,
    /// The chance of reaching the target with no limit on the readings.
    pub ever: Likelihood,
}

/// The reading by which half of all runs have lost everything, with no stop at a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Median {
    Exactly(u64),
    About(u64),
    /// It exists, but is over 10¹⁵.
    Vast,
    Never,
}

/// The chances after some of the readings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub reading: u64,
    /// Zero where there is no target.
    pub reached: f64,
    /// Everything is lost, and no target was reached first.
    pub ruined: f64,
}
