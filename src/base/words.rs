//! Numbers and names as people read them, for errors, replies and charts alike.

use std::borrow::Cow;
use std::fmt::Display;

use num_traits::PrimInt;

/// A whole number with thousands separators: `185,786`.
pub fn grouped(number: impl PrimInt + Display) -> String {
    let plain = number.to_string();
    let digits = plain.trim_start_matches('-');
    let mut text = plain[..plain.len() - digits.len()].to_owned();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A count and its regular noun: `1 reading`, `2,000 readings`.
pub fn counted(count: impl PrimInt + Display, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count.is_one() { "" } else { "s" })
}

/// A number with separators and at most `places` decimals, none of them a trailing zero.
pub fn decimal(number: f64, places: usize) -> String {
    let rounded = format!("{:.places$}", number.abs());
    let (whole, fraction) = rounded.split_once('.').unwrap_or((&rounded, ""));
    let Ok(whole) = whole.parse::<u128>() else { return format!("{number:.2e}") };
    let fraction = fraction.trim_end_matches('0');
    let sign = if number < 0.0 && (whole > 0 || !fraction.is_empty()) { "-" } else { "" };
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{sign}{}{point}{fraction}", grouped(whole))
}

/// A chance from 0 to 1, to about three figures: `23.1%`, `0.046%`, `1 in 3.5 million`.
///
/// Only the impossible is `0%` and only the certain is `100%`.
pub fn percent(chance: f64) -> String {
    let places = match chance {
        ..=0.0 => return "0%".into(),
        1.0.. => return "100%".into(),
        ..1e-15 => return "under 1 in 10¹⁵".into(),
        ..1e-5 => return one_in(chance),
        ..1e-4 => 4,
        ..1e-3 => 3,
        ..0.1 => 2,
        ..0.999 => 1,
        ..=0.9999 => 2,
        _ => return "over 99.99%".into(),
    };
    format!("{}%", decimal(chance * 100.0, places))
}

/// A chance above 0 as odds: `1 in 15`, `1 in 3.5 million`.
pub fn one_in(chance: f64) -> String {
    format!("1 in {}", roughly(1.0 / chance))
}

/// A positive size, with no more figures than a reader takes in: `2.5`, `540`, `3.5 million`.
pub fn roughly(size: f64) -> String {
    match size {
        ..10.0 => decimal(size, 1),
        ..1e6 => decimal(size, 0),
        ..999.95e6 => format!("{} million", decimal(size / 1e6, 1)),
        ..999.95e9 => format!("{} billion", decimal(size / 1e9, 1)),
        ..=1e15 => format!("{} trillion", decimal(size / 1e12, 1)),
        _ => "over 10¹⁵".into(),
    }
}

/// The text, or as much of it as fits in `limit` characters with a closing ellipsis.
pub fn shortened(text: &str, limit: usize) -> Cow<'_, str> {
    if text.chars().nth(limit).is_none() {
        return text.into();
    }
    let kept: String = text.chars().take(limit.saturating_sub(1)).collect();
    format!("{}…", kept.trim_end()).into()
}

/// Whether the text is one or more ASCII digits and nothing else, not even a sign.
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The known name that `typed` most likely meant, if any is close.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing is quadratic, and no typing slip is this long.
    let comparable = |name: &str| shortened(name.trim(), 100).to_lowercase();
    let typed = comparable(typed);
    known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&typed, &comparable(name)), name))
        .filter(|&(likeness, _)| likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_in_threes() {
        assert_eq!([grouped(0), grouped(-999), grouped(-1_000)], ["0", "-999", "-1,000"]);
        assert_eq!([decimal(1234.50, 2), decimal(-0.001, 1)], ["1,234.5", "0"]);
        assert_eq!([counted(1, "row"), counted(2_000, "row")], ["1 row", "2,000 rows"]);
    }

    #[test]
    fn rounding_never_claims_certainty() {
        let chances = [0.0, 1e-20, 2e-7, 0.000_463, 0.25, 0.999_6, 0.999_999, 1.0];
        assert_eq!(
            chances.map(percent).join(" | "),
            "0% | under 1 in 10¹⁵ | 1 in 5 million | 0.046% | 25% | 99.96% | over 99.99% | 100%"
        );
    }

    #[test]
    fn a_size_that_rounds_up_takes_the_next_word() {
        let sizes = [999.9e6, 1.0 / 1e-9, 999.96e9];
        assert_eq!(sizes.map(roughly), ["999.9 million", "1 billion", "1 trillion"]);
    }

    #[test]
    fn shortening_counts_characters() {
        assert_eq!([shortened("épée", 4), shortened("épées", 4)], ["épée", "épé…"]);
    }

    #[test]
    fn only_a_near_name_is_suggested() {
        assert_eq!(closest("LOTO", ["gems", "loot"]), Some("loot"));
        assert_eq!(closest("weather", ["gems", "loot"]), None);
    }
}
