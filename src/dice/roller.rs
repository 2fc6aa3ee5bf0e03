//! Rolls a tree and keeps every die that it threw.
//!
//! The order in which numbers are drawn is part of what a seed means, and must not change.

use std::ops::Range;

use super::condition::Condition;
use super::die::{Die, End};
use super::error::DiceError;
use super::limits::DiceBudget;
use super::modifier::{Explosion, Modifier, Repeat, Selection};
use super::tree::{Count, Node, Pool};
use crate::budget::spend;
use crate::random::Generator;

/// Where faces come from: the generator, or a walk through every possibility.
pub trait Source {
    /// A number in `0..bound`.
    fn below(&mut self, bound: u64) -> u64;
}

impl Source for Generator {
    #[inline]
    fn below(&mut self, bound: u64) -> u64 {
        Generator::below(self, bound)
    }
}

/// One die on the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thrown {
    /// What it landed on.
    pub face: i64,
    /// What clamps, compounding and penetration made of that.
    pub value: i64,
    pub fate: Fate,
    pub exploded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Kept,
    Dropped,
    Rerolled,
}

impl Thrown {
    pub fn is_kept(&self) -> bool {
        self.fate == Fate::Kept
    }
}

/// The dice of one roll. Reusing a tray for the next roll spares its allocations.
#[derive(Clone, Debug, Default)]
pub struct Tray {
    dice: Vec<Thrown>,
    /// Each pool's share of `dice`, in the order rolled: a rolled count comes before its pool.
    pools: Vec<Range<usize>>,
    /// A pool's dice as they were before the modifier that is being applied.
    before: Vec<Thrown>,
    ranking: Vec<(i64, usize)>,
}

impl Tray {
    /// Clears the tray, rolls into it and returns the total.
    pub fn roll(
        &mut self,
        node: &Node,
        source: &mut impl Source,
        budget: &mut DiceBudget,
    ) -> Result<i64, DiceError> {
        self.dice.clear();
        self.pools.clear();
        let mut roller = Roller { tray: self, source, budget, handled: 0 };
        let total = roller.node(node);
        spend(10 * roller.handled);
        total
    }

    pub fn dice(&self) -> &[Thrown] {
        &self.dice
    }

    pub fn pools(&self) -> impl Iterator<Item = &[Thrown]> {
        self.pools.iter().map(|range| &self.dice[range.clone()])
    }

    fn select(&mut self, start: usize, selection: Selection) {
        let kept = self.dice.iter().enumerate().skip(start).filter(|(_, die)| die.is_kept());
        self.ranking.clear();
        self.ranking.extend(kept.map(|(index, die)| (die.value, index)));
        self.ranking.sort_unstable();
        let ranks = selection.ranks(self.ranking.len());
        for &(_, index) in self.ranking[..ranks.start].iter().chain(&self.ranking[ranks.end..]) {
            self.dice[index].fate = Fate::Dropped;
        }
    }
}

struct Roller<'a, S> {
    tray: &'a mut Tray,
    source: &'a mut S,
    budget: &'a mut DiceBudget,
    /// The nodes visited, and the dice that were thrown or met a modifier.
    handled: usize,
}

impl<S: Source> Roller<'_, S> {
    fn node(&mut self, node: &Node) -> Result<i64, DiceError> {
        // Parsing rules out overflow within the cap on dice, but a sample goes past that cap.
        let checked = |value: Option<i64>| value.ok_or_else(DiceError::overflow);
        self.handled += 1;
        match node {
            Node::Number(number) => Ok(*number),
            Node::Pool(pool) => self.pool(pool),
            Node::Brackets(inner) | Node::Labelled(inner, _) => self.node(inner),
            Node::Negate(inner) => checked(self.node(inner)?.checked_neg()),
            Node::Chain(first, steps) => steps.iter().try_fold(self.node(first)?, |left, step| {
                checked(step.operator.apply(left, self.node(&step.operand)?))
            }),
            Node::Call(function, first, others) => {
                let first = checked(function.start(self.node(first)?))?;
                others.iter().try_fold(first, |all, next| Ok(function.fold(all, self.node(next)?)))
            }
        }
    }

    fn pool(&mut self, pool: &Pool) -> Result<i64, DiceError> {
        let count = match &pool.count {
            Count::Fixed(count) => *count,
            Count::Rolled(count) => self.node(count)?,
        };
        let start = self.tray.dice.len();
        for _ in 0..count {
            let die = self.throw(pool.die)?;
            self.tray.dice.push(die);
        }
        for (index, &modifier) in pool.modifiers.iter().enumerate() {
            if let Modifier::Select(selection) = modifier {
                self.tray.select(start, selection);
                continue;
            }
            // Each die is laid out again, so that its rerolls and extra dice sit beside it.
            let mut before = std::mem::take(&mut self.tray.before);
            before.extend(self.tray.dice.drain(start..));
            for mut die in before.drain(..) {
                if die.is_kept() {
                    die = match modifier {
                        Modifier::Explode(condition, explosion) => {
                            self.explode(die, condition, explosion, pool, index)?
                        }
                        _ => self.reroll_or_clamp(die, modifier, pool.die)?,
                    };
                }
                self.tray.dice.push(die);
            }
            self.tray.before = before;
        }
        self.handled += (self.tray.dice.len() - start) * (1 + pool.modifiers.len());
        self.tray.pools.push(start..self.tray.dice.len());
        let kept = self.tray.dice[start..].iter().filter(|die| die.is_kept());
        Ok(kept.map(|die| pool.scoring.worth(die.value)).sum())
    }

    #[inline]
    fn throw(&mut self, die: Die) -> Result<Thrown, DiceError> {
        self.budget.spend_one()?;
        let face = match die {
            Die::SpareTens { spares, keep } => self.throw_with_spare_tens(spares, keep),
            _ => die.face(self.source.below(die.faces())),
        };
        Ok(Thrown { face, value: face, fate: Fate::Kept, exploded: false })
    }

    fn throw_with_spare_tens(&mut self, spares: u8, keep: End) -> i64 {
        let units = self.source.below(10);
        let mut result = || match 10 * self.source.below(10) + units {
            0 => 100,
            face => face.cast_signed(),
        };
        let mut kept = result();
        for _ in 0..spares {
            let mut face = result();
            if (face < kept) == (keep == End::Lowest) {
                std::mem::swap(&mut face, &mut kept);
            }
            self.tray.dice.push(Thrown { face, value: face, fate: Fate::Dropped, exploded: false });
        }
        kept
    }

    /// Lays down the dice that are rerolled and returns the one that stands.
    fn reroll_or_clamp(
        &mut self,
        mut die: Thrown,
        modifier: Modifier,
        kind: Die,
    ) -> Result<Thrown, DiceError> {
        match modifier {
            Modifier::Clamp(clamp) => die.value = clamp.apply(die.value),
            Modifier::Reroll(condition, repeat) => {
                while condition.holds(die.value) {
                    self.tray.dice.push(Thrown { fate: Fate::Rerolled, ..die });
                    die = self.throw(kind)?;
                    if repeat == Repeat::Once {
                        break;
                    }
                }
            }
            Modifier::Select(_) | Modifier::Explode(..) => {}
        }
        Ok(die)
    }

    /// Lays down the dice that explode and returns the last of the chain.
    fn explode(
        &mut self,
        mut die: Thrown,
        condition: Condition,
        explosion: Explosion,
        pool: &Pool,
        position: usize,
    ) -> Result<Thrown, DiceError> {
        let mut explodes = condition.holds(die.value);
        while explodes {
            die.exploded = true;
            if explosion != Explosion::Compound {
                self.tray.dice.push(die);
            }
            let mut extra = self.throw(pool.die)?;
            for &modifier in &pool.modifiers[..position] {
                extra = self.reroll_or_clamp(extra, modifier, pool.die)?;
            }
            explodes = explosion != Explosion::Once && condition.holds(extra.value);
            match explosion {
                Explosion::Compound => die.value += extra.value,
                _ => die = Thrown { value: extra.value - explosion.penalty(), ..extra },
            }
        }
        Ok(die)
    }
}
