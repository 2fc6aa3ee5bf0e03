//! Throws one pool, and keeps every die.
//!
//! The order in which numbers are drawn is part of what a seed means, and must not change.

use std::ops::Range;

use crate::base::random::Generator;
use crate::dice::syntax::die::{Die, End};
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::limits::DiceBudget;
use crate::dice::syntax::modifier::{Explosion, Modifier, Repeat, Scoring, Selection};
use crate::dice::syntax::tree::Pool;
use crate::dice::syntax::trigger::Trigger;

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
    /// Thrown for a die that imploded.
    Subtracted,
}

impl Thrown {
    fn showing(face: i64) -> Self {
        Self { face, value: face, fate: Fate::Kept, exploded: false }
    }

    pub fn is_kept(&self) -> bool {
        self.fate == Fate::Kept
    }
}

/// What one pool's dice come to.
pub fn total(dice: &[Thrown], scoring: &Scoring) -> i64 {
    let worth = |die: &Thrown| match die.fate {
        Fate::Kept => scoring.worth(die.value),
        Fate::Subtracted => -die.value,
        Fate::Dropped | Fate::Rerolled => 0,
    };
    let showing = |face| dice.iter().filter(|die| die.is_kept() && die.value == face).count();
    let excused = scoring.excuses.then(|| Scoring::EXCUSING.map(showing).into_iter().min());
    dice.iter().map(worth).fold(excused.flatten().unwrap_or(0) as i64, i64::saturating_add)
}

/// The dice of one roll, pool after pool.
#[derive(Clone, Debug, Default)]
pub struct Pools {
    pub dice: Vec<Thrown>,
    /// The sides and the face of every throw of a small numbered die, whatever became of it.
    pub throws: Vec<(u8, u8)>,
    /// Each pool's share of `dice`, in the order rolled: a rolled count comes before its pool.
    shares: Vec<Range<usize>>,
    /// A pool's dice as they were before the modifier that is being applied.
    before: Vec<Thrown>,
    ranking: Vec<(i64, usize)>,
}

impl Pools {
    pub fn clear(&mut self) {
        self.dice.clear();
        self.throws.clear();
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
        selections.iter().for_each(|&selection| self.select(start, selection, Fate::Dropped));
        self.shares.push(start..self.dice.len());
    }

    /// Gives this fate to the dice that do not stay.
    fn select(&mut self, start: usize, selection: Selection, fate: Fate) {
        if let Some((trigger, stays)) = selection.by_value() {
            let kept = self.dice[start..].iter_mut().filter(|die| die.is_kept());
            return kept
                .filter(|die| trigger.holds(die.value) != stays)
                .for_each(|it| it.fate = fate);
        }
        let kept = self.dice.iter().enumerate().skip(start).filter(|(_, die)| die.is_kept());
        self.ranking.clear();
        self.ranking.extend(kept.map(|(index, die)| (die.value, index)));
        self.ranking.sort_unstable();
        let ranks = selection.ranks(self.ranking.len());
        for &(_, index) in self.ranking[..ranks.start].iter().chain(&self.ranking[ranks.end..]) {
            self.dice[index].fate = fate;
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
        self.add(&pool.die, count.max(0) as usize, Fate::Kept)?;
        for (position, &modifier) in pool.modifiers.iter().enumerate() {
            let picked = |pools: &Pools, trigger: Trigger| {
                pools.dice[start..]
                    .iter()
                    .filter(|it| it.is_kept() && trigger.holds(it.value))
                    .count()
            };
            match modifier {
                Modifier::Select(selection) => self.pools.select(start, selection, Fate::Dropped),
                Modifier::RerollRanked(end, number) => {
                    let kept = self.pools.dice[start..].iter().filter(|it| it.is_kept()).count();
                    self.pools.select(start, Selection::Drop(end, number), Fate::Rerolled);
                    self.add(&pool.die, number.min(kept), Fate::Kept)?;
                }
                Modifier::RerollAtMost(trigger, most) => {
                    let dice = self.pools.dice[start..]
                        .iter_mut()
                        .filter(|it| it.is_kept() && trigger.holds(it.value));
                    let rerolled = dice.take(most).map(|die| die.fate = Fate::Rerolled).count();
                    self.add(&pool.die, rerolled, Fate::Kept)?;
                }
                Modifier::Implode(trigger) => {
                    self.add(&pool.die, picked(self.pools, trigger), Fate::Subtracted)?;
                }
                Modifier::ExplodeAtMost(trigger, mut left) => {
                    let mut next = start;
                    while let Some(die) = self.pools.dice.get_mut(next).filter(|_| left > 0) {
                        next += 1;
                        if die.is_kept() && trigger.holds(die.value) {
                            (die.exploded, left) = (true, left - 1);
                            self.add(&pool.die, 1, Fate::Kept)?;
                        }
                    }
                }
                _ => self.each_die(pool, start, position)?,
            }
        }
        self.pools.shares.push(start..self.pools.dice.len());
        Ok(total(&self.pools.dice[start..], &pool.scoring))
    }

    #[inline]
    fn add(&mut self, die: &Die, count: usize, fate: Fate) -> Result<(), DiceError> {
        for _ in 0..count {
            let die = self.throw(die)?;
            self.pools.dice.push(Thrown { fate, ..die });
        }
        Ok(())
    }

    /// Lays each die out again, so that its rerolls and extra dice sit beside it.
    fn each_die(&mut self, pool: &Pool, start: usize, position: usize) -> Result<(), DiceError> {
        let mut before = std::mem::take(&mut self.pools.before);
        before.extend(self.pools.dice.drain(start..));
        for mut die in before.drain(..) {
            if die.is_kept() {
                die = match pool.modifiers[position] {
                    Modifier::Explode(trigger, explosion) => {
                        self.explode(die, trigger, explosion, pool, position)?
                    }
                    modifier => self.reroll_or_clamp(die, modifier, &pool.die)?,
                };
            }
            self.pools.dice.push(die);
        }
        self.pools.before = before;
        Ok(())
    }

    #[inline]
    fn throw(&mut self, die: &Die) -> Result<Thrown, DiceError> {
        self.budget.spend_one()?;
        let face = match *die {
            Die::SpareTens { spares, keep } => self.throw_with_spare_tens(spares, keep),
            _ => die.face(self.source.below(die.faces())),
        };
        if let Die::Sides(sides @ ..=100) = *die {
            self.pools.throws.push((sides as u8, face as u8));
        }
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
            Modifier::Reroll(trigger, repeat) => {
                while trigger.holds(die.value) {
                    self.pools.dice.push(Thrown { fate: Fate::Rerolled, ..die });
                    die = self.throw(kind)?;
                    if repeat == Repeat::Once {
                        break;
                    }
                }
            }
            _ => {}
        }
        Ok(die)
    }

    /// Lays down the dice that explode and returns the last of the chain.
    fn explode(
        &mut self,
        mut die: Thrown,
        trigger: Trigger,
        explosion: Explosion,
        pool: &Pool,
        position: usize,
    ) -> Result<Thrown, DiceError> {
        let mut explodes = trigger.holds(die.value);
        while explodes {
            die.exploded = true;
            if !explosion.compounds() {
                self.pools.dice.push(die);
            }
            let mut extra = self.throw(&pool.die)?;
            for at in pool.inherited(position) {
                extra = self.reroll_or_clamp(extra, pool.modifiers[at], &pool.die)?;
            }
            explodes = explosion != Explosion::Once && trigger.holds(extra.value);
            let value = extra.value - explosion.penalty();
            die = if explosion.compounds() {
                Thrown { value: die.value + value, ..die }
            } else {
                Thrown { value, ..extra }
            };
        }
        Ok(die)
    }
}
