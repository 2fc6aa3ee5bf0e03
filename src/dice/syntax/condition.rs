//! A comparison with a number: what triggers a modifier, counts a die or passes a check.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    More,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    pub comparison: Comparison,
    pub number: i64,
}

impl Comparison {
    pub fn to(self, number: i64) -> Condition {
        Condition { comparison: self, number }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::AtMost => "≤",
            Self::Equal => "=",
            Self::Unequal => "≠",
            Self::AtLeast => "≥",
            Self::More => ">",
        }
    }
}

impl Condition {
    #[inline]
    pub fn holds(self, value: i64) -> bool {
        match self.comparison {
            Comparison::Less => value < self.number,
            Comparison::AtMost => value <= self.number,
            Comparison::Equal => value == self.number,
            Comparison::Unequal => value != self.number,
            Comparison::AtLeast => value >= self.number,
            Comparison::More => value > self.number,
        }
    }

    /// Whether low values are the ones that meet it.
    pub fn favours_low(self) -> bool {
        matches!(self.comparison, Comparison::Less | Comparison::AtMost)
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = self.number;
        match self.comparison {
            Comparison::Less => write!(f, "less than {number}"),
            Comparison::AtMost => write!(f, "{number} or less"),
            Comparison::Equal => write!(f, "exactly {number}"),
            Comparison::Unequal => write!(f, "anything but {number}"),
            Comparison::AtLeast => write!(f, "{number} or more"),
            Comparison::More => write!(f, "more than {number}"),
        }
    }
}
