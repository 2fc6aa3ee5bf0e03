//! Our own JSON, which keeps everything, and how it is told from Foundry's.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::draft::{Draft, Drafts, Title};
use super::error::{Cause, ReadError};
use super::notes::Notes;
use super::settings::Settings;
use super::{FILE_BYTES, decode, foundry};
use crate::table::{Access, Definition, Drawn, Leftover, Row, Style, TableName};
use crate::words::shortened;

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
pub fn read(text: &str) -> Result<(&'static str, Drafts), ReadError> {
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

/// Each value of a text that has one or more, as Foundry's packs have one a line.
pub fn parsed<T: DeserializeOwned>(text: &str) -> impl Iterator<Item = Result<T, ReadError>> {
    serde_json::Deserializer::from_str(text).into_iter().map(|value| {
        value.map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            let cause = shortened(cause.trim_end_matches('.'), 200);
            Cause::Json(format!("{cause} (column {})", error.column())).at(error.line())
        })
    })
}

fn ours(text: &str) -> Result<Drafts, ReadError> {
    let mut drafts = Drafts::default();
    for file in parsed::<File<Read>>(text) {
        for Read { name, rows, die, default, leftover, style, access, drawn } in file?.tables {
            let settings = Settings { default, leftover, style, access, drawn };
            let title = Title::Name(name.into());
            drafts.push(Draft { title, rows, die, settings, notes: Notes::default() })?;
        }
    }
    Ok(drafts)
}

/// One file with all of the tables.
pub fn write(tables: &[(&TableName, &Definition)]) -> String {
    let tables = tables.iter().map(|&(name, table)| Written { name, table }).collect();
    text(&File { oddtome: VERSION, tables })
}

/// Indented JSON, unless only the compact kind is small enough to import again.
pub fn text(value: &impl Serialize) -> String {
    let indented = serde_json::to_string_pretty(value).ok();
    let json = indented
        .filter(|json| json.len() < FILE_BYTES)
        .or_else(|| serde_json::to_string(value).ok());
    let json = json.expect("tables have only string keys, so they always serialise");
    // Reading drops raw control characters, and JSON escapes only those of ASCII.
    let mut text = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        match decode::is_dropped(c) {
            true => text += &format!("\\u{:04x}", u32::from(c)),
            false => text.push(c),
        }
    }
    text + "\n"
}
