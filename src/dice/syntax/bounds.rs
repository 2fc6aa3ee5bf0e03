//! The least and greatest totals of a tree, and the refusals that follow from them: whatever
//! might never stop, never happen, divide by zero or overflow is turned down before it is rolled.

use super::error::DiceError;
use super::limits::{MAX_DICE_IN_A_TERM, MAX_DICE_THROWN, MAX_IN_LOOP, MAX_SIDES};
use super::operator::{Function, Operator, Rounding};
use super::pool_bounds::{self, Bounds, Idle, NODE_COST, Shape, corners, either};
use super::question::Question;
use super::tree::{Attack, Count, Node, Pool, Step};
use crate::base::budget;
use crate::base::words::grouped;
use crate::dice::eval::fraction::{self, Fraction, Fractions, Operation};
use crate::dice::odds::outcome_counts::outcome_counts;

type Checked<T = Bounds> = Result<T, DiceError>;

const LONGEST_CHAIN: i64 = MAX_DICE_THROWN.cast_signed();

/// The bounds of a tree, or the reason to refuse it. Unless it `has_forms`, a number of dice that
/// could be below 0 is such a reason.
pub fn check(node: &Node, has_forms: bool) -> Checked {
    checked_by(node, |chain| Analysis { has_forms, ..Analysis::new(chain) })
}

/// [`check`] for a step that is about to be taken, now that its names have values. What they rule
/// out is passed over, so `if(n>0, d(n))` is safe.
pub fn check_now(node: &Node, shape_of: ShapeOf<'_>) -> Checked {
    checked_by(node, |chain| Analysis { present: Some(shape_of), ..Analysis::new(chain) })
}

fn checked_by<'t>(node: &'t Node, analysis: impl Fn(i64) -> Analysis<'t>) -> Checked {
    let within = |chain, most_dice| Analysis { most_dice, ..analysis(chain) }.node(node);
    // Explosions may take a number of dice past the limit on a term, since that is so rare.
    within(LONGEST_CHAIN, MAX_DICE_IN_A_TERM)
        .or_else(|_| within(0, MAX_DICE_IN_A_TERM).and_then(|_| within(LONGEST_CHAIN, i64::MAX)))
}

/// The bounds of every roll of an accepted tree that the cap on dice allows.
pub fn bounds(node: &Node) -> Checked {
    Analysis::new(LONGEST_CHAIN).node(node)
}

/// The bounds of an accepted tree, with `None` for an end that is open.
pub fn ends(node: &Node) -> (Option<i64>, Option<i64>) {
    // An end is open if it moves when chains may be longer.
    let shorter = Analysis::new(LONGEST_CHAIN / 2).node(node);
    let (Ok(short), Ok(long)) = (shorter, bounds(node)) else { return (None, None) };
    // So is one that only the limit on a loop's numbers holds in.
    let is_closed = |short: i64, long: i64| {
        short == long
            && (long.unsigned_abs() < MAX_IN_LOOP.unsigned_abs() >> 20 || !node.has_loop())
    };
    (is_closed(short.0, long.0).then_some(long.0), is_closed(short.1, long.1).then_some(long.1))
}

/// No roll of an accepted tree throws fewer dice than this.
pub fn fewest_dice(node: &Node) -> u64 {
    let least = |count| bounds(count).map_or(0, |(least, _)| least.max(0).unsigned_abs());
    let mut dice = match node {
        Node::Choice(arms, _) => return arms.first().map_or(0, |(test, _)| fewest_dice(test)),
        Node::Attack(attack) => return fewest_dice(&attack.to_hit),
        Node::Rounds { goal, .. } => return fewest_dice(goal).saturating_add(least(node)),
        Node::Loop(looped) => {
            let first_turn = looped.turns.iter().take(1).flatten();
            return first_turn.map(|step| fewest_dice(&step.value)).fold(0, u64::saturating_add);
        }
        Node::Repeat { times, each, .. } => {
            let repeats = least(times).saturating_mul(fewest_dice(each).max(1));
            return repeats.saturating_add(fewest_dice(times));
        }
        Node::Pool(pool) => match &pool.count {
            Count::Fixed(count) => count.unsigned_abs(),
            Count::Rolled(count) => least(count),
        },
        _ => 0,
    };
    node.each_child(&mut |child| dice = dice.saturating_add(fewest_dice(child)));
    dice
}

pub(super) struct Analysis<'t> {
    /// The most extra dice that an explosion is taken to add, and the most rounds that add nothing.
    pub longest_chain: i64,
    most_dice: i64,
    has_forms: bool,
    pub names: Vec<(&'t str, Shape)>,
    /// The names whose values are known only as a loop goes.
    pub changing: Vec<&'t str>,
    /// What the names from outside the tree now hold, if it is about to be rolled.
    present: Option<ShapeOf<'t>>,
}

type ShapeOf<'t> = &'t dyn Fn(&str) -> Option<Shape>;

impl<'t> Analysis<'t> {
    fn new(longest_chain: i64) -> Self {
        Self {
            longest_chain,
            most_dice: i64::MAX,
            has_forms: true,
            names: Vec::new(),
            changing: Vec::new(),
            present: None,
        }
    }

    fn node(&mut self, node: &'t Node) -> Checked {
        // What is about to be rolled was parsed long before.
        budget::spend(if self.present.is_some() { NODE_COST / 20 } else { NODE_COST });
        match node {
            Node::Number(number) => Ok((*number, *number)),
            Node::Pool(pool) => Ok(self.pool(pool)?.total),
            Node::Name { .. } | Node::Repeat { .. } | Node::Mixed(..) => {
                Ok(self.shape(node)?.total)
            }
            Node::Brackets(inner) | Node::Labelled(inner, _) => self.node(inner),
            Node::Negate(inner) => corners(Operator::Subtract, (0, 0), self.node(inner)?),
            Node::Chain(first, steps) => {
                steps.iter().try_fold(self.node(first)?, |left, step| self.step(left, step))
            }
            Node::Call(Function::Round(rounding), inner, _) => {
                let ends = self.unrounded(inner)?.map(|end| fraction::rounded(end, *rounding));
                ends[0].zip(ends[1]).ok_or_else(DiceError::overflow)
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
            Node::Named(bindings, body) => {
                for binding in bindings {
                    let shape = self.shape(&binding.value)?;
                    self.names.push((&binding.word, shape));
                }
                let total = self.node(body);
                self.names.truncate(self.names.len() - bindings.len());
                total
            }
            Node::Choice(arms, otherwise) => self.choice(arms, otherwise),
            Node::Loop(looped) => self.looped(looped),
            Node::Ask(pool, question) => {
                let Shape { size, die, .. } = self.shape(pool)?;
                Ok(match *question {
                    Question::Rank(_, rank) if rank as i64 <= size.0 => die,
                    Question::Rank(..) => either(die, (0, 0)),
                    Question::Same(2..) => (0, size.1),
                    _ => (size.0.min(1), size.1),
                })
            }
            Node::Tally(pool, _, threshold) => {
                self.node(threshold).and(Ok((0, self.shape(pool)?.size.1)))
            }
            Node::Attack(attack) => self.attack(attack),
            Node::Rounds { goal, each, span } => {
                let goal = self.node(goal)?;
                let each = self.node(each)?;
                if each.0 < 0 || each.1 == 0 {
                    let message = "Each round must add 0 or more, and sometimes more than 0.";
                    return Err(DiceError::new(message)
                        .at(span.clone())
                        .example("rounds(10, max(0, d6-3))"));
                }
                let rounds =
                    |goal: i64, each: i64| (goal.max(1) - 1) / each.max(1) + goal.clamp(0, 1);
                let idle = if each.0 == 0 { self.longest_chain } else { 0 };
                Ok((rounds(goal.0, each.1), rounds(goal.1, each.0).saturating_add(idle)))
            }
        }
    }

    fn choice(&mut self, arms: &'t [(Node, Node)], otherwise: &'t Node) -> Checked {
        let mut all = (i64::MAX, i64::MIN);
        for (test, value) in arms {
            let test = self.node(test)?;
            let is_now = self.present.is_some();
            if is_now && test == (0, 0) {
                continue;
            }
            all = either(all, self.node(value)?);
            if is_now && !(test.0..=test.1).contains(&0) {
                return Ok(all);
            }
        }
        Ok(either(all, self.node(otherwise)?))
    }

    pub(super) fn shape(&mut self, node: &'t Node) -> Checked<Shape> {
        match node.bare() {
            Node::Pool(pool) if node.is_pool() => self.pool(pool),
            Node::Name { word, .. } => {
                let named = self.names.iter().rfind(|it| it.0 == word).map(|it| it.1);
                named
                    .or_else(|| self.present?(word))
                    .ok_or_else(|| DiceError::new(format!("Nothing is called {word}.")))
            }
            Node::Repeat { times, each, span } => {
                let count = self.node(times)?;
                let count =
                    self.checked_count(count, "repeats").map_err(|it| it.at(span.clone()))?;
                Shape::of_dice(count, self.node(each)?)
            }
            Node::Mixed(parts, selections) => {
                let mut all = Shape { total: (0, 0), size: (0, 0), die: (i64::MAX, i64::MIN) };
                for part in parts {
                    let Shape { total, size, die } = self.shape(part)?;
                    all.total = corners(Operator::Add, all.total, total)?;
                    (all.size, all.die) =
                        (corners(Operator::Add, all.size, size)?, either(all.die, die));
                }
                // A name can stand in a pool many times over, and that pool be named in its turn.
                if all.size.1 > self.most_dice.saturating_mul(10) {
                    return Err(DiceError::limit(
                        "dice in a pool",
                        10 * self.most_dice,
                        all.size.1,
                    ));
                }
                selections.iter().try_fold(all, |Shape { size, die, .. }, selection| {
                    let kept = selection.kept(size);
                    if kept.1 == 0 && size.1 > 0 {
                        return Err(
                            DiceError::new("This would drop every die.").example("(2d6,d8)dl1")
                        );
                    }
                    Shape::of_dice(kept, die)
                })
            }
            node => self.node(node).map(Shape::of_one),
        }
    }

    fn step(&mut self, left: Bounds, step: &'t Step) -> Checked {
        let (least, most) = self.node(&step.operand)?;
        let apply =
            |right| corners(step.operator, left, right).map_err(|e| e.at(step.span.clone()));
        match step.operator {
            test if test.is_test() && self.present.is_some() => {
                Ok(verdicts(test, left, (least, most)))
            }
            test if test.is_test() => Ok((0, 1)),
            Operator::Divide(_) if least <= 0 && most >= 0 => {
                check_skips_zero(step, least < 0 && most > 0)?;
                Ok(either(apply((least, -1))?, apply((1, most))?))
            }
            Operator::Remainder(rounding) => {
                if least <= 0 && most >= 0 {
                    check_skips_zero(step, least < 0 && most > 0)?;
                }
                let widest = corners(Operator::Subtract, (0, 0), (least, most))?.1.max(most) - 1;
                let signs = if rounding == Rounding::TowardZero { left } else { (least, most) };
                Ok((if signs.0 < 0 { -widest } else { 0 }, if signs.1 > 0 { widest } else { 0 }))
            }
            Operator::Power if least < 0 => {
                let message = "A power could be below 0, which would give a fraction.";
                Err(DiceError::new(message).at(step.span.clone()).example("d6**2"))
            }
            Operator::Power if left.0 <= 0 => {
                let (low, high) = apply((least, most))?;
                let widest = low.checked_abs().ok_or_else(DiceError::overflow)?.max(high).max(1);
                Ok((if left.0 < 0 { -widest } else { 0 }, widest))
            }
            _ => apply((least, most)),
        }
    }

    fn pool(&mut self, pool: &'t Pool) -> Checked<Shape> {
        let count = match &pool.count {
            Count::Fixed(count) => (*count, *count),
            Count::Rolled(count) => self.node(count)?,
        };
        let sides = pool.sides.as_ref().map(|sides| self.node(sides)).transpose()?;
        let shape = self.checked_count(count, "dice in a term").and_then(|count| {
            let shape =
                |pool: &Pool, idle| pool_bounds::shape(pool, count, self.longest_chain, idle);
            let idle = if pool.may_be_idle { Idle::Allowed } else { Idle::Refused };
            let Some((fewest, most)) = sides else { return shape(pool, idle) };
            if fewest < 1 || most > MAX_SIDES {
                let message = format!(
                    "A die has 1 to {} sides, and this could have others.",
                    grouped(MAX_SIDES)
                );
                return Err(DiceError::new(message).example("(1d4)d(1d6)"));
            }
            let small = shape(&pool.with_sides(fewest), Idle::Allowed)?;
            let Shape { total, size, die } = shape(&pool.with_sides(most), idle)?;
            let total = either(small.total, total);
            Ok(Shape { total, size: either(small.size, size), die: either(small.die, die) })
        });
        shape.map_err(|error| error.at(pool.span.clone()))
    }

    fn checked_count(&self, (least, most): Bounds, what: &str) -> Checked {
        let error = if least < 0 && !self.has_forms {
            DiceError::new("This could ask for a negative number of dice.")
        } else if most <= self.most_dice {
            return Ok((least.max(0), most.max(0)));
        } else if least == most {
            return Err(DiceError::limit(what, self.most_dice, most));
        } else {
            let [limit, most] = [self.most_dice, most].map(grouped);
            DiceError::new(format!("The limit is {limit} {what}, and this could ask for {most}."))
        };
        Err(error.example("(1d4)d6"))
    }

    fn attack(&mut self, attack: &'t Attack) -> Checked {
        self.node(&attack.to_hit)?;
        let (least, most) = self.node(&attack.critical_from)?;
        if least < 2 || most > 20 || attack.critical_from.has_dice() {
            let message =
                "The third number is the lowest d20 that is a critical hit, from 2 to 20.";
            return Err(DiceError::new(message).example("attack(d20+7 vs 15, d8+4, 19)"));
        }
        let (least, most) = either(self.node(&attack.damage)?, self.node(&attack.doubled)?);
        let can_miss =
            attack.target.as_ref().map(|target| self.node(target)).transpose()?.is_some();
        Ok((if can_miss { 0 } else { least.max(0) }, most.max(0)))
    }
}

impl<'t> Fractions<'t> for Analysis<'t> {
    type Value = [Fraction; 2];
    type Error = DiceError;

    fn of_whole(&mut self, node: &'t Node) -> Checked<Self::Value> {
        Ok(<[_; 2]>::from(self.node(node)?).map(fraction::whole))
    }

    fn combine(
        &mut self,
        left: Self::Value,
        how: Operation<'t>,
        right: Self::Value,
    ) -> Checked<Self::Value> {
        budget::spend(5 * NODE_COST);
        let mut lefts = left.to_vec();
        let mut rights = right.to_vec();
        let zero = Fraction::ZERO;
        let has_zero = |[least, most]: Self::Value| (least..=most).contains(&zero);
        match how {
            Operation::Call(Function::Abs) if has_zero(left) => lefts.push(zero),
            Operation::Step(step @ Step { operator: Operator::Divide(_), .. })
                if has_zero(right) =>
            {
                check_skips_zero(step, !right.contains(&zero) && !step.operand.is_fraction())?;
                rights.extend([-1, 1].map(fraction::whole));
            }
            _ => {}
        }
        let corners =
            lefts.iter().flat_map(|&left| rights.iter().map(move |&it| how.apply(left, it)));
        let mut corners = corners.collect::<Option<Vec<_>>>().ok_or_else(DiceError::overflow)?;
        corners.sort_unstable();
        Ok([corners[0], corners[corners.len() - 1]])
    }
}

/// The bounds of a test, which are equal if its sides settle it.
fn verdicts(test: Operator, left: Bounds, right: Bounds) -> Bounds {
    let is_known = |side: Bounds| side.0 == side.1;
    let settled = match test {
        _ if is_known(left) && is_known(right) => test.apply(left.0, right.0),
        Operator::And if left == (0, 0) || right == (0, 0) => Some(0),
        Operator::Or if left.0 > 0 || right.0 > 0 => Some(1),
        _ => None,
    };
    settled.map_or((0, 1), |verdict| (verdict, verdict))
}

/// A divisor such as `(2*d2-3)` has both signs and still is never zero.
fn check_skips_zero(step: &Step, might: bool) -> Checked<()> {
    let skips_zero = |ways: Vec<(i64, u128)>| ways.iter().all(|&(total, _)| total != 0);
    if might && outcome_counts(&step.operand, 1_000).is_some_and(skips_zero) {
        return Ok(());
    }
    Err(DiceError::new("This could divide by zero.").at(step.span.clone()).example("8d6/2"))
}
