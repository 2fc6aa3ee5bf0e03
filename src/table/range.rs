//! The rolls that a row of a die table stands for, in the ways that books print them.

use std::fmt;
use std::str::FromStr;

use super::TableError;
use crate::base::words::shortened;

/// The rolls from `low` to `high`, inclusive. An end that is `None` is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    low: Option<i64>,
    high: Option<i64>,
}

impl Range {
    /// The rolls from `low` to `high`, or `None` if that runs backwards.
    pub fn between(low: i64, high: i64) -> Option<Self> {
        (low <= high).then_some(Self { low: Some(low), high: Some(high) })
    }

    /// One roll.
    pub fn only(roll: i64) -> Self {
        Self { low: Some(roll), high: Some(roll) }
    }

    /// `10+`.
    pub fn at_least(low: i64) -> Self {
        Self { low: Some(low), high: None }
    }

    /// `3 or less`.
    pub fn at_most(high: i64) -> Self {
        Self { low: None, high: Some(high) }
    }

    /// The lowest roll, unless that end is open.
    pub fn low(self) -> Option<i64> {
        self.low
    }

    /// The highest roll, unless that end is open.
    pub fn high(self) -> Option<i64> {
        self.high
    }

    /// Both ends, an open one as the furthest number there is.
    pub fn bounds(self) -> (i64, i64) {
        (self.low.unwrap_or(i64::MIN), self.high.unwrap_or(i64::MAX))
    }

    /// The rolls that both ranges hold, if any.
    pub fn shared_with(self, other: Self) -> Option<Self> {
        let high = self.high.into_iter().chain(other.high).min();
        let shared = Self { low: self.low.max(other.low), high };
        let (low, high) = shared.bounds();
        (low <= high).then_some(shared)
    }
}

/// Writes text that parses back to the same range.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.low, self.bounds()) {
            (None, (_, high)) => write!(f, "{high} or less"),
            (_, (low, _)) if self.high.is_none() => write!(f, "{low}+"),
            (_, (low, high)) if low == high => write!(f, "{low}"),
            (_, (low @ ..0, high)) => write!(f, "{low} to {high}"),
            (_, (low, high)) => write!(f, "{low}-{high}"),
        }
    }
}

impl FromStr for Range {
    type Err = TableError;

    fn from_str(typed: &str) -> Result<Self, TableError> {
        const DASHES: [char; 9] = ['‐', '‑', '‒', '–', '—', '―', '−', '﹣', '－'];

        let quoted = || shortened(typed.trim(), 50).into_owned();
        let text: String = typed.to_lowercase().replace(DASHES, "-").split_whitespace().collect();
        // "1 2" would otherwise lose its space and pass for 12.
        let words: Vec<_> = typed.split_whitespace().collect();
        let is_digit = |c: char| c.is_ascii_digit();
        if words.windows(2).any(|pair| pair[0].ends_with(is_digit) && pair[1].starts_with(is_digit))
        {
            return Err(TableError::UnreadableRange(quoted()));
        }
        if let Some(range) = roll(&text).map(Self::only).or_else(|| open_ended(&text)) {
            return Ok(range);
        }
        let (low, high) = both_ends(&text).ok_or_else(|| TableError::UnreadableRange(quoted()))?;
        Self::between(low, high).ok_or_else(|| TableError::BackwardRange(quoted()))
    }
}

fn open_ended(text: &str) -> Option<Range> {
    let before = |ends: &str| ends.split(' ').find_map(|end| roll(text.strip_suffix(end)?));
    let after = |signs: &str| signs.split(' ').find_map(|sign| roll(text.strip_prefix(sign)?));
    let low = before(
        "+ ormore orhigher orgreater orabove orover andup andabove odermehr oderhöher ouplus \
         etplus omás oumais opiù",
    )
    .or_else(|| after(">= ≥ ab àpartirde"))
    .or_else(|| after("> über")?.checked_add(1));
    let high = before(
        "orless orlower orfewer orbelow orunder andbelow - oderweniger oderniedriger oumoins \
         etmoins omenos oumenos omeno",
    )
    .or_else(|| after("<= ≤ upto bis biszu jusqu'à jusqu’à hasta até"))
    .or_else(|| after("< unter")?.checked_sub(1));
    low.map(Range::at_least).or(high.map(Range::at_most))
}

fn both_ends(text: &str) -> Option<(i64, i64)> {
    const BETWEEN: &str = "to .. through thru bis à a al até hasta tot t/m till do ~ ～ 〜";
    let text = ["de", "von", "da"].iter().find_map(|word| text.strip_prefix(word)).unwrap_or(text);
    // The first character may be a minus sign.
    let dash = text.match_indices('-').find(|&(at, _)| at > 0);
    let at_dash = dash.map(|(at, _)| (&text[..at], &text[at + 1..]));
    let at_words = BETWEEN.split(' ').filter_map(|word| text.split_once(word));
    // At the low end, as in "00-09", zeros are zero.
    at_dash.into_iter().chain(at_words).find_map(|(low, high)| low.parse().ok().zip(roll(high)))
}

/// A number, where `00` is 100, `000` is 1,000 and `0000` is 10,000 as on percentile dice.
fn roll(text: &str) -> Option<i64> {
    match text {
        "00" | "000" | "0000" => Some(10_i64.pow(text.len() as u32)),
        _ => text.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_read_and_written_back() {
        for (typed, written) in [
            ("7", "7"),
            ("01–10", "1-10"),
            ("3 — 5", "3-5"),
            ("97-00", "97-100"),
            ("00", "100"),
            ("00-09", "0-9"),
            ("991-000", "991-1000"),
            ("10+", "10+"),
            ("10 or More", "10+"),
            ("> 9", "10+"),
            ("3 or less", "3 or less"),
            ("≤3", "3 or less"),
            ("2 to 4", "2-4"),
            ("−4–−2", "-4 to -2"),
            ("-1", "-1"),
            ("1 à 3", "1-3"),
            ("4 bis 6", "4-6"),
            ("7 al 9", "7-9"),
            ("bis 5", "5 or less"),
            ("ab 10", "10+"),
            ("10 ou plus", "10+"),
            ("9001-0000", "9001-10000"),
        ] {
            let range: Range = typed.parse().unwrap();
            assert_eq!(range.to_string(), written);
            assert_eq!(written.parse(), Ok(range));
        }
    }

    #[test]
    fn other_text_is_refused() {
        assert_eq!("9-3".parse::<Range>(), Err(TableError::BackwardRange("9-3".into())));
        for typed in ["", "-", "25%", "1 2", "1-2-3", "3-Jan", "1.5", "99999999999999999999"] {
            assert_eq!(typed.parse::<Range>(), Err(TableError::UnreadableRange(typed.into())));
        }
    }
}
