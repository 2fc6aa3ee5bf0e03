//! A table as a Foundry RollTable, which is always a die and ranges.

use num_integer::Integer;
use serde::Serialize;
use serde_json::{Value, json};

use super::json_text;
use crate::base::words::counted;
use crate::import::{html, stated_die};
use crate::table::die_odds::Die;
use crate::table::machine::Probability;
use crate::table::{Access, Chance, Definition, Style, Table, TableName, Warning};

/// JavaScript's whole numbers are exact a little way past this.
const MAX_FACES: u128 = 100_000_000_000_000;
/// The die on which chances are laid out when no exact one exists.
const ROUNDED_FACES: f64 = 1e9;

#[derive(Serialize)]
struct RollTable<'a> {
    name: &'a str,
    formula: String,
    replacement: bool,
    #[serde(rename = "displayRoll")]
    display_roll: bool,
    results: Vec<TableResult>,
}

#[derive(Serialize)]
struct TableResult {
    /// 0 is text. Up to v11 it must be a number, and later versions convert it.
    #[serde(rename = "type")]
    kind: u8,
    /// Up to v12.
    text: String,
    /// From v13.
    description: String,
    weight: i64,
    range: (i64, i64),
    #[serde(skip_serializing_if = "Option::is_none")]
    flags: Option<Value>,
}

/// A formula, and the rolls of each choice: a row by its index, or else the default.
type Layout = (String, Vec<(usize, (i64, i64))>);

/// The table's JSON. `losses` gains whatever Foundry cannot hold.
pub fn table(name: &TableName, table: &Table, losses: &mut Vec<String>) -> String {
    let definition = table.definition();
    let (formula, ranges) = on_own_die(table).unwrap_or_else(|| on_new_die(table, losses));
    let result = |&(choice, range): &(usize, (i64, i64))| {
        let row = definition.rows.get(choice);
        let text = html::escaped(table.text_of(choice));
        TableResult {
            kind: 0,
            description: text.clone(),
            text,
            // So that Foundry's "Normalize" keeps the odds of a single die.
            weight: range.1 - range.0 + 1,
            range,
            flags: row.is_none().then(|| json!({ "oddtome": { "default": true } })),
        }
    };
    let results: Vec<_> = ranges.iter().map(result).collect();

    if definition.default != Definition::NOTHING
        && results.iter().all(|result| result.flags.is_none())
    {
        losses.push("The default choice never comes up, so its text is left out.".to_owned());
    }
    if definition.access != Access::Locked {
        losses.push("Who may see and edit the table is not kept.".to_owned());
    }
    let names_table = |piece: &str| stated_die::leading(piece).is_none() || piece.contains(" x ");
    if definition.rows.iter().any(|row| row.text.split("[[").skip(1).any(names_table)) {
        losses.push("Foundry will not draw from nested tables, which stay as [[text]].".to_owned());
    }
    let replacement = definition.style != Style::Deck;
    json_text::text(&RollTable {
        name: name.as_str(),
        formula,
        replacement,
        display_roll: true,
        results,
    })
}

/// The table as it is, if Foundry would roll it as we do: it gives all rows that hold a roll.
fn on_own_die(table: &Table) -> Option<Layout> {
    let Definition { die, rows, .. } = table.definition();
    let die = die.as_deref()?;
    let formula = match die.to_lowercase().trim_start_matches("1d").trim_start_matches('d') {
        "66" => "1d6*10+1d6".to_owned(),
        "666" => "1d6*100+1d6*10+1d6".to_owned(),
        _ => die.to_lowercase().replace("d%", "d100"),
    };
    if formula.contains("d66")
        || !formula.chars().all(|c| c.is_ascii_digit() || "d+-*() ".contains(c))
    {
        return None;
    }
    let (lowest, highest) = Die::parse(die).ok()?.bounds();
    let mut ranges = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let Chance::Range(range) = row.chance else { return None };
        ranges.push((index, (range.bounds().0.max(lowest), range.bounds().1.min(highest))));
    }
    for warning in table.warnings() {
        match *warning {
            Warning::Gap { rerolled: true, .. } => {}
            Warning::Gap { rolls, .. } => ranges.push((rows.len(), rolls.bounds())),
            _ => return None,
        }
    }
    let fits = lowest.unsigned_abs().max(highest.unsigned_abs()) < MAX_FACES as u64;
    fits.then_some((formula, ranges))
}

/// The real odds, on the smallest die that has them.
fn on_new_die(table: &Table, losses: &mut Vec<String>) -> Layout {
    let definition = table.definition();
    let chances = table.real_chances();
    let mut faces = match exact_faces(&chances).filter(|_| definition.style != Style::Drops) {
        Some(faces) => faces,
        None => rounded_faces(&chances, definition.style, losses),
    };
    let never = faces[..chances.len()].iter().filter(|&&count| count == 0).count();
    if never > 0 {
        losses.push(format!("Left out: {} that can never come up.", counted(never, "row")));
    }
    if definition.die.is_some() {
        losses.push("Foundry would read the die or its ranges differently, so the same odds are on another die.".to_owned());
    }
    // Foundry's d66 has 66 sides, and ours does not: steer clear of the doubt.
    if matches!(faces.iter().sum::<i64>(), 66 | 666) {
        faces.iter_mut().for_each(|count| *count *= 2);
    }
    let mut sides = 0;
    let next = |(choice, count): (usize, i64)| {
        sides += count;
        (count > 0).then_some((choice, (sides - count + 1, sides)))
    };
    let ranges = faces.into_iter().enumerate().filter_map(next).collect();
    (format!("1d{sides}"), ranges)
}

/// How many faces each row and then the default has, unless that takes too large a die.
fn exact_faces(chances: &[Probability]) -> Option<Vec<i64>> {
    let sides = chances.iter().try_fold(1, |sides: u128, chance| {
        let more = chance.denominator() / sides.gcd(&chance.denominator());
        sides.checked_mul(more).filter(|&sides| sides <= MAX_FACES)
    })?;
    let faces =
        chances.iter().map(|chance| (chance.numerator() * (sides / chance.denominator())) as i64);
    let mut faces: Vec<_> = faces.collect();
    faces.push(sides as i64 - faces.iter().sum::<i64>());
    Some(faces)
}

fn rounded_faces(chances: &[Probability], style: Style, losses: &mut Vec<String>) -> Vec<i64> {
    losses.push(match style {
        Style::Drops => "Foundry has no independent drops, so the odds change: a draw there gives one row at most.",
        _ => "No die in Foundry has these exact chances, so they are rounded to billionths.",
    }.to_owned());
    let total: f64 = chances.iter().map(|chance| chance.to_f64()).sum();
    let count = |share: f64| (share / total.max(1.0) * ROUNDED_FACES).round() as i64;
    let possible = |chance: &Probability| i64::from(*chance != Probability::ZERO);
    let faces = chances.iter().map(|chance| count(chance.to_f64()).max(possible(chance)));
    faces.chain([count((1.0 - total).max(0.0))]).collect()
}
