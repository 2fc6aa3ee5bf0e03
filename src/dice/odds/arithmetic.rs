//! Operators and functions on independent rolls.

use super::convolve::add;
use super::effort::Work;
use super::mass::Mass;
use crate::dice::syntax::operator::{Function, Operator};

pub fn operate(left: Mass, operator: Operator, right: Mass, work: &mut Work) -> Option<Mass> {
    let chances = |holds: f64, fails: f64| Some(Mass::spaced(0, 1, &[fails, holds]));
    match (operator, right.only_value()) {
        (_, Some(right)) if let Some(left) = left.only_value() => {
            operator.apply(left, right).map(Mass::certain)
        }
        (Operator::Add, Some(right)) => left.shifted(right, work),
        (Operator::Compare(comparison), Some(right)) => {
            work.spend(left.len(), 4)?;
            let holds = |left| comparison.to(right).holds(left);
            chances(left.weight_where(holds), left.weight_where(|left| !holds(left)))
        }
        (_, Some(right)) => left.map(work, |left| operator.apply(left, right)),
        (Operator::Add, _) if let Some(left) = left.only_value() => right.shifted(left, work),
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
