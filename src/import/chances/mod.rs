//! What a column of numbers means. One number cannot tell, so the column is read as a whole.

pub mod cell;
pub mod lines;
mod meaning;
pub mod prefix;
mod role;
mod rolls;
mod shares;
pub mod totals;

pub use meaning::{Dice, Entry, Meaning};
pub use role::Role;

use super::error::{Cause, ReadError};
use super::imported::{ImportedTable, Rows};
use super::notes::{Notes, excerpt};
use crate::base::budget;
use crate::table::Chance;

/// Whether these cells will be read as rolls of a die.
pub fn are_rolls<'a>(cells: impl Iterator<Item = &'a str> + Clone, meaning: &Meaning) -> bool {
    match meaning {
        Meaning::Weights => false,
        _ if meaning.is_rolls() || cells.clone().any(cell::is_span) => true,
        Meaning::Unstated => rolls::are_likely(cells),
        _ => false,
    }
}

/// The table that the entries make. `notes` gains what the numbers were taken for.
pub fn table(
    entries: &[Entry],
    meaning: &Meaning,
    dice: Dice,
    mut notes: Notes,
) -> Result<ImportedTable, ReadError> {
    if let Some(entry) = entries.iter().find(|entry| cell::is_date(&entry.chance)) {
        return Err(Cause::Date(excerpt(&entry.chance)).at(entry.line));
    }
    let cells = entries.iter().map(|entry| entry.chance.as_str());
    let are_rolls = are_rolls(cells, meaning);
    let has_lists = are_rolls && entries.iter().any(|entry| cell::faces(&entry.chance).is_some());
    let apart: Option<Vec<_>> =
        has_lists.then(|| entries.iter().flat_map(one_for_each_range).collect());
    let entries = apart.as_deref().unwrap_or(entries);
    let (die, chances) = if entries.is_empty() {
        (if let Meaning::Die(die) = meaning { Some(die.clone()) } else { None }, Vec::new())
    } else if are_rolls {
        let (die, ranges) = rolls::read(entries, meaning, dice, &mut notes)?;
        (Some(die), ranges.into_iter().map(Chance::Range).collect())
    } else {
        (None, shares::read(entries, meaning, &mut notes)?)
    };
    let mut rows = Rows::default();
    for (entry, chance) in entries.iter().zip(chances) {
        rows.push(Some(entry.line), &entry.text, chance)?;
    }
    Ok(ImportedTable { rows: rows.finish(&mut notes)?, die, notes, ..ImportedTable::default() })
}

/// A row holds one range, so the entry for `1, 4` becomes two.
fn one_for_each_range(entry: &Entry) -> Vec<Entry> {
    let chances = match (cell::run_of_faces(&entry.chance), cell::faces(&entry.chance)) {
        (None, Some(faces)) => faces.iter().map(ToString::to_string).collect(),
        (run, _) => vec![run.unwrap_or_else(|| entry.chance.clone())],
    };
    budget::spend(chances.len() * entry.text.len());
    chances.into_iter().map(|chance| Entry { chance, text: entry.text.clone(), ..*entry }).collect()
}
