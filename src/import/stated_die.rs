//! A table's die: named in a header or a title, or implied by the ranges.

use crate::table::Range;

/// The die that a header or title starts with, and the words after it: `d6 Weather`, `%d8`.
pub fn leading(text: &str) -> Option<(String, &str)> {
    let (first, mut rest) = first_word(text);
    let mut die = term(first.trim_start_matches(['%', '(']))?;
    // "d12 + d8" is one die, and "d20 + level" is a d20.
    while let Some((word, after)) = rest.strip_prefix('+').map(first_word)
        && let Some(term) = term(word).or_else(|| Some(word.parse::<u32>().ok()?.to_string()))
        && die.len() < 100
    {
        die = format!("{die}+{term}");
        rest = after;
    }
    // A dash is a minus only before a last number: "2d6 - 1", but not "d100 - 100 trinkets".
    if let Some(number) = rest.strip_prefix(['-', '−', '–'])
        && let Ok(number) = number.trim().trim_end_matches(')').parse::<u32>()
    {
        return Some((format!("{die}-{number}"), ""));
    }
    Some((die, rest.trim_start_matches([' ', ':', '-', '–', '—'])))
}

/// The die of a header or title, at its start, after "Roll", or in brackets: `Weather (2d6)`.
pub fn named_in(text: &str) -> Option<String> {
    let (first, rest) = first_word(text);
    let is_order = ["roll", "die", "dice"].contains(&&*first.trim_end_matches(':').to_lowercase());
    let bracketed = text.rsplit_once('(').map(|(_, inside)| inside);
    // Obsidian's `dice: 1d20`, when it is written as code, has become "[[1d20]]" by now.
    let inline = text.strip_prefix("[[").and_then(|rest| rest.strip_suffix("]]"));
    let places = [Some(text), is_order.then_some(rest), bracketed, inline];
    places.into_iter().flatten().find_map(leading).map(|(die, _)| die)
}

/// Whether a line starts as `d6 Weather` does. `1d6 goblins` is more likely a result.
pub fn starts_title(line: &str) -> bool {
    line.starts_with(['d', 'D']) && leading(line).is_some()
}

/// The first die anywhere in some words, which may or may not be the table's own.
pub fn mentioned_in(text: &str) -> Option<String> {
    text.split_whitespace().find_map(|word| term(word.trim_matches(['(', '[', ']', '*', '`'])))
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// `2d6`, `d%`, `1d8+1d12`, `4dF`, `2d20kh1`, `d6!` or the German `W20`, in our notation.
fn term(word: &str) -> Option<String> {
    let word = word.trim_end_matches([':', ')', '.', ',']);
    let term =
        (word.len() <= 40).then(|| word.to_lowercase().replace('w', "d").replace('−', "-"))?;
    let (count, sides) = term.split_once('d')?;
    // Percentile dice are named for their top face.
    if matches!(sides, "00" | "000" | "0000") && matches!(count, "" | "1") {
        return Some(format!("{count}d1{sides}"));
    }
    let sides = without_rule(sides);
    let are_sides = sides.starts_with(|c: char| c.is_ascii_digit() || c == '%')
        && sides.ends_with(|c: char| c.is_ascii_digit() || c == '%')
        && sides.chars().all(|c| c.is_ascii_digit() || "d%+-".contains(c));
    let is_fate = sides == "f" && !count.is_empty();
    (count.bytes().all(|byte| byte.is_ascii_digit()) && (are_sides || is_fate)).then_some(term)
}

/// The sides, less any rule after them that keeps, drops or explodes dice.
fn without_rule(sides: &str) -> &str {
    let uncounted = sides.trim_end_matches(|c: char| c.is_ascii_digit());
    let mut rules = ["kh", "kl", "dh", "dl", "!"].into_iter();
    rules.find_map(|rule| uncounted.strip_suffix(rule)).unwrap_or(sides)
}

/// The number of sides, if this is one plain die.
pub fn sides(die: &str) -> Option<i64> {
    match die.strip_prefix('1').unwrap_or(die).strip_prefix('d')? {
        "%" => Some(100),
        "66" | "666" => None,
        sides => sides.parse().ok(),
    }
}

/// The lowest and highest total, if this is a sum of plain dice that are all alike.
pub fn totals(die: &str) -> Option<(i64, i64)> {
    let (count, each) = die.split_at(die.find('d')?);
    let count = if count.is_empty() { 1 } else { count.parse().ok()? };
    Some((count, sides(each)?.checked_mul(count)?))
}

/// Whether these are two spellings of one die, as `1d100` and `d%` are.
pub fn are_alike(one: &str, other: &str) -> bool {
    one == other || totals(one).is_some_and(|ends| totals(other) == Some(ends))
}

/// Whether the die has one total for each of so many lines.
pub fn fits(die: &str, lines: u64) -> bool {
    totals(die).is_some_and(|(low, high)| low <= high && high.abs_diff(low) + 1 == lines)
}

/// One die with this many sides.
pub fn with_sides(sides: i64) -> String {
    match sides {
        // Our d66 and d666 are d6s read as digits.
        66 | 666 => format!("(d6-1)*{0}+d{0}", sides / 6),
        _ => format!("d{sides}"),
    }
}

/// Whether `next` is the roll after `last`, on an ordinary die or on d6s read as digits.
pub fn follows(last: i64, next: i64) -> bool {
    match next.checked_sub(last) {
        Some(1) => true,
        Some(5) => last % 10 == 6 && is_in_sixes(last),
        Some(45) => last % 100 == 66 && is_in_sixes(last),
        _ => false,
    }
}

fn is_in_sixes(roll: i64) -> bool {
    roll >= 11 && roll.to_string().bytes().all(|digit| (b'1'..=b'6').contains(&digit))
}

/// The lowest and highest number that the ranges name.
pub fn span(ranges: &[Range]) -> (i64, i64) {
    let ends = || ranges.iter().flat_map(|range| [range.low(), range.high()]).flatten();
    (ends().min().unwrap_or(1), ends().max().unwrap_or(1))
}

/// The dice, other than a single one, that books use for rolls from `low` to `high`.
pub fn usual_for(ranges: &[Range]) -> Option<&'static str> {
    let mut ends = ranges.iter().flat_map(|range| [range.low(), range.high()]).flatten();
    match span(ranges) {
        (2, 8) => Some("2d4"),
        (2, 12) => Some("2d6"),
        (2, 16) => Some("2d8"),
        (2, 20) => Some("2d10"),
        (2, 24) => Some("2d12"),
        (3, 18) => Some("3d6"),
        (4, 24) => Some("4d6"),
        (11, 66) if ends.all(is_in_sixes) => Some("d66"),
        (111, 666) if ends.all(is_in_sixes) => Some("d666"),
        _ => None,
    }
}

/// The die that the ranges call for, if they leave no doubt.
pub fn implied(ranges: &[Range]) -> Option<String> {
    if ranges.iter().any(|range| range.low().is_none() || range.high().is_none()) {
        return None;
    }
    usual_for(ranges).map(str::to_owned).or_else(|| match span(ranges) {
        (0, high) => Some(format!("{}-1", with_sides(high.saturating_add(1)))),
        (1, high) => Some(with_sides(high)),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_name_their_die() {
        for (header, die) in [
            ("D8", Some("d8")),
            ("%d8", Some("d8")),
            ("dice: 1d7", Some("1d7")),
            ("d% Roll", Some("d%")),
            ("Roll (2d6)", Some("2d6")),
            ("d12 + d8", Some("d12+d8")),
            ("d20 + level", Some("d20")),
            ("2d6 - 1", Some("2d6-1")),
            ("Morale (2d6 − 2)", Some("2d6-2")),
            ("d100 - 100 trinkets", Some("d100")),
            ("1W20", Some("1d20")),
            ("4dF", Some("4df")),
            ("Roll (2d20kh1)", Some("2d20kh1")),
            ("d6!", Some("d6!")),
            ("d00", Some("d100")),
            ("DF", None),
            ("Dragon", None),
            ("Worth 3d6 gold", None),
        ] {
            assert_eq!(named_in(header).as_deref(), die, "{header}");
        }
    }

    #[test]
    fn ranges_imply_a_die() {
        for (ranges, die) in [
            ("1-4 5-12", "d12"),
            ("2-6 7 8-12", "2d6"),
            ("<=6 7-9 10+", ""),
            ("5-9 10-16", ""),
            ("11-36 41-66", "d66"),
            ("00-49 50-99", "d100-1"),
        ] {
            let ranges: Vec<Range> =
                ranges.split(' ').map(|range| range.parse().unwrap()).collect();
            assert_eq!(implied(&ranges).unwrap_or_default(), die);
        }
    }
}
