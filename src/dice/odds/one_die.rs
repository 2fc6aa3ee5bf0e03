//! One die of a pool, followed through its rerolls, clamps and explosions.

use super::convolve::add;
use super::effort::Work;
use super::mass::Mass;
use crate::dice::syntax::die::Die;
use crate::dice::syntax::modifier::{Explosion, Modifier, Repeat};
use crate::dice::syntax::tree::Pool;
use crate::dice::syntax::trigger::Trigger;

pub struct Dice<'a> {
    pub pool: &'a Pool,
    /// One die as it lands.
    pub thrown: Mass,
}

impl<'a> Dice<'a> {
    pub fn of(pool: &'a Pool, work: &mut Work) -> Option<Self> {
        /// Each one multiplies the work by up to four, and deepens the stack.
        const MAX_EXPLOSIONS: usize = 8;

        if pool.modifiers.iter().filter(|modifier| modifier.adds_dice()).count() > MAX_EXPLOSIONS {
            return None;
        }
        work.spend(pool.die.faces() as usize, 25)?;
        if let Die::Sides(sides) = pool.die {
            return Some(Self { pool, thrown: Mass::uniform(sides) });
        }
        let faces =
            (0..pool.die.faces()).map(|index| (pool.die.face(index), pool.die.chance(index)));
        Some(Self { pool, thrown: Mass::gather(Vec::from_iter(faces)) })
    }

    /// An extra die of the explosion at `position`: the part that explodes again, and the rest.
    pub fn extra(
        &self,
        position: usize,
        (trigger, explosion): (Trigger, Explosion),
        work: &mut Work,
    ) -> Option<[Mass; 2]> {
        let mut inherited = self.pool.inherited(position);
        work.spend(self.thrown.len(), 10)?;
        let extra = inherited.try_fold(self.thrown.clone(), |it, at| self.change(it, at, work))?;
        let (going_on, stopping) =
            extra.split(|value| explosion != Explosion::Once && trigger.holds(value));
        let mut lowered = |extra: Mass| extra.map(work, |value| Some(value - explosion.penalty()));
        Some([lowered(going_on)?, lowered(stopping)?])
    }

    /// What a kept die adds to the total, with its extra dice, if it comes to the modifier at
    /// `position` as `shown`.
    pub fn worth(&self, mut shown: Mass, position: usize, work: &mut Work) -> Option<Mass> {
        work.spend(1, 10 * Work::PER_ENTRY)?;
        for (position, modifier) in self.pool.modifiers.iter().enumerate().skip(position) {
            match *modifier {
                _ if shown.len() == 0 => break,
                Modifier::Explode(trigger, explosion) if modifier.adds_dice() => {
                    let worth = |mass: Mass, work: &mut Work| self.worth(mass, position + 1, work);
                    return self.explode(shown, position, (trigger, explosion), work, &worth);
                }
                Modifier::Implode(trigger) => {
                    let (imploding, quiet) = shown.split(|value| trigger.holds(value));
                    let imploding = self.worth(imploding, position + 1, work)?;
                    let imploded = add(&imploding, &self.subtracted(work)?, work)?;
                    return self.worth(quiet, position + 1, work)?.plus(&imploded, 1.0, work);
                }
                _ => shown = self.change(shown, position, work)?,
            }
        }
        shown.map(work, |value| Some(self.pool.scoring.worth(value)))
    }

    /// What one implosion adds to the total.
    pub fn subtracted(&self, work: &mut Work) -> Option<Mass> {
        self.thrown.clone().map(work, i64::checked_neg)
    }

    /// What a die shows after the modifier at `position`, which is one that adds no dice.
    pub fn change(&self, shown: Mass, position: usize, work: &mut Work) -> Option<Mass> {
        work.spend(shown.len() + 10, 10)?;
        match self.pool.modifiers[position] {
            Modifier::Clamp(clamp) => shown.map(work, |value| Some(clamp.apply(value))),
            Modifier::Reroll(trigger, repeat) => {
                let (rerolled, kept) = shown.split(|value| trigger.holds(value));
                if rerolled.len() == 0 {
                    return Some(kept);
                }
                let is_rejected = |value| repeat == Repeat::UntilItStops && trigger.holds(value);
                let (_, standing) = self.thrown.clone().split(is_rejected);
                kept.plus(&standing, rerolled.weight() / standing.weight(), work)
            }
            Modifier::Explode(trigger, explosion) => {
                self.explode(shown, position, (trigger, explosion), work, &|mass, _| Some(mass))
            }
            // What the others do is for the whole pool to say.
            _ => Some(shown),
        }
    }

    /// The summed `worth` of a die and of the extra dice that it explodes into.
    fn explode(
        &self,
        shown: Mass,
        position: usize,
        (trigger, explosion): (Trigger, Explosion),
        work: &mut Work,
        worth: &dyn Fn(Mass, &mut Work) -> Option<Mass>,
    ) -> Option<Mass> {
        let (exploding, quiet) = shown.split(|value| trigger.holds(value));
        if exploding.len() == 0 {
            return worth(quiet, work);
        }
        let [going_on, stopping] = self.extra(position, (trigger, explosion), work)?;
        let link = worth(going_on, work)?;
        let last = worth(stopping, work)?;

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
