//! Telling a story: its beginning, each step of its reader's, and the buttons that lead to either.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::feats;
use super::ledger::{self, Ledger};
use super::options::BookOptions;
use super::stake::{self, Stake};
use super::story::{Marks, Opening, Sequel, Sitting, Step, Story, Stretch};
use super::summary::Summary;
use crate::app::reply::{Button, Delivery, Line, Pressers, Reply};
use crate::app::{Call, Command, Error, Result};
use crate::base::random::Seed;
use crate::base::words::{counted, grouped, percent};
use crate::book::BookEnding;
use crate::store::Transaction;
use crate::table::machine::Probability;

/// A shorter request is too short for a longer tale, and a longer tale lasts at least this.
const LONG_TALE: u64 = 10;

/// Read again and A longer tale: a new story, with a fresh seed.
#[derive(Serialize, Deserialize)]
pub struct ReadAgain(Sitting);

impl Command for ReadAgain {
    const PATH: &str = "book again";

    async fn run(self, call: &Call) -> Result<Reply> {
        begin(self.0, Seed::fresh(), Some(" starts a new run."), call).await
    }
}

/// `deed` follows the reader's name.
pub(super) async fn begin(
    mut sitting: Sitting,
    seed: Seed,
    deed: Option<&str>,
    call: &Call,
) -> Result<Reply> {
    call.expect(call.audience(sitting.private));
    let stake = Stake::lay(call, &sitting).await?;
    if let Some(stake) = &stake {
        sitting.options = stake::reading_to(&stake.lot, &sitting.options);
    }
    sitting.marks.is_picked |= sitting.options.setup()?.plan.min_length().is_some();
    let laid_at = stake.as_ref().map(|stake| stake.laid_at);
    let campaign = if stake.is_some() { call.campaign_id().await? } else { None };
    let id = Seed::fresh().to_string();
    let opening = Opening { id, sitting, seed: seed.to_string(), laid_at, campaign };
    let story = Story { opening, sequel: Sequel::none(call.caller.user) };
    let summary = Summary::of(&story, call).await?;
    if let Some(stake) = stake {
        stake.settle(call, summary.run.final_count()).await?.commit().await?;
    }
    let lead = deed.map(|deed| Line::new().user(call.name()).text(deed));
    tell(&story, &summary, lead, call).await
}

/// Once more, Read on and Walk away.
#[derive(Serialize, Deserialize)]
pub struct GoOn {
    opening: Opening,
    /// How many steps the story had when the button was made.
    steps: usize,
    /// `None` walks away.
    stretch: Option<Stretch>,
}

impl Command for GoOn {
    const PATH: &str = "book step";

    async fn run(self, call: &Call) -> Result<Reply> {
        let Self { opening, steps, stretch } = self;
        if opening.sitting.stake.is_some() {
            call.must_be_in(opening.campaign.as_deref(), "stake").await?;
        }
        call.expect(call.audience(opening.sitting.private));
        let _turn = call.turn(&opening.id).await?;
        let stored =
            call.store().await?.read(call.caller.realm).fetch_document(&opening.id).await?;
        let revision = stored.as_ref().map(|stored| stored.revision);
        let sequel = stored.map_or(Ok(Sequel::none(call.caller.user)), |stored| stored.decode())?;
        let mut story = Story { opening, sequel };

        // After a press that was repeated, or whose answer was lost, the message only catches up.
        let is_next = story.sequel.steps.len() == steps && !story.sequel.has_walked_away;
        let mut stake = None;
        match stretch {
            _ if !is_next => {}
            None => story.sequel.has_walked_away = true,
            Some(stretch) => {
                stake = Stake::lay_again(call, &story, stretch.count).await?;
                let laid_at = stake.as_ref().map(|stake| stake.laid_at);
                story.sequel.steps.push(Step { stretch, seed: Seed::fresh().to_string(), laid_at });
            }
        }
        let summary = Summary::of(&story, call).await?;
        if is_next {
            let change = match stake {
                Some(stake) => stake.settle(call, summary.run.final_count()).await?,
                None => call.begin_change(call.caller.realm).await?,
            };
            save(change, &story, revision).await?;
        }
        let lead = deed(&story, &summary).map(|deed| Line::new().user(call.name()).text(deed));
        Ok(tell(&story, &summary, lead, call).await?.delivered(Delivery::Replace))
    }
}

/// Commits the step together with whatever it booked, unless another process has taken one.
async fn save(mut change: Transaction, story: &Story, revision: Option<i64>) -> Result<()> {
    let id = &story.opening.id;
    if change.document_revision::<Sequel>(id).await? != revision {
        return Err(Error::input("Another press came first, so this one was not read."));
    }
    change.save_document(id, &story.sequel).await?;
    Ok(change.commit().await?)
}

/// What the reader last did, to follow their name.
fn deed(story: &Story, summary: &Summary) -> Option<String> {
    if story.sequel.has_walked_away {
        return Some(" walks away.".into());
    }
    let Stretch { count, readings, .. } = story.sequel.steps.last()?.stretch;
    let how = if readings == 1 { "once more" } else { "on" };
    Some(format!(" reads {how}: {} → {}.", grouped(count), grouped(summary.run.final_count())))
}

/// The whole reply. `lead` names who acted, since a channel is not shown who pressed a button.
async fn tell(story: &Story, summary: &Summary, lead: Option<Line>, call: &Call) -> Result<Reply> {
    let Summary { setup, job, run, .. } = summary;
    let sitting = &story.opening.sitting;
    let booked = stake::standing(call, sitting).await;
    let choices = choices(story, summary)?;
    let is_doomed = !choices.is_empty() && setup.plan.chance() <= Probability::HALF;
    let footer = match story.sequel.steps.len() {
        0 => format!("seed {}", story.seed()),
        steps => format!("seed {}, then read on {}", story.seed(), counted(steps, "time")),
    };
    let public = (summary.reply(story, lead, booked))
        .lines(feats::enter(story, summary, call).await)
        .lines(is_doomed.then(|| "Read on for ever and the count is sure to reach 0.".into()))
        .footer(footer)
        .button(Ledger::of(story, run)?.button("Ledger"))
        .json(result(story, summary));

    let stream = Some(ledger::stream(*job, story, run.readings()));
    let mut reply = Reply { stream, ..public.clone() };
    reply.buttons.splice(..0, choices);
    reply.buttons.extend(fresh_starts(sitting, summary, call).await?);
    Ok(if sitting.private { call.revealing(reply, public) } else { reply })
}

fn choices(story: &Story, Summary { setup, run, .. }: &Summary) -> Result<Vec<Button>> {
    let Some(once) = story.stretch(1, setup, run) else { return Ok(Vec::new()) };
    let as_many_again = story.opening.sitting.options.setup()?.plan.readings();
    let risk = percent(setup.plan.chance_to_lose_at_once(run.final_count()));
    let choices = [
        (format!("Once more ({risk} to lose it all)"), Some(once)),
        ("Read on".into(), story.stretch(as_many_again, setup, run)),
        ("Walk away".into(), None),
    ];
    let button = |(label, stretch): (String, _)| {
        let step =
            GoOn { opening: story.opening.clone(), steps: story.sequel.steps.len(), stretch };
        step.button(&label).only_for(Pressers::Owner)
    };
    Ok(choices.map(button).into())
}

/// Read again, and for a run that ended early A longer tale. A stake has neither.
async fn fresh_starts(sitting: &Sitting, summary: &Summary, call: &Call) -> Result<Vec<Button>> {
    if sitting.stake.is_some() || call.caller.limits.buttons == 0 {
        return Ok(Vec::new());
    }
    let again =
        |options| ReadAgain(Sitting { options, marks: Marks::default(), ..sitting.clone() });
    let mut buttons = vec![again(sitting.options.clone()).button("Read again")];
    let asked = sitting.options.setup()?.plan.readings();
    let made = summary.run.readings();
    if summary.run.final_count() == 0 && asked >= LONG_TALE && made < asked {
        let min_length = Some((2 * made).clamp(LONG_TALE, asked).to_string());
        let longer = BookOptions { min_length, target: None, ..sitting.options.clone() };
        // A curse can make it hopeless.
        if longer.setup()?.job(1, call).await.is_ok() {
            buttons.push(again(longer).button("A longer tale"));
        }
    }
    Ok(buttons)
}

fn result(story: &Story, Summary { setup, run, .. }: &Summary) -> serde_json::Value {
    let ended = match run.ending() {
        BookEnding::Finished => "finished",
        BookEnding::Destroyed => "destroyed",
        BookEnding::Target => "target",
        BookEnding::Limit => "limit",
    };
    json!({
        "seed": story.opening.seed,
        "mode": setup.plan.mode().to_string(),
        "start": setup.plan.start(),
        "readings": run.readings(),
        "final": run.final_count(),
        "peak": { "count": run.peak_count(), "reading": run.peak_reading() },
        "ended": ended,
    })
}
