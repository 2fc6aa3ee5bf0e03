//! What a column's header says that it holds.

use super::Meaning;
use crate::import::stated_die;

/// Words that make a header of several words a figure that belongs to the result.
const OF_DETAIL: [&str; 8] = ["price", "cost", "worth", "gp", "sp", "cp", "xp", "level"];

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
        if let Some(die) = stated_die::named_in(header) {
            return Self::Odds(Meaning::Die(die));
        }
        let lower = header.to_lowercase();
        let words: Vec<_> =
            lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let has_percent_sign = lower.contains(['%', '％']) && !lower.contains(char::is_numeric);
        // "Drop chance" is a header, and "Goblins flee at the first chance" is not.
        match words.last().copied().unwrap_or_default() {
            _ if words.len() > 3 => Self::Unknown,
            _ if has_percent_sign => Self::Odds(Meaning::Percentages),
            "percent" | "percentage" | "pct" | "prozent" => Self::Odds(Meaning::Percentages),
            "chance" | "chances" | "probability" | "odds" | "likelihood" => {
                Self::Odds(Meaning::Chances)
            }
            _ if header == "#" => Self::Index,
            _ => Self::named(&words.join(" ")),
        }
    }

    fn named(name: &str) -> Self {
        match name {
            "weight" | "weights" | "weighting" | "wt" | "relative weight" | "drop weight"
            | "frequency" | "freq" | "gewicht" | "gewichtung" | "poids" | "peso" => {
                Self::Odds(Meaning::Weights)
            }
            "p" | "prob" | "rate" | "drop rate" | "wahrscheinlichkeit" | "probabilité"
            | "probabilidad" => Self::Odds(Meaning::Chances),
            "roll" | "rolls" | "die" | "dice" | "range" | "face" | "die roll" | "dice roll"
            | "roll range" | "dice total" | "dice result" | "die result" | "roll result"
            | "wurf" | "würfel" | "jet" | "dé" | "dado" => Self::Odds(Meaning::Rolls),
            "max" | "to" | "high" | "up to" | "upper" | "upper bound" | "max roll" | "roll max"
            | "range max" | "maxroll" | "cumulative" => Self::Odds(Meaning::UpperBounds),
            "min" | "from" | "low" | "lower" | "lower bound" | "min roll" | "roll min"
            | "range min" | "minroll" => Self::From,
            "text" | "result" | "results" | "item" | "items" | "name" | "item name" | "choice"
            | "entry" | "outcome" | "description" | "effect" | "loot" | "treasure"
            | "encounter" | "event" | "ergebnis" => Self::Text,
            "price" | "cost" | "value" | "gp" | "gold" | "level" | "cr" | "xp" | "hp" | "ac"
            | "hd" | "dc" | "speed" | "quantity" | "qty" | "amount" | "lb" | "lbs" => Self::Detail,
            // "Weight (lb)" is what the thing weighs.
            _ if name.starts_with("weight ") => Self::Detail,
            // "Cost (gp)", "Base price".
            _ if name.split(' ').any(|word| OF_DETAIL.contains(&word)) => Self::Detail,
            "no" | "nr" | "number" | "index" | "idx" | "id" | "row" => Self::Index,
            "note" | "notes" | "remark" | "remarks" | "comment" | "comments" | "source"
            | "page" | "url" | "img" | "image" => Self::Aside,
            _ => Self::Unknown,
        }
    }
}
