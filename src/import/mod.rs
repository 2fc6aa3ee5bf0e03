//! Tables in files and pasted text, read as people really save them. Characters are in `character`.
//!
//! Bytes become text (`decode`), the text picks a reader, and each reader gives
//! [`ImportedTable`]s. Whatever has cells becomes a `grid`, and grids and plain text share `chances`.
//! Whatever a reader guesses or leaves out goes into its [`Notes`]; where a guess could spoil the
//! odds unseen, it refuses.

pub mod chances;
pub mod character;
mod data;
pub mod decode;
pub mod delimited;
mod document;
mod error;
mod foundry;
pub mod grid;
pub mod html;
mod imported;
pub mod json;
mod json_text;
mod left_out;
pub mod markdown;
mod naming;
mod notes;
mod page;
mod roll20;
mod settings;
pub mod stated_die;
#[cfg(test)]
pub mod tests;
mod text;
mod unsupported;
mod workbook;

use delimited::Evidence;
use error::Cause;
pub use error::ReadError;
pub use imported::ImportedTable;
use imported::ImportedTables;
pub use notes::Notes;
use serde::{Deserialize, Serialize};

use crate::table::TableName;
use crate::table::limits::MAX_FILE_BYTES;

/// What is known of a file beside its bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Source<'a> {
    /// Names the table if nothing else does. Its extension only settles what the content leaves open.
    pub file_name: Option<&'a str>,
    /// The name to give the table, or the one to pick from a file that has several.
    pub table: Option<&'a TableName>,
    /// The columns to use, by header or number, with commas between them.
    pub column: Option<&'a str>,
}

/// The tables of a file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Import {
    /// What the file turned out to be: "Markdown", "Foundry JSON".
    pub format: String,
    /// At least one, each with a name of its own.
    pub tables: Vec<(TableName, ImportedTable)>,
    /// What holds for the file as a whole.
    pub notes: Notes,
}

/// Refuses a file by its size alone, before it is read.
pub fn check_size(bytes: u64) -> Result<(), ReadError> {
    if bytes > MAX_FILE_BYTES as u64 { Err(Cause::FileTooLarge(bytes).into()) } else { Ok(()) }
}

/// Reads a file in whichever format it has.
pub fn read(bytes: &[u8], source: Source) -> Result<Import, ReadError> {
    check_size(bytes.len() as u64)?;
    let mut notes = Notes::default();
    let (stem, extension) = naming::stem_and_extension(source.file_name.unwrap_or_default());
    let column = source.column.filter(|column| !column.trim().is_empty());
    let (format, found) = match workbook::read(bytes, column)? {
        Some(read) => read,
        None => {
            unsupported::check_bytes(bytes)?;
            match decode::text_of(bytes, &mut notes)? {
                text if json::is_json(&text) => json::read(&text, column)?,
                text => {
                    read_text(&decode::as_typed(&text), (stem, &extension), column, &mut notes)?
                }
            }
        }
    };
    let tables = naming::named(found, source.table, stem, &mut notes)?;
    Ok(Import { format: format.to_owned(), tables, notes })
}

/// Tries the formats from the most distinctive to the least.
fn read_text(
    text: &str,
    (stem, extension): (&str, &str),
    column: Option<&str>,
    notes: &mut Notes,
) -> Result<(&'static str, ImportedTables), ReadError> {
    if page::is_page(text, extension) {
        return Ok(("HTML", page::read(text, column, notes)?));
    }
    if matches!(extension, "yaml" | "yml") || (extension != "md" && data::yaml::is_yaml(text)) {
        return json::read_yaml(text, column);
    }
    let (separator, evidence) = delimited::sniff(text);
    // Below a header, a line that looks like another format is inside some row's text.
    let is_first = |line: usize| evidence <= Evidence::header(line, true);
    if roll20::first_command(text).is_some_and(is_first) {
        without_columns(column)?;
        return Ok(("Roll20 commands", roll20::read(text, notes)?));
    }
    if markdown::first_table(text).is_some_and(is_first) {
        return Ok(("Markdown", markdown::read(text, column, notes)?));
    }
    unsupported::check_text(text, extension)?;

    let is_sheet = matches!(extension, "csv" | "tsv" | "tab");
    let headed = delimited::headed_by_name(text, stem).filter(|_| is_sheet);
    if headed.is_some() {
        notes.warn("Line 1 has the file's name, so it was taken as the header, not as a row.");
    }
    let text = headed.as_deref().unwrap_or(text);
    let unpadded =
        delimited::unpadded(text).filter(|_| separator == '\t' || evidence < Evidence::Odds(0));
    let (separator, evidence) = unpadded.as_deref().map_or((separator, evidence), delimited::sniff);
    let text = unpadded.as_deref().unwrap_or(text);
    let numbering = text::numbering::sniff(text);
    let is_delimited = match evidence {
        Evidence::Header { .. } => true,
        Evidence::Odds(_) => is_sheet || column.is_some() || numbering.is_none(),
        // Commas alone prove nothing: "Dwarf, hill".
        Evidence::Cells => {
            numbering.is_none() && (is_sheet || column.is_some() || matches!(separator, '\t' | '|'))
        }
        // A sheet with one column, which may be quoted or stand to the right of an empty one.
        Evidence::None => {
            numbering.is_none() && is_sheet && (text.contains('"') || text.starts_with(','))
        }
    };
    if is_delimited {
        return Ok((delimited::name(separator), delimited::read(text, separator, column)?));
    }
    without_columns(column)?;
    let is_note = extension == "md" || text.contains("`dice");
    let text = &if is_note { markdown::obsidian::rewritten(text) } else { text.into() };
    match numbering {
        Some(numbering) => Ok(("numbered text", text::numbered::read(text, numbering)?)),
        None => Ok(("a list", text::list::read(text, is_sheet, notes)?)),
    }
}

fn without_columns(column: Option<&str>) -> Result<(), Cause> {
    column.map_or(Ok(()), |_| Err(Cause::NoColumns))
}

/// A file's text, whatever its encoding and line ends.
pub fn plain_text(bytes: &[u8]) -> Result<String, ReadError> {
    decode::text_of(bytes, &mut Notes::default())
}
