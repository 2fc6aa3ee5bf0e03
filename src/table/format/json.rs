//! Our own JSON, which keeps everything, and how it is told from Foundry's.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::error::{Cause, ReadError};
use super::foundry;
use super::imported::{ImportedTable, ImportedTables, Title};
use super::json_text::{parsed, text};
use super::notes::Notes;
use super::settings::Settings;
use crate::table::{Access, Definition, Drawn, Leftover, Row, Style, TableName};

/// Goes up only when an older release could not read the file correctly.
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct File<T> {
    oddtome: u64,
    tables: Vec<T>,
}

#[derive(Serialize)]
struct Written<'a> {
    name: &'a TableName,
    #[serde(flatten)]
    table: &'a Definition,
}

/// Stricter than a stored [`Definition`]: a misspelt field must not pass for a missing one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Read {
    name: TableName,
    rows: Vec<Row>,
    die: Option<String>,
    default: Option<String>,
    leftover: Option<Leftover>,
    style: Option<Style>,
    access: Option<Access>,
    #[serde(default)]
    drawn: Drawn,
}

/// The fields that show whose file this is.
#[derive(Deserialize)]
struct Marks {
    oddtome: Option<u64>,
    results: Option<IgnoredAny>,
}

/// Whether the text starts as JSON does, and not as `[[2d6]] gold` or `{name} arrives`.
pub fn is_json(text: &str) -> bool {
    let lines = text.lines().skip_while(|line| is_filler(line));
    let mut signs = lines.flat_map(str::chars).filter(|c| !c.is_whitespace());
    matches!(
        (signs.next(), signs.next(), signs.next()),
        (Some('{'), Some('"' | '}') | None, _)
            | (Some('['), Some('{' | '"') | None, _)
            | (Some('['), Some(']'), None)
            | (Some('['), Some('['), Some('"' | '[' | '{'))
    )
}

fn is_filler(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with("//")
}

/// Reads every table of the text, and names its format.
pub fn read(text: &str) -> Result<(&'static str, ImportedTables), ReadError> {
    // A raw tab is not allowed in a string, but files have them. Line numbers must not move.
    let comments = text.lines().take_while(|line| is_filler(line)).count();
    let body = text.splitn(comments + 1, '\n').last().unwrap_or_default();
    let text = "\n".repeat(comments) + &body.replace('\t', " ");

    parsed::<IgnoredAny>(&text).try_for_each(|value| value.map(drop))?;
    let is_list = text.trim_start().starts_with('[');
    let first = if is_list { text.trim_start()[1..].trim_start() } else { text.trim_start() };
    match parsed::<Marks>(first).next().filter(|_| first.starts_with('{')) {
        Some(Ok(Marks { oddtome: Some(VERSION), .. })) if !is_list => {
            Ok(("oddtome JSON", ours(&text)?))
        }
        Some(Ok(Marks { oddtome: Some(version), .. })) if !is_list => {
            Err(Cause::NewerVersion(version).into())
        }
        Some(Ok(Marks { results: Some(_), .. })) => {
            Ok(("Foundry JSON", foundry::read(&text, is_list)?))
        }
        _ => Err(Cause::UnknownJson.into()),
    }
}

fn ours(text: &str) -> Result<ImportedTables, ReadError> {
    let mut found = ImportedTables::default();
    for file in parsed::<File<Read>>(text) {
        for Read { name, rows, die, default, leftover, style, access, drawn } in file?.tables {
            let settings = Settings { default, leftover, style, access, drawn };
            let (title, rows) = (Title::Name(name.into()), rows.into_iter().collect());
            found.push(ImportedTable { title, rows, die, settings, notes: Notes::default() })?;
        }
    }
    Ok(found)
}

/// One file with all of the tables.
pub fn write(tables: &[(&TableName, &Definition)]) -> String {
    let tables = tables.iter().map(|&(name, table)| Written { name, table }).collect();
    text(&File { oddtome: VERSION, tables })
}
