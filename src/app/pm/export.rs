//! `/pm export`: one table, or all that this person may see, as a file.

use serde_json::json;

use super::access::is_secret;
use super::desk::{Desk, Links};
use super::{example_for, example_of_adding, quoted, suggest};
use crate::app::reply::{Audience, Example, Line, Reply};
use crate::app::{Call, Error, Result, Suggestion, Surface, UseCase};
use crate::store::tables::Stored;
use crate::table::format::{self, Export, Format};
use crate::table::{Definition, Table};
use crate::words::{counted, grouped};

/// Stands for every table.
const ALL: &str = "*";
/// The largest file that Discord takes from a bot.
const MAX_UPLOAD: usize = 10 << 20;

pub struct ExportTables {
    pub table: String,
    pub format: Option<Format>,
}

impl UseCase for ExportTables {
    fn example() -> Example {
        example_for("export", "loot").option("format", "csv")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let (what, export, spoiler) = match self.table.trim() {
            ALL => all(call, self.format).await?,
            name => one(call, name, self.format.unwrap_or(Format::Csv)).await?,
        };
        let Export { file_name, text, losses } = export;
        let mut reply = Reply::private();
        match call.caller.surface {
            Surface::Chat if text.len() > MAX_UPLOAD => return Err(too_large(text.len())),
            Surface::Chat => reply = reply.title(Line::from("Exported ").user(what)),
            // The file goes to standard output, and a pipeline wants no chatter beside it.
            Surface::Terminal => {}
        }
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
    let (mut desk, stored) = Desk::reading(call, name).await?;
    let links = desk.links_for(std::slice::from_ref(&stored)).await?;
    drop(desk);
    let job = move || {
        let (name, table) = (&stored.entry.name, Table::new(portable(&stored, &links))?);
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
    let mut desk = Desk::to_read(call).await?.ok_or_else(none)?;
    let mut tables = Vec::new();
    for entry in desk.entries().await? {
        tables.push(desk.load(entry).await?);
    }
    if tables.is_empty() {
        return Err(none());
    }
    let links = desk.links_for(&tables).await?;
    drop(desk);
    call.long(Audience::Private, move |_| {
        let definitions: Vec<_> = tables.iter().map(|stored| portable(stored, &links)).collect();
        let named: Vec<_> =
            tables.iter().map(|stored| &stored.entry.name).zip(&definitions).collect();
        let spoiler = tables.iter().find_map(|stored| spoiler(stored, &links));
        (counted(tables.len(), "table"), format::export_all(&named), spoiler)
    })
    .await
}

/// The table with each link under its target's present name, since a file has no former names.
fn portable(stored: &Stored, links: &Links) -> Definition {
    let mut definition = stored.definition();
    for name in stored.table.links() {
        if let Some(target) = links.follow(name).filter(|target| target.name != *name) {
            definition.relink(name, &target.name);
        }
    }
    definition
}

/// A warning, if [`portable`] writes a secret table's new name into one that anyone can read.
fn spoiler(stored: &Stored, links: &Links) -> Option<String> {
    let renamed_secret = |name| links.follow(name).filter(|it| it.name != *name && is_secret(it));
    let target = stored.table.links().iter().find_map(renamed_secret)?;
    (!is_secret(&stored.entry)).then(|| {
        format!(
            "In this file {} links to the secret table {} by its new name. Once it is imported, \
             players can read that name.",
            quoted(&stored.entry.name),
            quoted(&target.name)
        )
    })
}

fn too_large(bytes: usize) -> Error {
    Error::input(format!(
        "That file would have {} bytes, and Discord takes 10 MiB ({}). Export the tables one by one.",
        grouped(bytes),
        grouped(MAX_UPLOAD)
    ))
}

/// The tables that match what has been typed so far, and `*`.
pub async fn suggest_tables(call: &Call, typed: &str) -> Result<Vec<Suggestion>> {
    let mut suggestions = suggest::tables(call, typed.trim().trim_matches('*')).await?;
    if !suggestions.is_empty() && ALL.starts_with(typed.trim()) {
        suggestions.insert(0, Suggestion { label: "* (every table)".into(), value: ALL.into() });
    }
    Ok(suggestions)
}
