//! Foundry VTT's RollTable, as any version exports it.

mod enrichers;

use std::collections::{BTreeSet, HashSet};

use serde::Deserialize;

use self::enrichers::Names;
use super::candidate::{Candidates, Label, Standing};
use super::error::{Cause, ReadError};
use super::imported::{ImportedTable, Rows};
use super::notes::{Notes, excerpt};
use super::settings::Settings;
use super::{decode, stated_die};
use crate::base::words::counted;
use crate::table::machine::Probability;
use crate::table::{Chance, Definition, Leftover, Range, Style, TableError, limits};

/// Goes between the results that one roll gives together.
const JOINER: &str = "; ";
/// A die with more sides is only a way to write fine chances, and may be past what we roll.
const MAX_SIDES: i64 = 10_000;

#[derive(Deserialize)]
pub struct RollTable {
    #[serde(rename = "_id")]
    id: Option<String>,
    name: Option<String>,
    formula: Option<String>,
    replacement: Option<bool>,
    /// A pack also holds folders, which have none.
    #[serde(default)]
    results: Vec<TableResult>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TableResult {
    range: Vec<Option<Number>>,
    text: Option<String>,
    name: Option<String>,
    description: Option<String>,
    #[serde(alias = "collection")]
    document_collection: Option<String>,
    #[serde(alias = "resultId")]
    document_id: Option<String>,
    document_uuid: Option<String>,
    #[serde(rename = "type")]
    kind: Option<Number>,
    drawn: Option<bool>,
    flags: Option<Flags>,
}

/// Exports have `3`, `3.0`, `"3"` and, for a type, words.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number")]
enum Number {
    Plain(f64),
    Quoted(String),
}

#[derive(Deserialize)]
struct Flags {
    oddtome: Option<OurFlags>,
}

#[derive(Deserialize)]
struct OurFlags {
    /// Marks the result that stands for our default choice.
    #[serde(default)]
    default: bool,
}

impl Number {
    fn whole(&self) -> Option<i64> {
        let number = match self {
            Self::Plain(number) => *number,
            Self::Quoted(text) => text.trim().parse().ok()?,
        };
        (number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i64)
    }
}

pub fn read(tables: Vec<RollTable>) -> Result<Candidates, ReadError> {
    let names = tables.iter().filter_map(|table| table.id.as_deref().zip(table.name.as_deref()));
    let names = names.filter(|(_, name)| name.len() <= 4 * limits::MAX_NAME_CHARACTERS).collect();
    let mut found = Candidates::marked();
    for table in &tables {
        let label = table.name.as_deref().map(|name| Label::named(decode::as_typed(name)));
        let standing = if table.results.is_empty() { Standing::Unfit } else { Standing::Sure };
        found.offer(label.unwrap_or_default(), standing, table.imported(&names))?;
    }
    Ok(found)
}

/// A result, with its text as ours.
struct Given {
    bounds: (i64, i64),
    text: String,
    is_drawn: bool,
}

impl RollTable {
    fn imported(&self, names: &Names) -> Result<ImportedTable, ReadError> {
        let mut notes = Notes::default();
        let is_deck = self.replacement == Some(false);
        let mut settings = Settings {
            leftover: Some(Leftover::Reroll),
            style: Some(if is_deck { Style::Deck } else { Style::Repeat }),
            ..Settings::default()
        };
        let mut results = Vec::new();
        for result in &self.results {
            let text = result.text(names);
            if result
                .flags
                .as_ref()
                .and_then(|flags| flags.oddtome.as_ref())
                .is_some_and(|ours| ours.default)
            {
                (settings.default, settings.leftover) = (Some(text), Some(Leftover::Default));
                continue;
            }
            let bounds = match &result.range[..] {
                [Some(low), Some(high)] => low.whole().zip(high.whole()),
                _ => None,
            };
            let bounds = bounds.filter(|(low, high)| low <= high);
            let bounds = bounds.ok_or_else(|| Cause::FoundryRange(excerpt(&text)))?;
            results.push(Given { bounds, text, is_drawn: result.drawn == Some(true) });
        }
        if self.results.is_empty() {
            return Err(Cause::NoRows.into());
        }
        results.sort_by_key(|result| result.bounds);

        let highest = results.iter().map(|result| result.bounds.1).max().unwrap_or(1);
        let die = match self.formula.as_deref().map(str::trim).filter(|formula| !formula.is_empty())
        {
            Some(formula) => our_die(formula),
            None => {
                notes.explain(format!("The table has no formula, so its die has {highest} sides."));
                stated_die::with_sides(highest)
            }
        };
        notes.explain(format!(
            "The odds come from the ranges on {}, not from the weights.",
            excerpt(&die)
        ));
        let blank = results.iter().filter(|result| result.text.is_empty()).count();
        if blank > 0 {
            notes.warn(format!(
                "{} without text became “{}”.",
                counted(blank, "result"),
                Definition::NOTHING
            ));
        }
        if is_deck {
            let drawn = results.iter().any(|result| result.is_drawn);
            let shuffled = if drawn { ", and every card starts in it" } else { "" };
            notes.explain(format!("It is drawn without replacement, so it is a deck{shuffled}."));
        }
        let mut rows = pieces(&results, &mut notes)?.finish(&mut notes)?;
        let die = match stated_die::sides(&die).filter(|&sides| sides > MAX_SIDES) {
            Some(sides) => {
                notes.explain("That die is very large, so each row has its exact chance instead.");
                for row in &mut rows {
                    row.chance = share_of(row.chance, sides);
                }
                None
            }
            None => Some(die),
        };
        Ok(ImportedTable { rows, die, settings, notes })
    }
}

fn share_of(chance: Chance, sides: i64) -> Chance {
    let Chance::Range(range) = chance else { return chance };
    let (low, high) = range.bounds();
    let faces = (high.min(sides) - low.max(1) + 1).max(0);
    Chance::Fixed(Probability::share(faces.unsigned_abs().into(), sides.unsigned_abs().into()))
}

/// A formula in our notation, in which Foundry's 66-sided die would be two d6s.
fn our_die(formula: &str) -> String {
    match formula.to_lowercase().as_str() {
        "d66" | "1d66" => stated_die::with_sides(66),
        "d666" | "1d666" => stated_die::with_sides(666),
        "1" => "d1".to_owned(),
        _ if formula.parse::<u32>().is_ok() => format!("d1-1+{formula}"),
        _ => formula.to_owned(),
    }
}

impl TableResult {
    fn text(&self, names: &Names) -> String {
        let plain =
            |field: &Option<String>| enrichers::plain(field.as_deref().unwrap_or_default(), names);
        let uuid = self.document_uuid.as_deref().unwrap_or_default();
        let id =
            uuid.rsplit('.').next().filter(|id| !id.is_empty()).or(self.document_id.as_deref());
        let in_file = id.and_then(|id| names.get(id));
        let is_text = self.kind.as_ref().is_some_and(|kind| {
            kind.whole() == Some(0) || matches!(kind, Number::Quoted(word) if word == "text")
        });
        // A pack's name is all that an old export says of what it holds.
        let collection = self.document_collection.as_deref().unwrap_or_default().to_lowercase();
        let is_table = collection.ends_with("table")
            || collection.ends_with("tables")
            || uuid.contains("RollTable.");

        let (mut name, description) =
            match (plain(&self.name), plain(&self.description), plain(&self.text)) {
                (name, description, text) if name.is_empty() && description.is_empty() => {
                    (text, description)
                }
                (name, description, _) => (name, description),
            };
        let is_repeated = description.starts_with(&name);
        if !is_text && (in_file.is_some() || (is_table && !name.is_empty())) {
            name = format!(
                "[[{}]]",
                in_file.map_or(name.as_str().into(), |name| decode::as_typed(name))
            );
        } else if is_repeated {
            return description;
        }
        if description.is_empty() { name } else { format!("{name}: {description}") }
    }
}

/// A row for each run of rolls that gives the same results, since Foundry gives every result
/// that holds the roll.
fn pieces(results: &[Given], notes: &mut Notes) -> Result<Rows, ReadError> {
    let edges = results
        .iter()
        .enumerate()
        .flat_map(|(at, Given { bounds, .. })| [(bounds.0, at), (bounds.1 + 1, at)]);
    let mut edges: Vec<_> = edges.collect();
    edges.sort_unstable();

    let mut rows = Rows::default();
    let mut open = BTreeSet::new();
    let mut shared = HashSet::new();
    let mut bytes = 0;
    for pair in edges.windows(2) {
        let [(low, result), (next, _)] = [pair[0], pair[1]];
        if !open.remove(&result) {
            open.insert(result);
        }
        let Some(range) = Range::between(low, next - 1).filter(|_| !open.is_empty()) else {
            continue;
        };
        let texts = open.iter().map(|&at| match results[at].text.as_str() {
            "" if open.len() > 1 => Definition::NOTHING,
            text => text,
        });
        let text = texts.collect::<Vec<_>>().join(JOINER);
        rows.push(None, &text, Chance::Range(range))?;
        if open.len() > 1 {
            shared.extend(open.iter().copied());
        }
        // Overlaps can multiply the text, so stop once no count is worth finishing.
        bytes += text.len();
        if bytes > 5 * limits::MAX_TABLE_TEXT_BYTES {
            return Err(TableError::TooMuchText(bytes).into());
        }
    }
    if !shared.is_empty() {
        notes.explain(format!(
            "{} overlap. Foundry gives all that hold a roll, so each shared range is one row with all of them.",
            counted(shared.len(), "result")
        ));
    }
    Ok(rows)
}
