//! Many runs of one plan.

use std::cmp::Reverse;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use super::cost::Job;
use super::error::BookError;
use super::run::BookRun;
use super::trace::Trace;
use super::walk::BookEnding;
use crate::base::random::Seed;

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

/// What one thread's runs came to.
#[derive(Default)]
struct Part {
    finals: Vec<u64>,
    peaks: Vec<u64>,
    /// The runs that are kept for the graph, each with its number.
    fan: Vec<(u64, Trace)>,
    reached_target: u64,
    /// The peak, its reading and the run's number.
    best: (u64, Reverse<u64>, Reverse<u64>),
    readings: u64,
}

impl Job {
    /// Makes every run, each from a seed of its own: `seed-1`, `seed-2` and so on. The result is
    /// the same with any number of threads.
    pub fn trials(
        &self,
        seed: &Seed,
        threads: usize,
        progress: &mut dyn FnMut(f64),
    ) -> Result<Trials, BookError> {
        let stem = stem(seed);
        let seed_of = |run: u64| Seed::new(format!("{stem}-{run}"));
        // Runs differ greatly in length, so each thread comes back for a few more.
        let next = AtomicU64::new(1);
        let few = self.runs.div_ceil(1_000);
        let runs = || {
            let firsts = std::iter::repeat_with(|| next.fetch_add(few, Ordering::Relaxed));
            firsts.flat_map(|first| first..first + few).take_while(|&run| run <= self.runs)
        };
        let parts = thread::scope(|scope| {
            let other = |_| scope.spawn(|| self.part(runs(), seed_of, &mut |_| {}));
            let others = Vec::from_iter((1..threads.min(self.runs as usize)).map(other));
            let scale = 1.0 + others.len() as f64;
            let own = self.part(runs(), seed_of, &mut |share| progress((share * scale).min(1.0)));
            let others =
                others.into_iter().map(|it| it.join().unwrap_or_else(|cause| resume_unwind(cause)));
            std::iter::once(own).chain(others).collect::<Result<Vec<_>, _>>()
        })?;
        let mut all = parts.into_iter().reduce(Part::joined).unwrap_or_default();
        self.meter(&mut |_| {}).count(all.readings)?;
        all.finals.sort_unstable();
        all.peaks.sort_unstable();
        all.fan.sort_by_key(|&(run, _)| run);

        let Part { finals, peaks, fan, reached_target, best: (_, _, Reverse(best_run)), .. } = all;
        let best_seed = seed_of(best_run);
        let fan = fan.into_iter().map(|(_, trace)| trace).collect();
        let best = self.read(&best_seed, &mut |_| {})?;
        Ok(Trials { reached_target, best, best_seed, fan, finals, peaks })
    }

    fn part(
        &self,
        runs: impl Iterator<Item = u64>,
        seed_of: impl Fn(u64) -> Seed,
        progress: &mut dyn FnMut(f64),
    ) -> Result<Part, BookError> {
        let mut part = Part::default();
        let mut meter = self.meter(progress);
        for run in runs {
            let mut walk = self.pick(&seed_of(run), &mut meter)?;
            if run <= FAN_RUNS {
                part.fan.push((run, Trace::record(&mut walk, FAN_COLUMNS, &mut meter)?));
            } else {
                meter.advance(&mut walk, self.plan.readings)?;
            }
            part.finals.push(walk.now().count);
            part.peaks.push(walk.peak().count);
            part.reached_target += u64::from(walk.ending() == Some(BookEnding::Target));
            part.best =
                part.best.max((walk.peak().count, Reverse(walk.peak().reading), Reverse(run)));
        }
        Ok(Part { readings: meter.done, ..part })
    }
}

impl Part {
    fn joined(mut self, other: Self) -> Self {
        self.finals.extend(other.finals);
        self.peaks.extend(other.peaks);
        self.fan.extend(other.fan);
        self.reached_target += other.reached_target;
        self.best = self.best.max(other.best);
        self.readings += other.readings;
        self
    }
}
