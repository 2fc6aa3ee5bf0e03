//! Tables in files and pasted text, read as people really save them. Characters are in `character`.
//!
//! Bytes become text (`decode`), and the text picks a reader. Text, documents and sheets give blocks
//! to `segment`; JSON marks its own tables. Both give `candidate`s, among which `choosing` decides.
//! Where the file does not settle something, nothing is guessed: the refusal is a [`Question`].

mod candidate;
pub mod chances;
pub mod character;
mod choosing;
mod data;
pub mod decode;
pub mod delimited;
mod error;
mod foundry;
pub mod grid;
pub mod html;
mod imported;
pub mod json;
mod json_text;
pub mod markdown;
mod naming;
mod notes;
mod page;
mod question;
mod roll20;
mod segment;
mod settings;
pub mod stated_die;
#[cfg(test)]
pub mod tests;
mod text;
mod unsupported;
mod workbook;

use candidate::Candidates;
use delimited::Evidence;
use error::Cause;
pub use error::ReadError;
pub use imported::ImportedTable;
pub use notes::Notes;
pub use question::{Choices, Question};
use segment::Segmenter;
use serde::{Deserialize, Serialize};

use crate::table::TableName;
use crate::table::limits::MAX_FILE_BYTES;

/// What is known of a file beside its bytes.
#[derive(Clone, Debug, Default)]
pub struct Source<'a> {
    /// Names the table if nothing else does. Its extension only settles what the content leaves open.
    pub file_name: Option<&'a str>,
    /// The name to give the table, or the one to pick from a file that has several.
    pub table: Option<&'a TableName>,
    /// The answers to any questions.
    pub choices: Choices,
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
    let choices = &source.choices;
    let mut segmenter = Segmenter::new(choices, stem);
    let (format, found) = if let Some(format) = workbook::read(bytes, &mut segmenter)? {
        (format, segmenter.finish(&mut notes)?)
    } else {
        unsupported::check_bytes(bytes)?;
        match decode::text_of(bytes, &mut notes)? {
            text if json::is_json(&text) => json::read(&text, choices)?,
            text => read_text(&decode::as_typed(&text), &extension, segmenter, &mut notes)?,
        }
    };
    let is_alone = found.all.len() == 1;
    let chosen = choosing::chosen(found, source.table, choices.pick.as_deref(), &mut notes)?;
    let tables = match <[_; 1]>::try_from(chosen) {
        Ok([only]) => {
            let (name, mut table) = naming::of_one(only, source.table, stem, is_alone)?;
            if let Some(die) = &choices.die {
                *table.die.as_mut().ok_or(Cause::NoRolls)? = die.clone();
            }
            vec![(name, table)]
        }
        Err(several) => naming::of_several(several, stem, &mut notes)?,
    };
    Ok(Import { format: format.to_owned(), tables, notes })
}

/// Tries the formats from the most distinctive to the least.
fn read_text(
    text: &str,
    extension: &str,
    mut segmenter: Segmenter,
    notes: &mut Notes,
) -> Result<(&'static str, Candidates), ReadError> {
    let choices = segmenter.choices;
    if page::is_page(text, extension) {
        page::read(&mut segmenter, text, 1)?;
        let found = Some(segmenter.finish(notes)?).filter(|found| !found.all.is_empty());
        return Ok(("HTML", found.ok_or(Cause::NoTableInPage)?));
    }
    if matches!(extension, "yaml" | "yml") || (extension != "md" && data::yaml::is_yaml(text)) {
        return json::read_yaml(text, choices);
    }
    let sniffed = delimited::sniff(text);
    // Below a header, a line that looks like another format is inside some row's text.
    let is_first = |line: usize| sniffed.1 <= Evidence::header(line, true);
    if roll20::first_command(text).is_some_and(is_first) {
        without_columns(choices)?;
        return Ok(("Roll20 commands", roll20::read(text, notes)?));
    }
    let piped = markdown::pandoc::with_pipes(text);
    let is_markdown = markdown::first_table(&piped).is_some_and(is_first);
    unsupported::check_text(text, extension, is_markdown)?;
    let format = if is_markdown {
        markdown::read(&piped, &mut segmenter).map(|()| "Markdown")?
    } else {
        read_lines(text, sniffed, extension, &mut segmenter, notes)?
    };
    Ok((format, segmenter.finish(notes)?))
}

/// Reads lines that have cells, rolls or neither, and says which.
fn read_lines(
    text: &str,
    (separator, evidence): (char, Evidence),
    extension: &str,
    segmenter: &mut Segmenter,
    notes: &mut Notes,
) -> Result<&'static str, ReadError> {
    let is_sheet = matches!(extension, "csv" | "tsv" | "tab");
    let choices = segmenter.choices;
    let column = choices.column();
    let unpadded =
        delimited::unpadded(text).filter(|_| separator == '\t' || evidence < Evidence::Odds(0));
    let (separator, evidence) = unpadded.as_deref().map_or((separator, evidence), delimited::sniff);
    let text = &*text::numbering::with_open_ends(unpadded.as_deref().unwrap_or(text));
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
        return delimited::read(text, separator, segmenter).map(|()| delimited::name(separator));
    }
    without_columns(choices)?;
    let is_note = extension == "md" || text.contains("`dice");
    let text = &if is_note { markdown::obsidian::rewritten(text) } else { text.into() };
    match numbering {
        Some(numbering) => {
            text::numbered::read(text, numbering, segmenter, notes).map(|()| "numbered text")
        }
        None => text::list::read(text, segmenter).map(|()| "a list"),
    }
}

fn without_columns(choices: &Choices) -> Result<(), Cause> {
    choices.column().map_or(Ok(()), |_| Err(Cause::NoColumns))
}

/// A file's text, whatever its encoding and line ends.
pub fn plain_text(bytes: &[u8]) -> Result<String, ReadError> {
    decode::text_of(bytes, &mut Notes::default())
}
