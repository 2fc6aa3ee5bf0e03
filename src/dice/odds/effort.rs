//! How much work odds are worth before an estimate will do. It is counted in steps and not in time,
//! so that the same roll is exact, or not, on every machine.

use crate::base::budget::Allowance;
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
}

impl Effort {
    /// For the odds that come with a roll, which must not hold it up.
    pub const fn quick() -> Self {
        Self { steps: Allowance::new(100_000_000, 1), sample_dice: 1_000_000 }
    }

    /// For odds that were asked for.
    pub const fn thorough() -> Self {
        Self { steps: Allowance::new(4_000_000_000, 1), sample_dice: 30_000_000 }
    }

    /// An equal share of this, for one of several rolls.
    pub fn split(&self, among: usize) -> Self {
        Self { steps: self.steps.share(among), sample_dice: self.sample_dice / among.max(1) as u64 }
    }

    /// `None` if there are not so many steps left.
    pub fn spend(&mut self, count: usize, steps_each: usize) -> Option<()> {
        Work { steps: &mut self.steps, is_endless: false }.spend(count, steps_each)
    }

    pub(super) fn work_on(&mut self, tree: &Node) -> Work<'_> {
        Work { steps: &mut self.steps, is_endless: is_endless(tree) }
    }
}

/// The work on one tree. Whatever returns `None` for want of it gives the tree up.
pub struct Work<'a> {
    steps: &'a mut Allowance,
    is_endless: bool,
}

impl Work<'_> {
    /// The steps charged for handling one entry of a list of totals, as in sorting it.
    pub const PER_ENTRY: usize = 40;

    #[inline]
    pub fn spend(&mut self, count: usize, steps_each: usize) -> Option<()> {
        self.steps.spend(count.checked_mul(steps_each)?)
    }

    /// Whether explosions or rounds may give the tree totals without end.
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
        _ => matches!(node, Node::Rounds { .. }),
    })
}
