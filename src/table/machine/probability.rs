//! An exact fraction from 0 to 1, and the ways that people type one.

use std::fmt;
use std::str::FromStr;

use num_rational::Ratio;
use num_traits::CheckedDiv;

use crate::base::words::{is_digits, shortened};

/// An exact probability, kept in lowest terms.
///
/// ```
/// use oddtome::Probability;
///
/// let quarter = Probability::new(1, 4)?;
/// for typed in ["25%", "0.25", "1/4", "1 in 4"] {
///     assert_eq!(typed.parse(), Ok(quarter));
/// }
/// # Ok::<(), oddtome::ProbabilityError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Probability(Ratio<u128>);

/// Why some text or fraction is not a probability. Each variant holds what was given.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProbabilityError {
    /// It is in none of the known forms.
    #[error("“{0}” is not a chance. Write it like 25%, 0.25, 1/4 or 1 in 4.")]
    Unreadable(String),
    /// It is below zero.
    #[error("A chance cannot be negative, and {0} is.")]
    Negative(String),
    /// It is a fraction or percentage above one.
    #[error("A chance cannot be more than 100%, and {0} is.")]
    AboveOne(String),
    /// It is a bare number from 1 to 100, which was probably meant as a percentage.
    #[error("A chance of {0} is more than certain. Did you mean {0}%?")]
    MissingPercent(String),
    /// Its denominator is zero.
    #[error("The chance {0} divides by zero.")]
    ZeroDenominator(String),
    /// It cannot be held exactly in 128 bits.
    #[error("The chance {0} has too many digits to hold exactly; the limit is 38.")]
    TooPrecise(String),
}

impl Probability {
    /// Never.
    pub const ZERO: Self = Self(Ratio::new_raw(0, 1));
    /// Even odds.
    pub const HALF: Self = Self(Ratio::new_raw(1, 2));
    /// Always.
    pub const ONE: Self = Self(Ratio::new_raw(1, 1));

    /// `numerator` chances in `denominator`.
    pub fn new(numerator: u128, denominator: u128) -> Result<Self, ProbabilityError> {
        let fraction = || format!("{numerator}/{denominator}");
        match denominator {
            0 => Err(ProbabilityError::ZeroDenominator(fraction())),
            _ if numerator > denominator => Err(ProbabilityError::AboveOne(fraction())),
            _ => Ok(Self::share(numerator, denominator)),
        }
    }

    /// [`Self::new`] for a part that is known to lie within a whole above zero.
    pub(crate) fn share(part: u128, whole: u128) -> Self {
        debug_assert!(part <= whole);
        Self(Ratio::new(part, whole))
    }

    /// The top of the fraction.
    pub fn numerator(self) -> u128 {
        *self.0.numer()
    }

    /// The bottom of the fraction.
    pub fn denominator(self) -> u128 {
        *self.0.denom()
    }

    /// The chance of the opposite.
    pub fn complement(self) -> Self {
        Self::share(self.denominator() - self.numerator(), self.denominator())
    }

    /// The probability as a floating-point number.
    pub fn to_f64(self) -> f64 {
        self.numerator() as f64 / self.denominator() as f64
    }
}

/// Writes text that parses back to the same value: `12.5%` where that is exact, else `1/3`.
impl fmt::Display for Probability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MILLION: u128 = 1_000_000;
        if !MILLION.is_multiple_of(self.denominator()) {
            return write!(f, "{}/{}", self.numerator(), self.denominator());
        }
        let millionths = self.numerator() * (MILLION / self.denominator());
        write!(f, "{}%", millionths as f64 / 10_000.0)
    }
}

impl FromStr for Probability {
    type Err = ProbabilityError;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        parse(typed).map_err(|variant| variant(shortened(typed.trim(), 50).into_owned()))
    }
}

/// A variant of the error, waiting for the text to quote.
type Fault = fn(String) -> ProbabilityError;

fn parse(typed: &str) -> Result<Probability, Fault> {
    let text = typed.trim().to_lowercase();
    if let Some(rest) = text.strip_prefix(['-', '−', '–'])
        && rest.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '.')
    {
        return Err(ProbabilityError::Negative);
    }
    let fraction = match text.strip_suffix('%') {
        Some(percentage) => Some((percentage, "100")),
        None => text.split_once('/').or_else(|| text.split_once("in")),
    };
    let (top, bottom) = fraction.unwrap_or((&text, "1"));
    // In "1 in 1,000" the comma groups thousands; in "0,125" it is a decimal point.
    let top = number(top)?;
    let bottom = number(&without_grouping(bottom))?;
    if bottom == Ratio::ZERO {
        return Err(ProbabilityError::ZeroDenominator);
    }
    if top > bottom {
        let could_be_percent = fraction.is_none() && top <= Ratio::from(100);
        return Err(if could_be_percent {
            ProbabilityError::MissingPercent
        } else {
            ProbabilityError::AboveOne
        });
    }
    top.checked_div(&bottom).map(Probability).ok_or(ProbabilityError::TooPrecise)
}

fn without_grouping(text: &str) -> String {
    let is_grouped = text.trim().split(',').skip(1).all(|group| group.len() == 3);
    if is_grouped { text.replace(',', "") } else { text.to_owned() }
}

/// Reads `12`, `12.5`, `12,5` or `1e-9` exactly.
fn number(text: &str) -> Result<Ratio<u128>, Fault> {
    let text = text.trim();
    let (mantissa, exponent) = text.split_once("e-").unwrap_or((text, "0"));
    let (whole, decimals) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let digits = format!("{whole}{decimals}");
    if !is_digits(&digits) || !is_digits(exponent) {
        return Err(ProbabilityError::Unreadable);
    }
    let exact = || {
        let places = exponent.parse::<usize>().ok()?.checked_add(decimals.len())?;
        Some(Ratio::new(digits.parse().ok()?, 10_u128.checked_pow(places.try_into().ok()?)?))
    };
    exact().ok_or(ProbabilityError::TooPrecise)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::testing::seeded_cases;

    #[test]
    fn every_spelling_is_exact() {
        for (typed, numerator, denominator) in [
            ("12,5 %", 1, 8),
            (".25", 1, 4),
            ("0,125", 1, 8),
            ("1.0", 1, 1),
            ("0", 0, 1),
            ("2 IN 6", 1, 3),
            ("1 in 1,000", 1, 1_000),
            ("1 in 2.5", 2, 5),
            ("1e-9", 1, 1_000_000_000),
        ] {
            assert_eq!(typed.parse(), Probability::new(numerator, denominator), "{typed}");
        }
    }

    #[test]
    fn errors_name_the_cause() {
        for (typed, cause) in [
            ("60", "Did you mean 60%?"),
            ("101%", "more than 100%"),
            ("-5%", "negative"),
            ("1/0", "divides by zero"),
            ("1e-99", "too many digits"),
            ("often", "is not a chance"),
            ("", "is not a chance"),
        ] {
            let message = typed.parse::<Probability>().unwrap_err().to_string();
            assert!(message.contains(cause), "{typed}: {message}");
        }
    }

    proptest! {
        #![proptest_config(seeded_cases(500))]

        #[test]
        fn display_parses_back(part: u128, whole in prop_oneof![Just(1_000_000), 1..=u128::MAX]) {
            let chance = Probability::share(part % whole, whole);
            prop_assert_eq!(chance.to_string().parse(), Ok(chance));
        }

        #[test]
        fn any_text_gives_a_probability_or_an_error(text in "[0-9.,%/ ine−-]{0,50}") {
            if let Ok(chance) = text.parse::<Probability>() {
                prop_assert!(chance <= Probability::ONE);
            }
        }
    }
}
