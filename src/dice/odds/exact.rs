//! The exact odds of a tree's arithmetic. No die appears twice in a tree, so the operands of every
//! operator are independent.

use super::convolve::add;
use super::mass::Mass;
use super::pool::pool;
use super::work::Work;
use crate::dice::tree::{Count, Function, Node, Operator};

pub fn node(tree: &Node, work: &mut Work) -> Option<Mass> {
    match tree {
        Node::Number(number) => Some(Mass::certain(*number)),
        Node::Pool(dice) => match &dice.count {
            Count::Fixed(count) => pool(dice, &Mass::certain(*count), work),
            Count::Rolled(count) => pool(dice, &node(count, work)?, work),
        },
        Node::Brackets(inner) | Node::Labelled(inner, _) => node(inner, work),
        Node::Negate(inner) => node(inner, work)?.map(work, i64::checked_neg),
        Node::Chain(first, steps) => steps.iter().try_fold(node(first, work)?, |left, step| {
            let right = node(&step.operand, work)?;
            match (step.operator, right.entries()) {
                (operator, &[(right, _)]) => left.map(work, |left| operator.apply(left, right)),
                (Operator::Add, _) => add(&left, &right, work),
                (Operator::Subtract, _) => add(&left, &right.map(work, i64::checked_neg)?, work),
                (operator, _) => {
                    left.pairs(&right, work, |left, right| operator.apply(left, right))
                }
            }
        }),
        Node::Call(function, first, others) => {
            let first = node(first, work)?.map(work, |value| function.start(value))?;
            others.iter().try_fold(first, |all, other| {
                let other = node(other, work)?;
                if *function == Function::Max {
                    return greater(&all, &other, work);
                }
                // `!` turns the order round, as a minus sign would, and cannot overflow.
                let flip = |mass: Mass, work: &mut Work| mass.map(work, |value| Some(!value));
                flip(greater(&flip(all, work)?, &flip(other, work)?, work)?, work)
            })
        }
    }
}

/// A value is the greater if the left has it and the right no more, or the right has it and the
/// left less.
fn greater(left: &Mass, right: &Mass, work: &mut Work) -> Option<Mass> {
    work.spend(left.len() + right.len(), Work::PER_ENTRY)?;
    let winning = |own: &Mass, other: &Mass, wins_ties: bool| {
        let (mut other, mut beaten) = (other.entries().iter().peekable(), 0.0);
        let entries = own.entries().iter().map(|&(value, chance)| {
            while let Some(it) = other.next_if(|it| it.0 < value || wins_ties && it.0 == value) {
                beaten += it.1;
            }
            (value, chance * beaten)
        });
        Mass::gather(entries.collect())
    };
    winning(left, right, true).plus(&winning(right, left, false), 1.0, work)
}
