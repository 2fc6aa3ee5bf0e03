//! Pools whose dice change between two selections, as in `4d6kh3r1kh2`. Ranks alone no longer say
//! which dice are kept, so every sorted hand of dice is followed. That suits small pools only.

use std::collections::BTreeMap;
use std::ops::Range;

use super::convolve::add;
use super::mass::Mass;
use super::one_die::Dice;
use super::work::Work;
use crate::dice::modifier::Modifier;

/// The chance of each hand, whose values rise.
type Hands = BTreeMap<Vec<i64>, f64>;

const STEPS_PER_HAND: usize = 1_000;

/// The total of `count` dice that come to the modifiers in `selecting` as `shown`.
pub fn total(
    dice: &Dice<'_>,
    shown: &Mass,
    count: usize,
    selecting: Range<usize>,
    work: &mut Work,
) -> Option<Mass> {
    let no_dice = |chance| Hands::from([(Vec::new(), chance)]);
    let mut hands = (0..count).try_fold(no_dice(1.0), |hands, _| deal(&hands, shown, work))?;
    for position in selecting.clone() {
        let mut next = Hands::new();
        for (hand, chance) in hands {
            if let Modifier::Select(selection) = dice.pool.modifiers[position] {
                work.spend(1, STEPS_PER_HAND)?;
                *next.entry(hand[selection.ranks(hand.len())].to_vec()).or_default() += chance;
                continue;
            }
            let changed = hand.iter().try_fold(no_dice(chance), |hands, &value| {
                deal(&hands, &dice.change(Mass::certain(value), position, work)?, work)
            })?;
            changed.into_iter().for_each(|(hand, chance)| *next.entry(hand).or_default() += chance);
        }
        hands = next;
    }
    hands.into_iter().try_fold(Mass::default(), |all, (hand, chance)| {
        let total = hand.iter().try_fold(Mass::certain(0), |sum, &value| {
            add(&sum, &dice.worth(Mass::certain(value), selecting.end, work)?, work)
        })?;
        all.plus(&total, chance, work)
    })
}

/// Gives each hand one more die.
fn deal(hands: &Hands, die: &Mass, work: &mut Work) -> Option<Hands> {
    const MAX_HANDS: usize = 500_000;

    let size = hands.keys().next().map_or(0, Vec::len);
    let deals = Some(hands.len() * die.len()).filter(|&deals| deals <= MAX_HANDS)?;
    work.spend(deals, STEPS_PER_HAND + 50 * size)?;
    let mut dealt = Hands::new();
    for (hand, hand_chance) in hands {
        for &(value, chance) in die.entries().iter().filter(|it| it.1 * hand_chance > 1e-22) {
            let (lower, higher) = hand.split_at(hand.partition_point(|&held| held < value));
            *dealt.entry([lower, &[value], higher].concat()).or_default() += hand_chance * chance;
        }
    }
    Some(dealt)
}
