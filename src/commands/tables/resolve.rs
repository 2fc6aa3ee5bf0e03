//! The Resolve button, with which a GM makes the draws that a player's draw left secret.

use serde::{Deserialize, Serialize};

use super::job::answer;
use super::results::Results;
use super::visible::VisibleTables;
use crate::app::reply::{Audience, Block, Line, Reply};
use crate::app::{Call, Command, Error, Result};
use crate::base::words::counted;
use crate::table::machine::Probability;
use crate::table::{
    Chance, Definition, LinkedTables, Order, Outcome, Revision, Row, StoredTable, Style, Table,
    TableInfo, with_links_replaced,
};

#[derive(Serialize, Deserialize)]
pub struct Resolve {
    /// As in [`Outcome::sealed`].
    links: Vec<(i64, String)>,
    #[serde(default)]
    unique: bool,
}

impl Command for Resolve {
    const PATH: &str = "pm resolve";

    async fn run(self, call: &Call) -> Result<Reply> {
        let seed = call.seed();
        let order = Order { unique: self.unique, ..Order::ONE };
        answer(call, move |tables| {
            let view = tables.view(Audience::Private);
            let call = &tables.call;
            let linked = LinkedTables::new(&view, self.as_table(tables)?)?;
            let outcome = linked.draw(order, &mut seed.generator())?;
            let results =
                Results { caller: &call.caller, linked: &linked, order, outcome: &outcome };
            let mut reply = results.alone();
            let title = format!(" resolves {}", counted(self.links.len(), "secret"));
            reply.blocks.insert(0, Block::Title(Line::new().user(call.name()).text(title)));
            let reply = results.revealing(
                call,
                reply.clone().to(Audience::Private),
                results.offering(reply),
            );
            let reply = results.announcing_cards(call, tables.viewer, reply);
            tables.take_cards(outcome.changed_decks(&linked));
            Ok(reply)
        })
        .await
    }
}

impl Resolve {
    /// Adds the button, if the draw left anything secret. Working once also keeps the names out of
    /// its id.
    pub fn offered(reply: Reply, outcome: &Outcome, unique: bool) -> Reply {
        if outcome.sealed.is_empty() {
            return reply;
        }
        reply.button(Self { links: outcome.sealed.clone(), unique }.button("Resolve (GM)").once())
    }

    /// A table of this person's that gives every one of the links, in order.
    fn as_table(&self, tables: &VisibleTables) -> Result<StoredTable> {
        let row = |(id, link): &(i64, String)| {
            let name = &tables.all().find(|table| table.id == *id)?.name;
            let text = with_links_replaced(link, |link| Some(link.pointed_at(name)));
            Some(Row { text, chance: Chance::Fixed(Probability::ONE) })
        };
        let rows = self.links.iter().map(row).collect::<Option<_>>().ok_or_else(|| {
            Error::input(if tables.viewer.is_gm {
                "That secret table has been deleted."
            } else {
                "Only a GM can resolve a secret."
            })
        })?;
        let table = Table::new(Definition { rows, style: Style::Drops, ..Definition::default() })?;
        let info = TableInfo::blank(-1, "secrets".parse()?, tables.viewer.user);
        Ok(TableInfo { maker_is_gm: tables.viewer.is_gm, ..info }.holding(table, Revision(0)))
    }
}
