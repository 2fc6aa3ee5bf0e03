//! The exact odds of a pool. Until dice are kept or dropped they are independent, so one die is
//! followed through the modifiers and the pool is a sum of such dice.

use std::ops::Range;

use super::bags::{Bags, Kinds};
use super::convolve::{add, repeat};
use super::keep::{Face, Worth, sum_of_ranks};
use super::mass::{Mass, Mixture};
use super::one_die::Dice;
use super::work::Work;
use crate::language::modifier::Modifier;
use crate::language::tree::Pool;

/// `counts` is how many dice the pool may have.
pub fn total(pool: &Pool, counts: &Mass, work: &mut Work) -> Option<Mass> {
    let dice = Dice::of(pool, work)?;
    let is_selection = |modifier: &Modifier| matches!(modifier, Modifier::Select(_));
    let Some(first) = pool.modifiers.iter().position(is_selection) else {
        if pool.modifiers.is_empty() && pool.scoring.success.is_none() {
            work.spend(dice.thrown.len() + 40, 10)?;
            return sum_of(dice.thrown, counts, work);
        }
        let one = dice.worth(dice.thrown.clone(), 0, work)?;
        // A die of a million sides is 16 MB in each copy.
        drop(dice);
        return sum_of(one, counts, work);
    };
    let end = pool.modifiers.iter().rposition(is_selection)? + 1;
    by_ranks(&dice, counts, first..end, work).or_else(|| {
        let mut kinds = Kinds::default();
        let bags = bags(&dice, counts, end, &mut kinds, work)?;
        let bags = kinds.changed(bags, work, |shown, work| dice.worth(shown, end, work))?;
        kinds.total(bags, work)
    })
}

/// The sum of some number of values, each from `one`.
pub fn sum_of(one: Mass, counts: &Mass, work: &mut Work) -> Option<Mass> {
    if let Some(count) = counts.only_value() {
        return if count == 1 { Some(one) } else { repeat(&one, count as usize, work) };
    }
    let (mut sum, mut summed) = (Mass::certain(0), 0);
    mix(counts, work, |count, work| {
        let more = repeat(&one, count - summed, work)?;
        sum = if summed == 0 { more } else { add(&sum, &more, work)? };
        summed = count;
        Some(sum.clone())
    })
}

/// The dice as they are when they come to the modifier at `end`.
pub fn bags(
    dice: &Dice<'_>,
    counts: &Mass,
    end: usize,
    kinds: &mut Kinds,
    work: &mut Work,
) -> Option<Bags> {
    let thrown = kinds.alike(dice.thrown.clone(), counts, work)?;
    (0..end).try_fold(thrown, |bags, position| match dice.pool.modifiers[position] {
        Modifier::Select(selection) => kinds.selected(bags, selection, work),
        modifier @ Modifier::Explode(condition, explosion) if modifier.adds_dice() => {
            let extra = dice.extra(position, (condition, explosion), work)?;
            kinds.exploded(bags, condition, extra, work)
        }
        _ => kinds.changed(bags, work, |shown, work| dice.change(shown, position, work)),
    })
}

/// Weighs the totals of each number of dice, taken in rising order, by the chance of that number.
fn mix(
    counts: &Mass,
    work: &mut Work,
    mut totals: impl FnMut(usize, &mut Work) -> Option<Mass>,
) -> Option<Mass> {
    if let Some(count) = counts.only_value() {
        return totals(count as usize, work);
    }
    let mut all = Mixture::default();
    for &(count, chance) in counts.entries() {
        all.add(totals(count as usize, work)?, chance, work)?;
    }
    all.finish()
}

/// The quick way, where it is only their ranks that say which dice the modifiers in `selecting` keep.
fn by_ranks(
    dice: &Dice<'_>,
    counts: &Mass,
    selecting: Range<usize>,
    work: &mut Work,
) -> Option<Mass> {
    let (before, among) = dice.pool.modifiers[..selecting.end].split_at(selecting.start);
    // A clamp leaves the dice in order, so it can wait until they are chosen.
    let keeps_order = |it: &Modifier| matches!(it, Modifier::Select(_) | Modifier::Clamp(_));
    if before.iter().any(|it| it.adds_dice()) || !among.iter().all(keeps_order) {
        return None;
    }
    let shown =
        (0..selecting.start).try_fold(dice.thrown.clone(), |it, at| dice.change(it, at, work))?;
    let is_last = selecting.start + 1 == dice.pool.modifiers.len();
    mix(counts, work, |count, work| {
        let ranks = among.iter().fold(0..count, |ranks, modifier| {
            let Modifier::Select(selection) = modifier else { return ranks };
            let kept = selection.ranks(ranks.len());
            ranks.start + kept.start..ranks.start + kept.end
        });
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
    })
}
