//! How much work odds are worth before an estimate will do. It is counted in steps and not in time,
//! so that the same roll is exact, or not, on every machine.

use crate::base::budget::Allowance;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::modifier::{Explosion, Modifier};
use crate::dice::syntax::tree::Node;

/// The most totals that a distribution may have.
pub const MAX_VALUES: usize = 1_000_000;

/// What one command may still spend on odds.
#[derive(Clone, Debug)]
pub struct Effort {
    /// A step is about one multiplication and addition.
    steps: Allowance,
    /// How many dice an estimate may throw.
    pub sample_dice: u64,
    /// What the work in hand has found, and how many numbers it has kept.
    fault: Option<DiceError>,
    kept: usize,
}

impl Effort {
    /// For the odds that come with a roll, which must not hold it up.
    pub const fn quick() -> Self {
        Self::of(Allowance::new(100_000_000, 1), 1_000_000)
    }

    /// For odds that were asked for.
    pub const fn thorough() -> Self {
        Self::of(Allowance::new(4_000_000_000, 1), 30_000_000)
    }

    /// An equal share of this, for one of several rolls.
    pub fn split(&self, among: usize) -> Self {
        Self::of(self.steps.share(among), self.sample_dice / among.max(1) as u64)
    }

    const fn of(steps: Allowance, sample_dice: u64) -> Self {
        Self { steps, sample_dice, fault: None, kept: 0 }
    }

    pub(in crate::dice) fn work(&mut self) -> Work<'_> {
        self.fault = None;
        self.kept = 0;
        Work { effort: self, is_endless: false }
    }

    pub(super) fn work_on(&mut self, tree: &Node) -> Work<'_> {
        Work { is_endless: is_endless(tree), ..self.work() }
    }

    /// Why the latest work gave its tree up.
    pub(super) fn failure(&mut self) -> NoOdds {
        self.fault.take().map_or(NoOdds::TooMuchWork, NoOdds::Fault)
    }
}

/// Why a roll has no odds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoOdds {
    TooMuchWork,
    /// There is some chance that the roll itself fails so.
    Fault(DiceError),
}

/// The work on one tree. Whatever returns `None` for want of it gives the tree up.
pub struct Work<'a> {
    effort: &'a mut Effort,
    is_endless: bool,
}

impl Work<'_> {
    /// The steps charged for handling one entry of a list of totals, as in sorting it.
    pub const PER_ENTRY: usize = 40;

    #[inline]
    pub fn spend(&mut self, count: usize, steps_each: usize) -> Option<()> {
        self.effort.steps.spend(count.checked_mul(steps_each)?)
    }

    /// Counts numbers that are remembered until the work ends. `None` if there are too many.
    pub fn keep(&mut self, numbers: usize) -> Option<()> {
        self.effort.kept += numbers;
        (self.effort.kept <= 3 * MAX_VALUES).then_some(())
    }

    /// Gives the tree up, since a roll of it can end in this error.
    #[cold]
    pub fn fail<T>(&mut self, fault: DiceError) -> Option<T> {
        self.effort.fault = Some(fault);
        None
    }

    /// The same work, for a tree that is a part of it.
    pub fn on(&mut self, tree: &Node) -> Work<'_> {
        Work { effort: self.effort, is_endless: is_endless(tree) }
    }

    /// Whether explosions, rounds or a loop may give the tree totals without end.
    pub fn is_endless(&self) -> bool {
        self.is_endless
    }

    /// The chance that may be cut from an end of a distribution of this many totals.
    ///
    /// A short, finite one keeps all that can be multiplied without underflow, which is slow.
    pub fn negligible(&self, totals: usize) -> f64 {
        if self.is_endless || totals > 10_000 { 1e-20 } else { 1e-150 }
    }

    /// The chance below which a case is not followed, in a pool of so many dice.
    pub fn negligible_among(&self, dice: usize) -> f64 {
        if dice <= 50 { self.negligible(0) } else { 1e-25 }
    }
}

pub fn is_endless(tree: &Node) -> bool {
    let chains = |modifier: &Modifier| matches!(modifier, Modifier::Explode(_, how) if *how != Explosion::Once);
    tree.has(|node| match node {
        Node::Pool(pool) => pool.modifiers.iter().any(chains),
        _ => matches!(node, Node::Rounds { .. } | Node::Loop(_)),
    })
}
