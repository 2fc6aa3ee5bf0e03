//! What a request will cost before it starts, and what it has cost so far.

use super::error::{BookError, Fault};
use super::limits;
use super::plan::{Plan, at_most};
use super::walk::{BookEnding, Walk};
use crate::base::random::Seed;

/// Readings between two reports of progress: some tens of milliseconds at the slowest.
const STRETCH: u64 = 1 << 20;

/// One run or many of a plan, known to be affordable.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    pub(super) plan: Plan,
    pub(super) runs: u64,
    /// The readings expected over all runs and retries; for a light job, only a bound on them.
    readings: f64,
}

impl Job {
    pub fn single(plan: Plan) -> Result<Self, BookError> {
        Self::repeated(plan, 1)
    }

    pub fn repeated(plan: Plan, runs: u64) -> Result<Self, BookError> {
        if runs == 0 {
            return Err(Fault::Zero("The number of runs").into());
        }
        at_most("runs", limits::MAX_RUNS, runs)?;

        let min_length = plan.min_length;
        let limit = work_limit(&plan);
        let chance = plan.chance_to_be_picked().value;
        if chance == 0.0 && plan.coin.is_fixed() {
            return Err(Fault::Doomed { min_length }.into());
        }
        // A run takes 1 / chance attempts, each as long on average as a run that is not picked.
        let mut each = plan.readings as f64 / chance;
        let is_sure_to_fit = each * runs as f64 <= quick_limit(&plan);
        if !is_sure_to_fit && (runs > 1 || min_length > 0) {
            each = plan.expected_length() / chance;
        }
        let expected = each * runs as f64;
        match (limit as f64 / each) as u64 {
            _ if expected <= limit as f64 => Ok(Self { plan, runs, readings: expected }),
            0 => Err(Fault::Hopeless { min_length, chance, expected: each, limit }.into()),
            affordable => Err(Fault::TooMuchWork { runs, expected, limit, affordable }.into()),
        }
    }

    /// Whether it takes no more than a few milliseconds.
    pub fn is_quick(&self) -> bool {
        self.readings <= quick_limit(&self.plan) && self.runs <= 10_000
    }

    /// Whether the ledger up to this reading takes no more than some tens of milliseconds.
    pub fn replays_quickly(&self, reading: u64) -> bool {
        let readings = if self.plan.min_length > 0 { self.readings } else { reading as f64 };
        readings <= quick_limit(&self.plan) * if self.plan.takes_bits() { 101.0 } else { 4.0 }
    }

    pub(super) fn meter<'a>(&self, progress: &'a mut dyn FnMut(f64)) -> Meter<'a> {
        let limit = work_limit(&self.plan) * limits::MAX_OVERRUN;
        Meter { done: 0, expected: self.readings, limit, progress }
    }

    /// The start of the first run in the seed's stream that lasts the minimum length.
    ///
    /// Throwing whole runs away leaves exactly the conditional distribution.
    pub(super) fn pick(&self, seed: &Seed, meter: &mut Meter) -> Result<Walk, BookError> {
        let mut walk = Walk::new(&self.plan, seed.generator());
        loop {
            let start = walk.clone();
            meter.advance(&mut walk, self.plan.min_length)?;
            if walk.ending() != Some(BookEnding::Destroyed) {
                return Ok(start);
            }
            walk.restart();
        }
    }
}

fn work_limit(plan: &Plan) -> u64 {
    if plan.takes_bits() { limits::MAX_FAIR_WORK } else { limits::MAX_DRAWN_WORK }
}

fn quick_limit(plan: &Plan) -> f64 {
    work_limit(plan) as f64 / 1_000.0
}

/// Counts readings, reports the share that is done, and stops a search that has gone on too long.
pub(super) struct Meter<'a> {
    pub done: u64,
    expected: f64,
    limit: u64,
    progress: &'a mut dyn FnMut(f64),
}

impl Meter<'_> {
    /// Makes up to this many readings.
    pub fn advance(&mut self, walk: &mut Walk, mut readings: u64) -> Result<(), BookError> {
        while readings > 0 && walk.ending().is_none() {
            let before = walk.now().reading;
            walk.advance(readings.min(STRETCH));
            let made = walk.now().reading - before;
            readings -= made;
            self.count(made)?;
        }
        Ok(())
    }

    pub fn count(&mut self, readings: u64) -> Result<(), Fault> {
        let stretches = self.done / STRETCH;
        self.done += readings;
        if self.done > self.limit {
            return Err(Fault::Overrun(self.limit));
        }
        if self.done / STRETCH > stretches {
            (self.progress)((self.done as f64 / self.expected).min(1.0));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::book::Book;

    #[test]
    fn progress_rises_to_the_whole() {
        let job = Job::single(Book::new(8 * STRETCH).start(1_000_000).plan().unwrap()).unwrap();
        let mut shares = Vec::new();
        job.read(&Seed::new("progress"), &mut |share| shares.push(share * 8.0)).unwrap();
        assert_eq!(shares, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
    }

    #[test]
    fn an_unlucky_search_is_given_up() {
        let job = Job::single(Book::new(100_000).min_length(100_000).plan().unwrap()).unwrap();
        let mut ignore = |_| {};
        let mut meter = job.meter(&mut ignore);
        assert_eq!(meter.limit, 200_000_000_000);
        meter.limit = 1_000;
        let error = job.pick(&Seed::new("unlucky"), &mut meter).err();
        assert_eq!(error, Some(Fault::Overrun(1_000).into()));
    }
}
