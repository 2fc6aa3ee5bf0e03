//! `/pm choose`: draws from a table.

use serde::{Deserialize, Serialize};

use super::job::{answer, with_tables};
use super::options::TABLE;
use super::resolve::Resolve;
use super::results::Results;
use super::wording::{example_for, missing_table, quoted};
use crate::command::{Call, Command, Error, Kind, Limits, Opt, Result};
use crate::random::Seed;
use crate::reply::{Audience, Pressers, Reply};
use crate::table::{Draw, Item, LinkedTables, Order, Outcome, TableName};
use crate::words::grouped;

/// More draws than this are listed without their rows and chances.
const MAX_EXPLAINED: i64 = 100;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Choose {
    table: String,
    count: Option<i64>,
    unique: bool,
    modifier: Option<i64>,
    private: bool,
}

impl Command for Choose {
    const PATH: &str = "pm choose";
    const MAY_BE_OVERHEARD: bool = true;
    const DESCRIPTION: &str = "Draw from a table";
    const OPTIONS: &[Opt] = &[
        TABLE,
        Kind::Integer
            .optional("count", "How many draws, up to 100")
            .in_terminal("How many draws, up to a million"),
        Kind::Flag.optional("unique", "No row twice, in nested tables too"),
        Kind::Integer.optional("modifier", "Added to the roll of the table's die"),
        Kind::Flag
            .optional("private", "Show only me, with a button to reveal it")
            .idle_in_terminal(),
    ];
    const EXAMPLES: &[&str] =
        &["pm choose table:loot count:3 · draw; also unique, modifier and private"];

    async fn run(self, call: &Call) -> Result<Reply> {
        let (order, seed) = (self.order(call.caller.limits)?, call.seed());
        answer(call, move |tables| {
            let (root, call) = (tables.open(&self.table)?, &tables.call);
            let (view, is_secret) =
                (tables.view_of(&root.info, self.private), root.info.is_secret());
            let linked = LinkedTables::new(&view, root)?;
            let outcome = linked.draw(order, &mut seed.generator())?;
            let results =
                Results { caller: &call.caller, linked: &linked, order, outcome: &outcome };
            let charted = |reply| call.wait_for(call.obeying_settings(reply));

            let mut reply = results.reply(&view);
            if view.audience == call.audience(false) {
                reply = Resolve::offered(reply, &outcome, order.unique);
            } else {
                let public = if is_secret {
                    results.alone()
                } else {
                    charted(results.reply(&tables.view(Audience::Channel)))?
                };
                reply = results.revealing(
                    call,
                    reply,
                    Resolve::offered(public, &outcome, order.unique),
                );
            }
            let pressers =
                if self.private || is_secret { Pressers::Owner } else { Pressers::Anyone };
            let reply = charted(reply.seed(&seed).button(self.button("Again").only_for(pressers)))?;
            tables.take_cards(outcome.changed_decks(&linked));
            Ok(reply.json(DrawsJson::new(&seed, outcome)))
        })
        .await
    }
}

impl Choose {
    fn order(&self, limits: Limits) -> Result<Order> {
        let (most, count) = (limits.repeats as i64, self.count.unwrap_or(1));
        if !(1..=most).contains(&count) {
            let (most, count) = (grouped(most), grouped(count));
            return Err(Error::input(format!(
                "The count is from 1 to {most}, and {count} is not."
            )));
        }
        Ok(Order {
            count: count as usize,
            unique: self.unique,
            modifier: self.modifier.unwrap_or(0),
            limits_each_draw: limits.is_work_per_repeat,
            with_paths: count <= MAX_EXPLAINED,
        })
    }
}

/// The refusal for a table's name where dice are wanted, if that is what this is.
pub async fn if_meant(call: &Call, dice: &str) -> Option<Error> {
    let name: TableName = dice.parse().ok()?;
    let found = with_tables(call, move |tables| Ok(tables.find(&name).map(|it| it.name.clone())));
    let name = found.await.ok()??;
    let cause = format!("{} is a table, so it is drawn from and not rolled.", quoted(&name));
    Some(Error::input(cause).or_example(example_for("choose", name)))
}

#[derive(Serialize)]
struct DrawsJson {
    seed: String,
    draws: Vec<Draw>,
    haul: Vec<Item>,
    warnings: Vec<String>,
}

impl DrawsJson {
    fn new(seed: &Seed, outcome: Outcome) -> Self {
        let warnings = outcome.missing.iter().map(missing_table);
        let (warnings, haul) = (warnings.collect(), outcome.haul.into_items());
        Self { seed: seed.to_string(), draws: outcome.draws, haul, warnings }
    }
}
