//! What is asked of the book, before any of it is checked.

use super::coin::Coin;
use super::cost::Job;
use super::error::BookError;
use super::odds::BookOdds;
use super::plan::{BookMode, Plan};
use super::run::BookRun;
use crate::base::random::Seed;
use crate::table::machine::Probability;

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
        let mode = BookMode::Standard;
        let chance = Probability::HALF;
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
