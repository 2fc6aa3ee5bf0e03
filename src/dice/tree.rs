//! The syntax tree, from which a roll is made, explained and has its odds worked out.

use super::die::Die;
use super::error::Span;
use super::modifier::{Modifier, Scoring};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    Number(i64),
    Pool(Pool),
    Negate(Box<Node>),
    /// Operators of one precedence, from left to right. A list, so that a long sum is not deep.
    Chain(Box<Node>, Vec<Step>),
    /// There is always a first argument.
    Call(Function, Box<Node>, Vec<Node>),
    Brackets(Box<Node>),
    Labelled(Box<Node>, String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pool {
    pub count: Count,
    pub die: Die,
    /// Applied in this order.
    pub modifiers: Vec<Modifier>,
    /// Applied last, wherever it was written.
    pub scoring: Scoring,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Count {
    Fixed(i64),
    Rolled(Box<Node>),
}

impl Pool {
    pub fn plain(count: Count, die: Die) -> Self {
        Self { count, die, modifiers: Vec::new(), scoring: Scoring::default(), span: 0..0 }
    }

    /// How many dice are left to count, if that is the same on every roll.
    pub fn dice_kept(&self) -> Option<usize> {
        let Count::Fixed(count) = self.count else { return None };
        self.modifiers.iter().try_fold(count.try_into().ok()?, |count, modifier| match modifier {
            Modifier::Select(selection) => Some(selection.ranks(count).len()),
            _ => (!modifier.adds_dice()).then_some(count),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub operator: Operator,
    pub operand: Node,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide(Rounding),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Down,
    Up,
    /// Halves go up.
    Nearest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    /// Every value is whole, so this does nothing itself: the divisions in it carry its rounding.
    Round(Rounding),
    Abs,
    Min,
    Max,
}

impl Function {
    pub const NAMED: [(&str, Self); 6] = [
        ("floor", Self::Round(Rounding::Down)),
        ("ceil", Self::Round(Rounding::Up)),
        ("round", Self::Round(Rounding::Nearest)),
        ("abs", Self::Abs),
        ("min", Self::Min),
        ("max", Self::Max),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED.iter().find(|(_, function)| *function == self).map_or("", |(name, _)| name)
    }

    /// What the function makes of its first argument. `None` on overflow.
    pub fn start(self, first: i64) -> Option<i64> {
        if self == Self::Abs { first.checked_abs() } else { Some(first) }
    }

    /// Takes in one more argument, which only `min` and `max` have.
    pub fn fold(self, so_far: i64, next: i64) -> i64 {
        if self == Self::Min { so_far.min(next) } else { so_far.max(next) }
    }
}

impl Operator {
    /// `None` on overflow or division by zero.
    #[inline]
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide(rounding) => {
                let top = i128::from(left) * i128::from(right.signum());
                let bottom = i128::from(right).abs();
                let quotient = match rounding {
                    Rounding::Down => top.checked_div_euclid(bottom),
                    Rounding::Up => (top + bottom - 1).checked_div_euclid(bottom),
                    Rounding::Nearest => (2 * top + bottom).checked_div_euclid(2 * bottom),
                };
                quotient?.try_into().ok()
            }
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "×",
            Self::Divide(_) => "/",
        }
    }
}

impl Node {
    /// Visits the pools from left to right, leaving out any that only give a number of dice.
    pub fn each_pool<'a>(&'a self, visit: &mut impl FnMut(&'a Pool)) {
        match self {
            Self::Number(_) => {}
            Self::Pool(pool) => visit(pool),
            Self::Negate(inner) | Self::Brackets(inner) | Self::Labelled(inner, _) => {
                inner.each_pool(visit);
            }
            Self::Chain(first, steps) => {
                first.each_pool(visit);
                steps.iter().for_each(|step| step.operand.each_pool(visit));
            }
            Self::Call(_, first, others) => {
                first.each_pool(visit);
                others.iter().for_each(|other| other.each_pool(visit));
            }
        }
    }

    /// [`Self::each_pool`], to change them.
    pub fn each_pool_mut(&mut self, visit: &mut impl FnMut(&mut Pool)) {
        match self {
            Self::Number(_) => {}
            Self::Pool(pool) => visit(pool),
            Self::Negate(inner) | Self::Brackets(inner) | Self::Labelled(inner, _) => {
                inner.each_pool_mut(visit);
            }
            Self::Chain(first, steps) => {
                first.each_pool_mut(visit);
                steps.iter_mut().for_each(|step| step.operand.each_pool_mut(visit));
            }
            Self::Call(_, first, others) => {
                first.each_pool_mut(visit);
                others.iter_mut().for_each(|other| other.each_pool_mut(visit));
            }
        }
    }

    pub fn has_dice(&self) -> bool {
        let mut found = false;
        self.each_pool(&mut |_| found = true);
        found
    }
}
