//! `/pm starter`: a few nested tables to draw from and learn by.

use std::sync::Arc;

use super::import::{names, read};
use super::save::save_all;
use super::{example_for, quoted};
use crate::app::action::{Action, Button};
use crate::app::reply::{Example, Line, Reply};
use crate::app::{Call, Error, Result, UseCase};
use crate::store::tables::{Change, Stored};
use crate::table::Definition;
use crate::words::counted;

const TABLES: &str = include_str!("starter.md");

pub struct AddStarters;

impl UseCase for AddStarters {
    fn example() -> Example {
        Example::of("pm list")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let import = read(call, TABLES.into(), None, None, None).await?;
        let starters = Arc::clone(&import);
        let plan = move |index: usize, old: Option<&Stored>| {
            let (name, draft) = &starters.tables[index];
            match old {
                None => Ok(draft.over(&Definition::default())),
                Some(_) => Err(Error::input(format!(
                    "A table called {} is here already, so no starter tables were added.",
                    quoted(name)
                ))),
            }
        };
        let names = names(&import);
        save_all(call, Change::Import, names.clone(), plan).await?;
        let listed: Vec<_> = names.iter().map(ToString::to_string).collect();
        let tried = |example, meaning| Line::new().example(example).text(format!(" · {meaning}"));
        Ok(Reply::private()
            .title(format!("Added {}", counted(names.len(), "starter table")))
            .line(listed.join(", "))
            .line(tried(
                example_for("choose", "hoard").option("count", 3),
                "coins, gems and curios, summed up",
            ))
            .line(tried(example_for("choose", "roadside"), "a 2d6 table that leads to the others"))
            .line(tried(
                example_for("probability", "hoard").argument("choice", "Star sapphire"),
                "the odds, through the nesting",
            ))
            .line(tried(example_for("edit", "hoard"), "see how it is written, and make it yours"))
            .json(serde_json::json!({ "tables": listed })))
    }
}

/// Adds the ways to get many tables at once, for a place that has none.
pub(super) fn offered(reply: Reply) -> Reply {
    let import = Example::of("pm import").argument("file", "loot.csv");
    reply
        .line(Line::from("Bring your own: ").example(import))
        .line(Line::from("Or try a few of ours: ").example(Example::of("pm starter")))
        .button(Button::new("Add starter tables", Action::StarterTables))
}
