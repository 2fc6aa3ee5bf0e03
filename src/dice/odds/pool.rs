//! The exact odds of a pool. Until dice are kept or dropped they are independent, so one die is
//! followed through the modifiers and the pool is a sum of such dice.

use std::ops::Range;

use super::bags::{Bags, Kinds};
use super::convolve::{add, repeat};
use super::effort::Work;
use super::keep::{Face, Worth, sum_of_ranks};
use super::mass::{Mass, Mixture};
use super::one_die::Dice;
use crate::dice::syntax::condition::Comparison;
use crate::dice::syntax::modifier::{Modifier, Scoring, Selection};
use crate::dice::syntax::tree::Pool;

/// `counts` is how many dice the pool may have.
pub fn total(pool: &Pool, counts: &Mass, work: &mut Work) -> Option<Mass> {
    let dice = Dice::of(pool, work)?;
    let is_collective = |modifier: &Modifier| modifier.is_collective();
    if pool.scoring.excuses {
        return with_excuses(&dice, counts, work);
    }
    let Some(first) = pool.modifiers.iter().position(is_collective) else {
        if pool.modifiers.is_empty() && pool.scoring.is_plain_sum() {
            work.spend(dice.thrown.len() + 40, 10)?;
            return sum_of(dice.thrown, counts, work);
        }
        let one = dice.worth(dice.thrown.clone(), 0, work)?;
        // A die of a million sides is 16 MB in each copy.
        drop(dice);
        return sum_of(one, counts, work);
    };
    let end = pool.modifiers.iter().rposition(is_collective)? + 1;
    let kinds = &mut Kinds::default();
    let Some((position, trigger)) = pool.implosion().filter(|it| it.0 < end) else {
        return by_ranks(&dice, counts, first..end, work)
            .or_else(|| summed(&dice, bags(&dice, counts, end, kinds, work)?, end, kinds, work));
    };
    // A die that implodes does so even if it is then dropped, so their number is fixed first.
    let bags = bags(&dice, counts, position, kinds, work)?;
    let mut all = Mixture::default();
    for (count, bags) in kinds.by_count(bags, trigger, work)? {
        let kept =
            summed(&dice, through(&dice, bags, position + 1..end, kinds, work)?, end, kinds, work)?;
        all.add(add(&kept, &repeat(&dice.subtracted(work)?, count, work)?, work)?, 1.0, work)?;
    }
    all.finish()
}

/// The total of dice that have come to the modifier at `position`, after which none is collective.
fn summed(
    dice: &Dice<'_>,
    bags: Bags,
    position: usize,
    kinds: &mut Kinds,
    work: &mut Work,
) -> Option<Mass> {
    if position == dice.pool.modifiers.len() && dice.pool.scoring == Scoring::default() {
        return kinds.total(bags, work);
    }
    let bags = kinds.changed(bags, work, |shown, work| dice.worth(shown, position, work))?;
    kinds.total(bags, work)
}

fn with_excuses(dice: &Dice<'_>, counts: &Mass, work: &mut Work) -> Option<Mass> {
    let end = dice.pool.modifiers.len();
    let kinds = &mut Kinds::default();
    let mut all = Mixture::default();
    let [excused, excusing] = Scoring::EXCUSING.map(|face| Comparison::Equal.to(face).into());
    let bags = bags(dice, counts, end, kinds, work)?;
    for (ones, bags) in kinds.by_count(bags, excused, work)? {
        for (tens, bags) in kinds.by_count(bags, excusing, work)? {
            let total = summed(dice, bags, end, kinds, work)?;
            all.add(total.map(work, |it| Some(it + ones.min(tens) as i64))?, 1.0, work)?;
        }
    }
    all.finish()
}

/// The sum of some number of values, each from `one`.
pub fn sum_of(one: Mass, counts: &Mass, work: &mut Work) -> Option<Mass> {
    if let Some(count) = counts.only_value() {
        return if count == 1 { Some(one) } else { repeat(&one, count as usize, work) };
    }
    let mut sum = Mass::certain(0);
    let mut summed = 0;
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
    through(dice, thrown, 0..end, kinds, work)
}

fn through(
    dice: &Dice<'_>,
    bags: Bags,
    mut positions: Range<usize>,
    kinds: &mut Kinds,
    work: &mut Work,
) -> Option<Bags> {
    positions.try_fold(bags, |bags, position| match dice.pool.modifiers[position] {
        Modifier::RerollRanked(end, number) => {
            kinds.rerolled(bags, Selection::Drop(end, number), &dice.thrown, work)
        }
        Modifier::RerollAtMost(trigger, most) => {
            kinds.rerolled_at_most(bags, (trigger, most), &dice.thrown, work)
        }
        Modifier::ExplodeAtMost(trigger, most) => {
            kinds.exploded_at_most(bags, (trigger, most), &dice.thrown, work)
        }
        Modifier::Select(selection) => kinds.selected(bags, selection, work),
        modifier @ Modifier::Explode(trigger, explosion) if modifier.adds_dice() => {
            let extra = dice.extra(position, (trigger, explosion), work)?;
            kinds.exploded(bags, trigger, extra, work)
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
    let keeps_order = |modifier: &Modifier| match modifier {
        Modifier::Select(selection) => selection.by_value().is_none(),
        _ => matches!(modifier, Modifier::Clamp(_)),
    };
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
