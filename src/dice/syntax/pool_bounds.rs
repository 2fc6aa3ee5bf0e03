//! What one pool's dice may show after its modifiers, and the modifiers that could never work.

use super::error::DiceError;
use super::faces::Faces;
use super::limits::MAX_DICE_THROWN;
use super::modifier::{Explosion, Modifier, Repeat, Scoring};
use super::operator::Operator;
use super::tree::Pool;
use super::trigger::Trigger;
use crate::base::budget;

/// The steps of checking a node or a modifier, and of having parsed it.
pub const NODE_COST: usize = 300;

/// No value lies outside these, inclusive.
pub type Bounds = (i64, i64);

/// The bounds of something as a pool.
#[derive(Clone, Copy)]
pub struct Shape {
    pub total: Bounds,
    /// How many dice it keeps.
    pub size: Bounds,
    /// What each of them shows.
    pub die: Bounds,
}

impl Shape {
    pub fn of_one(total: Bounds) -> Self {
        Self { total, size: (1, 1), die: total }
    }

    /// Of dice that have been thrown, in rising order.
    pub fn of_thrown(dice: &[i64]) -> Self {
        let total = dice.iter().fold(0, |sum: i64, &die| sum.saturating_add(die));
        let size = dice.len() as i64;
        let die = dice.first().zip(dice.last()).map_or((0, 0), |(&low, &high)| (low, high));
        Self { total: (total, total), size: (size, size), die }
    }

    pub fn of_dice(size: Bounds, die: Bounds) -> Result<Self, DiceError> {
        Ok(Self { total: corners(Operator::Multiply, size, die)?, size, die })
    }
}

pub fn either(one: Bounds, other: Bounds) -> Bounds {
    (one.0.min(other.0), one.1.max(other.1))
}

/// `count` of the pool's dice, where an explosion adds no more than `longest_chain`. Modifiers
/// that are `idle` on these dice may be refused, or let pass.
pub fn shape(
    pool: &Pool,
    mut count: Bounds,
    longest_chain: i64,
    idle: Idle,
) -> Result<Shape, DiceError> {
    // Most dice are only added, or kept by rank, and so show no more and no less than their faces.
    let by_rank = |count, modifier: &Modifier| match modifier {
        Modifier::Select(selection) if selection.by_value().is_none() => {
            Some(selection.kept(count))
        }
        _ => None,
    };
    if let Some(kept) = pool
        .modifiers
        .iter()
        .try_fold(count, by_rank)
        .filter(|_| pool.scoring == Scoring::default())
    {
        budget::spend(NODE_COST * pool.modifiers.len());
        return Shape::of_dice(kept, (pool.die.lowest(), pool.die.highest()));
    }
    let thrown = Faces::of(&pool.die);
    // What the dice may show so far, and what an extra die would if one were added now.
    let mut shown = thrown.clone();
    let mut extra = thrown.clone();
    let mut by_chains = None;
    let mut penalty = (0, 0);
    for (index, &modifier) in pool.modifiers.iter().enumerate() {
        budget::spend(NODE_COST);
        match modifier {
            Modifier::Select(selection) => {
                if let Some((trigger, _)) = selection.by_value() {
                    idle.check(&shown, trigger, "be picked out", "4d6p1")?;
                }
                count = selection.kept(count);
            }
            Modifier::RerollAtMost(..) | Modifier::RerollRanked(..) => shown = shown.union(&thrown),
            Modifier::ExplodeAtMost(trigger, most) => {
                idle.check(&shown, trigger, "explode", "3d6ra6")?;
                (shown, count.1) = (shown.union(&thrown), count.1 + most as i64);
            }
            Modifier::Implode(trigger) => {
                idle.check(&shown, trigger, "implode", "4d6i1")?;
                let faces = (pool.die.lowest(), pool.die.highest());
                penalty = corners(Operator::Multiply, (0, count.1), faces)?;
            }
            Modifier::Clamp(_) => {}
            Modifier::Reroll(trigger, repeat) => {
                idle.check(&shown, trigger, "reroll", "2d6r2")?;
                if repeat == Repeat::UntilItStops {
                    check_stops(&thrown, trigger, "reroll", "4d6rr1")?;
                }
            }
            Modifier::Explode(trigger, explosion) => {
                idle.check(&shown, trigger, "explode", "3d6!")?;
                if explosion != Explosion::Once {
                    check_stops(&extra, trigger, "explode", "3d6!")?;
                }
                let chain = Chain { shown: &shown, extra: &extra, trigger, explosion };
                if explosion.compounds() {
                    let (least, most) = chain.worth(&Scoring::default(), longest_chain);
                    shown = Faces::between(least, most);
                } else {
                    if index + 1 == pool.modifiers.len() {
                        // With nothing to follow, each die can be taken with its own chain.
                        let worth = chain.worth(&pool.scoring, longest_chain);
                        by_chains = Some(corners(Operator::Multiply, count, worth));
                    }
                    shown = shown.union(&extra.map(|value| value - explosion.penalty()));
                    count.1 += match explosion {
                        Explosion::Once => count.1.min(MAX_DICE_THROWN.cast_signed()),
                        _ => longest_chain,
                    };
                }
            }
        }
        shown = inherit(shown, modifier, &thrown);
        if pool.extras_inherit {
            extra = inherit(extra, modifier, &thrown);
        }
    }
    if idle == Idle::Refused
        && pool.scoring.success.is_some_and(|success| shown.split(success).0.is_empty())
    {
        let message = "No die can meet this, so the count of successes would never succeed.";
        return Err(DiceError::new(message).example("5d10t7"));
    }
    let worth = shown.worth(&pool.scoring).unwrap_or_default();
    let mut total = by_chains.unwrap_or_else(|| corners(Operator::Multiply, count, worth))?;
    if pool.scoring.excuses {
        total.1 = total.1.max(count.1 * (pool.scoring.worth(Scoring::EXCUSING[0]) + 1));
    }
    Ok(Shape { total: corners(Operator::Subtract, total, penalty)?, size: count, die: worth })
}

/// One die and the extra dice that it may explode into.
struct Chain<'a> {
    shown: &'a Faces,
    extra: &'a Faces,
    trigger: Trigger,
    explosion: Explosion,
}

impl Chain<'_> {
    fn worth(&self, scoring: &Scoring, longest: i64) -> Bounds {
        let worth = |faces: &Faces| {
            faces.map(|value| value - self.explosion.penalty()).worth(scoring).unwrap_or_default()
        };
        let added = if self.explosion == Explosion::Once {
            worth(self.extra)
        } else {
            let (going_on, stopping) = self.extra.split(self.trigger);
            let link = worth(&going_on);
            let last = worth(&stopping);
            (last.0 + longest * link.0.min(0), last.1 + longest * link.1.max(0))
        };
        let (exploding, quiet) = self.shown.split(self.trigger);
        let first = exploding.worth(scoring).unwrap_or_default();
        let exploded = (first.0 + added.0, first.1 + added.1);
        let quiet = quiet.worth(scoring).unwrap_or(exploded);
        (exploded.0.min(quiet.0), exploded.1.max(quiet.1))
    }
}

/// What a die may show after a modifier, if that is a reroll or a clamp.
fn inherit(shown: Faces, modifier: Modifier, thrown: &Faces) -> Faces {
    match modifier {
        Modifier::Clamp(clamp) => shown.map(|value| clamp.apply(value)),
        Modifier::Reroll(trigger, repeat) => match (shown.split(trigger), repeat) {
            ((rerolled, _), _) if rerolled.is_empty() => shown,
            ((_, kept), Repeat::Once) => kept.union(thrown),
            ((_, kept), Repeat::UntilItStops) => kept.union(&thrown.split(trigger).1),
        },
        _ => shown,
    }
}

/// Arithmetic is monotonic in each operand, so its extremes are at the operands' own.
pub fn corners(operator: Operator, left: Bounds, right: Bounds) -> Result<Bounds, DiceError> {
    let pairs = [(left.0, right.0), (left.0, right.1), (left.1, right.0), (left.1, right.1)];
    pairs.into_iter().try_fold((i64::MAX, i64::MIN), |(least, most), (left, right)| {
        let value = operator.apply(left, right).ok_or_else(DiceError::overflow)?;
        Ok((least.min(value), most.max(value)))
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Idle {
    Refused,
    /// As other bots allow them, and for the smallest of the dice that a roll may choose among.
    Allowed,
}

impl Idle {
    fn check(
        self,
        shown: &Faces,
        trigger: Trigger,
        verb: &str,
        example: &'static str,
    ) -> Result<(), DiceError> {
        if self == Self::Refused && shown.split(trigger).0.is_empty() {
            let message = format!("No die here can show {trigger}, so none would ever {verb}.");
            return Err(DiceError::new(message).example(example));
        }
        Ok(())
    }
}

fn check_stops(
    thrown: &Faces,
    trigger: Trigger,
    verb: &str,
    example: &'static str,
) -> Result<(), DiceError> {
    if thrown.split(trigger).1.is_empty() {
        let message =
            format!("This would {verb} for ever: every die shows {trigger}, so no face stops it.");
        return Err(DiceError::new(message).example(example));
    }
    Ok(())
}
