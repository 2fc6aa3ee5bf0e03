//! A rule with no dice, as arithmetic on slots. The odds work one out for thousands of states.

use crate::base::budget;
use crate::dice::syntax::operator::{Function, Operator};
use crate::dice::syntax::question::Question;
use crate::dice::syntax::tree::Node;

/// The place of a number in a roll's state.
pub type Slot = usize;

/// Gives the answer to a question about a name, if it can be had without dice.
pub type Asker<'a> = dyn FnMut(&str, Question) -> Option<Formula> + 'a;

/// Whatever is known from what was typed has been worked out already.
#[derive(Clone, Debug)]
pub enum Formula {
    Number(i64),
    Slot(Slot),
    Operate(Operator, Box<[Formula; 2]>),
    Call(Function, Box<[Formula; 2]>),
    If(Box<[Formula; 3]>),
}

impl Formula {
    /// `None` if it has dice, or a form that only the language's own engines can work out.
    pub fn of(node: &Node, ask: &mut Asker<'_>) -> Option<Self> {
        let zero = || Self::Number(0);
        let about = |pool: &Node, question, ask: &mut Asker<'_>| match pool.bare() {
            Node::Name { word, .. } => ask(word, question),
            _ => None,
        };
        budget::spend(50);
        match node.bare() {
            Node::Number(number) => Some(Self::Number(*number)),
            Node::Name { word, .. } => ask(word, Question::Total),
            Node::Ask(pool, question) => about(pool, *question, ask),
            Node::Tally(pool, sign, threshold) => {
                let threshold = Self::of(threshold, ask)?.value(&[])?;
                about(pool, Question::Count(sign.to(threshold)), ask)
            }
            Node::Negate(inner) => {
                Some(Self::operate(zero(), Operator::Subtract, Self::of(inner, ask)?))
            }
            node if node.is_fraction() => None,
            Node::Chain(first, steps) => {
                steps.iter().try_fold(Self::of(first, ask)?, |left, step| {
                    Some(Self::operate(left, step.operator, Self::of(&step.operand, ask)?))
                })
            }
            Node::Call(Function::Abs, inner, _) => {
                Some(Self::call(Function::Abs, Self::of(inner, ask)?, zero()))
            }
            Node::Call(function, first, others) => {
                others.iter().try_fold(Self::of(first, ask)?, |all, other| {
                    Some(Self::call(*function, all, Self::of(other, ask)?))
                })
            }
            Node::Choice(arms, otherwise) => {
                arms.iter().rev().try_fold(Self::of(otherwise, ask)?, |rest, (test, value)| {
                    Some(Self::choose(Self::of(test, ask)?, Self::of(value, ask)?, rest))
                })
            }
            _ => None,
        }
    }

    /// Whether nothing but an overflow can make it fail.
    pub fn is_safe(&self) -> bool {
        let is_safe = match self {
            Self::Operate(
                Operator::Divide(_) | Operator::Remainder(_) | Operator::Power,
                parts,
            ) => {
                matches!(parts[1], Self::Number(1..))
            }
            _ => true,
        };
        is_safe && self.parts().iter().all(Self::is_safe)
    }

    pub fn operate(left: Self, operator: Operator, right: Self) -> Self {
        match (operator, &left, &right) {
            (Operator::And | Operator::Multiply, Self::Number(0), _)
            | (Operator::And | Operator::Multiply, _, Self::Number(0)) => Self::Number(0),
            (Operator::Or, Self::Number(1), _) => left,
            _ => Self::Operate(operator, Box::new([left, right])).folded(),
        }
    }

    /// `abs` takes no notice of `other`.
    pub fn call(function: Function, first: Self, other: Self) -> Self {
        Self::Call(function, Box::new([first, other])).folded()
    }

    pub fn choose(test: Self, value: Self, otherwise: Self) -> Self {
        match test {
            Self::Number(0) => otherwise,
            Self::Number(_) => value,
            _ => Self::If(Box::new([test, value, otherwise])),
        }
    }

    fn folded(self) -> Self {
        let is_known = self.parts().iter().all(|part| matches!(part, Self::Number(_)));
        is_known.then(|| self.value(&[])).flatten().map_or(self, Self::Number)
    }

    fn parts(&self) -> &[Self] {
        match self {
            Self::Number(_) | Self::Slot(_) => &[],
            Self::Operate(_, parts) | Self::Call(_, parts) => &parts[..],
            Self::If(parts) => &parts[..],
        }
    }

    /// `None` on overflow or division by zero, or if it needs a slot that is not there.
    #[inline]
    pub fn value(&self, slots: &[i64]) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Slot(slot) => slots.get(*slot).copied(),
            _ => self.worked_out(slots),
        }
    }

    fn worked_out(&self, slots: &[i64]) -> Option<i64> {
        match self {
            Self::Operate(operator, parts) => match (operator, parts[0].value(slots)?) {
                (Operator::And, 0) => Some(0),
                (Operator::Or, first) if first != 0 => Some(1),
                (_, first) => operator.apply(first, parts[1].value(slots)?),
            },
            Self::Call(Function::Abs, parts) => parts[0].value(slots)?.checked_abs(),
            Self::Call(function, parts) => {
                Some(function.fold(parts[0].value(slots)?, parts[1].value(slots)?))
            }
            Self::If(parts) => parts[if parts[0].value(slots)? != 0 { 1 } else { 2 }].value(slots),
            Self::Number(_) | Self::Slot(_) => self.value(slots),
        }
    }

    /// Shows `visit` each slot that it reads, and returns how many terms it has.
    pub fn each_slot(&self, visit: &mut impl FnMut(Slot)) -> usize {
        if let Self::Slot(slot) = self {
            visit(*slot);
        }
        1 + self.parts().iter().map(|part| part.each_slot(visit)).sum::<usize>()
    }
}
