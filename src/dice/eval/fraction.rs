//! The argument of `floor`, `ceil` or `round`, which is worked out in fractions and rounded once.

use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub};

use crate::dice::syntax::operator::{Function, Operator, Rounding};
use crate::dice::syntax::tree::{Node, Step};

/// Wide, since a product of two 64-bit numbers is formed before it is reduced.
pub type Fraction = Ratio<i128>;

/// Of two values. One that needs only the first is given 0 for its second.
#[derive(Clone, Copy)]
pub enum Operation<'t> {
    Step(&'t Step),
    Call(Function),
    Negate,
}

impl Operation<'_> {
    /// `None` on overflow or division by zero.
    pub fn apply(self, left: Fraction, right: Fraction) -> Option<Fraction> {
        let result = match self {
            Self::Step(step) => match step.operator {
                Operator::Add => left.checked_add(&right),
                Operator::Subtract => left.checked_sub(&right),
                Operator::Multiply => left.checked_mul(&right),
                Operator::Divide(how) if how != Rounding::Later => {
                    rounded(left.checked_div(&right)?, how).map(whole)
                }
                _ => left.checked_div(&right),
            },
            Self::Call(Function::Min) => Some(left.min(right)),
            Self::Call(Function::Max) => Some(left.max(right)),
            Self::Call(_) => Some(left.max(-left)),
            Self::Negate => Some(-left),
        };
        result.filter(|it| i64::try_from(*it.numer()).and(i64::try_from(*it.denom())).is_ok())
    }
}

pub fn whole(number: i64) -> Fraction {
    Fraction::from_integer(number.into())
}

pub fn rounded(value: Fraction, rounding: Rounding) -> Option<i64> {
    let [top, bottom] = [value.numer(), value.denom()].map(|&it| i64::try_from(it).ok());
    Operator::Divide(rounding).apply(top?, bottom?)
}

/// Whatever has a value for a tree: a roll, its bounds or its odds.
pub trait Fractions<'t> {
    type Value;
    type Error;

    fn of_whole(&mut self, node: &'t Node) -> Result<Self::Value, Self::Error>;

    fn combine(
        &mut self,
        left: Self::Value,
        operation: Operation<'t>,
        right: Self::Value,
    ) -> Result<Self::Value, Self::Error>;

    fn unrounded(&mut self, node: &'t Node) -> Result<Self::Value, Self::Error> {
        static ZERO: Node = Node::Number(0);

        let (first, rest): (&Node, Vec<_>) = match node.bare() {
            _ if !node.is_fraction() => return self.of_whole(node),
            Node::Chain(first, steps) => {
                (first, steps.iter().map(|step| (Operation::Step(step), &step.operand)).collect())
            }
            Node::Negate(inner) => (inner, vec![(Operation::Negate, &ZERO)]),
            Node::Call(Function::Abs, inner, _) => {
                (inner, vec![(Operation::Call(Function::Abs), &ZERO)])
            }
            Node::Call(function, first, others) => {
                (first, others.iter().map(|it| (Operation::Call(*function), it)).collect())
            }
            _ => return self.of_whole(node),
        };
        rest.into_iter().try_fold(self.unrounded(first)?, |left, (operation, operand)| {
            let right = self.unrounded(operand)?;
            self.combine(left, operation, right)
        })
    }
}
