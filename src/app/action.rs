//! What a button or a submitted form does.

use serde::{Deserialize, Serialize};

use super::book::BookAction;
use super::dice::roll::RollDice;
use super::reply::Reply;
use super::{Call, Result, pm};

/// Runs as whoever pressed, so each use case checks access again.
///
/// Actions wait in messages and in the database: a later release must still read every variant.
/// Keep their JSON short, since one that fits in a button's id costs no write.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Sends a reply that was made earlier.
    Show(Box<Reply>),
    Book(BookAction),
    /// Draws from a table again.
    Draw(pm::choose::Choose),
    TablePage(pm::show::TablePage),
    /// Turns to this page of the list of tables.
    TableList(usize),
    /// Rolls the same dice again.
    Roll(RollDice),
    /// Saves the text of a table's form.
    SaveTable(pm::edit::Edit),
    /// Saves a form's text over a change that was made while the form was open.
    OverwriteTable(pm::edit::SaveEdit),
    /// Opens a table's form again, with the text that was refused.
    ReopenTable(pm::edit::SaveEdit),
    StarterTables,
}

impl Action {
    /// `typed` is the text of a submitted form, and empty for a button.
    pub(super) async fn run(self, call: &Call, typed: String) -> Result<Reply> {
        match self {
            Self::Show(reply) => Ok(*reply),
            Self::Book(action) => action.run(call).await,
            Self::Draw(request) => call.run(request).await,
            Self::TablePage(page) => page.run(call).await,
            Self::TableList(page) => pm::list::turn_to(call, page).await,
            Self::Roll(request) => request.again(call).await,
            Self::SaveTable(edit) => call.run(edit.with_text(typed)).await,
            Self::OverwriteTable(save) => call.run(save).await,
            Self::ReopenTable(save) => Ok(save.reopened()),
            Self::StarterTables => call.run(pm::starter::AddStarters).await,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Button {
    pub label: String,
    pub action: Action,
    pub pressers: Pressers,
    pub once: bool,
}

/// Who may press a button. Its owner is the person whose command made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pressers {
    /// Whoever sees the message. They may also be able to read the action.
    Anyone,
    Owner,
    OwnerAndGms,
}

impl Button {
    pub fn new(label: impl Into<String>, action: Action) -> Self {
        Self { label: label.into(), action, pressers: Pressers::Anyone, once: false }
    }

    pub fn only_for(self, pressers: Pressers) -> Self {
        Self { pressers, ..self }
    }

    /// Makes the button work one time.
    pub fn once(self) -> Self {
        Self { once: true, ..self }
    }
}
