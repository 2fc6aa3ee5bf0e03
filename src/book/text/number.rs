//! Numbers as players type them, read exactly: `185,786`, `10k`, `1.5e6`, `2 million`.

use num_rational::Ratio;
use num_traits::CheckedMul;

use super::{TextError, quoted};
use crate::base::words::is_digits;

const SCALES: [(&str, u32); 7] = [
    ("k", 3),
    ("thousand", 3),
    ("million", 6),
    ("b", 9),
    ("bn", 9),
    ("billion", 9),
    ("trillion", 12),
];

/// A whole number in any of the forms that `readings` takes.
pub fn parse_count(text: &str) -> Result<u64, TextError> {
    let words: Vec<_> = text.split_whitespace().flat_map(split_from_unit).collect();
    let mut rest = &words[..];
    match Amount::take(&mut rest)? {
        Some(amount) if rest.is_empty() => amount.whole(),
        _ => Err(TextError::NotACount(quoted(text))),
    }
}

/// A number that may still be a fraction, as in `1.5 hours`.
pub(super) struct Amount {
    value: Ratio<u128>,
    typed: String,
}

impl Amount {
    /// Takes a number, and any word that scales it, off the front of `words`.
    pub fn take(words: &mut &[&str]) -> Result<Option<Self>, TextError> {
        let [first, ref rest @ ..] = **words else { return Ok(None) };
        if ["a", "an", "one"].iter().any(|one| one.eq_ignore_ascii_case(first)) {
            *words = rest;
            return Self::scaled("1", words).map(Some);
        }
        if !begins_one(first) {
            return Ok(None);
        }
        *words = rest;
        Self::scaled(first, words).map(Some)
    }

    fn scaled(typed: &str, rest: &mut &[&str]) -> Result<Self, TextError> {
        let digits = typed.trim_end_matches(char::is_alphabetic);
        let mut zeros = 0;
        if digits.len() < typed.len() {
            zeros = scale(&typed[digits.len()..]).ok_or(TextError::NotACount(quoted(typed)))?;
        } else if let Some(named) = rest.first().and_then(|word| scale(word)) {
            (zeros, *rest) = (named, &rest[1..]);
        }
        Ok(Self { value: exact(digits, zeros)?, typed: quoted(typed) })
    }

    pub fn whole(self) -> Result<u64, TextError> {
        if self.value.is_integer() { self.times(1) } else { Err(TextError::NotACount(self.typed)) }
    }

    /// The product, rounded down.
    pub fn times(self, factor: u64) -> Result<u64, TextError> {
        let product = self.value.checked_mul(&Ratio::from(u128::from(factor)));
        product
            .and_then(|it| it.to_integer().try_into().ok())
            .ok_or(TextError::Enormous(self.typed))
    }
}

/// Whether a word was meant as a number, even a bad one.
pub(super) fn begins_one(word: &str) -> bool {
    word.trim_start_matches(['-', '−', '+', '.']).starts_with(|first: char| first.is_ascii_digit())
}

/// Parts `3days` into `3` and `days`, and drops a comma after a word.
pub(super) fn split_from_unit(word: &str) -> impl Iterator<Item = &str> {
    let word = word.trim_end_matches(',');
    let digits = word.trim_end_matches(char::is_alphabetic);
    let parts = word.split_at(if begins_one(word) { digits.len() } else { 0 });
    <[&str; 2]>::from(parts).into_iter().filter(|part| !part.is_empty())
}

fn scale(word: &str) -> Option<u32> {
    SCALES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, zeros)| zeros)
}

/// The value of `typed` times ten to the power `zeros`.
fn exact(typed: &str, zeros: u32) -> Result<Ratio<u128>, TextError> {
    let text = typed.to_ascii_lowercase().replace("10^", "1e").replace('_', ",");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = whole.replace(',', "") + decimals;
    let exponent = exponent.trim_start_matches('+');

    let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
    // In much of the world `1.000` is a thousand, so it is not quietly read as 1.
    let is_ambiguous = decimals == "000" && exponent == "0" && zeros == 0;
    let is_power = !typed.contains('^') || typed.starts_with("10^");
    if !(is_digits(&digits) && is_digits(exponent) && is_grouped && is_power) || is_ambiguous {
        return Err(TextError::NotACount(quoted(typed)));
    }
    let value = || {
        let top = 10_u128.checked_pow(exponent.parse::<u32>().ok()?.checked_add(zeros)?)?;
        let bottom = 10_u128.checked_pow(decimals.len().try_into().ok()?)?;
        Some(Ratio::new(digits.parse::<u128>().ok()?.checked_mul(top)?, bottom))
    };
    value().ok_or_else(|| TextError::Enormous(quoted(typed)))
}
