//! `/pm edit`: a form with the whole table in it, and saving what comes back.

use serde::{Deserialize, Serialize};

use super::import::replacing;
use super::job::answer;
use super::options::{ACCESS, TABLE};
use super::reading::{COLUMN, DIE, HEADER, NUMBERS, PICK, asking, read};
use super::wording::{example_for, quoted};
use crate::app::reply::{Delivery, File, Form, FormText, Line, Pressers, Reply, Request};
use crate::app::{Call, Command, Error, Kind, Opt, Place, Result};
use crate::base::words::grouped;
use crate::export::form_text;
use crate::import::{Choices, ImportedTable};
use crate::store::tables::Change;
use crate::table::{Access, Definition, Revision, StoredTable, TableName};

/// Opens the form.
#[derive(Deserialize)]
pub struct EditTable {
    table: String,
    access: Option<Access>,
    #[serde(flatten)]
    choices: Choices,
}

impl Command for EditTable {
    const PATH: &str = "pm edit";
    const DESCRIPTION: &str = "Paste a table, or rewrite one whole";
    const OPTIONS: &[Opt] = &[
        TABLE
            .described("The table's name; it is made if it is new")
            .in_terminal("The table to open in $EDITOR, or to fill from standard input"),
        ACCESS,
        Kind::Piped.optional("text", "The whole table").only_in(Place::Terminal),
        PICK.only_in(Place::Terminal),
        COLUMN.only_in(Place::Terminal),
        DIE.only_in(Place::Terminal),
        NUMBERS.only_in(Place::Terminal),
        HEADER.only_in(Place::Terminal),
    ];
    const EXAMPLES: &[&str] = &["pm edit table:loot · paste a table, or rewrite one whole"];

    async fn run(self, call: &Call) -> Result<Reply> {
        let table: TableName = self.table.parse()?;
        // Piped text was written without a look at the table, so it needs no form.
        if let Some(File { bytes, .. }) = call.take_upload() {
            let edit = Edit {
                table,
                access: self.access,
                began_at: Beginning::Anything,
                choices: self.choices,
            };
            return SaveEdit { edit, text: FormText { bytes } }.save(call).await;
        }
        answer(call, move |tables| {
            let mut text = String::new();
            let mut began_at = Beginning::NoTable;
            if let Some(old) = tables.find(&table) {
                // Now, and not only once the person has typed it all.
                let old = tables.editable(old)?;
                if self.access.is_some_and(|access| access != old.info.access) {
                    tables.viewer.must_manage(&old.info)?;
                }
                text = form_text(old.table.definition());
                began_at = Beginning::Revision(old.info.revision);
            }
            text.truncate(text.trim_end().len());
            check_fit(&table, &text, tables.call.caller.limits.form)?;
            Ok(Edit {
                table: table.clone(),
                access: self.access,
                began_at,
                choices: self.choices.clone(),
            }
            .form(text))
        })
        .await
    }
}

fn check_fit(table: &TableName, text: &str, limit: usize) -> Result<()> {
    let size = text.encode_utf16().count();
    if size <= limit {
        return Ok(());
    }
    let cause = format!(
        "A form holds {} characters, and {} needs {}, so it is too large to edit here. Export \
         it, edit the file, and import that with existing set to replace.",
        grouped(limit),
        quoted(table),
        grouped(size)
    );
    Err(Error::input(cause).or_example(example_for("export", table)))
}

/// An edit that is waiting for its text.
#[derive(Clone, Serialize, Deserialize)]
struct Edit {
    table: TableName,
    access: Option<Access>,
    began_at: Beginning,
    #[serde(flatten)]
    choices: Choices,
}

impl Edit {
    fn form(self, text: String) -> Reply {
        let title = format!("Edit {}", self.table);
        let label = "Paste a table, or rows like: 25% | Potion".to_owned();
        let request = SaveEdit { edit: self, text: FormText::default() }.request();
        Reply::private().delivered(Delivery::Form(Box::new(Form { title, label, text, request })))
    }
}

/// What the person saw when they began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Beginning {
    NoTable,
    Revision(Revision),
    /// They mean to replace whatever is there.
    Anything,
}

/// Saves the text of a form.
#[derive(Clone, Serialize, Deserialize)]
pub struct SaveEdit {
    #[serde(flatten)]
    edit: Edit,
    text: FormText,
}

impl Command for SaveEdit {
    const PATH: &str = "pm save";
    const EXAMPLES: &[&str] = &["pm edit table:loot"];

    async fn run(self, call: &Call) -> Result<Reply> {
        // Discord closes a form as it is sent, so without this button a slip would lose the text.
        let again = ReopenEdit(self.clone()).button("Edit again");
        self.save(call).await.map_err(|error| error.with_button(again.only_for(Pressers::Owner)))
    }
}

impl SaveEdit {
    async fn save(self, call: &Call) -> Result<Reply> {
        let file = File::unnamed(self.text.bytes.clone());
        let import =
            read(call, file, Some(self.edit.table.clone()), self.edit.choices.clone()).await?;
        let import = import.map_err(|mut question| {
            // An edit is of one table.
            question.offers.retain(|offer| offer.options.iter().all(|(name, _)| name != "table"));
            asking(question, &self.again(call), call)
        })?;
        answer(call, move |tables| {
            let plan = |_: &TableName, imported: &ImportedTable, old: Option<&StoredTable>| {
                self.check_unchanged(old)?;
                let Some(old) = old else { return Ok(imported.over(&Definition::default())) };
                let mut definition = replacing(old, imported);
                definition.follow_draws(&old.definition());
                Ok(definition)
            };
            let receipt = tables.save_import(&import, Change::Edit, self.edit.access, plan)?;
            Ok(receipt.reply(&tables.call, "Saved"))
        })
        .await
    }

    /// A button can hold the text. In a terminal it is piped or written again.
    fn again(&self, call: &Call) -> Request {
        let mut request = self.clone().request();
        if call.caller.limits.is_alone() {
            request.command = EditTable::PATH.into();
            request.options.retain(|name, _| {
                EditTable::OPTIONS
                    .iter()
                    .any(|option| option.name == name && option.kind != Kind::Piped)
            });
        }
        request
    }

    fn check_unchanged(&self, table: Option<&StoredTable>) -> Result<()> {
        let now =
            table.map_or(Beginning::NoTable, |table| Beginning::Revision(table.info.revision));
        let happened = match (self.edit.began_at, now) {
            (began, now) if began == now || began == Beginning::Anything => return Ok(()),
            (Beginning::NoTable, _) => "made",
            (_, Beginning::NoTable) => "renamed or removed",
            _ => "changed",
        };
        let name = &self.edit.table;
        let cause = format!(
            "The table {} was {happened} while you were editing, so your text was not saved.",
            quoted(name)
        );
        // It overwrites this change alone: one more in the meantime is reported in its turn.
        let anyway =
            Self { edit: Edit { began_at: now, ..self.edit.clone() }, text: self.text.clone() };
        let anyway = anyway.button("Save mine anyway");
        let reply =
            Reply::private().line(Line::new().user(cause)).button(anyway.only_for(Pressers::Owner));
        Err(Error::refusal(reply).or_example(example_for("show", name)))
    }
}

/// Opens the form again, with the text that was refused.
#[derive(Serialize, Deserialize)]
pub struct ReopenEdit(SaveEdit);

impl Command for ReopenEdit {
    const PATH: &str = "pm reopen";

    async fn run(self, _: &Call) -> Result<Reply> {
        // The answers were about the text as it was.
        let edit = Edit { choices: Choices::default(), ..self.0.edit };
        Ok(edit.form(String::from_utf8_lossy(&self.0.text.bytes).into_owned()))
    }
}
