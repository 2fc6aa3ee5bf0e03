//! `/pm show`: a table's rows and real chances.

use serde::{Deserialize, Serialize};

use super::access::is_secret;
use super::desk::Desk;
use super::example_for;
use super::linked::View;
use super::overview::Overview;
use super::paging::Page;
use crate::app::reply::{Audience, Delivery, Example, Line, Reply};
use crate::app::{Call, Result, Surface, UseCase};

pub struct ShowTable {
    pub table: String,
    pub private: bool,
}

impl UseCase for ShowTable {
    fn example() -> Example {
        example_for("show", "loot")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let view = view_of(call, &self.table).await?;
        let reply = page_of(call, &view, 0, self.private);
        if self.private && !is_secret(&view.stored.entry) {
            return Ok(reply.revealing(page_of(call, &view, 0, false), call));
        }
        Ok(reply)
    }
}

/// A button to another page: the table, the page, and whether the message is private.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TablePage(pub(super) String, pub(super) usize, pub(super) bool);

impl TablePage {
    pub async fn run(self, call: &Call) -> Result<Reply> {
        let Self(table, page, private) = self;
        Ok(page_of(call, &view_of(call, &table).await?, page, private).delivered(Delivery::Replace))
    }
}

pub(super) async fn view_of(call: &Call, table: &str) -> Result<View> {
    let (mut desk, stored) = Desk::reading(call, table).await?;
    desk.view(stored).await
}

fn page_of(call: &Call, view: &View, number: usize, private: bool) -> Reply {
    let (entry, surface) = (&view.stored.entry, call.caller.surface);
    let page = match surface {
        Surface::Chat => Page::numbered(number, entry.summary.rows),
        Surface::Terminal => Page::whole(entry.summary.rows),
    };
    let audience =
        Audience::private_if(private || is_secret(entry) || surface == Surface::Terminal);
    let heading = Reply::public().to(audience).title(Line::new().user(entry.name.as_str()));
    Overview { view, page, lit: None, surface }.add_to(heading)
}
