//! `/pm edit`: a form with the whole table in it, and saving what comes back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::desk::Desk;
use super::import::{read, replacing};
use super::receipt::Receipt;
use super::save::save_all;
use super::{example_for, quoted};
use crate::app::action::{Action, Button, Pressers};
use crate::app::reply::{Delivery, Example, Form, Line, Reply};
use crate::app::{Call, Error, Result, Surface, UseCase};
use crate::store::tables::{Change, Revision, Stored};
use crate::table::format::form_text;
use crate::table::{Access, Definition, TableName};
use crate::words::grouped;

/// Opens the form.
pub struct EditTable {
    pub table: String,
    pub access: Option<Access>,
}

impl UseCase for EditTable {
    fn example() -> Example {
        example_for("edit", "loot")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let table = self.table.parse()?;
        let (mut text, mut began_at) = (String::new(), Beginning::NoTable);
        if let Some(mut desk) = Desk::to_read(call).await?
            && let Some(old) = desk.find(&table).await?
        {
            // Now, and not only once the person has typed it all.
            desk.viewer.must_edit(&old.entry)?;
            if self.access.is_some_and(|access| access != old.entry.summary.access) {
                desk.viewer.must_manage(&old.entry)?;
            }
            drop(desk);
            began_at = Beginning::Revision(old.entry.revision);
            text = call.quick(move || form_text(old.table.definition())).await?;
        }
        if call.caller.surface == Surface::Chat {
            text.truncate(text.trim_end().len());
            check_fit(&table, &text)?;
        }
        Ok(Edit { table, access: self.access, began_at }.with_text(text).reopened())
    }
}

fn check_fit(table: &TableName, text: &str) -> Result<()> {
    let size = text.encode_utf16().count();
    if size <= Form::ROOM {
        return Ok(());
    }
    let cause = format!(
        "A form holds {} characters, and {} needs {}, so it is too large to edit here. Export \
         it, edit the file, and import that with existing set to replace.",
        grouped(Form::ROOM),
        quoted(table),
        grouped(size)
    );
    Err(Error::input(cause).or_example(example_for("export", table)))
}

/// An edit that is waiting for its text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edit {
    table: TableName,
    access: Option<Access>,
    began_at: Beginning,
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

impl Edit {
    /// An edit whose text was written without a look at the table, as one from a pipe is.
    pub fn unseen(table: &str, access: Option<Access>) -> Result<Self> {
        Ok(Self { table: table.parse()?, access, began_at: Beginning::Anything })
    }

    pub fn with_text(self, text: impl Into<Vec<u8>>) -> SaveEdit {
        SaveEdit { edit: self, text: Text(text.into()) }
    }
}

/// Saves the text of a form.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SaveEdit {
    edit: Edit,
    text: Text,
}

/// Bytes, since a pipe may give any encoding. Only a form's text is ever kept behind a button.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "String", from = "String")]
struct Text(Vec<u8>);

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<Text> for String {
    fn from(text: Text) -> Self {
        Self::from_utf8_lossy(&text.0).into_owned()
    }
}

impl UseCase for SaveEdit {
    fn example() -> Example {
        EditTable::example()
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        // Discord closes a form as it is sent, so without this button a slip would lose the text.
        let again = Button::new("Edit again", Action::ReopenTable(self.clone()));
        self.save(call).await.map_err(|error| error.with_button(again.only_for(Pressers::Owner)))
    }
}

impl SaveEdit {
    /// A form with this text in it.
    pub fn reopened(self) -> Reply {
        Reply::private().delivered(Delivery::Form(Box::new(Form {
            title: format!("Edit {}", self.edit.table),
            label: "Paste a table, or rows like: 25% | Potion".to_owned(),
            text: self.text.into(),
            action: Action::SaveTable(self.edit),
        })))
    }

    async fn save(self, call: &Call) -> Result<Reply> {
        let name = self.edit.table.clone();
        let import = read(call, self.text.0.clone(), None, Some(name.clone()), None).await?;
        let pasted = Arc::clone(&import);
        let plan = move |index: usize, old: Option<&Stored>| {
            self.check_unchanged(old)?;
            let (_, draft) = &pasted.tables[index];
            let mut definition = match old {
                Some(old) => {
                    let mut definition = replacing(old, draft);
                    definition.follow_draws(&old.definition());
                    definition
                }
                None => draft.over(&Definition::default()),
            };
            definition.access = self.edit.access.unwrap_or(definition.access);
            Ok(definition)
        };
        let saved = save_all(call, Change::Edit, vec![name], plan).await?;
        Ok(Receipt { verb: "Saved", import: &import, saved: &saved }.reply(call))
    }

    fn check_unchanged(&self, table: Option<&Stored>) -> Result<()> {
        let now =
            table.map_or(Beginning::NoTable, |table| Beginning::Revision(table.entry.revision));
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
        let anyway = Button::new("Save mine anyway", Action::OverwriteTable(anyway));
        let reply =
            Reply::private().line(Line::new().user(cause)).button(anyway.only_for(Pressers::Owner));
        Err(Error::refusal(reply).or_example(example_for("show", name)))
    }
}
