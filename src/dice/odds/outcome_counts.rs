//! Whole-number odds: how many of the equally likely outcomes give each total.

use std::collections::BTreeMap;

use num_integer::Integer;

use crate::base::budget;
use crate::dice::eval::roller::Tray;
use crate::dice::eval::throw::Source;
use crate::dice::syntax::die::Die;
use crate::dice::syntax::limits::DiceBudget;
use crate::dice::syntax::operator::Operator;
use crate::dice::syntax::tree::{Count, Node, Pool};

/// What a step of ours costs the budget, since each may be an entry in a map.
const STEP_COST: usize = 40;

type Counts = BTreeMap<i64, u128>;

/// Each possible total in rising order, with whole numbers in proportion to their chances.
///
/// `None` if the dice thrown have no bound, the counts add up to more than 128 bits, or the count
/// takes more than about `steps` steps.
pub fn outcome_counts(node: &Node, steps: u64) -> Option<Vec<(i64, u128)>> {
    let counts = Counter { steps }.node(node)?;
    counts.values().try_fold(0_u128, |sum, &count| sum.checked_add(count))?;
    Some(counts.into_iter().collect())
}

/// Whether it only adds up a fixed number of fair dice.
fn is_plain_sum(pool: &Pool) -> bool {
    let is_fair = pool.sides.is_none() && !matches!(pool.die, Die::SpareTens { .. });
    let is_fixed = matches!(pool.count, Count::Fixed(_));
    is_fair && is_fixed && pool.modifiers.is_empty() && !pool.scoring.excuses
}

struct Counter {
    steps: u64,
}

impl Counter {
    fn spend(&mut self, steps: u64) -> Option<()> {
        self.steps = self.steps.checked_sub(steps)?;
        budget::spend(STEP_COST * steps as usize);
        Some(())
    }

    fn node(&mut self, node: &Node) -> Option<Counts> {
        let only = |total| Counts::from([(total, 1)]);
        match node {
            Node::Number(number) => Some(only(*number)),
            Node::Pool(pool) if is_plain_sum(pool) => self.plain_sum(pool),
            Node::Brackets(inner) | Node::Labelled(inner, _) => self.node(inner),
            Node::Negate(inner) => {
                let inner = self.node(inner)?;
                self.pairs(&only(0), &inner, i64::checked_sub)
            }
            Node::Chain(first, steps) => steps.iter().try_fold(self.node(first)?, |left, step| {
                let right = self.node(&step.operand)?;
                self.pairs(&left, &right, |left, right| step.operator.apply(left, right))
            }),
            Node::Call(function, first, others) if !first.is_fraction() => {
                let first = self.node(first)?;
                let first = self.pairs(&first, &only(0), |value, _| function.start(value))?;
                others.iter().try_fold(first, |all, other| {
                    let other = self.node(other)?;
                    self.pairs(&all, &other, |all, other| Some(function.fold(all, other)))
                })
            }
            _ => self.every_throw(node),
        }
    }

    fn plain_sum(&mut self, pool: &Pool) -> Option<Counts> {
        let Count::Fixed(count) = pool.count else { return None };
        self.spend(pool.die.faces())?;
        let mut die = Counts::new();
        for index in 0..pool.die.faces() {
            *die.entry(pool.scoring.worth(pool.die.face(index))).or_default() += 1;
        }
        (0..count).try_fold(Counts::from([(0, 1)]), |sum, _| {
            self.pairs(&sum, &die, |sum, face| Operator::Add.apply(sum, face))
        })
    }

    fn pairs(
        &mut self,
        left: &Counts,
        right: &Counts,
        combine: impl Fn(i64, i64) -> Option<i64>,
    ) -> Option<Counts> {
        self.spend(left.len() as u64 * right.len() as u64)?;
        let mut combined = Counts::new();
        for (&left, &left_count) in left {
            for (&right, &right_count) in right {
                let count = combined.entry(combine(left, right)?).or_default();
                *count = count.checked_add(left_count.checked_mul(right_count)?)?;
            }
        }
        Some(combined)
    }

    /// Puts every sequence of faces through the roller.
    fn every_throw(&mut self, node: &Node) -> Option<Counts> {
        let mut odometer = Odometer::default();
        let mut tray = Tray::default();
        let mut counts = Counts::new();
        let mut all_outcomes = 1_u128;
        loop {
            // A longer sequence than this is rarer than 128 bits can say.
            let total = tray.roll(node, &mut odometer, &mut DiceBudget::of(128)).ok()?;
            self.spend(odometer.wheels.len() as u64 + 1)?;
            let one_in = odometer.one_in()?;
            if !all_outcomes.is_multiple_of(one_in) {
                let factor = one_in / one_in.gcd(&all_outcomes);
                all_outcomes = all_outcomes.checked_mul(factor)?;
                counts.values_mut().for_each(|count| *count *= factor);
            }
            *counts.entry(total).or_default() += all_outcomes / one_in;
            if !odometer.advance() {
                return Some(counts);
            }
        }
    }
}

/// A source that gives each possible sequence of numbers in turn.
#[derive(Default)]
pub struct Odometer {
    /// The number given at each draw of this sequence, and its bound.
    wheels: Vec<(u64, u64)>,
    drawn: usize,
}

impl Odometer {
    /// How rare the sequence just given is.
    pub fn one_in(&self) -> Option<u128> {
        self.wheels.iter().try_fold(1_u128, |all, &(_, bound)| all.checked_mul(bound.into()))
    }

    /// Moves to the next sequence, if there is one.
    pub fn advance(&mut self) -> bool {
        self.drawn = 0;
        while let Some((number, bound)) = self.wheels.pop() {
            if number + 1 < bound {
                self.wheels.push((number + 1, bound));
                return true;
            }
        }
        false
    }
}

impl Source for Odometer {
    fn below(&mut self, bound: u64) -> u64 {
        if self.drawn == self.wheels.len() {
            self.wheels.push((0, bound));
        }
        self.drawn += 1;
        self.wheels[self.drawn - 1].0
    }
}
