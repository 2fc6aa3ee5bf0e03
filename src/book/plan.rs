//! What is asked of the book, and the check that it lies within the limits.

use std::fmt;

use super::coin::Coin;
use super::error::{BookError, Fault};
use super::work::Job;
use super::{BookOdds, BookRun, limits};
use crate::machine::Probability;
use crate::random::Seed;

/// How many objects one reading is made to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BookMode {
    /// One: the count goes up or down by 1.
    #[default]
    Standard,
    /// All of them, each with its own coin.
    Bulk,
}

impl fmt::Display for BookMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Standard => "standard",
            Self::Bulk => "bulk",
        })
    }
}

/// The book of duplication, set up for a run of readings.
///
/// Each reading duplicates an object or destroys it. The run ends after the last reading, when
/// nothing is left, or at the target.
///
/// ```
/// use oddtome::{Book, BookMode, Seed};
///
/// let book = Book::new(100).mode(BookMode::Bulk).target(50);
/// assert!((book.odds()?.reach_target().unwrap() - 0.0175431).abs() < 1e-7);
///
/// let run = book.read(&Seed::fresh())?;
/// println!("{} left, after a peak of {}", run.final_count(), run.peak_count());
/// # Ok::<(), oddtome::BookError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Book {
    readings: u64,
    mode: BookMode,
    start: u64,
    target: Option<u64>,
    min_length: u64,
    chance: Probability,
}

impl Book {
    /// Up to this many standard readings, from one object, at even odds.
    pub fn new(readings: u64) -> Self {
        let (mode, chance) = (BookMode::Standard, Probability::HALF);
        Self { readings, mode, start: 1, target: None, min_length: 0, chance }
    }

    /// Sets how many objects each reading is made to.
    pub fn mode(self, mode: BookMode) -> Self {
        Self { mode, ..self }
    }

    /// Sets the count before the first reading.
    pub fn start(self, start: u64) -> Self {
        Self { start, ..self }
    }

    /// Stops the run on reaching at least this many.
    pub fn target(self, target: u64) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Throws runs away until one has something left after this many readings.
    pub fn min_length(self, min_length: u64) -> Self {
        Self { min_length, ..self }
    }

    /// Sets the chance that a reading duplicates.
    pub fn chance(self, chance: Probability) -> Self {
        Self { chance, ..self }
    }

    /// Makes the run that belongs to this seed, in constant memory.
    ///
    /// # Errors
    ///
    /// If the settings disagree or are past a limit, or the minimum length is hopeless.
    pub fn read(&self, seed: &Seed) -> Result<BookRun, BookError> {
        Job::single(self.plan()?)?.read(seed, &mut |_| {})
    }

    /// Computes the odds, which take no account of a minimum length.
    ///
    /// # Errors
    ///
    /// If the settings disagree or are past a limit.
    pub fn odds(&self) -> Result<BookOdds, BookError> {
        Ok(self.plan()?.odds())
    }

    pub(crate) fn plan(&self) -> Result<Plan, BookError> {
        let Self { readings, mode, start, target, min_length, chance } = *self;
        let plan = Plan { readings, mode, start, target, min_length, coin: Coin::new(chance) };
        plan.check()?;
        Ok(plan)
    }
}

/// A [`Book`] whose settings agree with each other and lie within the limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    pub(super) readings: u64,
    pub(super) mode: BookMode,
    pub(super) start: u64,
    pub(super) target: Option<u64>,
    /// Zero where any run will do.
    pub(super) min_length: u64,
    pub(super) coin: Coin,
}

impl Plan {
    pub fn readings(&self) -> u64 {
        self.readings
    }

    pub fn mode(&self) -> BookMode {
        self.mode
    }

    pub fn start(&self) -> u64 {
        self.start
    }

    pub fn target(&self) -> Option<u64> {
        self.target
    }

    pub fn min_length(&self) -> Option<u64> {
        (self.min_length > 0).then_some(self.min_length)
    }

    pub fn chance(&self) -> Probability {
        self.coin.chance()
    }

    /// Whether a reading costs one random bit, rather than a whole draw.
    pub(super) fn takes_bits(&self) -> bool {
        self.mode == BookMode::Standard && self.chance() == Probability::HALF
    }

    /// The least count that ends a run from above.
    pub(super) fn ceiling(&self) -> u64 {
        self.target.unwrap_or(limits::COUNT + 1)
    }

    fn check(&self) -> Result<(), Fault> {
        let Self { readings, start, min_length, .. } = *self;
        if readings == 0 {
            return Err(Fault::Zero("The number of readings"));
        }
        if start == 0 {
            return Err(Fault::Zero("The start"));
        }
        let (what, limit) = match self.mode {
            _ if self.takes_bits() => ("readings", limits::FAIR_READINGS),
            BookMode::Standard => ("readings at uneven odds", limits::DRAWN_READINGS),
            BookMode::Bulk => ("readings in bulk", limits::DRAWN_READINGS),
        };
        at_most(what, limit, readings)?;
        at_most("the start", limits::START, start)?;
        if let Some(target) = self.target {
            at_most("the target", limits::COUNT, target)?;
            if target <= start {
                return Err(Fault::TargetTooLow { target, start });
            }
            if min_length > 0 {
                return Err(Fault::MinLengthWithTarget);
            }
        }
        if min_length > readings {
            return Err(Fault::MinLengthTooLong { min_length, readings });
        }
        let rarer = self.chance().min(self.chance().complement());
        if !self.coin.is_fixed() && rarer < Probability::share(1, limits::LONGEST_ODDS) {
            return Err(Fault::ExtremeChance(self.chance()));
        }
        Ok(())
    }
}

pub(super) fn at_most(what: &'static str, limit: u64, value: u64) -> Result<(), Fault> {
    if value > limit { Err(Fault::PastLimit { what, limit, value }) } else { Ok(()) }
}
