//! Rolls a tree from left to right, and keeps all that is needed to show how it went.

use std::rc::Rc;

use super::fraction::{self, Fraction, Fractions, Operation};
use super::throw::{Pools, Source, Thrower, Thrown};
use crate::base::budget::spend;
use crate::base::words::grouped;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::limits::{DiceBudget, MAX_HANDLED};
use crate::dice::syntax::operator::Function;
use crate::dice::syntax::question::Question;
use crate::dice::syntax::tree::{Attack, Count, Node, Pool};

/// What one roll did. Reusing a tray for the next roll spares its allocations.
#[derive(Clone, Debug, Default)]
pub struct Tray {
    pub(super) pools: Pools,
    /// What the dice do not show, in the order in which the nodes were entered: a name's value, an
    /// answer, the index of the arm that was taken, or how many rolls were made.
    pub(super) notes: Vec<i64>,
    pub strikes: Vec<Strike>,
    /// The nodes visited, and the dice that were thrown, met a modifier or were looked through.
    pub(in crate::dice) handled: usize,
}

/// An attack that has been made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strike {
    pub to_hit: i64,
    /// `None` if there was no target, and it is for the GM to say.
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Miss,
    Hit,
    Critical,
}

impl Outcome {
    /// What the d20 settles by itself.
    pub fn of_natural(natural: i64, critical_from: i64, has_target: bool) -> Option<Self> {
        match natural {
            1 if has_target => Some(Self::Miss),
            _ => (natural >= critical_from).then_some(Self::Critical),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Miss => "miss",
            Self::Hit => "hit",
            Self::Critical => "critical hit",
        }
    }
}

impl Tray {
    /// Clears the tray, rolls into it and returns the total.
    pub fn roll(&mut self, node: &Node, source: &mut impl Source, budget: &mut DiceBudget) -> Made {
        self.cleared(source, budget, |roller| roller.node(node))
    }

    /// [`Self::roll`], for the dice that are kept, in rising order.
    pub fn roll_pool(
        &mut self,
        node: &Node,
        source: &mut impl Source,
        budget: &mut DiceBudget,
    ) -> Made<Rc<[i64]>> {
        self.cleared(source, budget, |roller| roller.sorted(node))
    }

    fn cleared<'t, S: Source, T>(
        &mut self,
        source: &mut S,
        budget: &mut DiceBudget,
        roll: impl FnOnce(&mut Roller<'_, 't, S>) -> T,
    ) -> T {
        self.pools.clear();
        self.notes.clear();
        self.strikes.clear();
        self.handled = 0;
        let mut roller =
            Roller { tray: self, source, budget, names: Vec::new(), d20: None, paid: 0 };
        let result = roll(&mut roller);
        roller.pay();
        result
    }

    /// As [`Pools::throws`].
    pub fn throws(&self) -> &[(u8, u8)] {
        &self.pools.throws
    }

    fn dice(&self) -> &[Thrown] {
        &self.pools.dice
    }
}

pub(super) type Made<T = i64> = Result<T, DiceError>;

pub(super) struct Roller<'a, 't, S> {
    pub tray: &'a mut Tray,
    source: &'a mut S,
    pub budget: &'a mut DiceBudget,
    /// With their dice in rising order. A number is a pool of one.
    pub names: Vec<(&'t str, Rc<[i64]>)>,
    /// The d20 of the attack being made, and what it showed.
    d20: Option<(&'t Pool, i64)>,
    /// How much of what was handled has been counted as work.
    paid: usize,
}

/// Parsing rules out overflow within the cap on dice, but a sample goes past that cap.
fn checked<T>(value: Option<T>) -> Made<T> {
    value.ok_or_else(DiceError::overflow)
}

impl<'t, S: Source> Roller<'_, 't, S> {
    pub(super) fn node(&mut self, node: &'t Node) -> Made {
        self.tray.handled += 1;
        match node {
            Node::Number(number) => Ok(*number),
            Node::Pool(pool) => self.pool(pool),
            Node::Brackets(inner) | Node::Labelled(inner, _) => self.node(inner),
            Node::Negate(inner) => checked(self.node(inner)?.checked_neg()),
            Node::Chain(first, steps) => steps.iter().try_fold(self.node(first)?, |left, step| {
                checked(step.operator.apply(left, self.node(&step.operand)?))
            }),
            Node::Call(Function::Round(rounding), inner, _) => {
                checked(fraction::rounded(self.unrounded(inner)?, *rounding))
            }
            Node::Call(function, first, others) => {
                let first = checked(function.start(self.node(first)?))?;
                others.iter().try_fold(first, |all, next| Ok(function.fold(all, self.node(next)?)))
            }
            Node::Named(bindings, body) => {
                for binding in bindings {
                    let dice = self.sorted(&binding.value)?;
                    self.names.push((&binding.word, dice));
                }
                let total = self.node(body);
                self.names.truncate(self.names.len() - bindings.len());
                total
            }
            Node::Name { .. } | Node::Repeat { .. } | Node::Mixed(..) => {
                checked(Question::Total.answer(&self.dice(node)?))
            }
            Node::Choice(arms, otherwise) => {
                let taken = self.noted(|roller| {
                    for (index, (test, _)) in (0..).zip(arms) {
                        if roller.node(test)? != 0 {
                            return Ok(index);
                        }
                    }
                    Ok(arms.len() as i64)
                })?;
                self.node(arms.get(taken as usize).map_or(otherwise, |(_, value)| value))
            }
            Node::Ask(pool, question) => {
                self.noted(|it| checked(question.answer(&it.sorted(pool)?)))
            }
            Node::Tally(pool, comparison, threshold) => self.noted(|roller| {
                let dice = roller.dice(pool)?;
                checked(Question::Count(comparison.to(roller.node(threshold)?)).answer(&dice))
            }),
            Node::Attack(attack) => self.attack(attack),
            Node::Loop(looped) => self.looped(looped),
            Node::Rounds { goal, each, .. } => self.noted(|roller| {
                let mut left = roller.node(goal)?;
                let mut rounds = 0;
                while left > 0 {
                    (left, rounds) = (left - roller.afresh(each)?, rounds + 1);
                }
                Ok(rounds)
            }),
        }
    }

    /// Rolls a node as a pool, for the dice that it keeps.
    fn dice(&mut self, node: &'t Node) -> Made<Vec<i64>> {
        let dice: Vec<_> = match node.bare() {
            Node::Name { word, .. } => {
                // Only a part of a tree, rolled by itself, can have a name with no value.
                let dice = checked(self.names.iter().rfind(|it| it.0 == word))?.1.to_vec();
                self.tray.notes.push(checked(Question::Total.answer(&dice))?);
                dice
            }
            Node::Pool(pool) if node.is_pool() => {
                self.pool(pool)?;
                self.tray.pools.last_kept().collect()
            }
            Node::Repeat { times, each, .. } => {
                let times = self.noted(|roller| roller.node(times))?;
                (0..times).map(|_| self.afresh(each)).collect::<Made<_>>()?
            }
            Node::Mixed(parts, selections) => {
                let dice = parts.iter().map(|it| self.dice(it)).collect::<Made<Vec<_>>>()?.concat();
                if selections.is_empty() {
                    dice
                } else {
                    self.tray.pools.choose(dice, selections);
                    self.tray.pools.last_kept().collect()
                }
            }
            node => vec![self.node(node)?],
        };
        self.tray.handled += dice.len();
        self.check_work()?;
        Ok(dice)
    }

    pub(super) fn sorted(&mut self, node: &'t Node) -> Made<Rc<[i64]>> {
        let mut dice = self.dice(node)?;
        dice.sort_unstable();
        Ok(dice.into())
    }

    /// One roll of many. It counts as at least one die, so that they all come to an end.
    fn afresh(&mut self, node: &'t Node) -> Made {
        let before = self.budget.thrown();
        let total = self.node(node)?;
        if self.budget.thrown() == before {
            self.budget.spend_one()?;
        }
        self.check_work()?;
        Ok(total)
    }

    pub(super) fn noted(&mut self, work: impl FnOnce(&mut Self) -> Made) -> Made {
        let place = self.tray.notes.len();
        self.tray.notes.push(0);
        self.tray.notes[place] = work(self)?;
        Ok(self.tray.notes[place])
    }

    /// Names and repeats can multiply a short text far beyond the dice that it throws.
    pub(super) fn check_work(&mut self) -> Made<()> {
        self.pay();
        if self.tray.handled <= MAX_HANDLED {
            return Ok(());
        }
        let limit = grouped(MAX_HANDLED);
        Err(DiceError::new(format!(
            "The limit is {limit} numbers and dice looked at in one roll, and this needs more."
        )))
    }

    fn pay(&mut self) {
        spend(10 * (self.tray.handled - std::mem::replace(&mut self.paid, self.tray.handled)));
    }

    fn pool(&mut self, pool: &'t Pool) -> Made {
        let count = match &pool.count {
            Count::Fixed(count) => *count,
            Count::Rolled(count) => self.node(count)?,
        };
        let sides = pool.sides.as_ref().map(|sides| self.noted(|it| it.node(sides))).transpose()?;
        let sized = sides.map(|it| pool.with_sides(it));
        let start = self.tray.dice().len();
        let pools = &mut self.tray.pools;
        let source = &mut *self.source;
        let budget = &mut *self.budget;
        let total =
            Thrower { pools, source, budget }.pool(sized.as_ref().unwrap_or(pool), count)?;
        self.tray.handled += (self.tray.dice().len() - start) * (1 + pool.modifiers.len());
        if let Some((_, natural)) = self.d20.as_mut().filter(|it| std::ptr::eq(it.0, pool)) {
            *natural = total;
        }
        Ok(total)
    }

    fn attack(&mut self, attack: &'t Attack) -> Made {
        self.d20 = attack.d20().map(|d20| (d20, 0));
        let to_hit = self.node(&attack.to_hit)?;
        let natural = self.d20.take().map_or(0, |(_, natural)| natural);
        let target = attack.target.as_ref().map(|target| self.node(target)).transpose()?;
        let by_total = target.map(|it| if to_hit >= it { Outcome::Hit } else { Outcome::Miss });
        let critical_from = self.node(&attack.critical_from)?;
        let outcome = Outcome::of_natural(natural, critical_from, target.is_some()).or(by_total);
        self.tray.strikes.push(Strike { to_hit, outcome });
        Ok(match outcome {
            Some(Outcome::Miss) => 0,
            Some(Outcome::Critical) => self.node(&attack.doubled)?.max(0),
            Some(Outcome::Hit) | None => self.node(&attack.damage)?.max(0),
        })
    }
}

impl<'t, S: Source> Fractions<'t> for Roller<'_, 't, S> {
    type Value = Fraction;
    type Error = DiceError;

    fn of_whole(&mut self, node: &'t Node) -> Made<Fraction> {
        self.node(node).map(fraction::whole)
    }

    fn combine(&mut self, left: Fraction, how: Operation<'t>, right: Fraction) -> Made<Fraction> {
        spend(200);
        checked(how.apply(left, right))
    }
}
