//! The exact odds of a pool. Until dice are kept or dropped they are independent, so one die is
//! followed through the modifiers and the pool is a sum of such dice.

use std::ops::Range;

use super::convolve::{add, repeat};
use super::hands;
use super::keep::{Face, Worth, sum_of_ranks};
use super::mass::Mass;
use super::one_die::Dice;
use super::work::Work;
use crate::dice::modifier::Modifier;
use crate::dice::tree::Pool;

/// `counts` is how many dice the pool may have.
pub fn pool(pool: &Pool, counts: &Mass, work: &mut Work) -> Option<Mass> {
    /// Each one multiplies the work by up to four, and deepens the stack.
    const MAX_EXPLOSIONS: usize = 8;

    if pool.modifiers.iter().filter(|modifier| modifier.adds_dice()).count() > MAX_EXPLOSIONS {
        return None;
    }
    work.spend(pool.die.faces() as usize, 25)?;
    let faces = (0..pool.die.faces()).map(|index| (pool.die.face(index), pool.die.chance(index)));
    let dice = Dice { pool, thrown: Mass::gather(faces.collect()) };

    let is_selection = |modifier: &Modifier| matches!(modifier, Modifier::Select(_));
    let Some(first) = pool.modifiers.iter().position(is_selection) else {
        let one = dice.worth(dice.thrown.clone(), 0, work)?;
        // A die of a million sides is 16 MB in each copy.
        drop(dice);
        if let &[(count, _)] = counts.entries() {
            return if count == 1 { Some(one) } else { repeat(&one, count.try_into().ok()?, work) };
        }
        let (mut sum, mut summed) = (Mass::certain(0), 0);
        return mix(counts, work, |count, work| {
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
    mix(counts, work, |count, work| selected(&dice, &shown, count, selecting.clone(), work))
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

/// The total of `count` dice that come to the modifiers in `selecting` as `shown`.
fn selected(
    dice: &Dice<'_>,
    shown: &Mass,
    count: usize,
    selecting: Range<usize>,
    work: &mut Work,
) -> Option<Mass> {
    let mut ranks = 0..count;
    for modifier in &dice.pool.modifiers[selecting.clone()] {
        match modifier {
            Modifier::Select(selection) => {
                let kept = selection.ranks(ranks.len());
                ranks = ranks.start + kept.start..ranks.start + kept.end;
            }
            // A clamp leaves the dice in order, so it can wait until they are chosen.
            Modifier::Clamp(_) => {}
            _ => return hands::total(dice, shown, count, selecting, work),
        }
    }
    let is_last = selecting.start + 1 == dice.pool.modifiers.len();
    let mut faces = Vec::with_capacity(shown.len());
    for &(value, chance) in shown.entries() {
        let worth = if is_last {
            Worth::Fixed(dice.pool.scoring.worth(value))
        } else {
            Worth::of(dice.worth(Mass::certain(value), selecting.start, work)?)
        };
        faces.push(Face { chance, worth });
    }
    sum_of_ranks(faces, count, ranks, work)
}
