//! `/odds`, and its buttons.

mod answer;
mod asked;
mod data;
mod summary;
mod sweep;

use serde::{Deserialize, Serialize};

use self::answer::Answer;
use self::asked::{Asked, example};
use super::visible::{read, read_stored};
use super::{mistake, suggest};
use crate::app::reply::{Audience, Delivery, Reply};
use crate::app::{Call, Command, Kind, Opt, Place, Result};
use crate::base::random::Seed;
use crate::chart::distribution::View;
use crate::dice::{Dialect, Reading, Source};

#[derive(Deserialize)]
pub struct ShowOdds {
    dice: String,
    versus: Option<String>,
    sample: Option<i64>,
    view: Option<View>,
}

impl Command for ShowOdds {
    const PATH: &str = "odds";
    const MAY_BE_OVERHEARD: bool = true;
    const DESCRIPTION: &str = "The exact odds of a roll, or of one roll against another";
    const OPTIONS: &[Opt] = &[
        Kind::Text.required("dice", "Such as 4d6kh3 or d20+5 vs 15").suggesting(&suggest::dice),
        Kind::Text
            .optional("versus", "A second roll to compare it with")
            .suggesting(&suggest::dice),
        Kind::Integer.optional("sample", "Really roll this many times, and report the frequencies"),
        Kind::Choice(&["exactly", "at-least", "at-most"])
            .optional("view", "Draw the chance of each total, or of at least or at most that"),
        Kind::Output.optional("csv", "Write the chances to this file").only_in(Place::Terminal),
    ];
    const EXAMPLES: &[&str] = &[
        "odds dice:4d6kh3 · the mean, the spread, the range and the usual results",
        "odds dice:d20+5 adv vs 15 · the chance to pass",
        "odds dice:2d6 versus:d12 · the chances to win, tie and lose",
        "odds dice:4d6kh3; 3d6; 2d6+6 view:at-least · up to eight in one graph",
        "odds dice:6 4d6d1 · the best of a set, the next best and so on",
    ];

    async fn run(self, call: &Call) -> Result<Reply> {
        let first = read(call, &self.dice, Source::TypedRoll, example).await?;
        let mut readings = vec![first.reading];
        if let Some(versus) = &self.versus {
            let example = |versus: &str| example(&self.dice).with("versus", versus);
            readings.push(read(call, versus, Source::Typed, example).await?.reading);
        }
        let question = Question {
            dice: without_macros(&readings[0]),
            versus: readings.get(1).map(without_macros),
            dialect: Some(first.dialect).filter(|&dialect| dialect != Dialect::default()),
            sample: self.sample,
            seed: None,
        };
        let asked = Asked::of(&Vec::from_iter(readings.into_iter().map(|reading| reading.script)))?;
        question.shown(asked, self.view, call).await
    }
}

/// Whoever presses a button may have other macros.
fn without_macros(reading: &Reading) -> String {
    reading.expansion.as_ref().map_or(&reading.explicit, |expansion| &expansion.text).clone()
}

/// All that a button needs to get the same odds again.
#[derive(Clone, Serialize, Deserialize)]
struct Question {
    dice: String,
    versus: Option<String>,
    dialect: Option<Dialect>,
    sample: Option<i64>,
    /// Only odds that were sampled have one.
    seed: Option<String>,
}

impl Question {
    async fn asked(&self, call: &Call) -> Result<Asked> {
        let dialect = self.dialect.unwrap_or_default();
        let mut scripts = Vec::new();
        for dice in [&self.dice].into_iter().chain(&self.versus) {
            scripts.push(read_stored(call, dice, dialect, |error| mistake::refusal(&error)).await?);
        }
        Asked::of(&scripts)
    }

    /// Works the odds out, and makes a reply of them with `tell`.
    async fn answered(
        &self,
        asked: Asked,
        audience: Audience,
        call: &Call,
        tell: impl Fn(Answer) -> Reply + Clone + Send + Sync + 'static,
    ) -> Result<Reply> {
        // Nearly all odds are quick, and should neither queue nor keep Discord waiting.
        if self.sample.is_none() {
            let asked = asked.clone();
            let tell = tell.clone();
            let at_once = move || Ok(asked.at_once()?.map(&tell));
            if let Some(reply) = call.compute::<Result<_>>(at_once).await?? {
                return Ok(reply);
            }
        }
        let seed = self.seed.as_ref().map_or_else(|| call.seed(), Seed::new);
        let sample = self.sample;
        call.long(audience, move |progress| asked.at_length(sample, seed, progress).map(tell))
            .await?
    }

    async fn shown(self, asked: Asked, view: Option<View>, call: &Call) -> Result<Reply> {
        let question = self.clone();
        let tell = move |answer: Answer| {
            let seed = answer.seed.as_ref().map(Seed::to_string);
            let question = Self { seed, ..question.clone() };
            let has_views = answer.has_views(view);
            let views = View::ALL.into_iter().filter(|_| has_views);
            let switches = views.filter(|&other| other != view.unwrap_or_default());
            let switch =
                |view: View| SwitchView { question: question.clone(), view }.button(view.label());
            let buttons = Vec::from_iter(switches.map(switch));
            let data = GetData { question: question.clone(), view }.button("Data");
            let reply = Reply { buttons, ..answer.reply(view) }.button(data);
            Reply { stream: Some(data::stream(answer, view.unwrap_or_default())), ..reply }
        };
        self.answered(asked, Audience::Channel, call, tell).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct SwitchView {
    #[serde(flatten)]
    question: Question,
    view: View,
}

impl Command for SwitchView {
    const PATH: &str = "odds view";

    async fn run(self, call: &Call) -> Result<Reply> {
        let asked = self.question.asked(call).await?;
        Ok(self.question.shown(asked, Some(self.view), call).await?.delivered(Delivery::Replace))
    }
}

#[derive(Serialize, Deserialize)]
pub struct GetData {
    #[serde(flatten)]
    question: Question,
    view: Option<View>,
}

impl Command for GetData {
    const PATH: &str = "odds data";

    async fn run(self, call: &Call) -> Result<Reply> {
        let asked = self.question.asked(call).await?;
        let view = self.view.unwrap_or_default();
        let tell = move |answer| data::attached(&answer, view);
        self.question.answered(asked, Audience::Private, call, tell).await
    }
}
