//! The least and greatest totals of a tree, and the refusals that follow from them: whatever
//! might never stop, never happen, divide by zero or overflow is turned down before it is rolled.

use super::condition::Condition;
use super::error::DiceError;
use super::faces::Faces;
use super::limits::{MAX_DICE_IN_A_TERM, MAX_DICE_THROWN};
use super::modifier::{Explosion, Modifier, Repeat, Scoring};
use super::tree::{Count, Function, Node, Operator, Pool, Step};
use super::ways::ways;
use crate::budget;
use crate::words::grouped;

/// The steps of checking a node, and of having parsed it.
const NODE_COST: usize = 300;

/// No total lies outside these, inclusive.
pub type Bounds = (i64, i64);

/// The bounds of every roll that the cap on dice allows, or the reason to refuse the tree.
pub fn bounds(node: &Node) -> Result<Bounds, DiceError> {
    Analysis { longest_chain: MAX_DICE_THROWN.cast_signed() }.node(node)
}

/// The bounds of an accepted tree, with `None` for an end that explosions leave open.
pub fn ends(node: &Node) -> (Option<i64>, Option<i64>) {
    // An end is open if it moves when chains may be longer.
    let shorter = Analysis { longest_chain: MAX_DICE_THROWN.cast_signed() / 2 }.node(node);
    let (Ok(short), Ok(long)) = (shorter, bounds(node)) else { return (None, None) };
    ((short.0 == long.0).then_some(long.0), (short.1 == long.1).then_some(long.1))
}

/// The dice that any roll of an accepted tree throws, before rerolls and explosions.
pub fn fewest_dice(node: &Node) -> u64 {
    let mut dice = 0;
    node.each_pool(&mut |pool| {
        dice += match &pool.count {
            Count::Fixed(count) => count.unsigned_abs(),
            Count::Rolled(count) => {
                fewest_dice(count) + bounds(count).map_or(0, |(least, _)| least.unsigned_abs())
            }
        }
    });
    dice
}

struct Analysis {
    /// The most extra dice that an explosion is taken to add.
    longest_chain: i64,
}

impl Analysis {
    fn node(&self, node: &Node) -> Result<Bounds, DiceError> {
        budget::spend(NODE_COST);
        match node {
            Node::Number(number) => Ok((*number, *number)),
            Node::Pool(pool) => self.pool(pool),
            Node::Brackets(inner) | Node::Labelled(inner, _) => self.node(inner),
            Node::Negate(inner) => corners(Operator::Subtract, (0, 0), self.node(inner)?),
            Node::Chain(first, steps) => {
                steps.iter().try_fold(self.node(first)?, |left, step| self.step(left, step))
            }
            Node::Call(Function::Abs, inner, _) => {
                let (least, most) = self.node(inner)?;
                let negated = corners(Operator::Subtract, (0, 0), (least, most))?;
                Ok((least.max(negated.0).max(0), most.max(negated.1)))
            }
            Node::Call(function, first, others) => {
                others.iter().try_fold(self.node(first)?, |all, other| {
                    let (least, most) = self.node(other)?;
                    Ok((function.fold(all.0, least), function.fold(all.1, most)))
                })
            }
        }
    }

    fn step(&self, left: Bounds, step: &Step) -> Result<Bounds, DiceError> {
        let (least, most) = self.node(&step.operand)?;
        let apply =
            |right| corners(step.operator, left, right).map_err(|e| e.at(step.span.clone()));
        if !matches!(step.operator, Operator::Divide(_)) || least > 0 || most < 0 {
            return apply((least, most));
        }
        // A divisor such as (2*d2-3) has both signs and still is never zero.
        let skips_zero = |ways: Vec<(i64, u128)>| ways.iter().all(|&(total, _)| total != 0);
        if least < 0 && most > 0 && ways(&step.operand, 1_000).is_some_and(skips_zero) {
            let (negative, positive) = (apply((least, -1))?, apply((1, most))?);
            return Ok((negative.0.min(positive.0), negative.1.max(positive.1)));
        }
        Err(DiceError::new("This could divide by zero.").at(step.span.clone()).example("8d6/2"))
    }

    fn pool(&self, pool: &Pool) -> Result<Bounds, DiceError> {
        let count = match &pool.count {
            Count::Fixed(count) => (*count, *count),
            Count::Rolled(count) => self.node(count)?,
        };
        check_count(count, &pool.count)
            .and_then(|()| self.modified(pool, count))
            .map_err(|error| error.at(pool.span.clone()))
    }

    fn modified(&self, pool: &Pool, mut count: Bounds) -> Result<Bounds, DiceError> {
        let thrown = Faces::of(pool.die);
        // What the dice may show so far, and what an extra die would if one were added now.
        let (mut shown, mut extra, mut by_chains) = (thrown.clone(), thrown.clone(), None);
        for (index, &modifier) in pool.modifiers.iter().enumerate() {
            budget::spend(NODE_COST);
            match modifier {
                Modifier::Select(selection) => {
                    let kept = |count: i64| selection.ranks(count as usize).len() as i64;
                    count = (kept(count.0), kept(count.1));
                }
                Modifier::Clamp(_) => {}
                Modifier::Reroll(condition, repeat) => {
                    check_triggers(&shown, condition, "reroll", "2d6r2")?;
                    if repeat == Repeat::UntilItStops {
                        check_stops(&thrown, condition, "reroll", "4d6rr1")?;
                    }
                }
                Modifier::Explode(condition, explosion) => {
                    check_triggers(&shown, condition, "explode", "3d6!")?;
                    if explosion != Explosion::Once {
                        check_stops(&extra, condition, "explode", "3d6!")?;
                    }
                    let chain = Chain { shown: &shown, extra: &extra, condition, explosion };
                    if explosion == Explosion::Compound {
                        let (least, most) = chain.worth(&Scoring::default(), self.longest_chain);
                        shown = Faces::between(least, most);
                    } else {
                        if index + 1 == pool.modifiers.len() {
                            // With nothing to follow, each die can be taken with its own chain.
                            let worth = chain.worth(&pool.scoring, self.longest_chain);
                            by_chains = Some(corners(Operator::Multiply, count, worth));
                        }
                        shown = shown.union(&extra.map(|value| value - explosion.penalty()));
                        count.1 += match explosion {
                            Explosion::Once => count.1.min(MAX_DICE_THROWN.cast_signed()),
                            _ => self.longest_chain,
                        };
                    }
                }
            }
            shown = inherit(shown, modifier, &thrown);
            extra = inherit(extra, modifier, &thrown);
        }
        if pool.scoring.success.is_some_and(|success| shown.split(success).0.is_empty()) {
            let message = "No die can meet this, so the count of successes would never succeed.";
            return Err(DiceError::new(message).example("5d10t7"));
        }
        let worth = shown.worth(&pool.scoring).unwrap_or_default();
        by_chains.unwrap_or_else(|| corners(Operator::Multiply, count, worth))
    }
}

/// One die and the extra dice that it may explode into.
struct Chain<'a> {
    shown: &'a Faces,
    extra: &'a Faces,
    condition: Condition,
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
            let (going_on, stopping) = self.extra.split(self.condition);
            let (link, last) = (worth(&going_on), worth(&stopping));
            (last.0 + longest * link.0.min(0), last.1 + longest * link.1.max(0))
        };
        let (exploding, quiet) = self.shown.split(self.condition);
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
        Modifier::Reroll(condition, repeat) => match (shown.split(condition), repeat) {
            ((rerolled, _), _) if rerolled.is_empty() => shown,
            ((_, kept), Repeat::Once) => kept.union(thrown),
            ((_, kept), Repeat::UntilItStops) => kept.union(&thrown.split(condition).1),
        },
        Modifier::Select(_) | Modifier::Explode(..) => shown,
    }
}

/// Each operator is monotonic in each operand, so its extremes are at the operands' own.
fn corners(operator: Operator, left: Bounds, right: Bounds) -> Result<Bounds, DiceError> {
    let pairs = [(left.0, right.0), (left.0, right.1), (left.1, right.0), (left.1, right.1)];
    pairs.into_iter().try_fold((i64::MAX, i64::MIN), |(least, most), (left, right)| {
        let value = operator.apply(left, right).ok_or_else(DiceError::overflow)?;
        Ok((least.min(value), most.max(value)))
    })
}

fn check_count((least, most): Bounds, count: &Count) -> Result<(), DiceError> {
    let error = match count {
        _ if least < 0 => DiceError::new("This could ask for a negative number of dice."),
        _ if most <= MAX_DICE_IN_A_TERM => return Ok(()),
        Count::Fixed(_) => {
            return Err(DiceError::limit("dice in a term", MAX_DICE_IN_A_TERM, most));
        }
        Count::Rolled(_) => DiceError::new(format!(
            "The limit is {} dice in a term, and this could ask for {}.",
            grouped(MAX_DICE_IN_A_TERM),
            grouped(most)
        )),
    };
    Err(error.example("(1d4)d6"))
}

fn check_triggers(
    shown: &Faces,
    condition: Condition,
    verb: &str,
    example: &'static str,
) -> Result<(), DiceError> {
    if shown.split(condition).0.is_empty() {
        let message = format!("No die here can show {condition}, so none would ever {verb}.");
        return Err(DiceError::new(message).example(example));
    }
    Ok(())
}

fn check_stops(
    thrown: &Faces,
    condition: Condition,
    verb: &str,
    example: &'static str,
) -> Result<(), DiceError> {
    if thrown.split(condition).1.is_empty() {
        let message = format!(
            "This would {verb} for ever: every die shows {condition}, so no face stops it."
        );
        return Err(DiceError::new(message).example(example));
    }
    Ok(())
}
