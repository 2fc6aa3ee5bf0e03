//! A table as CSV, and as the text of a form.

use csv::{QuoteStyle, WriterBuilder};

use super::spelling;
use crate::import::delimited::records::needs_guard;
use crate::table::{Chance, Definition};

/// CSV that a spreadsheet opens without running a formula or making a date of a chance.
pub fn csv(table: &Definition) -> String {
    let mut records = vec![vec![spelling::header(table), "text".to_owned()]];
    for (row, chance) in table.rows.iter().zip(spelling::chances(table)) {
        let chance = match row.chance {
            Chance::Range(range) if range.low() >= Some(0) => chance.replace('-', " to "),
            _ => chance.replace('/', " in "),
        };
        records.push(vec![chance, row.text.clone()]);
    }
    records.extend(spelling::settings(table).into_iter().map(|line| vec![format!("# {line}")]));
    spreadsheet(records)
}

/// Any records as CSV, in which no cell runs as a formula.
pub fn spreadsheet(mut records: Vec<Vec<String>>) -> String {
    for cell in records.iter_mut().flatten().filter(|cell| needs_guard(cell)) {
        cell.insert(0, '\'');
    }
    // Some spreadsheets split at these too, unless they are in quotes.
    let has_other_separators = records.iter().flatten().any(|cell| cell.contains([';', '\t']));
    let style = if has_other_separators { QuoteStyle::Always } else { QuoteStyle::Necessary };
    let text = written(&records, style);
    // Without the mark, Excel takes UTF-8 for Windows-1252.
    if text.is_ascii() { text } else { format!("\u{feff}{text}") }
}

/// The rows as a person edits them: `25% | Healing potion`.
pub fn form(table: &Definition) -> String {
    let mut text = format!("{} | text\n", quoted(&spelling::header(table)));
    for (row, chance) in table.rows.iter().zip(spelling::chances(table)) {
        let guard = if row.text.starts_with('\'') && needs_guard(&row.text) { "'" } else { "" };
        text += &format!("{chance} | {}\n", quoted(&format!("{guard}{}", row.text)));
    }
    text
}

/// A cell of a form, which has quotes only if it could not be read back without.
fn quoted(cell: &str) -> String {
    if cell.contains(['|', '\n']) || cell.starts_with('"') {
        written(&[vec![cell.to_owned()]], QuoteStyle::Always).trim_end().to_owned()
    } else {
        cell.to_owned()
    }
}

fn written(records: &[Vec<String>], style: QuoteStyle) -> String {
    let mut writer = WriterBuilder::new().flexible(true).quote_style(style).from_writer(Vec::new());
    for record in records {
        writer.write_record(record).expect("memory can be written");
    }
    let bytes = writer.into_inner().expect("memory can be written");
    String::from_utf8(bytes).expect("text was written")
}
