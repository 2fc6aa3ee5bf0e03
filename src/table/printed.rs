//! Dice and other tables as books print them in a row, rewritten so that a draw rolls them.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::text::{Link, bracketed};
use super::{TableName, limits};
use crate::base::budget;
use crate::dice::Expression;

/// The steps of glancing at a byte, and of matching a pattern against it.
const BYTE_COST: usize = 30;
const MATCH_COST: usize = 400;

/// `2d6 + 1`, with any average before or after it and any factor: `7 (2d6)`, `2d6 (7) × 10`.
static DICE: LazyLock<Regex> = LazyLock::new(|| {
    // In "1d4 +1 arrows" the sign belongs to the arrows.
    let dice = r"(?:\d*[dD]|\d+[wW])(?:\d+\b|%)(?:(?:[-+−]| [-+−] )(?:\d*[dDwW]\d+|\d+)\b)*";
    let number = r"[1-9]\d*(?:[,. ]\d{3})*";
    let average = r"(?: \(\d[\d,.]*\))?";
    let glued = r"\d*[dD]\d+";
    pattern(&format!(
        r"\b(?:(?:{number} \((?<inner>{dice})\)|(?<dice>{dice})){average}(?: ?[×x*] ?(?<factor>{number})\b{average})?|(?<glued>{glued})x(?<by>{number})\b)"
    ))
});

/// The words up to a table's name: `Roll twice on the `, or dice that count its draws.
static LEAD_IN: LazyLock<Regex> = LazyLock::new(|| {
    let count = r"once|twice|thrice|two|three|four|five|\d+|\[\[[^\[\]]+\]\]";
    pattern(&format!(
        r"(?i)\b(?:roll|draw)(?: again)?(?: (?<count>{count})(?<times>(?: more)? times?| more)?)?(?: again)? (?:on|from) |(?<see>\bsee )|(?<dice>\[\[[^\[\]]+\]\]) (?:rolls? on |[x×] )?"
    ))
});

/// Coins that touch their dice, as in `2d6x10gp`.
static COINS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(\d+d\d+(?:[-+]\d+)?(?: ?[×x*] ?[\d,]+)?)([pgesc]p)\b"));

/// A count that follows a table's name.
static COUNT_AFTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^ (?:(once|twice|thrice)\b|(two|three|four|five|\d+|\[\[[^\[\]]+\]\]) (?:more )?times\b)",
    )
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is sound")
}

/// The tables that the rows of one may be linked to.
pub struct Linker<'a> {
    own: &'a TableName,
    names: HashMap<&'a str, &'a TableName>,
}

impl<'a> Linker<'a> {
    pub fn new(own: &'a TableName, others: impl IntoIterator<Item = &'a TableName>) -> Self {
        Self { own, names: others.into_iter().chain([own]).map(|it| (it.key(), it)).collect() }
    }

    /// The row with its dice and tables in double brackets, if it names any outside of them.
    pub fn linked(&self, row: &str) -> Option<String> {
        budget::spend(BYTE_COST * row.len());
        let linked = match self.names.get(&*row.trim_end_matches('.').to_lowercase()) {
            Some(name) if *name != self.own => link(None, name)?,
            _ => self.with_tables(&with_dice(row)),
        };
        (linked != row && linked.chars().count() <= limits::MAX_ROW_CHARACTERS).then_some(linked)
    }

    fn with_tables(&self, row: &str) -> String {
        let lower = row.to_lowercase();
        if !["roll ", "draw ", "see ", "]] "].iter().any(|word| lower.contains(word)) {
            return row.to_owned();
        }
        budget::spend(MATCH_COST * row.len());
        let mut linked = String::new();
        let mut done = 0;
        let kept: Vec<_> = bracketed(row).collect();
        for found in LEAD_IN.captures_iter(row) {
            let (start, end) = (found.get_match().start(), found.get_match().end());
            let is_inside = kept.iter().any(|span| span.start < start && start < span.end);
            let Some((name, length)) =
                self.name_at(&row[end..]).filter(|_| start >= done && !is_inside)
            else {
                continue;
            };
            // "You see gems" is no instruction.
            if found.name("see").is_some() && row[..start].trim_end().ends_with(char::is_alphabetic)
            {
                continue;
            }
            let after = COUNT_AFTER
                .captures(&row[end + length..])
                .filter(|_| found.name("count").or(found.name("dice")).is_none());
            let length = length + after.as_ref().map_or(0, |it| it.get_match().len());
            let count = found
                .name("count")
                .or(found.name("dice"))
                .or(after.and_then(|it| it.get(1).or(it.get(2))))
                .map(|it| it.as_str());
            // "Roll 1d6 on the Gems table" names that table's die, and no number of draws.
            let is_die = found.name("count").is_some_and(|it| it.as_str().starts_with('['))
                && found.name("times").is_none();
            // "1d4 rats" in a table of rats is no draw from it.
            let is_noun = found.name("dice").is_some() && name == self.own;
            if let Some(link) = link(count.filter(|_| !is_die), name).filter(|_| !is_noun) {
                linked.extend([&row[done..start], &link]);
                done = end + length;
            }
        }
        linked + &row[done..]
    }

    /// The table that the text starts by naming, and the bytes that name it.
    fn name_at(&self, text: &str) -> Option<(&'a TableName, usize)> {
        let head = &text[..text.floor_char_boundary(limits::MAX_NAME_CHARACTERS + 20)];
        budget::spend(MATCH_COST * head.len());
        let ends = head.char_indices().filter(|(_, c)| !c.is_alphanumeric()).map(|(at, _)| at);
        let ends: Vec<_> = ends.chain((head.len() == text.len()).then_some(text.len())).collect();
        ends.into_iter().rev().find_map(|end| {
            let words = text[..end].to_lowercase();
            let bare = words.strip_prefix("the ").unwrap_or(&words);
            let spellings = [
                Some(&*words),
                Some(bare),
                bare.strip_suffix(" table"),
                bare.strip_prefix("table "),
            ];
            let named =
                spellings.into_iter().flatten().find_map(|key| self.names.get(key).copied());
            Some((named.or((words == "this table").then_some(self.own))?, end))
        })
    }
}

/// The link for so many draws, unless that is no number.
fn link(count: Option<&str>, table: &TableName) -> Option<String> {
    let count = count.unwrap_or("1").trim_matches(['[', ']']).to_lowercase();
    let times = match &*count {
        "1" | "once" => None,
        "twice" | "two" => Some("2"),
        "thrice" | "three" => Some("3"),
        "four" => Some("4"),
        "five" => Some("5"),
        other => Some(other),
    };
    let times = match times {
        Some(times) => Some(Expression::read(&Expression::spelled_out(times).ok()?)?),
        None => None,
    };
    let link = Link { table: table.clone(), times, source: String::new() };
    Some(link.pointed_at(table))
}

fn with_dice(row: &str) -> String {
    let may_have_dice =
        |pair: &[u8]| b"dDwW".contains(&pair[0]) && (pair[1].is_ascii_digit() || pair[1] == b'%');
    if !row.as_bytes().windows(2).any(may_have_dice) {
        return row.to_owned();
    }
    budget::spend(MATCH_COST * row.len());
    let row = &*COINS.replace_all(row, "$1 $2");
    let kept: Vec<_> = bracketed(row).collect();
    let rewritten = |found: &Captures| {
        let part =
            |names: &[&str]| names.iter().find_map(|name| found.name(name)).map(|it| it.as_str());
        let start = found.get_match().start();
        let dice = part(&["inner", "dice", "glued"])?;
        // In "roll a d20" the die is a thing to pick up, and "room D4" has none.
        let is_thing = dice.starts_with('D')
            || dice.starts_with('d')
                && [" a ", " the "].iter().any(|it| row[..start].ends_with(it));
        let is_fraction =
            row[found.get_match().end()..].strip_prefix(['.', ',']).is_some_and(|it| {
                it.starts_with(char::is_numeric)
                    && !it.trim_start_matches(char::is_numeric).starts_with('d')
            });
        if is_thing || is_fraction || kept.iter().any(|span| span.contains(&start)) {
            return None;
        }
        let dice = dice.replace(' ', "").replace('−', "-").to_lowercase().replace('w', "d");
        let dice = match part(&["factor", "by"]).map(|factor| factor.replace([',', '.', ' '], "")) {
            Some(factor) if dice.contains(['+', '-']) => format!("({dice})*{factor}"),
            Some(factor) => format!("{dice}*{factor}"),
            None => dice,
        };
        Expression::read(&dice).map(|_| format!("[[{dice}]]"))
    };
    DICE.replace_all(row, |found: &Captures| {
        rewritten(found).unwrap_or_else(|| found[0].to_owned())
    })
    .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn linked(row: &str) -> Option<String> {
        let names = ["Hoard", "Relic Table A", "Relic Table", "Gems", "25 gp curios", "d6"];
        let names = names.map(|name| name.parse::<TableName>().unwrap());
        Linker::new(&names[0], &names).linked(row)
    }

    #[test]
    fn printed_dice_and_tables_are_rolled() {
        for (row, rewritten) in [
            ("2d6 (7) × 10 gp", "[[2d6*10]] gp"),
            ("4d6 x 1,000 (14,000) cp, 1d4x10 sp", "[[4d6*1000]] cp, [[1d4*10]] sp"),
            ("1d4 + 1 × 5 gp", "[[(1d4+1)*5]] gp"),
            ("Take 10 (3d6) damage and d4 rats", "Take [[3d6]] damage and [[d4]] rats"),
            ("1d4 +1 arrows", "[[1d4]] +1 arrows"),
            ("2d6 10-foot poles", "[[2d6]] 10-foot poles"),
            ("Roll 1d6 times on Relic Table A.", "[[1d6 x Relic Table A]]."),
            ("Roll once on the gems table and flee", "[[Gems]] and flee"),
            ("Roll 1d8 on Gems", "[[Gems]]"),
            ("Roll twice on this table", "[[2 x Hoard]]"),
            ("2d4 (5) 25 gp curios", "[[2d4 x 25 gp curios]]"),
            ("gems", "[[Gems]]"),
            ("3d6 x 1.000 GM, 2d6 x 1 000 sp", "[[3d6*1000]] GM, [[2d6*1000]] sp"),
            ("1W4 Ratten, 2W6+1 GM", "[[1d4]] Ratten, [[2d6+1]] GM"),
            ("2d6gp, 1d6 x 100gp", "[[2d6]] gp, [[1d6*100]] gp"),
            ("1d10 × 0.5 lb", "[[1d10]] × 0.5 lb"),
            ("Roll on this table twice", "[[2 x Hoard]]"),
            ("Roll on the Gems table 1d4 times.", "[[1d4 x Gems]]."),
            ("A purse (see Gems)", "A purse ([[Gems]])"),
            ("Roll 1d4 times on Table Z", "Roll [[1d4]] times on Table Z"),
        ] {
            assert_eq!(linked(row).as_deref(), Some(rewritten));
            assert_eq!(linked(rewritten), None, "{rewritten}");
        }
    }

    #[test]
    fn other_words_stay() {
        for row in [
            "[[2d6]] gp",
            "Roll a d20",
            "Room D4",
            "You see gems in the wall",
            "1d4 × 2.5 lb",
            "R2d2",
            "A bag of gems",
            "Hoard",
            "1d0 rats",
            "Roll on Gemstones",
        ] {
            assert_eq!(linked(row), None, "{row}");
        }
    }
}
