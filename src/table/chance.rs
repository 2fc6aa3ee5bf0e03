//! What decides how often a row comes up, and the ways that people type it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::machine::{Probability, ProbabilityError};
use super::{Range, TableError};
use crate::base::words::{is_digits, shortened};

/// How often a row comes up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Chance {
    /// This often, unless earlier rows have used up the 100%.
    Fixed(Probability),
    /// A share of what the fixed rows leave.
    Weight(Weight),
    /// Whenever the table's die rolls one of these.
    Range(Range),
}

impl Chance {
    /// Whether this is `0%` or a weight of 0.
    pub fn is_zero(self) -> bool {
        self == Self::Fixed(Probability::ZERO) || self == Self::Weight(Weight::whole(0))
    }
}

/// Writes `25%`, `1/3`, `x3` or `1-5`, which is also how a chance is stored.
impl fmt::Display for Chance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(probability) => probability.fmt(f),
            Self::Weight(weight) => write!(f, "x{weight}"),
            Self::Range(range) => range.fmt(f),
        }
    }
}

impl From<Chance> for String {
    fn from(chance: Chance) -> Self {
        chance.to_string()
    }
}

/// Reads what [`Display`](fmt::Display) wrote. For what a person typed, see [`TypedChance`].
impl TryFrom<String> for Chance {
    type Error = TableError;

    fn try_from(text: String) -> Result<Self, TableError> {
        Ok(match text.strip_prefix('x') {
            Some(weight) => Self::Weight(weight.parse()?),
            None if text.contains(['%', '/']) => Self::Fixed(text.parse()?),
            None => Self::Range(text.parse()?),
        })
    }
}

/// An exact number from 0 to about 10¹⁹, with up to nine decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Weight {
    billionths: u128,
}

impl Weight {
    const UNIT: u128 = 1_000_000_000;
    const DECIMALS: usize = 9;

    /// The weight of a row that was given none.
    pub const ONE: Self = Self::whole(1);

    /// A weight without decimals.
    pub const fn whole(weight: u64) -> Self {
        Self { billionths: weight as u128 * Self::UNIT }
    }

    /// How to write the fixed chance that this number might have meant, if it could be one.
    pub fn as_percentage(self) -> Option<String> {
        match self {
            Self::ONE => Some("100% or 1%".to_owned()),
            _ => (self <= Self::whole(100)).then(|| format!("{self}%")),
        }
    }

    /// The weight as a whole number, on a scale that all weights share.
    pub fn billionths(self) -> u128 {
        self.billionths
    }
}

impl fmt::Display for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{}.{:09}", self.billionths / Self::UNIT, self.billionths % Self::UNIT);
        f.write_str(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// Reads the number alone: `3`, `2.5` or `2,5`.
impl FromStr for Weight {
    type Err = TableError;

    fn from_str(typed: &str) -> Result<Self, TableError> {
        let text = typed.trim();
        let quoted = || shortened(text, 50).into_owned();
        let (whole, decimals) = text.split_once(['.', ',']).unwrap_or((text, ""));
        // "1,000" is a thousand to some and one to others.
        let is_ambiguous = text.contains(',') && decimals.len() == 3 && whole != "0";
        if !is_digits(&format!("{whole}{decimals}")) || is_ambiguous {
            return Err(TableError::UnreadableWeight(quoted()));
        }
        let decimals = decimals.trim_end_matches('0');
        match (format!("0{whole}").parse(), format!("{decimals:0<9}").parse::<u128>()) {
            (Ok(whole), Ok(fraction)) if decimals.len() <= Self::DECIMALS => {
                Ok(Self { billionths: Self::whole(whole).billionths + fraction })
            }
            _ => Err(TableError::WeightTooLong(quoted())),
        }
    }
}

/// A chance as typed for a table without a die.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypedChance {
    /// `25%`, `0.25`, `1/4`, `1 in 4`.
    Fixed(Probability),
    /// `x3`, `weight 3`, or nothing.
    Weight(Weight),
    /// `3`: a weight, though it may have been meant as a percentage.
    Bare(Weight),
}

impl FromStr for TypedChance {
    type Err = TableError;

    fn from_str(typed: &str) -> Result<Self, TableError> {
        let text = typed.trim().to_lowercase();
        let quoted = || shortened(typed.trim(), 50).into_owned();
        if text.is_empty() {
            return Ok(Self::Weight(Weight::ONE));
        }
        let marked = text.strip_prefix("weight").or(text.strip_prefix(['x', '×']));
        if let Some(weight) = marked.or(text.strip_suffix(['x', '×'])) {
            return weight.parse().map(Self::Weight);
        }
        if is_digits(&text) {
            return text.parse().map(Self::Bare);
        }
        text.parse().map(Self::Fixed).map_err(|error| match error {
            ProbabilityError::MissingPercent(_) if text.parse::<Weight>().is_ok() => {
                TableError::PercentOrWeight(quoted())
            }
            ProbabilityError::Unreadable(_) if text.parse::<Range>().is_ok() => {
                TableError::RangeWithoutDie(quoted())
            }
            ProbabilityError::Unreadable(_) => TableError::UnreadableChance(quoted()),
            other => other.into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_has_one_meaning() {
        let quarter = TypedChance::Fixed(Probability::share(1, 4));
        let three = TypedChance::Weight(Weight::whole(3));
        for (spellings, meaning) in [
            (&["25%", "25 %", "0.25", ".25", "1/4", "1 in 4"][..], quarter),
            (&["1.0", "100%"], TypedChance::Fixed(Probability::ONE)),
            (&["x3", "X 3", "weight 3", "3x", "×3.0"], three),
            (&["", " "], TypedChance::Weight(Weight::ONE)),
            (&["1", "01"], TypedChance::Bare(Weight::ONE)),
        ] {
            for typed in spellings {
                assert_eq!(typed.parse(), Ok(meaning), "{typed}");
            }
        }
    }

    #[test]
    fn errors_name_the_cause() {
        for (typed, cause) in [
            ("2.5", "2.5% for a fixed chance, or x2.5 for a weight"),
            ("-3", "negative"),
            ("1/0", "divides by zero"),
            ("150%", "more than 100%"),
            ("1-5", "has no die"),
            ("x-1", "not a weight"),
            ("x1,000", "not a weight"),
            ("x0.0000000001", "too many digits"),
            ("99999999999999999999", "too many digits"),
            ("often", "not a chance"),
        ] {
            let message = typed.parse::<TypedChance>().unwrap_err().to_string();
            assert!(message.contains(cause), "{typed}: {message}");
        }
    }

    #[test]
    fn the_stored_form_reads_back() {
        for text in ["12.5%", "1/3", "0%", "x0", "x10", "x2.5", "7", "1-5", "10+", "3 or less"] {
            assert_eq!(Chance::try_from(text.to_owned()).unwrap().to_string(), text);
        }
    }
}
