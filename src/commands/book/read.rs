//! `/book read`, and the Read again and Read on buttons.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::ledger::{self, Ledger};
use super::options::{BookOptions, CHANCE, MODE, READINGS, START, Setup};
use super::running::{compute, seed_for};
use super::stake::{self, Stake};
use super::summary::{Marks, Story};
use crate::app::reply::{Line, Pressers, Reply};
use crate::app::{Call, Command, Kind, Opt, Place, Result};
use crate::base::random::Seed;
use crate::book::{BookEnding, BookRun, limits};

#[derive(Deserialize)]
pub struct ReadBook {
    #[serde(flatten)]
    sitting: Sitting,
    seed: Option<String>,
}

impl Command for ReadBook {
    const PATH: &str = "book read";
    const MAY_BE_OVERHEARD: bool = true;
    const DESCRIPTION: &str = "Read the book, and see what becomes of your objects";
    const OPTIONS: &[Opt] = &[
        READINGS,
        MODE,
        START,
        Kind::Count.optional("target", "Stop on reaching at least this many"),
        Kind::Count.optional("min_length", "Show only a run that lasts this many readings"),
        CHANCE,
        Kind::Text.optional("object", "What you read it to, such as shield"),
        Kind::Text
            .optional("stake", "Gamble what the party's hoard holds, such as 3 shields")
            .suggesting(&stake::suggest),
        Kind::Text.optional("seed", "Replay the run that had this seed").only_in(Place::Chat),
        Kind::Flag
            .optional("private", "Show it to you alone, with a Reveal button")
            .idle_in_terminal(),
        Kind::Output
            .optional("ledger", "Write the count after every reading to this file, as CSV")
            .only_in(Place::Terminal),
    ];
    const EXAMPLES: &[&str] = &[
        "book read readings:50 bulk",
        "book read readings:50 · read to one object at a time",
        "book read readings:50 bulk · read to all of them at once",
        "book read readings:1 hour with 3 shields · game time, and a start",
        "book read readings:1 day target:10 · stop at 10",
        "book read readings:100 min_length:50 · show only a run that lasts",
        "book read readings:100 chance:60% · a blessed copy",
        "book read readings:50 bulk stake:3 shields · gamble what the hoard holds",
    ];

    async fn run(self, call: &Call) -> Result<Reply> {
        let (seed, is_replay) = seed_for(call, self.seed);
        let marks = Marks { is_replay, is_picked: false };
        Sitting { marks, ..self.sitting }.read(seed, None, call).await
    }
}

/// The same request from the beginning, with a fresh seed.
#[derive(Serialize, Deserialize)]
pub struct ReadAgain(Sitting);

impl Command for ReadAgain {
    const PATH: &str = "book again";

    async fn run(self, call: &Call) -> Result<Reply> {
        self.0.read(Seed::fresh(), Some(" starts a new run."), call).await
    }
}

/// From where a run ended, with a fresh seed.
#[derive(Serialize, Deserialize)]
pub struct ReadOn(Sitting);

impl Command for ReadOn {
    const PATH: &str = "book on";

    async fn run(self, call: &Call) -> Result<Reply> {
        self.0.read(Seed::fresh(), Some(" reads on."), call).await
    }
}

/// All that a run needs but its seed.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Sitting {
    #[serde(flatten)]
    options: BookOptions,
    private: bool,
    stake: Option<String>,
    #[serde(flatten)]
    marks: Marks,
}

impl Sitting {
    /// `deed` follows the reader's name, since a channel is not shown who pressed a button.
    async fn read(mut self, seed: Seed, deed: Option<&str>, call: &Call) -> Result<Reply> {
        let stake = match &self.stake {
            Some(_) if self.private => {
                return Err(stake::refusal(
                    "A staked run is for all to see, so it cannot be private.",
                ));
            }
            Some(_) if self.marks.is_replay => {
                return Err(stake::refusal(
                    "A staked run cannot be a replay, so leave out the seed.",
                ));
            }
            Some(typed) => Some(Stake::lay(call, typed, &self.options).await?),
            None => None,
        };
        let options = stake
            .as_ref()
            .map_or(self.options.clone(), |it| stake::reading_to(&it.lot, &self.options));
        let setup = options.setup()?;
        let is_staked = stake.is_some();
        let job = setup.job(1, call).await?;
        self.marks.is_picked |= setup.plan.min_length().is_some();

        let its_seed = seed.clone();
        let its_setup = setup.clone();
        let story = compute(call, job.is_quick(), call.audience(self.private), move |progress| {
            Ok(Story::new(its_setup.clone(), job.read(&its_seed, progress)?, is_staked))
        })
        .await?;

        let run = story.run();
        let lead = deed.map(|deed| Line::new().user(call.name()).text(deed));
        let booked = match &stake {
            Some(stake) => Some(stake.settle(call, run.final_count()).await?),
            None => None,
        };
        let public = (story.reply(lead, booked, self.marks))
            .footer(format!("seed {seed}"))
            .button(Ledger::of(&options, &seed, run).button("Ledger"))
            .json(result(&setup, &seed, run));
        let again = ReadAgain(Self { marks: Marks::default(), ..self.clone() });
        let stream = Some(ledger::stream(job, seed, run.readings()));
        let again = (!is_staked).then(|| again.button("Read again"));
        let mut reply = again.into_iter().fold(Reply { stream, ..public.clone() }, Reply::button);
        if let Some(next) = self.continued(&setup, run, stake.as_ref()) {
            reply = reply.button(ReadOn(next).button("Read on").only_for(Pressers::Owner).once());
        }
        Ok(if self.private { call.revealing(reply, public) } else { reply })
    }

    /// As many readings again, from the final count, if the book can start from that.
    fn continued(&self, setup: &Setup, run: &BookRun, stake: Option<&Stake>) -> Option<Self> {
        let left = run.final_count();
        let options = BookOptions {
            readings: setup.readings_text(setup.plan.readings()),
            start: stake.is_none().then(|| left.to_string()),
            target: self.options.target.clone().filter(|_| run.ending() != BookEnding::Target),
            chance: self.options.chance.clone(),
            object: stake.is_none().then(|| setup.object.typed().to_owned()),
            ..BookOptions::default()
        };
        let stake = stake.map(|it| format!("{left} × {}", it.lot.name));
        (1..=limits::MAX_START).contains(&left).then_some(Self { options, stake, ..*self })
    }
}

fn result(setup: &Setup, seed: &Seed, run: &BookRun) -> serde_json::Value {
    let ended = match run.ending() {
        BookEnding::Finished => "finished",
        BookEnding::Destroyed => "destroyed",
        BookEnding::Target => "target",
        BookEnding::Limit => "limit",
    };
    json!({
        "seed": seed.as_str(),
        "mode": setup.plan.mode().to_string(),
        "start": setup.plan.start(),
        "readings": run.readings(),
        "final": run.final_count(),
        "peak": { "count": run.peak_count(), "reading": run.peak_reading() },
        "ended": ended,
    })
}
