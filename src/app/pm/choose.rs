//! `/pm choose`: draws from a table.

use serde::{Deserialize, Serialize};

use super::desk::Desk;
use super::example_for;
use super::linked::Linked;
use super::overview::missing_table;
use super::results::Results;
use crate::app::action::{Action, Button, Pressers};
use crate::app::reply::{Example, Reply};
use crate::app::{Call, Error, Result, Surface, UseCase};
use crate::random::Seed;
use crate::table::{Draw, Item, Library, Order, Outcome};
use crate::words::grouped;

const MAX_IN_CHAT: i64 = 100;
const MAX_IN_TERMINAL: i64 = 1_000_000;
const WHY_PRIVATE: &str =
    "Only you see this, since a table that others can edit links to a secret one.";

/// Also the Again button, whose id has little room: hence the short names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Choose {
    #[serde(rename = "t")]
    pub table: String,
    #[serde(rename = "n", skip_serializing_if = "Option::is_none")]
    pub count: Option<i64>,
    #[serde(rename = "u", skip_serializing_if = "std::ops::Not::not")]
    pub unique: bool,
    #[serde(rename = "m", skip_serializing_if = "Option::is_none")]
    pub modifier: Option<i64>,
    #[serde(rename = "p", skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
}

impl UseCase for Choose {
    fn example() -> Example {
        example_for("choose", "loot").option("count", 3)
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let (order, seed) = (self.order(call.caller.surface)?, call.seed());
        let (linked, outcome) = draw(call, &self.table, order, &seed).await?;
        let is_secret = linked.is_secret(Library::ROOT);
        let is_private = self.private || is_secret || linked.has_distrusted_link;
        let results = Results { caller: &call.caller, linked: &linked, order, outcome: &outcome };

        let reply = match call.caller.surface {
            Surface::Terminal => results.in_private().footer(format!("seed {seed}")),
            Surface::Chat if is_secret => results.in_private().revealing(results.alone(), call),
            Surface::Chat if is_private => {
                let public = results.in_public().obeying_charts_setting(call).await?;
                let why = (!self.private).then(|| WHY_PRIVATE.into());
                results.in_private().lines(why).revealing(public, call)
            }
            Surface::Chat => results.in_public(),
        };
        let pressers = if is_private { Pressers::Owner } else { Pressers::Anyone };
        let again = Button::new("Again", Action::Draw(self)).only_for(pressers);
        let reply = reply.button(again).obeying_charts_setting(call).await?;
        Ok(reply.json(DrawsJson::new(&seed, outcome)))
    }
}

impl Choose {
    fn order(&self, surface: Surface) -> Result<Order> {
        let is_terminal = surface == Surface::Terminal;
        let most = if is_terminal { MAX_IN_TERMINAL } else { MAX_IN_CHAT };
        let count = self.count.unwrap_or(1);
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
            limits_each_draw: is_terminal,
            with_paths: count <= MAX_IN_CHAT,
        })
    }
}

/// Makes the draws. Only those that may take a card wait for, and hold up, other changes.
async fn draw(call: &Call, table: &str, order: Order, seed: &Seed) -> Result<(Linked, Outcome)> {
    let mut generator = seed.generator();
    let job = move |linked: Linked| {
        move || linked.library.draw(order, &mut generator).map(|outcome| (linked, outcome))
    };
    let (mut desk, root) = Desk::reading(call, table).await?;
    let linked = desk.linked(root).await?;
    drop(desk);
    if !linked.has_deck() {
        return Ok(call.quick(job(linked)).await??);
    }

    let (mut desk, root) = Desk::changing(call, table).await?;
    let (linked, outcome) = call.quick(job(desk.linked(root).await?)).await??;
    for (place, drawn) in &outcome.decks {
        desk.shelf.set_drawn(&linked.entries[*place], drawn).await?;
    }
    desk.shelf.commit().await?;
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
