//! `/pm choose`: draws from a table.

use serde::{Deserialize, Serialize};

use super::access::Viewer;
use super::options::TABLE;
use super::results::Results;
use super::visible::VisibleTables;
use super::wording::missing_table;
use crate::command::{Call, Command, Error, Kind, Limits, Opt, Result};
use crate::random::Seed;
use crate::reply::{Audience, Pressers, Reply};
use crate::table::{Draw, Item, LinkedTables, Order, Outcome, Style};
use crate::words::grouped;

/// More draws than this are listed without their rows and chances.
const MAX_EXPLAINED: i64 = 100;
const WHY_PRIVATE: &str =
    "Only you see this, since a table that others can edit links to a secret one.";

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
        let (linked, outcome) = draw(call, &self.table, order, &seed).await?;
        let is_secret = linked.root().info.is_secret();
        let is_private =
            self.private || is_secret || Viewer::of(call).await?.distrusts_a_link(&linked);
        let results = Results { caller: &call.caller, linked: &linked, order, outcome: &outcome };

        let reply = match call.audience(false) {
            Audience::Private => results.in_private(),
            Audience::Channel if is_secret => call.revealing(results.in_private(), results.alone()),
            Audience::Channel if is_private => {
                let public = call.obeying_charts_setting(results.in_public()).await?;
                let why = (!self.private).then(|| WHY_PRIVATE.into());
                call.revealing(results.in_private().lines(why), public)
            }
            Audience::Channel => results.in_public(),
        };
        let pressers = if is_private { Pressers::Owner } else { Pressers::Anyone };
        let reply = reply.seed(&seed).button(self.button("Again").only_for(pressers));
        let reply = call.obeying_charts_setting(reply).await?;
        Ok(reply.json(DrawsJson::new(&seed, outcome)))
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

/// Makes the draws. Only those that may take a card wait for, and hold up, other changes.
async fn draw(
    call: &Call,
    table: &str,
    order: Order,
    seed: &Seed,
) -> Result<(LinkedTables, Outcome)> {
    let mut generator = seed.generator();
    let job = move |linked: LinkedTables| {
        move || linked.draw(order, &mut generator).map(|outcome| (linked, outcome))
    };
    let (mut visible, root) = VisibleTables::reading(call, table).await?;
    let linked = visible.linked(root).await?;
    drop(visible);
    if linked.tables().iter().all(|it| it.info.style != Style::Deck) {
        return Ok(call.quick(job(linked)).await??);
    }

    let (mut visible, root) = VisibleTables::changing(call, table).await?;
    let (linked, outcome) = call.quick(job(visible.linked(root).await?)).await??;
    for (place, drawn) in &outcome.decks {
        visible.transaction.set_drawn(&linked.tables()[*place].info, drawn).await?;
    }
    visible.transaction.commit().await?;
    Ok((linked, outcome))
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
