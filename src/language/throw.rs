//! Throws one pool, and keeps every die.
//!
//! The order in which numbers are drawn is part of what a seed means, and must not change.

use std::ops::Range;

use super::condition::Condition;
use super::die::{Die, End};
use super::error::DiceError;
use super::limits::DiceBudget;
use super::modifier::{Explosion, Modifier, Repeat, Selection};
use super::tree::Pool;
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
    fn showing(face: i64) -> Self {
        Self { face, value: face, fate: Fate::Kept, exploded: false }
    }

    pub fn is_kept(&self) -> bool {
        self.fate == Fate::Kept
    }
}

/// The dice of one roll, pool after pool.
#[derive(Clone, Debug, Default)]
pub struct Pools {
    pub dice: Vec<Thrown>,
    /// Each pool's share of `dice`, in the order rolled: a rolled count comes before its pool.
    shares: Vec<Range<usize>>,
    /// A pool's dice as they were before the modifier that is being applied.
    before: Vec<Thrown>,
    ranking: Vec<(i64, usize)>,
}

impl Pools {
    pub fn clear(&mut self) {
        self.dice.clear();
        self.shares.clear();
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[Thrown]> {
        self.shares.iter().map(|range| &self.dice[range.clone()])
    }

    /// The values that the latest pool kept.
    pub fn last_kept(&self) -> impl Iterator<Item = i64> {
        self.iter().next_back().into_iter().flatten().filter(|it| it.is_kept()).map(|it| it.value)
    }

    /// Lays values down as a pool of their own, to choose among them.
    pub fn choose(&mut self, values: Vec<i64>, selections: &[Selection]) {
        let start = self.dice.len();
        self.dice.extend(values.into_iter().map(Thrown::showing));
        selections.iter().for_each(|&selection| self.select(start, selection));
        self.shares.push(start..self.dice.len());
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

pub struct Thrower<'a, S> {
    pub pools: &'a mut Pools,
    pub source: &'a mut S,
    pub budget: &'a mut DiceBudget,
}

impl<S: Source> Thrower<'_, S> {
    /// Throws `count` of the pool's dice, for their total.
    pub fn pool(&mut self, pool: &Pool, count: i64) -> Result<i64, DiceError> {
        let start = self.pools.dice.len();
        for _ in 0..count {
            let die = self.throw(&pool.die)?;
            self.pools.dice.push(die);
        }
        for (index, &modifier) in pool.modifiers.iter().enumerate() {
            if let Modifier::Select(selection) = modifier {
                self.pools.select(start, selection);
                continue;
            }
            // Each die is laid out again, so that its rerolls and extra dice sit beside it.
            let mut before = std::mem::take(&mut self.pools.before);
            before.extend(self.pools.dice.drain(start..));
            for mut die in before.drain(..) {
                if die.is_kept() {
                    die = match modifier {
                        Modifier::Explode(condition, explosion) => {
                            self.explode(die, condition, explosion, pool, index)?
                        }
                        _ => self.reroll_or_clamp(die, modifier, &pool.die)?,
                    };
                }
                self.pools.dice.push(die);
            }
            self.pools.before = before;
        }
        self.pools.shares.push(start..self.pools.dice.len());
        let kept = self.pools.dice[start..].iter().filter(|die| die.is_kept());
        Ok(kept.map(|die| pool.scoring.worth(die.value)).sum())
    }

    #[inline]
    fn throw(&mut self, die: &Die) -> Result<Thrown, DiceError> {
        self.budget.spend_one()?;
        let face = match *die {
            Die::SpareTens { spares, keep } => self.throw_with_spare_tens(spares, keep),
            _ => die.face(self.source.below(die.faces())),
        };
        Ok(Thrown::showing(face))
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
            self.pools.dice.push(Thrown { fate: Fate::Dropped, ..Thrown::showing(face) });
        }
        kept
    }

    /// Lays down the dice that are rerolled and returns the one that stands.
    fn reroll_or_clamp(
        &mut self,
        mut die: Thrown,
        modifier: Modifier,
        kind: &Die,
    ) -> Result<Thrown, DiceError> {
        match modifier {
            Modifier::Clamp(clamp) => die.value = clamp.apply(die.value),
            Modifier::Reroll(condition, repeat) => {
                while condition.holds(die.value) {
                    self.pools.dice.push(Thrown { fate: Fate::Rerolled, ..die });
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
                self.pools.dice.push(die);
            }
            let mut extra = self.throw(&pool.die)?;
            for &modifier in &pool.modifiers[..position] {
                extra = self.reroll_or_clamp(extra, modifier, &pool.die)?;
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
