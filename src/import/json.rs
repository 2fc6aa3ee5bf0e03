//! Our own JSON, which keeps everything, and how it is told from others'.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::candidate::{Candidates, Label, Standing};
use super::data::{self, Node, yaml};
use super::error::{Cause, ReadError};
use super::foundry;
use super::imported::ImportedTable;
use super::json_text::parsed;
use super::question::Choices;
use super::settings::Settings;
use crate::table::{Access, Drawn, Leftover, Row, Style, TableName};

/// Goes up only when an older release could not read the file correctly.
pub const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct File<T> {
    pub oddtome: u64,
    pub tables: Vec<T>,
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
    results: Option<Box<RawValue>>,
}

impl Marks {
    /// Foundry's results are maps with ranges, where other files have texts or only weights.
    fn is_foundry(&self) -> bool {
        let inside = self.results.as_ref().and_then(|results| results.get().strip_prefix('['));
        let has_only_weights = |it: &str| it.contains("\"weight\"") && !it.contains("\"range\"");
        inside.is_some_and(|it| it.trim_start().starts_with(['{', ']']) && !has_only_weights(it))
    }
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
    ) || (text.trim_start().starts_with('[')
        && serde_json::from_str::<Vec<IgnoredAny>>(text).is_ok_and(|it| it.len() > 1))
}

fn is_filler(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with("//")
}

/// Reads every table of the text, and names its format.
pub fn read(text: &str, choices: &Choices) -> Result<(&'static str, Candidates), ReadError> {
    // A raw tab is not allowed in a string, but files have them. Line numbers must not move.
    let comments = text.lines().take_while(|line| is_filler(line)).count();
    let body = text.splitn(comments + 1, '\n').last().unwrap_or_default();
    let text = "\n".repeat(comments) + &body.replace('\t', " ");

    parsed::<IgnoredAny>(&text).try_for_each(|value| value.map(drop))?;
    let is_list = text.trim_start().starts_with('[');
    let marks: Vec<Marks> = if is_list {
        parsed(&text).next().and_then(Result::ok).unwrap_or_default()
    } else {
        parsed(&text).map_while(Result::ok).collect()
    };
    let version = marks.first().and_then(|first| first.oddtome).filter(|_| !is_list);
    // A pack may start with a folder.
    if version.is_none() && !marks.iter().any(Marks::is_foundry) {
        return data::read(
            &Node::of_all(parsed(&text).collect::<Result<_, _>>()?),
            "JSON",
            choices,
        );
    }
    match (version, choices.column()) {
        (_, Some(_)) => Err(Cause::NoColumns.into()),
        (Some(VERSION), _) => Ok(("oddtome JSON", ours(&text)?)),
        (Some(version), _) => Err(Cause::NewerVersion(version).into()),
        (None, _) if is_list => {
            let lists = parsed::<Vec<_>>(&text).collect::<Result<Vec<_>, _>>()?;
            Ok(("Foundry JSON", foundry::read(lists.into_iter().flatten().collect())?))
        }
        (None, _) => Ok(("Foundry JSON", foundry::read(parsed(&text).collect::<Result<_, _>>()?)?)),
    }
}

/// [`read`] for the same shapes written as YAML.
pub fn read_yaml(text: &str, choices: &Choices) -> Result<(&'static str, Candidates), ReadError> {
    let documents: Vec<Node> = yaml::parsed(text)?;
    let is_list = documents.iter().any(|it| !it.items().is_empty());
    let results = documents
        .iter()
        .chain(documents.iter().flat_map(Node::items))
        .filter_map(|it| it.get("results"));
    if !results.flat_map(Node::items).any(|result| result.get("range").is_some()) {
        return data::read(&Node::of_all(documents), "YAML", choices);
    }
    drop(documents);
    let tables = match (choices.column(), is_list) {
        (Some(_), _) => return Err(Cause::NoColumns.into()),
        (None, true) => yaml::parsed::<Vec<_>>(text)?.into_iter().flatten().collect(),
        (None, false) => yaml::parsed(text)?,
    };
    Ok(("Foundry YAML", foundry::read(tables)?))
}

fn ours(text: &str) -> Result<Candidates, ReadError> {
    let mut found = Candidates::marked();
    for file in parsed::<File<Read>>(text) {
        for Read { name, rows, die, default, leftover, style, access, drawn } in file?.tables {
            let settings = Settings { default, leftover, style, access, drawn };
            let table = ImportedTable { rows, die, settings, ..ImportedTable::default() };
            found.offer(Label::named(name), Standing::Sure, Ok(table))?;
        }
    }
    Ok(found)
}
