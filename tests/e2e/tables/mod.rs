//! `/pm`, apart from its file formats.

mod files;
mod limits;
mod playing;
mod questions;
mod recovery;
mod secrets;
mod sharing;
mod spoilers;
mod terminal;

use serde_json::{Value, json};

use crate::standin::{Answer, Person, World};

/// One person using `/pm`.
#[derive(Clone, Copy)]
struct Player<'a>(&'a World, Person);

impl Player<'_> {
    /// `/pm <command> table:<table>` with more options.
    async fn with(self, command: &str, table: &str, mut options: Value) -> Answer {
        options["table"] = json!(table);
        self.0.slash(self.1, &format!("pm {command}"), options).await
    }

    async fn pm(self, command: &str, table: &str) -> Answer {
        self.with(command, table, json!({})).await
    }

    /// Adds a row of weight 1, which must work.
    async fn add(self, table: &str, choice: &str) -> Answer {
        let answer = self.with("add", table, json!({ "choice": choice })).await;
        assert!(answer.picture().is_some(), "{}", answer.text());
        answer
    }

    /// Changes one setting, which must work.
    async fn set(self, table: &str, setting: &str, value: &str) {
        self.with("settings", table, json!({ setting: value })).await.assert_says("Saved");
    }

    async fn list(self) -> Answer {
        self.0.slash(self.1, "pm list", json!({})).await
    }

    /// The values offered for the option `focused` of `/pm <command>`.
    async fn offered(self, command: &str, focused: &str, options: Value) -> Vec<String> {
        let answer = self.0.autocomplete(self.1, &format!("pm {command}"), focused, options).await;
        answer.choices().into_iter().map(|(_, value)| value.to_owned()).collect()
    }
}
