//! `/book read`, and the Read again and Read on buttons.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::ledger::{self, Ledger};
use super::options::{BookOptions, Setup};
use super::summary::{Marks, Story};
use super::{BookAction, compute, seed_for};
use crate::app::action::{Action, Button, Pressers};
use crate::app::reply::{Audience, Example, Line, Reply};
use crate::app::{Call, Result, UseCase};
use crate::book::{BookEnding, BookRun, limits};
use crate::random::Seed;

pub struct ReadBook {
    pub options: BookOptions,
    /// Discord's `seed` option. The terminal's comes with the call.
    pub seed: Option<String>,
    pub private: bool,
    /// Where the terminal wants the whole ledger.
    pub ledger_file: Option<PathBuf>,
}

impl UseCase for ReadBook {
    fn example() -> Example {
        Example::of("book read").argument("readings", "50 bulk")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let (seed, is_replay) = seed_for(call, self.seed);
        let marks = Marks { is_replay, is_picked: false };
        let sitting = Sitting { options: self.options, private: self.private, marks };
        sitting.read(seed, None, self.ledger_file, call).await
    }
}

/// A run that a button offers, with a fresh seed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sequel {
    /// The same request from the beginning.
    Again(BookOptions),
    AgainInPrivate(BookOptions),
    /// From where a run ended.
    On(Sitting),
}

impl Sequel {
    pub(super) async fn run(self, call: &Call) -> Result<Reply> {
        let anew = |options, private| Sitting { options, private, marks: Marks::default() };
        let (sitting, deed) = match self {
            Self::Again(options) => (anew(options, false), " starts a new run."),
            Self::AgainInPrivate(options) => (anew(options, true), " starts a new run."),
            Self::On(sitting) => (sitting, " reads on."),
        };
        // Discord does not show who pressed a button.
        let lead = Line::new().user(call.caller.name.as_deref().unwrap_or("Someone")).text(deed);
        sitting.read(Seed::fresh(), Some(lead), None, call).await
    }

    fn button(self, label: &str) -> Button {
        Button::new(label, Action::Book(BookAction::Read(self)))
    }
}

/// All that a run needs but its seed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sitting {
    options: BookOptions,
    private: bool,
    marks: Marks,
}

impl Sitting {
    async fn read(
        mut self,
        seed: Seed,
        lead: Option<Line>,
        ledger_file: Option<PathBuf>,
        call: &Call,
    ) -> Result<Reply> {
        let setup = self.options.setup()?;
        let job = setup.job(1, call).await?;
        self.marks.is_picked |= setup.plan.min_length().is_some();

        let is_quick = job.is_quick() && ledger_file.is_none();
        let (its_seed, its_setup) = (seed.clone(), setup.clone());
        let story = compute(call, is_quick, Audience::private_if(self.private), move |progress| {
            let run = job.read(&its_seed, progress)?;
            if let Some(path) = ledger_file {
                ledger::save(&job, &its_seed, run.readings(), &path, progress)?;
            }
            Ok(Story::new(its_setup, run))
        })
        .await?;

        let run = story.run();
        let public = (story.reply(lead, self.marks))
            .footer(format!("seed {seed}"))
            .button(Ledger::of(&self.options, &seed, run).button())
            .json(result(&setup, &seed, run));
        let again = if self.private { Sequel::AgainInPrivate } else { Sequel::Again };
        let mut reply = public.clone().button(again(self.options.clone()).button("Read again"));
        if let Some(next) = self.continued(&setup, run) {
            reply =
                reply.button(Sequel::On(next).button("Read on").only_for(Pressers::Owner).once());
        }
        Ok(if self.private { reply.revealing(public, call) } else { reply })
    }

    /// As many readings again, from the final count, if the book can start from that.
    fn continued(&self, setup: &Setup, run: &BookRun) -> Option<Self> {
        let left = run.final_count();
        let options = BookOptions {
            readings: setup.readings_text(setup.plan.readings()),
            start: Some(left.to_string()),
            target: self.options.target.clone().filter(|_| run.ending() != BookEnding::Target),
            chance: self.options.chance.clone(),
            object: Some(setup.object.typed().to_owned()),
            ..BookOptions::default()
        };
        (1..=limits::MAX_START).contains(&left).then_some(Self { options, ..*self })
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
