//! `/pm show`: a table's rows and real chances.

use serde::Deserialize;

use super::options::TABLE;
use super::overview::Overview;
use crate::command::{Call, Command, Kind, Opt, Result};
use crate::reply::Reply;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ShowTable {
    table: String,
    private: bool,
}

impl Command for ShowTable {
    const PATH: &str = "pm show";
    const DESCRIPTION: &str = "Show a table's rows and their real chances";
    const OPTIONS: &[Opt] =
        &[TABLE, Kind::Flag.optional("private", "Show only me").idle_in_terminal()];
    const EXAMPLES: &[&str] =
        &["pm show table:loot · the real chances, with what is left to the default"];

    async fn run(self, call: &Call) -> Result<Reply> {
        let overview = Overview::of(call, &self.table).await?;
        let reply = overview.page(call, 0, self.private);
        if self.private && !overview.stored.info.is_secret() {
            return Ok(call.revealing(reply, overview.page(call, 0, false)));
        }
        Ok(reply)
    }
}
