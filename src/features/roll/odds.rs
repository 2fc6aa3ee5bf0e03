//! `/odds`: the distribution of a roll, or of two compared.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::results::chance_text;
use super::visible::read;
use super::{charts, mistake, suggest};
use crate::command::{Call, Command, Error, Kind, Opt, Place, Progress, Result};
use crate::dice::{Effort, Forecast, Odds, Roll};
use crate::random::Seed;
use crate::reply::{Audience, Example, Line, Reply, Style};
use crate::words::{counted, decimal, grouped, shortened};

#[derive(Deserialize)]
pub struct ShowOdds {
    dice: String,
    versus: Option<String>,
    sample: Option<i64>,
}

/// The roll that was asked about and then its rival, if it has one.
type Sides = Vec<(Roll, Forecast)>;

impl Command for ShowOdds {
    const PATH: &str = "odds";
    const DESCRIPTION: &str = "The exact odds of a roll, or of one roll against another";
    const OPTIONS: &[Opt] = &[
        Kind::Text.required("dice", "Such as 4d6kh3 or d20+5 vs 15").suggesting(&suggest::dice),
        Kind::Text
            .optional("versus", "A second roll to compare it with")
            .suggesting(&suggest::dice),
        Kind::Integer
            .optional("sample", "Really roll this many times, and report the frequencies")
            .only_in(Place::Terminal),
    ];
    const EXAMPLES: &[&str] = &[
        "odds dice:4d6kh3 · the mean, the spread, the range and the usual results",
        "odds dice:d20+5 adv vs 15 · the chance to pass",
        "odds dice:2d6 versus:d12 · the chances to win, tie and lose",
    ];

    async fn run(self, call: &Call) -> Result<Reply> {
        let mut scripts = vec![read(call, &self.dice, example).await?.0];
        if let Some(versus) = &self.versus {
            let example = |versus: &str| example(&self.dice).with("versus", versus);
            scripts.push(read(call, versus, example).await?.0);
        }
        let has_others = scripts.iter().any(|it| it.rolls().len() > 1 || it.rolls()[0].times > 1);
        let warning =
            has_others.then_some("That is several rolls. These are the odds of the first.");
        let rolls: Vec<_> = scripts.iter().map(|script| script.rolls()[0].clone()).collect();

        // Nearly all odds are quick, and should neither queue nor keep Discord waiting.
        if self.sample.is_none() {
            let rolls = rolls.clone();
            let quick = move || Some(reply(&at_once(rolls.clone())?, warning, None));
            if let Some(reply) = call.compute(quick).await? {
                return Ok(reply);
            }
        }
        let seed = call.seed();
        let work = move |progress: &Progress| {
            Ok(reply(&at_length(rolls, self.sample, &seed, progress)?, warning, Some(&seed)))
        };
        call.long(Audience::Channel, work).await?
    }
}

fn example(dice: &str) -> Example {
    Example::of("odds").with("dice", dice)
}

fn at_once(rolls: Vec<Roll>) -> Option<Sides> {
    let mut effort = Effort::quick();
    rolls.into_iter().map(|roll| roll.exact_forecast(&mut effort).map(|it| (roll, it))).collect()
}

fn at_length(
    rolls: Vec<Roll>,
    sample: Option<i64>,
    seed: &Seed,
    progress: &Progress,
) -> Result<Sides> {
    let mut generator = seed.generator();
    let too_long =
        || Error::input("This throws too many dice for its odds to be worked out or sampled.");
    let side = |roll: Roll| {
        let forecast = match sample {
            Some(times) => roll
                .sample(times.try_into().unwrap_or(0), &mut generator, |part| progress.set(part))
                .map_err(|error| {
                    mistake::refusal(&error).or_example(example("4d6kh3").with("sample", 100_000))
                }),
            None => roll.forecast(&mut Effort::thorough(), &mut generator).ok_or_else(too_long),
        };
        Ok((roll, forecast?))
    };
    rolls.into_iter().map(side).collect()
}

fn reply(sides: &Sides, warning: Option<&'static str>, seed: Option<&Seed>) -> Reply {
    let mut reply =
        sides.iter().fold(Reply::public(), |reply, (roll, it)| summary(reply, roll, it));
    let mut json = Json::of(&sides[0].0, &sides[0].1);
    if let [(roll, first), (rival, second)] = sides.as_slice() {
        let [higher, tie, lower] = first.totals.against(&second.totals);
        let is_lower_better = roll.rolls_under() && rival.rolls_under();
        let (win, lose) = if is_lower_better { (lower, higher) } else { (higher, lower) };
        let odds = if first.totals.is_exact() { &second.totals } else { &first.totals };
        let [wins, ties, loses] = [win, tie, lose].map(|chance| chance_text(chance, odds));
        let rule = if is_lower_better { " (the lower total wins)" } else { "" };
        let line = Line::new().code(shortened(&roll.text, 100)).text(" wins ").bold(wins);
        reply = reply.line(line.text(", ties ").bold(ties).text(", loses ").bold(loses).text(rule));
        json.exact = odds.is_exact();
        json.contest = Some(Contest { versus: Box::new(Json::of(rival, second)), win, tie, lose });
    }
    if let Some(warning) = warning {
        reply = reply.warning(warning);
        json.warnings.push(warning);
    }
    json.seed = seed.filter(|_| !json.exact).map(Seed::to_string);
    let [first, second] = [0, 1].map(|side| sides.get(side).map(|(roll, it)| (roll, it)));
    Reply { chart: first.map(|first| charts::of_odds(first, second)), ..reply.json(json) }
}

fn summary(reply: Reply, roll: &Roll, forecast: &Forecast) -> Reply {
    const MAX_CHARACTERS: usize = 300;

    let odds = &forecast.totals;
    let mut title = Line::from("Odds of ").code(shortened(&roll.text, MAX_CHARACTERS));
    if let Some(comment) = &roll.comment {
        title = title.text(" · ").user(shortened(comment, MAX_CHARACTERS));
    }
    let reading = || Line::new().styled(shortened(&roll.reading(), MAX_CHARACTERS), Style::Italic);
    let reply = reply.title(title).lines(roll.needs_reading().then(reading));
    let chance =
        |name: &str, chance| Line::from(format!("{name}: ")).bold(chance_text(chance, odds));
    let outcomes = forecast.outcomes.iter().rev().map(|&(name, it)| chance(name, it));
    let counted_from =
        |rolls| format!("Not exact: counted from {}.", counted(rolls, "roll")).into();
    reply
        .lines(forecast.pass.map(|pass| chance("Chance to pass", pass)))
        .lines(outcomes)
        .lines(forecast.outcomes.is_empty().then(|| shape(roll, odds)).into_iter().flatten())
        .lines(odds.samples().map(counted_from))
}

fn shape(roll: &Roll, odds: &Odds) -> [Line; 2] {
    let about = if odds.is_exact() { "" } else { "about " };
    let range = match roll.range(odds) {
        (Some(least), Some(most)) => run_of_totals(least, most),
        (Some(least), None) => format!("{} and up", grouped(least)),
        (None, Some(most)) => format!("{} and down", grouped(most)),
        (None, None) => "without end either way".to_owned(),
    };
    let spread = decimal(odds.standard_deviation(), 2);
    let (low, high) = odds.middle(0.1);
    let usual = chance_text(odds.chance_that(|total| (low..=high).contains(&total)), odds);
    [
        Line::from(format!("Mean {about}"))
            .bold(decimal(odds.mean(), 2))
            .text(format!(" · spread (standard deviation) {about}{spread} · range {range}")),
        Line::from("Usually ").bold(run_of_totals(low, high)).text(format!(" ({usual} of rolls)")),
    ]
}

fn run_of_totals(low: i64, high: i64) -> String {
    if low == high { grouped(low) } else { format!("{} to {}", grouped(low), grouped(high)) }
}

#[derive(Serialize)]
struct Json {
    dice: String,
    reading: String,
    exact: bool,
    mean: f64,
    standard_deviation: f64,
    least: Option<i64>,
    greatest: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pass_chance: Option<f64>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    outcomes: BTreeMap<&'static str, f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    samples: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<String>,
    warnings: Vec<&'static str>,
    distribution: Vec<(i64, f64)>,
    #[serde(flatten)]
    contest: Option<Contest>,
}

#[derive(Serialize)]
struct Contest {
    win: f64,
    tie: f64,
    lose: f64,
    versus: Box<Json>,
}

impl Json {
    fn of(roll: &Roll, Forecast { totals, pass, outcomes }: &Forecast) -> Self {
        let (least, greatest) = roll.range(totals);
        Self {
            dice: roll.text.clone(),
            reading: roll.reading(),
            exact: totals.is_exact(),
            mean: totals.mean(),
            standard_deviation: totals.standard_deviation(),
            least,
            greatest,
            pass_chance: *pass,
            outcomes: outcomes.iter().copied().collect(),
            samples: totals.samples(),
            seed: None,
            warnings: Vec::new(),
            distribution: totals.iter().collect(),
            contest: None,
        }
    }
}
