//! `/pm probability`: the chance of one result, through any nesting.

use serde_json::json;

use super::desk::Desk;
use super::example_for;
use super::linked::Linked;
use super::overview::missing_table;
use super::paging::fitted;
use crate::app::reply::{Audience, Example, Line, Reply};
use crate::app::{Call, Result, UseCase};
use crate::chart::Chart;
use crate::chart::rows::{Row, Rows, Tone};
use crate::table::{Likelihood, Style, Target};
use crate::words::{one_in, percent, roughly, shortened};

pub struct FindProbability {
    pub table: String,
    pub choice: String,
}

impl UseCase for FindProbability {
    fn example() -> Example {
        example_for("probability", "loot").argument("choice", "#1")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let (mut desk, root) = Desk::reading(call, &self.table).await?;
        let linked = desk.linked(root).await?;
        drop(desk);
        let job = move || Target::find(&linked.library, &self.choice).map(|it| (linked, it));
        let (linked, target) = call.quick(job).await??;

        // Odds that pass through a secret table tell of it.
        let audience =
            Audience::private_if((0..linked.entries.len()).any(|it| linked.is_secret(it)));
        let is_heavy = linked.library.is_heavy();
        let job = move || answer(&linked, &target, linked.library.likelihood(&target));
        let reply = if is_heavy {
            call.long(audience, move |_| job()).await
        } else {
            call.quick(job).await
        };
        Ok(reply?.to(audience))
    }
}

fn answer(linked: &Linked, target: &Target, likelihood: Likelihood) -> Reply {
    let root = linked.root();
    let Likelihood { chance, is_exact } = likelihood;
    let about = if is_exact { "" } else { "about " };
    let odds = if (1e-5..=0.5).contains(&chance) {
        format!(" ({})", one_in(chance))
    } else {
        String::new()
    };
    let [half, most] = [0.5, 0.9].map(|confidence| likelihood.draws_for(confidence));
    let needed = match half.zip(most) {
        None => "It can never come up.".to_owned(),
        Some((half, most)) => {
            let is_deck = root.table.definition().style == Style::Deck;
            let proviso = if is_deck { ", if each card drawn were put back" } else { "" };
            format!(
                "A 50% chance takes {about}{}, and a 90% chance {}{proviso}.",
                draws(half),
                draws(most)
            )
        }
    };
    let missing = root.table.links().iter().filter(|name| linked.library.find(name).is_none());
    let reply = Reply::public()
        .title(Line::new().user(fitted(&target.text, 300)).text(" from ").user(root.name.as_str()))
        .line(Line::from("In one draw: ").bold(format!("{about}{}", percent(chance))).text(odds))
        .line(needed)
        .chart(chart(target, likelihood))
        .json(json!({
            "table": root.name, "text": target.text, "probability": chance, "exact": is_exact,
            "draws_for_50_percent": half.map(|it| it as u64),
            "draws_for_90_percent": most.map(|it| it as u64),
        }));
    missing.take(3).fold(reply, |reply, name| reply.warning(Line::new().user(missing_table(name))))
}

/// The chance of at least one in more and more draws.
fn chart(target: &Target, likelihood: Likelihood) -> Chart {
    let milestones = [0.1, 0.25, 0.5, 0.75, 0.9, 0.99].map(|it| likelihood.draws_for(it));
    let mut counts: Vec<_> = [1.0].into_iter().chain(milestones.into_iter().flatten()).collect();
    counts.dedup();
    let bar = |count: f64| {
        let tone = if count == 1.0 { Tone::Lit } else { Tone::Normal };
        Row::new(&draws(count), "", likelihood.within(count), tone)
    };
    let title = format!("At least one “{}” in", shortened(&target.text, 28));
    Chart::Rows(Rows::new(&title, "At least one in", counts.into_iter().map(bar).collect()))
}

fn draws(count: f64) -> String {
    format!("{} draw{}", roughly(count), if count == 1.0 { "" } else { "s" })
}
