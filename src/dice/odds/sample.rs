//! Odds counted from real rolls.

use std::collections::BTreeMap;

use super::Odds;
use super::effort::{Effort, MAX_VALUES, NoOdds};
use super::mass::Mass;
use crate::base::random::Generator;
use crate::base::words::grouped;
use crate::dice::eval::roller::Tray;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::limits::{DiceBudget, MAX_DICE_SAMPLED, MAX_HANDLED};
use crate::dice::syntax::tree::Node;

/// Counts the totals of so many rolls, each of at least `fewest_dice`.
pub fn sample(
    rolls: u64,
    fewest_dice: u64,
    mut roll: impl FnMut(&mut DiceBudget) -> Result<i64, DiceError>,
) -> Result<Odds, DiceError> {
    const MAX_DIFFERENT_TOTALS: usize = 10_000_000;

    let dice = u128::from(rolls) * u128::from(fewest_dice.max(1));
    if rolls == 0 {
        return Err(DiceError::new("A sample needs at least 1 roll."));
    } else if dice > MAX_DICE_SAMPLED.into() {
        return Err(DiceError::limit("dice thrown in a sample", MAX_DICE_SAMPLED.into(), dice));
    }
    let mut tally = Tally::default();
    let mut budget = DiceBudget::of(MAX_DICE_SAMPLED);
    for _ in 0..rolls {
        tally.add(roll(&mut budget)?);
        if tally.counts.len() > MAX_DIFFERENT_TOTALS {
            let limit = grouped(MAX_DIFFERENT_TOTALS);
            let message =
                format!("The limit is {limit} different totals, and this sample has more.");
            return Err(DiceError::new(message));
        }
    }
    Ok(tally.into_odds())
}

/// Rolls for as long as the effort lasts, unless that is too few rolls to say anything.
fn estimate(tree: &Node, effort: &Effort, generator: &mut Generator) -> Result<Odds, NoOdds> {
    const MIN_ROLLS: u64 = 20;

    // Arithmetic takes time however few dice it throws, and each modifier handles every die.
    let (nodes, passes) = size(tree);
    let most_rolls = (effort.sample_dice / (nodes + passes + 20)).min(MAX_VALUES as u64);
    let most_dice = effort.sample_dice / passes.max(1);
    // A loop that is cut short would be a long one, so each roll of one is let finish.
    let has_loop = tree.has_loop();
    let mut budget =
        DiceBudget::of(if has_loop { most_dice + MAX_HANDLED as u64 } else { most_dice });
    // Each step of a loop is checked before it is rolled.
    let most_handled = effort.sample_dice * if has_loop { 1 } else { 8 };
    let mut tray = Tray::default();
    let mut tally = Tally::default();
    let mut handled = 0;
    while tally.rolls < most_rolls && handled < most_handled && budget.thrown() <= most_dice {
        let before = budget.thrown();
        match tray.roll(tree, generator, &mut budget) {
            Ok(total) => tally.add(total),
            Err(error) if has_loop => return Err(NoOdds::Fault(error)),
            // To leave out a roll that might never have ended would be to guess wrongly.
            Err(_) if budget.thrown() > 2 * before => return Err(NoOdds::TooMuchWork),
            Err(_) => break,
        }
        handled += tray.handled as u64;
    }
    if tally.rolls < MIN_ROLLS { Err(NoOdds::TooMuchWork) } else { Ok(tally.into_odds()) }
}

/// The number of nodes, and the most modifiers that one pool has.
fn size(tree: &Node) -> (u64, u64) {
    let mut nodes = 0;
    let mut modifiers = 0;
    tree.visit(&mut |node| {
        nodes += 1;
        if let Node::Pool(pool) = node {
            modifiers = modifiers.max(pool.modifiers.len() as u64);
        }
        true
    });
    (nodes, modifiers)
}

#[derive(Default)]
struct Tally {
    counts: BTreeMap<i64, u64>,
    rolls: u64,
}

impl Tally {
    fn add(&mut self, total: i64) {
        *self.counts.entry(total).or_default() += 1;
        self.rolls += 1;
    }

    fn into_odds(self) -> Odds {
        let share = |(total, count)| (total, count as f64 / self.rolls as f64);
        let mass = Mass::gather(self.counts.into_iter().map(share).collect::<Vec<_>>());
        Odds { mean: mass.mean(), mass, samples: Some(self.rolls) }
    }
}

impl Odds {
    /// The exact odds, or else an estimate.
    pub(crate) fn of(
        tree: &Node,
        effort: &mut Effort,
        generator: &mut Generator,
    ) -> Result<Self, NoOdds> {
        // Some real rolls find a loop that does not end far sooner than its odds run out of work.
        let quick = &mut Effort::quick();
        if effort.sample_dice > quick.sample_dice && tree.has_loop() {
            match Self::of(tree, quick, generator) {
                Ok(odds) if odds.is_exact() => return Ok(odds),
                Err(fault @ NoOdds::Fault(_)) => return Err(fault),
                _ => {}
            }
        }
        match Self::exact(tree, effort) {
            Err(NoOdds::TooMuchWork) => estimate(tree, effort, generator),
            odds => odds,
        }
    }
}
