//! `/pm list`: the tables that this person may see.

use serde_json::json;

use super::desk::Desk;
use super::overview::access_word;
use super::paging::{Page, fitted};
use super::{example_of_adding, starter};
use crate::app::action::{Action, Pressers};
use crate::app::reply::{Delivery, Example, Line, Reply};
use crate::app::{Call, Result, Surface, UseCase};
use crate::store::tables::Entry;
use crate::table::Style;
use crate::words::counted;

pub struct ListTables;

impl UseCase for ListTables {
    fn example() -> Example {
        Example::of("pm list")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        listed(call, 0).await
    }
}

/// For a button to another page.
pub async fn turn_to(call: &Call, page: usize) -> Result<Reply> {
    Ok(listed(call, page).await?.delivered(Delivery::Replace))
}

async fn listed(call: &Call, page: usize) -> Result<Reply> {
    let entries = match Desk::to_read(call).await? {
        Some(mut desk) => desk.entries().await?,
        None => Vec::new(),
    };
    let tables = entries.iter().map(|Entry { name, summary, .. }| {
        json!({ "name": name, "rows": summary.rows, "style": summary.style, "access": summary.access })
    });
    let reply = Reply::private().json(json!({ "tables": tables.collect::<Vec<_>>() }));
    if entries.is_empty() {
        return Ok(no_tables(reply));
    }
    let page = match call.caller.surface {
        Surface::Chat => Page::numbered(page, entries.len()),
        Surface::Terminal => Page::whole(entries.len()),
    };
    let lines = page.range().map(|at| line(&entries, at));
    let reply = reply.title(counted(entries.len(), "table")).lines(lines);
    Ok(page.add_to(reply, Pressers::Anyone, Action::TableList))
}

fn no_tables(reply: Reply) -> Reply {
    let reply = reply
        .title("No tables yet")
        .line(Line::from("Adding a row makes one: ").example(example_of_adding("loot")));
    starter::offered(reply)
}

fn line(entries: &[Entry], at: usize) -> Line {
    let Entry { name, summary, .. } = &entries[at];
    let style = match summary.style {
        Style::Repeat => "",
        Style::Deck => " · deck",
        Style::Drops => " · drops",
    };
    // Someone who could not see the first table has used its name again.
    let is_namesake = entries[..at].last().is_some_and(|earlier| earlier.name == *name);
    let note = if is_namesake { " · rename the one above to reach this one" } else { "" };
    let (rows, access) = (counted(summary.rows, "row"), access_word(summary.access));
    Line::new()
        .user_bold(fitted(name.as_str(), 130))
        .text(format!(" · {rows}{style} · {access}{note}"))
}
