//! `/pm export`: one table, or all that this person may see, as a file.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::job::answer;
use super::options::TABLE;
use super::suggest;
use super::view::View;
use super::wording::{example_for, example_of_adding, quoted};
use crate::app::reply::{Audience, Line, Pressers, Reply, fitted};
use crate::app::{Call, Command, Error, Kind, Opt, Result, Suggestion, Typing};
use crate::base::words::{counted, grouped};
use crate::export;
use crate::export::{Export, Format, Parts};
use crate::table::{
    A_SECRET, Definition, Lead, LoadError, StoredTable, Table, TableSource, with_links_replaced,
};

/// Stands for every table.
const ALL: &str = "*";

#[derive(Serialize, Deserialize)]
pub struct ExportTables {
    table: String,
    #[serde(skip_serializing)]
    format: Option<Format>,
    part: Option<i64>,
}

impl Command for ExportTables {
    const PATH: &str = "pm export";
    const DESCRIPTION: &str = "Get a table, or all of them, as a file";
    const OPTIONS: &[Opt] = &[
        TABLE.described("The table's name, or * for every table").suggesting(&suggest_tables),
        Kind::Choice(&["csv", "markdown", "json", "foundry"])
            .optional("format", "csv at first; json keeps everything"),
        Kind::Integer.optional("part", "Which file, when every table together needs several"),
    ];
    const EXAMPLES: &[&str] = &[
        "pm export table:loot format:csv",
        "pm export table:loot format:foundry · or csv, markdown or json",
        "pm export table:* · every table that you may see, as one file",
    ];

    async fn run(self, call: &Call) -> Result<Reply> {
        answer(call, move |tables| self.reply(&tables.view(Audience::Private))).await
    }
}

impl ExportTables {
    fn reply(&self, view: &View) -> Result<Reply> {
        let limit = view.tables.call.caller.limits.file;
        let part = self.part.unwrap_or(1);
        let ((what, export, cautions), has_more) = match self.table.trim() {
            ALL => all(view, self.format, part)?,
            _ if part != 1 => return Err(no_such_part(part, 1)),
            name => (one(view, name, self.format.unwrap_or(Format::Csv))?, false),
        };
        let Export { file_name, text, losses } = export;
        if text.len() > limit {
            return Err(too_large(grouped(text.len()), limit));
        }
        let reply = Reply::private().title(Line::from("Exported ").user(what));
        let warnings: Vec<_> = cautions.iter().chain(&losses).collect();
        let reply = warnings.iter().fold(reply, |reply, it| reply.warning(Line::new().user(*it)));
        let keeps_all = Line::from("The json format keeps everything.");
        let reply =
            reply.lines((!losses.is_empty() && self.table.trim() != ALL).then_some(keeps_all));
        let next = has_more.then(|| part + 1);
        let reply = next.into_iter().fold(reply, |reply, next| {
            let line =
                Line::from("More tables follow, since one file would be too large to import: ");
            let button =
                Self { table: ALL.to_owned(), format: None, part: Some(next) }.button("Next part");
            reply
                .warning(line.example(example_for("export", ALL).with("part", next)))
                .button(button.only_for(Pressers::Owner))
        });
        let result =
            json!({ "file": file_name, "text": text, "warnings": warnings, "next_part": next });
        Ok(reply.file(file_name, text.into_bytes()).json(result))
    }
}

/// What was exported, its file, and warnings.
type Exported = (String, Export, Vec<String>);

fn one(view: &View, name: &str, format: Format) -> Result<Exported> {
    let stored = view.tables.open(name)?;
    let export = export::export(&stored.info.name, &Table::new(portable(&stored, view))?, format);
    Ok((stored.info.name.to_string(), export, Vec::from_iter(spoiler(&stored, view))))
}

/// One part, and whether another follows.
fn all(view: &View, format: Option<Format>, part: i64) -> Result<(Exported, bool)> {
    if format.is_some_and(|format| format != Format::Json) {
        let cause = "All the tables together can be exported only as json.";
        return Err(Error::input(cause).or_example(example_for("export", ALL)));
    }
    if view.tables.all().next().is_none() {
        return Err(Error::input("There are no tables here to export.")
            .or_example(example_of_adding("loot")));
    }
    let mut tables = Vec::new();
    let mut damaged = Vec::new();
    let mut spoilt = None;
    let mut parts = Parts::default();
    let mut reached = 1;
    for info in view.tables.all() {
        let stored = match view.tables.load(info) {
            Err(LoadError::Damaged(_)) => {
                damaged.push(quoted(&info.name));
                continue;
            }
            stored => stored?,
        };
        let definition = portable(&stored, view);
        reached = parts.place(&info.name, &definition) as i64;
        match reached.cmp(&part) {
            Ordering::Less => continue,
            Ordering::Equal => {}
            Ordering::Greater if part < 1 => continue,
            Ordering::Greater => break,
        }
        spoilt = spoilt.or_else(|| spoiler(&stored, view));
        tables.push((&info.name, definition));
    }
    if !(1..=reached).contains(&part) {
        return Err(no_such_part(part, reached));
    }
    let left_out = (!damaged.is_empty())
        .then(|| format!("Damaged, and so left out: {}.", fitted(&damaged.join(", "), 500)));
    let named: Vec<_> = tables.iter().map(|(name, definition)| (*name, definition)).collect();
    let mut what = counted(named.len(), "table");
    let mut export = export::export_all(&named);
    if reached > 1 {
        (what, export.file_name) =
            (format!("part {part}, with {what}"), format!("tables-{part}.json"));
    }
    Ok(((what, export, left_out.into_iter().chain(spoilt).collect()), reached > part))
}

fn no_such_part(part: i64, parts: i64) -> Error {
    Error::input(format!("There is no part {part}: this export has {}.", counted(parts, "part")))
        .or_example(example_for("export", ALL))
}

/// The table without the links that this person may not read, and with the others under their
/// targets' present names, since a file has no former names.
fn portable(stored: &StoredTable, view: &View) -> Definition {
    let mut definition = stored.definition();
    if !stored.info.has_links {
        return definition;
    }
    for text in definition.texts_mut() {
        *text = with_links_replaced(text, |link| match view.lead(&stored.info, &link.table) {
            Lead::Sealed(_) | Lead::Unnamed(_) => Some(A_SECRET.to_owned()),
            // Once the file is imported, nothing would tell a guess from the importer's own link.
            Lead::To(target) if target.is_secret() && stored.info.guesses.include(&link.table) => {
                Some(A_SECRET.to_owned())
            }
            Lead::To(target) if target.name != link.table => Some(link.pointed_at(&target.name)),
            Lead::To(_) | Lead::Nowhere => None,
        });
    }
    definition
}

/// A warning, if [`portable`] writes a secret table's new name into one that anyone can read.
fn spoiler(stored: &StoredTable, view: &View) -> Option<String> {
    let renamed_secret = |name| {
        view.lead(&stored.info, name).followed().filter(|it| it.name != *name && it.is_secret())
    };
    let target = stored.table.links().iter().find_map(renamed_secret)?;
    (!stored.info.is_secret()).then(|| {
        format!(
            "In this file {} links to the secret table {} by its new name. If it is imported open, \
             or without that table, players can read that name.",
            quoted(&stored.info.name),
            quoted(&target.name)
        )
    })
}

fn too_large(bytes: String, limit: usize) -> Error {
    Error::input(format!(
        "That file would have {bytes} bytes, and Discord takes {} MiB ({}). Export the table as csv.",
        limit >> 20,
        grouped(limit)
    ))
}

/// The tables that match what has been typed so far, and `*`.
async fn suggest_tables(typing @ Typing { typed, .. }: Typing<'_>) -> Result<Vec<Suggestion>> {
    let mut suggestions =
        suggest::tables(Typing { typed: typed.trim().trim_matches('*'), ..typing }).await?;
    if !suggestions.is_empty() && ALL.starts_with(typed.trim()) {
        suggestions.insert(0, Suggestion::new("* (every table)".into(), ALL));
    }
    Ok(suggestions)
}
