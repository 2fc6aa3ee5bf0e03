//! `/pm list`: the tables that this person may see.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::job::with_tables;
use super::starter;
use super::wording::{access_word, example_of_adding};
use crate::app::reply::{Delivery, Line, Page, Reply, fitted};
use crate::app::{Call, Command, Result};
use crate::base::words::counted;
use crate::table::{Style, TableInfo};

#[derive(Deserialize)]
pub struct ListTables {}

impl Command for ListTables {
    const PATH: &str = "pm list";
    const MAY_BE_OVERHEARD: bool = true;
    const DESCRIPTION: &str = "List the tables here";
    const EXAMPLES: &[&str] = &["pm list · the tables here"];

    async fn run(self, call: &Call) -> Result<Reply> {
        listed(call, 0).await
    }
}

/// A button to another page.
#[derive(Serialize, Deserialize)]
pub struct TurnListPage {
    page: usize,
}

impl Command for TurnListPage {
    const PATH: &str = "pm list page";

    async fn run(self, call: &Call) -> Result<Reply> {
        Ok(listed(call, self.page).await?.delivered(Delivery::Replace))
    }
}

async fn listed(call: &Call, page: usize) -> Result<Reply> {
    let tables: Vec<_> = with_tables(call, |tables| Ok(tables.all().cloned().collect())).await?;
    let listed = tables.iter().map(|TableInfo { name, rows, style, access, .. }| {
        json!({ "name": name, "rows": rows, "style": style, "access": access })
    });
    let reply = Reply::private().json(json!({ "tables": listed.collect::<Vec<_>>() }));
    if tables.is_empty() {
        return Ok(no_tables(reply));
    }
    let page = Page::numbered(page, call.caller.limits.scaled(Page::MAX_LINES), tables.len());
    let lines = page.range().map(|at| line(&tables, at));
    let reply = reply.title(counted(tables.len(), "table")).lines(lines);
    Ok(page.add_to(reply, |(label, page)| TurnListPage { page }.button(label)))
}

fn no_tables(reply: Reply) -> Reply {
    let reply = reply
        .title("No tables yet")
        .line(Line::from("Adding a row makes one: ").example(example_of_adding("loot")));
    starter::offered(reply)
}

fn line(tables: &[TableInfo], at: usize) -> Line {
    let TableInfo { name, rows, style, access, .. } = &tables[at];
    let style = match style {
        Style::Repeat => "",
        Style::Deck => " · deck",
        Style::Drops => " · drops",
    };
    // Someone who could not see the first table has used its name again.
    let is_namesake = tables[..at].last().is_some_and(|earlier| earlier.name == *name);
    let note = if is_namesake { " · rename the one above to reach this one" } else { "" };
    let rows = counted(*rows, "row");
    let access = access_word(*access);
    Line::new()
        .user_bold(fitted(name.as_str(), 130))
        .text(format!(" · {rows}{style} · {access}{note}"))
}
