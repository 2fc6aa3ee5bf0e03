//! Operators and functions on independent rolls.

use super::convolve::add;
use super::effort::{MAX_VALUES, Work};
use super::mass::Mass;
use crate::dice::syntax::operator::{Function, Operator};

pub fn operate(left: Mass, operator: Operator, right: Mass, work: &mut Work) -> Option<Mass> {
    let chances = |holds: f64, fails: f64| Some(Mass::spaced(0, 1, &[fails, holds]));
    match (operator, right.only_value()) {
        (_, Some(right)) => left.map(work, |left| operator.apply(left, right)),
        (Operator::Add, _) => add(&left, &right, work),
        (Operator::Subtract, _) => add(&left, &right.map(work, i64::checked_neg)?, work),
        (Operator::Compare(comparison), _) => {
            work.spend(left.len() + right.len(), 20)?;
            let sum = |holds| {
                let ways = [1, 0, -1].into_iter().zip(left.against(&right));
                ways.filter(|it| comparison.to(0).holds(it.0) == holds).map(|it| it.1).sum()
            };
            chances(sum(true), sum(false))
        }
        (Operator::And | Operator::Or, _) => {
            let truth = |mass: Mass, work: &mut Work| mass.map(work, |it| Some((it != 0).into()));
            truth(left, work)?
                .pairs(&truth(right, work)?, work, |left, right| operator.apply(left, right))
        }
        _ => left.pairs(&right, work, |left, right| operator.apply(left, right)),
    }
}

/// Takes one more argument into `min` or `max`.
pub fn fold(function: Function, all: Mass, other: Mass, work: &mut Work) -> Option<Mass> {
    if function == Function::Max {
        return greater(&all, &other, work);
    }
    // `!` turns the order round, as a minus sign would, and cannot overflow.
    let flip = |mass: Mass, work: &mut Work| mass.map(work, |value| Some(!value));
    flip(greater(&flip(all, work)?, &flip(other, work)?, work)?, work)
}

/// How many values of `each`, which is never below 0, it takes to add up to the goal.
pub fn rounds(goal: Mass, each: &Mass, work: &mut Work) -> Option<Mass> {
    if each.ends()?.1 <= 0 {
        return None;
    }
    let mut short = goal.map(work, i64::checked_neg)?;
    let mut arrivals = Vec::new();
    loop {
        let (arrived, others) = short.split(|total| total >= 0);
        arrivals.push(arrived.weight());
        if others.len() == 0 || others.weight() < 1e-17 {
            return Some(Mass::spaced(0, 1, &arrivals));
        }
        work.spend(1, 400).filter(|()| arrivals.len() < MAX_VALUES)?;
        short = add(&others, each, work)?;
    }
}

/// A value is the greater if the left has it and the right no more, or the right has it and the
/// left less.
fn greater(left: &Mass, right: &Mass, work: &mut Work) -> Option<Mass> {
    work.spend(left.len() + right.len(), Work::PER_ENTRY)?;
    let winning = |own: &Mass, other: &Mass, wins_ties: bool| {
        let mut other = other.entries().iter().peekable();
        let mut beaten = 0.0;
        let entries = own.entries().iter().map(|&(value, chance)| {
            while let Some(it) = other.next_if(|it| it.0 < value || wins_ties && it.0 == value) {
                beaten += it.1;
            }
            (value, chance * beaten)
        });
        Mass::gather(Vec::from_iter(entries))
    };
    winning(left, right, true).plus(&winning(right, left, false), 1.0, work)
}
