//! `/pm import`: the tables of a file, all of them or none.

use serde::Deserialize;

use super::job::{answer, with_tables};
use super::options::ACCESS;
use super::reading::{COLUMN, DIE, HEADER, NUMBERS, PICK, asking, read};
use super::suggest;
use super::visible::VisibleTables;
use super::wording::quoted;
use crate::app::reply::{Example, Reply};
use crate::app::{Call, Command, Error, Kind, Opt, Result};
use crate::import::{Choices, ImportedTable};
use crate::store::tables::Change;
use crate::table::{Access, Definition, StoredTable, TableName};

#[derive(Deserialize)]
pub struct ImportTables {
    table: Option<String>,
    #[serde(flatten)]
    choices: Choices,
    existing: Option<Existing>,
    access: Option<Access>,
    #[serde(default)]
    link: bool,
}

/// What to do with a table that is there already.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Existing {
    Replace,
    Append,
}

impl Command for ImportTables {
    const PATH: &str = "pm import";
    const DESCRIPTION: &str = "Read tables from a file";
    const OPTIONS: &[Opt] = &[
        Kind::File.required("file", "CSV, TSV, Markdown, plain text, Foundry JSON or Roll20"),
        Kind::Text
            .optional("table", "The table's name, if not the one from the file")
            .suggesting(&suggest::tables),
        COLUMN,
        Kind::Choice(&["replace", "append"])
            .optional("existing", "What to do if the table is there already"),
        ACCESS,
        Kind::Flag.optional("link", "Roll the dice and tables that rows name in words"),
        PICK,
        DIE,
        NUMBERS,
        HEADER,
    ];
    const EXAMPLES: &[&str] = &[
        "pm import file:loot.csv · or a workbook, Markdown, HTML, text, JSON, Foundry or Roll20",
        "pm import file:loot.csv existing:replace · or append, for a table that is there",
        "pm import file:loot.csv column:Winter · pick one of several columns",
    ];

    async fn run(self, call: &Call) -> Result<Reply> {
        let Self { table, mut choices, existing, access, link } = self;
        let file = call.take_upload().ok_or(Error::Unreadable)?;
        let mut table = table;
        if table.take_if(|name| name.trim() == Choices::EACH).is_some() {
            choices.pick.get_or_insert_with(|| Choices::SURE.into());
        }
        let table = table.map(|name| name.parse()).transpose()?;
        let again = Example::of(Self::PATH).request();
        let import = read(call, file, table, choices).await?;
        let import = import.map_err(|question| asking(question, &again, call))?;
        let save = move |tables: &mut VisibleTables| {
            let plan =
                |name: &TableName, imported: &ImportedTable, old: Option<&StoredTable>| match (
                    old, existing,
                ) {
                    (None, _) => Ok(imported.over(&Definition::default())),
                    (Some(old), Some(Existing::Replace)) => Ok(replacing(old, imported)),
                    (Some(old), Some(Existing::Append)) => appended(old, imported),
                    (Some(_), None) => Err(is_there(name)),
                };
            let receipt = tables.save_import(&import, Change::Import, access, plan)?;
            let verb = match (existing, &receipt.saved[..]) {
                (Some(Existing::Replace), [(only, _)]) if !only.is_new() => "Replaced",
                (Some(Existing::Append), [(only, _)]) if !only.is_new() => "Added rows to",
                _ => "Imported",
            };
            Ok((receipt, verb))
        };
        if !link {
            return answer(call, move |tables| {
                save(tables).map(|(it, verb)| it.reply(&tables.call, verb))
            })
            .await;
        }
        // Two changes, so that an undo takes back the links and leaves the import.
        let ((receipt, verb), taken_over) =
            with_tables(call, move |tables| Ok((save(tables)?, tables.changes.taken_over.clone())))
                .await?;
        let unlinked = receipt.clone();
        let linking = answer(call, move |tables| {
            tables.changes.taken_over.clone_from(&taken_over);
            Ok(tables.link_import(receipt.clone())?.reply(&tables.call, verb))
        });
        // The import stands, whatever becomes of its links.
        Ok(linking.await.unwrap_or_else(|_| {
            unlinked.reply(call, verb).warning("The import was saved, but linking its rows failed.")
        }))
    }
}

/// The file's table in place of the old one. A file can make a table secret, but only the
/// `access` option can show it to more people.
pub(super) fn replacing(old: &StoredTable, imported: &ImportedTable) -> Definition {
    let old = old.table.definition();
    let new = imported.over(old);
    Definition { access: if new.access == Access::Secret { new.access } else { old.access }, ..new }
}

/// The old table, with its die and settings, and the file's rows after its own.
fn appended(old: &StoredTable, imported: &ImportedTable) -> Result<Definition> {
    let mut definition = old.definition();
    if definition.rows.is_empty() {
        definition.die.clone_from(&imported.die);
    }
    if definition.die.is_some() != imported.die.is_some() {
        let kind =
            |die: &Option<_>| if die.is_some() { "ranges on a die" } else { "chances or weights" };
        let name = quoted(&old.info.name);
        let has = kind(&definition.die);
        let gets = kind(&imported.die);
        let cause = format!(
            "The rows of {name} have {has}, and the file's have {gets}, so one table cannot hold \
             both. Import the file under another name."
        );
        return Err(
            Error::input(cause).or_example(Example::of("pm import file:loot.csv table:more loot"))
        );
    }
    definition.rows.extend_from_slice(&imported.rows);
    Ok(definition)
}

fn is_there(name: &TableName) -> Error {
    let cause = format!(
        "A table called {} already exists, so nothing was imported. Set existing to replace or \
         append, or choose another name with the table option.",
        quoted(name)
    );
    Error::input(cause).or_example(Example::of("pm import file:loot.csv existing:replace"))
}
