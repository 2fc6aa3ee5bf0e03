//! Many runs of one plan.

use std::cmp::Reverse;

use super::error::BookError;
use super::run::BookRun;
use super::trace::Trace;
use super::walk::BookEnding;
use super::work::Job;
use crate::random::Seed;

/// The first runs are kept for the graph: more would only be a blur.
const FAN_RUNS: u64 = 200;
const FAN_COLUMNS: usize = 128;
/// In bytes.
const MAX_STEM: usize = 64;

/// How a set of runs went.
#[derive(Clone, Debug)]
pub struct Trials {
    pub reached_target: u64,
    /// The run with the highest peak; among equals, the one that got there first.
    pub best: BookRun,
    /// With the same plan, this seed replays the best run.
    pub best_seed: Seed,
    pub fan: Vec<Trace>,
    /// Each run's final count, in rising order.
    finals: Vec<u64>,
    /// Each run's peak, in rising order.
    peaks: Vec<u64>,
}

impl Trials {
    pub fn runs(&self) -> u64 {
        self.finals.len() as u64
    }

    /// The runs that ended with anything left, at the target or not.
    pub fn survived(&self) -> u64 {
        at_least(&self.finals, 1)
    }

    /// The runs that got to this count or higher.
    pub fn peaked_at_least(&self, count: u64) -> u64 {
        at_least(&self.peaks, count)
    }

    /// The peak that this share of the runs got to, for a share above 0.
    pub fn peak_of_top(&self, share: f64) -> u64 {
        self.peaks[(self.peaks.len() as f64 * (1.0 - share)) as usize]
    }

    /// Each final count, lowest first, and the number of runs that ended with it.
    pub fn final_counts(&self) -> impl Iterator<Item = (u64, u64)> {
        self.finals.chunk_by(u64::eq).map(|equals| (equals[0], equals.len() as u64))
    }
}

fn at_least(sorted: &[u64], count: u64) -> u64 {
    (sorted.len() - sorted.partition_point(|&each| each < count)) as u64
}

/// What each run's seed begins with. It must be quick to hash, and survive being shown in a
/// message and typed back, so a long or ornate seed gives way to a plain word made from it.
fn stem(seed: &Seed) -> String {
    let text = seed.as_str();
    let is_plain = text.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
    if is_plain && text.len() <= MAX_STEM {
        return text.to_owned();
    }
    format!("{:016x}", seed.generator().next_word())
}

impl Job {
    /// Makes every run, each from a seed of its own: `seed-1`, `seed-2` and so on.
    pub fn trials(&self, seed: &Seed, progress: &mut dyn FnMut(f64)) -> Result<Trials, BookError> {
        let stem = stem(seed);
        let seed_of = |run: u64| Seed::new(format!("{stem}-{run}"));
        let mut meter = self.meter(progress);
        let (mut finals, mut peaks, mut fan) = (Vec::new(), Vec::new(), Vec::new());
        let (mut reached_target, mut best) = (0, (0, Reverse(0), Reverse(0)));
        for run in 1..=self.runs {
            let mut walk = self.pick(&seed_of(run), &mut meter)?;
            if run <= FAN_RUNS {
                fan.push(Trace::record(&mut walk, FAN_COLUMNS, &mut meter)?);
            } else {
                meter.advance(&mut walk, self.plan.readings)?;
            }
            finals.push(walk.now().count);
            peaks.push(walk.peak().count);
            reached_target += u64::from(walk.ending() == Some(BookEnding::Target));
            best = best.max((walk.peak().count, Reverse(walk.peak().reading), Reverse(run)));
        }
        finals.sort_unstable();
        peaks.sort_unstable();

        let (_, _, Reverse(best_run)) = best;
        let best_seed = seed_of(best_run);
        let best = self.read(&best_seed, &mut |_| {})?;
        Ok(Trials { reached_target, best, best_seed, fan, finals, peaks })
    }
}
