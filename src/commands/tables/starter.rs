//! `/pm starter`: a few nested tables to draw from and learn by.

use serde::{Deserialize, Serialize};

use super::job::with_tables;
use super::reading::read;
use super::wording::quoted;
use crate::app::reply::{Example, File, Line, Reply};
use crate::app::{Call, Command, Error, Result};
use crate::base::words::counted;
use crate::import::{Choices, ImportedTable};
use crate::store::tables::Change;
use crate::table::{Definition, StoredTable, TableName};

const TABLES: &str = include_str!("starter.md");

#[derive(Serialize, Deserialize)]
pub struct AddStarters {}

impl Command for AddStarters {
    const PATH: &str = "pm starter";
    const DESCRIPTION: &str = "Add a few nested tables to begin with";
    const EXAMPLES: &[&str] = &["pm list", "pm starter · a few nested tables to begin with"];

    async fn run(self, call: &Call) -> Result<Reply> {
        let import = read(call, File::unnamed(TABLES), None, Choices::default()).await?;
        let import = import.or(Err(Error::internal("the starter tables are unclear")))?;
        let plan = |name: &TableName, imported: &ImportedTable, old: Option<&StoredTable>| match old
        {
            None => Ok(imported.over(&Definition::default())),
            Some(_) => Err(Error::input(format!(
                "A table called {} is here already, so no starter tables were added.",
                quoted(name)
            ))),
        };
        let listed: Vec<_> = import.tables.iter().map(|(name, _)| name.to_string()).collect();
        with_tables(call, move |tables| tables.save_import(&import, Change::Import, None, plan))
            .await?;
        let to_try = [
            "pm choose table:hoard count:3 · coins, gems and curios, summed up",
            "pm choose table:roadside · a 2d6 table that leads to the others",
            "pm probability table:hoard choice:Star sapphire · the odds, through the nesting",
            "pm edit table:hoard · see how it is written, and make it yours",
        ];
        Ok(Reply::private()
            .title(format!("Added {}", counted(listed.len(), "starter table")))
            .line(listed.join(", "))
            .lines(to_try.map(Line::explaining))
            .json(serde_json::json!({ "tables": listed })))
    }
}

/// Adds the ways to get many tables at once, for a place that has none.
pub(super) fn offered(reply: Reply) -> Reply {
    let import = Example::of("pm import file:loot.csv");
    reply
        .line(Line::from("Bring your own: ").example(import))
        .line(Line::from("Or try a few of ours: ").example(Example::of("pm starter")))
        .button(AddStarters {}.button("Add starter tables"))
}
