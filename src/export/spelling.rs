//! How a table's odds are spelt in a column, so that they read back as they were.

use crate::import::chances::Meaning;
use crate::import::grid::Role;
use crate::table::{Chance, Definition};

/// The header of the column.
pub fn header(table: &Definition) -> String {
    match &table.die {
        Some(die) if Role::of(die) == Role::Odds(Meaning::Die(die.clone())) => die.clone(),
        Some(die) => format!("dice: {die}"),
        None if has_plain_weights(table) => "weight".to_owned(),
        None => "chance".to_owned(),
    }
}

/// Each row's cell.
pub fn chances(table: &Definition) -> impl Iterator<Item = String> {
    let is_bare = has_plain_weights(table);
    table.rows.iter().map(move |row| match row.chance {
        Chance::Weight(weight) if is_bare => weight.to_string(),
        chance => chance.to_string(),
    })
}

/// Whether every row has a weight that no reader could take for thousands.
fn has_plain_weights(table: &Definition) -> bool {
    let is_whole = |chance| matches!(chance, Chance::Weight(w) if !w.to_string().contains('.'));
    !table.rows.is_empty() && table.rows.iter().all(|row| is_whole(row.chance))
}

/// A comment for each setting that is not as in a new table.
pub fn settings(table: &Definition) -> Vec<String> {
    let new = Definition::default();
    [
        ("default", table.default != new.default, serde_json::json!(table.default)),
        ("leftover", table.leftover != new.leftover, serde_json::json!(table.leftover)),
        ("style", table.style != new.style, serde_json::json!(table.style)),
        ("access", table.access != new.access, serde_json::json!(table.access)),
    ]
    .into_iter()
    .filter(|&(_, is_set, _)| is_set)
    .filter_map(|(key, _, value)| Some(format!("{key}: {}", value.as_str()?)))
    .collect()
}
