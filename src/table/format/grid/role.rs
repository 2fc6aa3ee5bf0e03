//! What a column's header says that it holds.

use crate::table::format::chances::Meaning;
use crate::table::format::die;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// What decides the odds.
    Odds(Meaning),
    /// The low end of a range whose high end has a column of its own.
    From,
    /// What a row gives.
    Text,
    /// A number that belongs to the result, such as its price.
    Detail,
    /// Row numbers, which are rolls only if nothing else decides the odds.
    Index,
    /// The author's own notes.
    Aside,
    Unknown,
}

impl Role {
    pub fn of(header: &str) -> Self {
        // How our own exports name a die that is more than a sum.
        if let Some(die) = header.strip_prefix("dice:").map(str::trim).filter(|die| !die.is_empty())
        {
            return Self::Odds(Meaning::Die(die.to_owned()));
        }
        if header.len() > 100 {
            return Self::Unknown;
        }
        let lower = header.to_lowercase();
        let words: Vec<_> =
            lower.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
        let name = words.join(" ");
        let is = |names: &str| names.split(", ").any(|known| known == name);
        let ends_in = |names: &str| {
            words.len() <= 3 && names.split(", ").any(|known| words.last() == Some(&known))
        };

        if let Some(die) = die::named_in(header) {
            Self::Odds(Meaning::Die(die))
        } else if (lower.contains(['%', '％'])
            && !lower.contains(char::is_numeric)
            && words.len() <= 3)
            || ends_in("percent, percentage, pct, prozent")
        {
            Self::Odds(Meaning::Percentages)
        } else if is(
            "weight, weights, weighting, wt, relative weight, drop weight, frequency, freq, \
                      gewicht, gewichtung, poids, peso",
        ) {
            Self::Odds(Meaning::Weights)
        } else if is("p, prob, rate, drop rate, wahrscheinlichkeit, probabilité, probabilidad")
            || ends_in("chance, chances, probability, odds, likelihood")
        {
            Self::Odds(Meaning::Chances)
        } else if is(
            "roll, rolls, die, dice, range, face, die roll, dice roll, roll range, wurf, dé, dado",
        ) {
            Self::Odds(Meaning::Rolls)
        } else if is(
            "max, to, high, up to, upper, upper bound, max roll, roll max, range max, cumulative",
        ) {
            Self::Odds(Meaning::UpperBounds)
        } else if is("min, from, low, lower, lower bound, min roll, roll min, range min") {
            Self::From
        } else if is(
            "text, result, results, item, items, name, item name, choice, entry, outcome, \
                      description, effect, loot, treasure, encounter, event, ergebnis",
        ) {
            Self::Text
        } else if is(
            "price, cost, value, gp, gold, level, cr, xp, hp, quantity, qty, amount, lb, lbs",
        ) || words.first() == Some(&"weight")
        {
            Self::Detail
        } else if header == "#" || is("no, nr, number, index, id, row") {
            Self::Index
        } else if is(
            "note, notes, remark, remarks, comment, comments, source, page, url, img, image",
        ) {
            Self::Aside
        } else {
            Self::Unknown
        }
    }
}
