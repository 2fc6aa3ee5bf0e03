//! What rolling, solving and checking a loop all need to know of it.

use super::error::DiceError;
use super::limits::MAX_IN_LOOP;
use super::operator::Operator;
use super::tree::{Assignment, Loop, Node};
use crate::base::words::grouped;

pub const EXAMPLE: &str = "hp=30, repeat(hp-=2d6) until hp<=0";

impl Loop {
    /// The name for how many rounds have begun or, in the test, have finished.
    pub const ROUNDS: &str = "rounds";

    pub fn steps(&self) -> impl Iterator<Item = &Assignment> {
        self.turns.iter().flatten()
    }

    /// The tests of which any one ends it.
    pub fn endings(&self) -> impl Iterator<Item = &Node> {
        let (first, others) = match &self.test {
            Node::Chain(first, steps) if steps.iter().all(|step| step.operator == Operator::Or) => {
                (&**first, &steps[..])
            }
            test => (test, &[][..]),
        };
        std::iter::once(first).chain(others.iter().map(|step| &step.operand))
    }
}

/// Refuses a number that a loop may not hold or give.
pub fn within_limit(number: i64) -> Result<i64, DiceError> {
    if (-MAX_IN_LOOP..=MAX_IN_LOOP).contains(&number) { Ok(number) } else { Err(overflow()) }
}

pub fn overflow() -> DiceError {
    let limit = grouped(MAX_IN_LOOP);
    DiceError::new(format!("This can overflow: the limit on a number in a loop is {limit}."))
        .example(EXAMPLE)
}

/// For a loop whose rounds have used up all that a roll may.
pub fn did_not_end(rounds: i64) -> DiceError {
    let rounds = grouped(rounds);
    DiceError::new(format!(
        "The loop did not end by round {rounds}: its test is too rare, or never holds. \
         A total can skip a number, so test it with >= or <=."
    ))
    .example(EXAMPLE)
}

pub fn never_ends() -> DiceError {
    DiceError::new("The loop may never end: it can come to where its test will never hold.")
        .example(EXAMPLE)
}
