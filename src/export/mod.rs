//! A table as a file, and what that file cannot hold.

mod delimited;
mod foundry;
mod json;
mod json_text;
mod markdown;
mod spelling;
#[cfg(test)]
mod tests;

pub use delimited::{form as form_text, spreadsheet};

use crate::base::words::{counted, grouped};
use crate::import::decode;
use crate::table::limits::MAX_FILE_BYTES;
use crate::table::{Definition, Table, TableName};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Csv,
    Markdown,
    /// Our own, which keeps everything.
    Json,
    Foundry,
}

#[derive(Debug)]
pub struct Export {
    pub file_name: String,
    pub text: String,
    /// A sentence for each thing that importing the file would not bring back.
    pub losses: Vec<String>,
}

/// Writes one table.
pub fn export(name: &TableName, table: &Table, format: Format) -> Export {
    let definition = table.definition();
    let mut losses = Vec::new();
    let (text, extension) = match format {
        Format::Csv => (delimited::csv(&printable(definition, &mut losses)), "csv"),
        Format::Markdown => (markdown::write(name, &printable(definition, &mut losses)), "md"),
        Format::Json => (json::write(&[(name, definition)]), "json"),
        Format::Foundry => (foundry::table(name, table, &mut losses), "json"),
    };
    if format != Format::Json && !definition.drawn.is_empty() {
        let cards = counted(definition.drawn.len(), "card");
        losses.push(format!("The deck is written whole, with the {cards} now drawn."));
    }
    losses.extend(too_large(&text));
    Export { file_name: format!("{}.{extension}", stem(name)), text, losses }
}

/// Writes several tables as one JSON file.
pub fn export_all(tables: &[(&TableName, &Definition)]) -> Export {
    let text = json::write(tables);
    Export {
        file_name: "tables.json".to_owned(),
        losses: too_large(&text).into_iter().collect(),
        text,
    }
}

/// Shares tables out among files that are small enough to import.
#[derive(Default)]
pub struct Parts {
    count: usize,
    bytes: usize,
}

impl Parts {
    /// The number, from 1, of the file that the next table goes in.
    pub fn place(&mut self, name: &TableName, table: &Definition) -> usize {
        /// More than what stands round the tables of a file.
        const FRAME: usize = 100;
        let size = json::size(name, table);
        if self.count == 0 || self.bytes + size > MAX_FILE_BYTES {
            (self.count, self.bytes) = (self.count + 1, FRAME);
        }
        self.bytes += size;
        self.count
    }
}

fn too_large(text: &str) -> Option<String> {
    (text.len() > MAX_FILE_BYTES).then(|| {
        format!(
            "The file has {} bytes, and an import may have {} (8 MiB). Split the table, or \
             export it as CSV.",
            grouped(text.len()),
            grouped(MAX_FILE_BYTES)
        )
    })
}

/// The table without the control characters that only JSON can hold.
fn printable(table: &Definition, losses: &mut Vec<String>) -> Definition {
    let mut table = table.clone();
    let mut changed = 0;
    for text in table.texts_mut().filter(|text| text.contains(decode::is_dropped)) {
        *text = decode::tidied(text).trim().to_owned();
        if text.is_empty() {
            Definition::NOTHING.clone_into(text);
        }
        changed += 1;
    }
    if changed > 0 {
        losses.push(format!("Control characters were dropped from {}.", counted(changed, "row")));
    }
    table
}

/// The name, without what a file system or Discord would choke on.
fn stem(name: &TableName) -> String {
    let safe = |c: char| if c.is_alphanumeric() || " -".contains(c) { c } else { '_' };
    name.as_str().chars().map(safe).collect()
}
