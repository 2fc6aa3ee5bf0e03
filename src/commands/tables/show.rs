//! `/pm show`: a table's rows and real chances.

use serde::Deserialize;

use super::job::answer;
use super::options::TABLE;
use crate::app::reply::Reply;
use crate::app::{Call, Command, Error, Kind, Opt, Result};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ShowTable {
    table: String,
    private: bool,
}

impl Command for ShowTable {
    const PATH: &str = "pm show";
    const MAY_BE_OVERHEARD: bool = true;
    const DESCRIPTION: &str = "Show a table's rows and their real chances";
    const OPTIONS: &[Opt] =
        &[TABLE, Kind::Flag.optional("private", "Show only me").idle_in_terminal()];
    const EXAMPLES: &[&str] =
        &["pm show table:loot · the real chances, with what is left to the default"];

    async fn run(self, call: &Call) -> Result<Reply> {
        answer(call, move |tables| {
            let stored = tables.open(&self.table)?;
            let call = &tables.call;
            let page = |private| {
                Ok::<_, Error>(
                    tables.view_of(&stored.info, private).overview(stored.clone())?.page(call, 0),
                )
            };
            if !self.private || stored.info.is_secret() {
                return page(self.private);
            }
            let public = page(false)?;
            Ok(call.revealing(page(true)?, public))
        })
        .await
    }
}
