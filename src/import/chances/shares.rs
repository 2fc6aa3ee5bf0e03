//! A column of fixed chances and weights.

use super::{Entry, Meaning, cell};
use crate::import::error::{AtLine, Cause, ReadError};
use crate::import::notes::{Lines, Notes, excerpt};
use crate::table::{Chance, TableError, TypedChance, Weight};

/// What the numbers without a sign or word are.
#[derive(Clone, Copy, PartialEq)]
enum Bare {
    Weights,
    Percentages,
    Probabilities,
    /// Beside fixed chances, or as decimals past 1, they could be either of the first two.
    Unclear,
}

/// Each entry's chance.
pub fn read(
    entries: &[Entry],
    meaning: &Meaning,
    notes: &mut Notes,
) -> Result<Vec<Chance>, ReadError> {
    let mut blank = Lines::default();
    for entry in entries.iter().filter(|entry| entry.chance.is_empty()) {
        if *meaning == Meaning::Percentages {
            return Err(Cause::MissingPercentage(excerpt(&entry.text)).at(entry.line));
        }
        blank.add(entry.line, &entry.text);
    }
    if entries.iter().all(|entry| entry.chance.is_empty()) {
        notes.explain("No row has a chance, so each has weight 1.");
    } else {
        notes.warn_of(&blank, "Without a chance, so given weight 1");
    }
    let bare = bare_numbers(entries, meaning, notes);
    entries.iter().map(|entry| chance_of(&entry.chance, bare).at(entry.line)).collect()
}

fn bare_numbers(entries: &[Entry], meaning: &Meaning, notes: &mut Notes) -> Bare {
    let cells = || entries.iter().map(|entry| entry.chance.as_str());
    let sizes: Vec<f64> = cells().filter_map(cell::size).collect();
    if sizes.is_empty() {
        return Bare::Unclear;
    }
    let total: f64 = sizes.iter().sum();
    let are_fractions = sizes.iter().all(|&size| size <= 1.0);
    let are_whole = sizes.iter().all(|size| size.fract() == 0.0);
    let has_point = cells().filter_map(cell::parts).any(|(_, decimals)| !decimals.is_empty());
    let is_fixed = |cell: &str| matches!(cell.parse(), Ok(TypedChance::Fixed(_)));
    let has_fixed = cells().any(|cell| cell::parts(cell).is_none() && is_fixed(cell));
    let is_stated = *meaning == Meaning::Chances;
    let are_probabilities = if is_stated || has_fixed {
        are_fractions && has_point
    } else {
        are_fractions && !are_whole && total < 1.01
    };
    match meaning {
        Meaning::Weights => {
            notes.explain("The numbers are weights, as the header says.");
            Bare::Weights
        }
        Meaning::Percentages => {
            notes.explain("The numbers are percentages, as the header says.");
            if (total - 1.0).abs() < 0.01 {
                notes.warn("The percentages add up to 1%. If 0.25 means 25%, head them “chance”.");
            }
            Bare::Percentages
        }
        _ if are_probabilities => {
            notes.explain("The numbers were taken as probabilities: 0.25 is 25%.");
            Bare::Probabilities
        }
        _ if has_fixed => Bare::Unclear,
        // Either reading gives the same odds.
        _ if (total - 100.0).abs() < 1e-6 && sizes.len() == entries.len() => {
            notes.explain("The numbers were taken as weights, which add up to 100.");
            Bare::Weights
        }
        _ if is_stated && !are_whole => Bare::Unclear,
        _ => {
            notes.explain(
                "The numbers were taken as weights, which share the whole 100%. If they are \
                 percentages or rolls, give them a header that says “%” or a die such as “d20”.",
            );
            Bare::Weights
        }
    }
}

fn chance_of(cell: &str, bare: Bare) -> Result<Chance, Cause> {
    let fixed = |text: &str| Ok(Chance::Fixed(text.parse().map_err(TableError::from)?));
    let Some((whole, decimals)) = cell::parts(cell) else {
        return Ok(match cell.parse()? {
            TypedChance::Fixed(probability) => Chance::Fixed(probability),
            TypedChance::Weight(weight) | TypedChance::Bare(weight) => Chance::Weight(weight),
        });
    };
    match bare {
        Bare::Percentages => fixed(&format!("{cell}%")),
        Bare::Probabilities => fixed(cell),
        Bare::Unclear if cell::size(cell).is_some_and(|size| size < 1.0) => fixed(cell),
        Bare::Unclear => Err(TableError::PercentOrWeight(excerpt(cell)).into()),
        Bare::Weights if could_be_thousands(whole, decimals) => {
            Err(Cause::ThousandsOrDecimal(excerpt(cell)))
        }
        Bare::Weights => Ok(Chance::Weight(cell.parse::<Weight>()?)),
    }
}

/// `1.500` is one and a half in London, and fifteen hundred in Berlin.
fn could_be_thousands(whole: &str, decimals: &str) -> bool {
    (1..=3).contains(&whole.len()) && !whole.starts_with('0') && decimals.len() == 3
}
