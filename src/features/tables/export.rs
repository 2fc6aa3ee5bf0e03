//! `/pm export`: one table, or all that this person may see, as a file.

use serde::Deserialize;
use serde_json::json;

use super::options::TABLE;
use super::suggest;
use super::visible::{Links, VisibleTables};
use super::wording::{example_for, example_of_adding, quoted};
use crate::command::{Call, Command, Error, Kind, Opt, Result, Suggestion, Typing};
use crate::reply::{Audience, Line, Reply};
use crate::table::format::{self, Export, Format};
use crate::table::{Definition, StoredTable, Table};
use crate::words::{counted, grouped};

/// Stands for every table.
const ALL: &str = "*";

#[derive(Deserialize)]
pub struct ExportTables {
    table: String,
    format: Option<Format>,
}

impl Command for ExportTables {
    const PATH: &str = "pm export";
    const DESCRIPTION: &str = "Get a table, or all of them, as a file";
    const OPTIONS: &[Opt] = &[
        TABLE.described("The table's name, or * for every table").suggesting(&suggest_tables),
        Kind::Choice(&["csv", "markdown", "json", "foundry"])
            .optional("format", "csv at first; json keeps everything"),
    ];
    const EXAMPLES: &[&str] = &[
        "pm export table:loot format:csv",
        "pm export table:loot format:foundry · or csv, markdown or json",
        "pm export table:* · every table that you may see, as one file",
    ];

    async fn run(self, call: &Call) -> Result<Reply> {
        let (what, export, spoiler) = match self.table.trim() {
            ALL => all(call, self.format).await?,
            name => one(call, name, self.format.unwrap_or(Format::Csv)).await?,
        };
        let Export { file_name, text, losses } = export;
        if text.len() > call.caller.limits.file {
            return Err(too_large(text.len(), call.caller.limits.file));
        }
        let reply = Reply::private().title(Line::from("Exported ").user(what));
        let warnings: Vec<_> = spoiler.iter().chain(&losses).collect();
        let reply = warnings.iter().fold(reply, |reply, it| reply.warning(Line::new().user(*it)));
        let keeps_all = Line::from("The json format keeps everything.");
        let reply =
            reply.lines((!losses.is_empty() && self.table.trim() != ALL).then_some(keeps_all));
        let result = json!({ "file": file_name, "text": text, "warnings": warnings });
        Ok(reply.file(file_name, text.into_bytes()).json(result))
    }
}

/// What was exported, its file, and any [`spoiler`].
type Exported = (String, Export, Option<String>);

async fn one(call: &Call, name: &str, format: Format) -> Result<Exported> {
    let (mut visible, stored) = VisibleTables::reading(call, name).await?;
    let links = visible.links_for(std::slice::from_ref(&stored)).await?;
    drop(visible);
    let job = move || {
        let (name, table) = (&stored.info.name, Table::new(portable(&stored, &links))?);
        let export = format::export(name, &table, format);
        Ok((name.to_string(), export, spoiler(&stored, &links)))
    };
    call.quick(job).await?
}

async fn all(call: &Call, format: Option<Format>) -> Result<Exported> {
    if format.is_some_and(|format| format != Format::Json) {
        let cause = "All the tables together can be exported only as json.";
        return Err(Error::input(cause).or_example(example_for("export", ALL)));
    }
    let none = || {
        Error::input("There are no tables here to export.").or_example(example_of_adding("loot"))
    };
    let mut visible = VisibleTables::to_read(call).await?.ok_or_else(none)?;
    let mut tables = Vec::new();
    for info in visible.all().await? {
        tables.push(visible.transaction.load_table(info).await?);
    }
    if tables.is_empty() {
        return Err(none());
    }
    let links = visible.links_for(&tables).await?;
    drop(visible);
    call.long(Audience::Private, move |_| {
        let definitions: Vec<_> = tables.iter().map(|stored| portable(stored, &links)).collect();
        let named: Vec<_> =
            tables.iter().map(|stored| &stored.info.name).zip(&definitions).collect();
        let spoiler = tables.iter().find_map(|stored| spoiler(stored, &links));
        (counted(tables.len(), "table"), format::export_all(&named), spoiler)
    })
    .await
}

/// The table with each link under its target's present name, since a file has no former names.
fn portable(stored: &StoredTable, links: &Links) -> Definition {
    let mut definition = stored.definition();
    for name in stored.table.links() {
        if let Some(target) = links.follow(name).filter(|target| target.name != *name) {
            definition.relink(name, &target.name);
        }
    }
    definition
}

/// A warning, if [`portable`] writes a secret table's new name into one that anyone can read.
fn spoiler(stored: &StoredTable, links: &Links) -> Option<String> {
    let renamed_secret = |name| links.follow(name).filter(|it| it.name != *name && it.is_secret());
    let target = stored.table.links().iter().find_map(renamed_secret)?;
    (!stored.info.is_secret()).then(|| {
        format!(
            "In this file {} links to the secret table {} by its new name. Once it is imported, \
             players can read that name.",
            quoted(&stored.info.name),
            quoted(&target.name)
        )
    })
}

fn too_large(bytes: usize, limit: usize) -> Error {
    Error::input(format!(
        "That file would have {} bytes, and Discord takes {} MiB ({}). Export the tables one by one.",
        grouped(bytes),
        limit >> 20,
        grouped(limit)
    ))
}

/// The tables that match what has been typed so far, and `*`.
async fn suggest_tables(typing @ Typing { typed, .. }: Typing<'_>) -> Result<Vec<Suggestion>> {
    let mut suggestions =
        suggest::tables(Typing { typed: typed.trim().trim_matches('*'), ..typing }).await?;
    if !suggestions.is_empty() && ALL.starts_with(typed.trim()) {
        suggestions.insert(0, Suggestion { label: "* (every table)".into(), value: ALL.into() });
    }
    Ok(suggestions)
}
