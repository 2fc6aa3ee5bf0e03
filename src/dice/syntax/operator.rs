//! Arithmetic and tests on whole numbers.

use super::condition::Comparison;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide(Rounding),
    /// What a division that rounds so leaves over.
    Remainder(Rounding),
    Power,
    /// These three give 1 or 0.
    Compare(Comparison),
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Down,
    /// Down, even inside a function that rounds another way.
    Floor,
    Up,
    TowardZero,
    /// Halves go up.
    Nearest,
    /// Not here, but by the function that the division is in.
    Later,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    /// Of a whole number this does nothing, as when the one division in it carries its rounding.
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

impl Rounding {
    /// Apart, so that the other operators are small enough to inline.
    #[inline(never)]
    fn quotient(self, left: i64, right: i64) -> Option<i64> {
        let top = i128::from(left) * i128::from(right.signum());
        let bottom = i128::from(right).abs();
        let quotient = match self {
            Self::Down | Self::Floor | Self::Later => top.checked_div_euclid(bottom),
            Self::TowardZero => top.checked_div(bottom),
            Self::Up => (top + bottom - 1).checked_div_euclid(bottom),
            Self::Nearest => (2 * top + bottom).checked_div_euclid(2 * bottom),
        };
        quotient?.try_into().ok()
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
            Self::Divide(rounding) => rounding.quotient(left, right),
            Self::Remainder(rounding) => {
                left.checked_sub(rounding.quotient(left, right)?.checked_mul(right)?)
            }
            Self::Power => left.checked_pow(right.try_into().ok()?),
            Self::Compare(comparison) => Some(comparison.to(right).holds(left).into()),
            Self::And => Some((left != 0 && right != 0).into()),
            Self::Or => Some((left != 0 || right != 0).into()),
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "×",
            Self::Divide(_) => "/",
            Self::Remainder(_) => "%",
            Self::Power => "^",
            Self::Compare(comparison) => comparison.symbol(),
            Self::And => "and",
            Self::Or => "or",
        }
    }

    /// Whether it can be worked out, and its bounds found, only for whole numbers.
    pub fn needs_wholes(self) -> bool {
        matches!(self, Self::Remainder(_) | Self::Power)
    }

    pub fn is_test(self) -> bool {
        matches!(self, Self::Compare(_) | Self::And | Self::Or)
    }
}
