//! The kinds of die.

use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Die {
    /// Numbered from 1.
    Sides(i64),
    /// −1, 0 or 1.
    Fate,
    /// This many d6s, read as digits.
    Digits(u32),
    /// A d100 with spare tens dice, which share its units die. 00 with 0 is 100.
    SpareTens { spares: u8, keep: End },
    /// Equally likely faces, in rising order.
    Listed(Arc<[i64]>),
}

/// An end of a row of sorted dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    Lowest,
    Highest,
}

impl Die {
    /// One whose sides are yet to be rolled. No modifier can be given its highest face as a number.
    pub const UNKNOWN: Self = Self::Sides(i64::MAX / 2);

    pub fn lowest(&self) -> i64 {
        self.face(0)
    }

    pub fn highest(&self) -> i64 {
        self.face(self.faces() - 1)
    }

    /// How many faces there are.
    #[inline]
    pub fn faces(&self) -> u64 {
        match *self {
            Self::Sides(sides) => sides.unsigned_abs(),
            Self::Fate => 3,
            Self::Digits(digits) => 6_u64.pow(digits),
            Self::SpareTens { .. } => 100,
            Self::Listed(ref faces) => faces.len() as u64,
        }
    }

    /// The faces in rising order, from index 0.
    #[inline]
    pub fn face(&self, index: u64) -> i64 {
        let index = index.cast_signed();
        match *self {
            Self::Sides(_) | Self::SpareTens { .. } => index + 1,
            Self::Fate => index - 1,
            Self::Listed(ref faces) => faces[index as usize],
            Self::Digits(digits) => (0..digits)
                .map(|place| (index / 6_i64.pow(place) % 6 + 1) * 10_i64.pow(place))
                .sum(),
        }
    }

    pub fn has_face(&self, number: i64) -> bool {
        match *self {
            Self::Digits(_) | Self::Listed(_) => {
                (0..self.faces()).any(|index| self.face(index) == number)
            }
            _ => (self.lowest()..=self.highest()).contains(&number),
        }
    }

    /// The chance of the face at `index`.
    pub fn chance(&self, index: u64) -> f64 {
        let Self::SpareTens { spares, keep } = *self else { return 1.0 / self.faces() as f64 };
        // Ten results share each units digit. This one is kept if every tens die gives it or one
        // that it beats, and not all of them give one that it beats.
        let beaten = if keep == End::Highest { index / 10 } else { 9 - index / 10 } as f64;
        let all_among = |results: f64| (results / 10.0).powi(i32::from(spares) + 1);
        (all_among(beaten + 1.0) - all_among(beaten)) / 10.0
    }
}

impl fmt::Display for Die {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Fate => f.write_str("dF"),
            Self::Listed(ref faces) => {
                let faces: Vec<_> = faces.iter().map(i64::to_string).collect();
                write!(f, "d({})", faces.join(","))
            }
            _ => write!(f, "d{}", self.highest()),
        }
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Lowest { "lowest" } else { "highest" })
    }
}
