//! The odds of a roll: exact where the work allows, and sampled where it does not.

mod arithmetic;
mod attack;
mod bags;
mod binomial;
mod collective;
mod convolve;
mod effort;
mod fractions;
mod keep;
mod loops;
mod mass;
mod names;
mod one_die;
pub mod outcome_counts;
mod pool;
mod rounds;
mod sample;
mod solver;
pub mod steps;
mod table;
mod tallies;

pub use effort::{Effort, NoOdds, Work, is_endless};
pub use sample::sample;

use self::binomial::Binomial;
use self::mass::Mass;
use self::solver::Solver;
use super::syntax::condition::Condition;

use super::syntax::tree::Node;
use crate::base::budget;

/// What is cut from each end of a distribution that has no end.
const ENDLESS_TAIL: f64 = 1e-13;

/// The chance of each total of a roll.
#[derive(Clone, Debug, PartialEq)]
pub struct Odds {
    mass: Mass,
    mean: f64,
    samples: Option<u64>,
}

impl Odds {
    /// Whether the chances were worked out, to within 10⁻⁹, and not estimated from sample rolls.
    pub fn is_exact(&self) -> bool {
        self.samples.is_none()
    }

    /// Each total in rising order, with its chance. Totals too rare to matter may be left out.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (i64, f64)> + Clone {
        self.mass.entries().iter().copied()
    }

    /// The average total.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The chance of this total or more.
    pub fn at_least(&self, total: i64) -> f64 {
        self.chance_that(|other| other >= total)
    }

    /// The chance of this total or less.
    pub fn at_most(&self, total: i64) -> f64 {
        self.chance_that(|other| other <= total)
    }

    /// The exact odds, unless they need sampling or more work than `effort` has left.
    pub(crate) fn exact(tree: &Node, effort: &mut Effort) -> Result<Self, NoOdds> {
        let mut solver = Solver::new(effort.work_on(tree));
        let is_endless = solver.work.is_endless();
        let mass = solver.node(tree).filter(|mass| mass.len() > 0);
        drop(solver);
        let mut mass = mass.ok_or_else(|| effort.failure())?;
        let mean = mass.mean();
        if is_endless && mass.without_tails(ENDLESS_TAIL, ENDLESS_TAIL).len() < mass.len() {
            let (least, greatest) = crate::dice::syntax::bounds::ends(tree);
            let tail = |end: Option<i64>| if end.is_none() { ENDLESS_TAIL } else { 0.0 };
            mass.trim(tail(least), tail(greatest));
        }
        Ok(Self { mass, mean, samples: None })
    }

    /// From exact chances in any order. `None` if there are none.
    pub(crate) fn from_chances(chances: Vec<(i64, f64)>, is_endless: bool) -> Option<Self> {
        let mut mass = Some(Mass::gather(chances)).filter(|mass| mass.len() > 0)?;
        let mean = mass.mean();
        let tail = if is_endless { ENDLESS_TAIL } else { 0.0 };
        mass.trim(tail, tail);
        Some(Self { mass, mean, samples: None })
    }

    /// How many rolls the chances were counted from, if they were.
    pub(crate) fn samples(&self) -> Option<u64> {
        self.samples
    }

    pub(crate) fn entries(&self) -> &[(i64, f64)] {
        self.mass.entries()
    }

    pub(crate) fn chance_of(&self, condition: Condition) -> f64 {
        self.chance_that(|total| condition.holds(total))
    }

    /// Exactly 1 if every total passes the test, whatever rounding has done to their sum.
    pub(crate) fn chance_that(&self, test: impl Fn(i64) -> bool) -> f64 {
        let mut passing = 0.0;
        let mut failing = 0.0;
        for (total, chance) in self.iter() {
            *if test(total) { &mut passing } else { &mut failing } += chance;
        }
        passing / (passing + failing)
    }

    pub(crate) fn standard_deviation(&self) -> f64 {
        let square = |(total, chance): (i64, f64)| (total as f64 - self.mean).powi(2) * chance;
        self.iter().map(square).sum::<f64>().sqrt()
    }

    /// The narrowest run of totals that leaves no more than `tail` out at either end.
    pub(crate) fn middle(&self, tail: f64) -> (i64, i64) {
        // The margin keeps a tail of just this size from being decided by rounding.
        let kept = self.mass.without_tails(tail * (1.0 + 1e-9), tail * (1.0 + 1e-9));
        (self.entries()[kept.start].0, self.entries()[kept.end - 1].0)
    }

    /// The chances that a roll of these dice is above, equal to and below a roll of the others.
    pub(crate) fn against(&self, other: &Self) -> [f64; 3] {
        self.mass.against(&other.mass)
    }

    /// The mean of the highest of `count` such rolls, of the next, and so on.
    pub(crate) fn ranked_means(&self, count: usize) -> Vec<f64> {
        let mut binomial = Binomial::new(count, 1e-30);
        let mut means = vec![0.0; count];
        let mut below = 0.0_f64;
        let mut last = 0.0;
        // A roll of some rank has taken each step up that at least so many rolls have taken.
        for (total, chance) in self.iter() {
            budget::spend(20 * count);
            let likely = binomial.spread(count, (1.0 - below).max(0.0), below, count);
            let mut reaching = 0.0;
            for (rank, mean) in means.iter_mut().enumerate().rev() {
                reaching +=
                    if likely.contains(&(rank + 1)) { binomial.chances[rank + 1] } else { 0.0 };
                *mean += (total as f64 - last) * reaching;
            }
            (below, last) = (below + chance, total as f64);
        }
        means
    }
}
