//! `/roll`: makes the rolls, works out their odds, and decides who sees them.

use serde::{Deserialize, Serialize};

use super::roll_text::{Heading, lines};
use super::{charts, mistake, read};
use crate::app::action::{Action, Button, Pressers};
use crate::app::reply::{Audience, Example, Line, Reply};
use crate::app::{Call, Error, Result, Surface, UseCase};
use crate::dice::{DiceError, Effort, Forecast, Roll, Rolled, Script, Verdict};
use crate::random::Seed;

/// Also what an Again button holds, so it leaves out what is false to fit in the button's id.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RollDice {
    pub dice: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub gm: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sort: bool,
}

/// A roll that has been made, with its odds if they could be had.
pub struct Made<'a> {
    pub rolled: Rolled<'a>,
    pub forecast: Option<&'a Forecast>,
    /// Which of the script's rolls it is, and which repeat of that, both from 0.
    pub origin: (usize, usize),
}

impl UseCase for RollDice {
    fn example() -> Example {
        example("d20+5")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let (script, expansion) = read(call, &self.dice, example).await?;
        let typed = expansion.is_some().then(|| self.dice.clone());
        // Again repeats these dice, whoever presses it and whatever becomes of the macro.
        let request = Self { dice: expansion.unwrap_or(self.dice), ..self };
        request.roll(call, script, typed, false).await
    }
}

fn example(dice: &str) -> Example {
    Example::of("roll").argument("dice", dice)
}

fn refusal(error: DiceError) -> Error {
    mistake::refusal(&error).or_example(example(error.suggestion()))
}

impl RollDice {
    /// Answers an Again button.
    pub async fn again(self, call: &Call) -> Result<Reply> {
        let script = Script::parse(&self.dice).map_err(refusal)?;
        self.roll(call, script, None, true).await
    }

    async fn roll(
        self,
        call: &Call,
        script: Script,
        macro_call: Option<String>,
        is_again: bool,
    ) -> Result<Reply> {
        let (name, surface, seed) = (call.caller.name.clone(), call.caller.surface, call.seed());
        let expansion = macro_call.map(|typed| (typed, self.dice.clone()));
        let heading = Heading { name, expansion, is_again, is_sorted: self.sort, surface };
        let reply =
            call.quick(move || outcome(&script, &heading, &seed)).await?.map_err(refusal)?;
        if surface == Surface::Terminal {
            return Ok(reply);
        }

        let (private, gm) = (self.private, self.gm);
        let again = Button::new("Again", Action::Roll(self));
        if gm {
            return Ok(for_the_gms(reply.button(again), call));
        }
        let reply = reply.obeying_charts_setting(call).await?;
        Ok(if private { reply.clone().revealing(reply, call) } else { reply }.button(again))
    }
}

/// Tells the channel only that there was a roll. Even the dice could give a secret away.
fn for_the_gms(result: Reply, call: &Call) -> Reply {
    let name = call.caller.name.as_deref().unwrap_or("Someone");
    let show = Action::Show(Box::new(result.to(Audience::Private)));
    Reply::public()
        .line(Line::new().user_bold(name).text(" rolls for the GM's eyes."))
        .button(Button::new("Show", show).only_for(Pressers::OwnerAndGms))
}

/// [`outcome`] with no caller, for the benchmark.
pub fn anonymous_reply(script: &Script, seed: &Seed) -> Option<Reply> {
    let surface = Surface::Chat;
    let heading =
        Heading { name: None, expansion: None, is_again: false, is_sorted: false, surface };
    outcome(script, &heading, seed).ok()
}

/// The whole reply to a script, but for its buttons.
fn outcome(
    script: &Script,
    heading: &Heading,
    seed: &Seed,
) -> std::result::Result<Reply, DiceError> {
    let mut generator = seed.generator();
    let rolled = script.roll(&mut generator)?;
    // The odds come second, so that sampling them cannot change what a seed rolls.
    let rolls = script.rolls();
    let forecast =
        |roll: &Roll| roll.forecast(&mut Effort::quick().split(rolls.len()), &mut generator);
    let forecasts: Vec<_> = rolls.iter().map(forecast).collect();

    let origins = rolls.iter().enumerate();
    let origins =
        origins.flat_map(|(index, roll)| (0..roll.times).map(move |repeat| (index, repeat)));
    let made = |(rolled, origin): (_, (usize, usize))| Made {
        rolled,
        forecast: forecasts[origin.0].as_ref(),
        origin,
    };
    let mut made: Vec<_> = rolled.into_iter().zip(origins).map(made).collect();
    let chart = charts::of_rolls(&made);
    if heading.is_sorted {
        made.sort_by_key(|made| std::cmp::Reverse(made.rolled.total));
    }

    let json = Json { seed: seed.to_string(), rolls: made.iter().map(RollJson::of).collect() };
    let footer = (heading.surface == Surface::Terminal).then(|| format!("seed {seed}"));
    Ok(Reply { chart, footer, ..Reply::public().lines(lines(heading, &made)).json(json) })
}

#[derive(Serialize)]
struct Json {
    seed: String,
    rolls: Vec<RollJson>,
}

#[derive(Serialize)]
struct RollJson {
    dice: String,
    reading: String,
    comment: Option<String>,
    total: i64,
    at_least: Option<f64>,
    at_most: Option<f64>,
    exact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    passed: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pass_chance: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<&'static str>,
}

impl RollJson {
    fn of(Made { rolled, forecast, .. }: &Made<'_>) -> Self {
        let (passed, outcome) = match rolled.verdict() {
            Some(Verdict::Check { passed }) => (Some(passed), None),
            Some(Verdict::Game { outcome, .. }) => (None, Some(outcome)),
            None => (None, None),
        };
        Self {
            dice: rolled.roll.text.clone(),
            reading: rolled.roll.reading(),
            comment: rolled.roll.comment.clone(),
            total: rolled.total,
            at_least: forecast.map(|it| it.totals.at_least(rolled.total)),
            at_most: forecast.map(|it| it.totals.at_most(rolled.total)),
            exact: forecast.is_some_and(|it| it.totals.is_exact()),
            passed,
            pass_chance: forecast.and_then(|it| it.pass),
            outcome,
        }
    }
}
