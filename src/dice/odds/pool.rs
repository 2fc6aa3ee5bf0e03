//! The exact odds of a pool. Until dice are kept or dropped they are independent, so one die is
//! followed through the modifiers and the pool is a sum of such dice.

use std::ops::Range;

use super::convolve::{add, repeat};
use super::keep::{Face, Worth, sum_of_ranks};
use super::mass::Mass;
use super::work::Work;
use super::{exact, hands};
use crate::dice::condition::Condition;
use crate::dice::pool::{Count, Explosion, Modifier, Pool, Repeat};

pub fn pool(pool: &Pool, work: &mut Work) -> Option<Mass> {
    /// Each one multiplies the work by up to four, and deepens the stack.
    const MOST_EXPLOSIONS: usize = 8;

    if pool.modifiers.iter().filter(|modifier| modifier.adds_dice()).count() > MOST_EXPLOSIONS {
        return None;
    }
    let counts = match &pool.count {
        Count::Fixed(count) => Mass::certain(*count),
        Count::Rolled(count) => exact::node(count, work)?,
    };
    work.spend(pool.die.faces() as usize, 25)?;
    let faces = (0..pool.die.faces()).map(|index| (pool.die.face(index), pool.die.chance(index)));
    let dice = Dice { pool, thrown: Mass::gather(faces.collect()) };

    let is_selection = |modifier: &Modifier| matches!(modifier, Modifier::Select(_));
    let Some(first) = pool.modifiers.iter().position(is_selection) else {
        let one = dice.worth(dice.thrown.clone(), 0, work)?;
        let (mut sum, mut summed) = (Mass::certain(0), 0);
        return mix(&counts, work, |count, work| {
            let more = repeat(&one, count - summed, work)?;
            sum = if summed == 0 { more } else { add(&sum, &more, work)? };
            summed = count;
            Some(sum.clone())
        });
    };
    let selecting = first..pool.modifiers.iter().rposition(is_selection)? + 1;
    // How many dice there are to choose among would itself be random.
    if pool.modifiers[..selecting.end].iter().any(|modifier| modifier.adds_dice()) {
        return None;
    }
    let shown = (0..first).try_fold(dice.thrown.clone(), |it, at| dice.change(it, at, work))?;
    mix(&counts, work, |count, work| dice.selected(&shown, count, selecting.clone(), work))
}

/// Weighs the totals of each number of dice, taken in rising order, by the chance of that number.
fn mix(
    counts: &Mass,
    work: &mut Work,
    mut totals: impl FnMut(usize, &mut Work) -> Option<Mass>,
) -> Option<Mass> {
    if let &[(count, _)] = counts.entries() {
        return totals(count.try_into().ok()?, work);
    }
    counts.entries().iter().try_fold(Mass::default(), |all, &(count, chance)| {
        all.plus(&totals(count.try_into().ok()?, work)?, chance, work)
    })
}

pub struct Dice<'a> {
    pub pool: &'a Pool,
    /// One die as it lands.
    thrown: Mass,
}

impl Dice<'_> {
    /// The total of `count` dice that come to the modifiers in `selecting` as `shown`.
    fn selected(
        &self,
        shown: &Mass,
        count: usize,
        selecting: Range<usize>,
        work: &mut Work,
    ) -> Option<Mass> {
        let mut ranks = 0..count;
        for modifier in &self.pool.modifiers[selecting.clone()] {
            match modifier {
                Modifier::Select(selection) => {
                    let kept = selection.ranks(ranks.len());
                    ranks = ranks.start + kept.start..ranks.start + kept.end;
                }
                // A clamp leaves the dice in order, so it can wait until they are chosen.
                Modifier::Clamp(_) => {}
                _ => return hands::total(self, shown, count, selecting, work),
            }
        }
        let is_last = selecting.start + 1 == self.pool.modifiers.len();
        let mut faces = Vec::with_capacity(shown.len());
        for &(value, chance) in shown.entries() {
            let worth = if is_last {
                Worth::Fixed(self.pool.scoring.worth(value))
            } else {
                Worth::of(self.worth(Mass::certain(value), selecting.start, work)?)
            };
            faces.push(Face { chance, worth });
        }
        sum_of_ranks(faces, count, ranks, work)
    }

    /// What a kept die adds to the total, with its extra dice, if it comes to the modifier at
    /// `position` as `shown`.
    pub fn worth(&self, mut shown: Mass, position: usize, work: &mut Work) -> Option<Mass> {
        work.spend(1, 10 * Work::PER_ENTRY)?;
        for (position, modifier) in self.pool.modifiers.iter().enumerate().skip(position) {
            match *modifier {
                _ if shown.len() == 0 => break,
                Modifier::Explode(condition, explosion) if modifier.adds_dice() => {
                    let worth = |mass: Mass, work: &mut Work| self.worth(mass, position + 1, work);
                    return self.explode(shown, position, (condition, explosion), work, &worth);
                }
                _ => shown = self.change(shown, position, work)?,
            }
        }
        shown.map(work, |value| Some(self.pool.scoring.worth(value)))
    }

    /// What a die shows after the modifier at `position`, which is one that adds no dice.
    pub fn change(&self, shown: Mass, position: usize, work: &mut Work) -> Option<Mass> {
        work.spend(shown.len() + 10, 10)?;
        match self.pool.modifiers[position] {
            Modifier::Select(_) => Some(shown),
            Modifier::Clamp(clamp) => shown.map(work, |value| Some(clamp.apply(value))),
            Modifier::Reroll(condition, repeat) => {
                let (rerolled, kept) = shown.split(|value| condition.holds(value));
                if rerolled.len() == 0 {
                    return Some(kept);
                }
                let is_rejected = |value| repeat == Repeat::UntilItStops && condition.holds(value);
                let (_, standing) = self.thrown.clone().split(is_rejected);
                kept.plus(&standing, rerolled.weight() / standing.weight(), work)
            }
            Modifier::Explode(condition, explosion) => {
                self.explode(shown, position, (condition, explosion), work, &|mass, _| Some(mass))
            }
        }
    }

    /// The summed `worth` of a die and of the extra dice that it explodes into.
    fn explode(
        &self,
        shown: Mass,
        position: usize,
        (condition, explosion): (Condition, Explosion),
        work: &mut Work,
        worth: &dyn Fn(Mass, &mut Work) -> Option<Mass>,
    ) -> Option<Mass> {
        let (exploding, quiet) = shown.split(|value| condition.holds(value));
        if exploding.len() == 0 {
            return worth(quiet, work);
        }
        let mut inherited = (0..position).filter(|&at| self.pool.modifiers[at].is_inherited());
        work.spend(self.thrown.len(), 10)?;
        let extra = inherited.try_fold(self.thrown.clone(), |it, at| self.change(it, at, work))?;
        let (going_on, stopping) =
            extra.split(|value| explosion != Explosion::Once && condition.holds(value));
        let mut extra_worth =
            |extra: Mass| worth(extra.map(work, |value| Some(value - explosion.penalty()))?, work);
        let (link, last) = (extra_worth(going_on)?, extra_worth(stopping)?);

        // The first die, then any number of links, then the die that stops the chain.
        let mut open = worth(exploding, work)?;
        let mut chains = open.clone();
        while open.weight() > 1e-20 {
            open = add(&open, &link, work)?;
            chains = chains.plus(&open, 1.0, work)?;
        }
        worth(quiet, work)?.plus(&add(&chains, &last, work)?, 1.0, work)
    }
}
