//! A table as CSV, and as the text of a form.

use std::borrow::Cow;

use super::split::needs_guard;
use crate::table::format::{settings, spelling};
use crate::table::{Chance, Definition};

/// CSV that a spreadsheet opens without running a formula or making a date of a chance.
pub fn csv(table: &Definition) -> String {
    let cell = |text: &str| {
        let guard = if needs_guard(text) { "'" } else { "" };
        // Quotes round the other separators too, for a spreadsheet that splits at those.
        quoted(&format!("{guard}{text}"), &[',', ';', '\t', '"']).into_owned()
    };
    let mut text = format!("{},text\n", cell(&spelling::header(table)));
    for (row, chance) in table.rows.iter().zip(spelling::chances(table)) {
        let chance = match row.chance {
            Chance::Range(range) if range.low() >= Some(0) => chance.replace('-', " to "),
            _ => chance.replace('/', " in "),
        };
        text += &format!("{},{}\n", cell(&chance), cell(&row.text));
    }
    for comment in settings::comments(table) {
        text += &format!("{}\n", cell(&format!("# {comment}")));
    }
    // Without the mark, Excel takes UTF-8 for Windows-1252.
    if text.is_ascii() { text } else { format!("\u{feff}{text}") }
}

/// The rows as a person edits them: `25% | Healing potion`.
pub fn form(table: &Definition) -> String {
    let mut text = format!("{} | text\n", quoted(&spelling::header(table), &['|']));
    for (row, chance) in table.rows.iter().zip(spelling::chances(table)) {
        let guard = if row.text.starts_with('\'') && needs_guard(&row.text) { "'" } else { "" };
        text += &format!("{chance} | {}\n", quoted(&format!("{guard}{}", row.text), &['|']));
    }
    text
}

fn quoted<'a>(cell: &'a str, special: &[char]) -> Cow<'a, str> {
    match cell.contains(special) || cell.contains('\n') || cell.starts_with('"') {
        true => format!("\"{}\"", cell.replace('"', "\"\"")).into(),
        false => cell.into(),
    }
}
