//! The odds of one roll, of a set of them, of two compared, or of a list.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::app::reply::{Line, Reply, Span, Style};
use crate::base::random::Seed;
use crate::base::words::{counted, decimal, grouped, shortened};

use crate::commands::roll::results::chance_text;
use crate::dice::{Forecast, Odds, Roll};

/// How the rolls of a question stand to each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    One,
    /// The repeats of one roll.
    Set,
    /// One against another.
    Contest,
    List,
}

pub fn reply(
    sides: &[(Roll, Forecast)],
    layout: Layout,
    warning: Option<&'static str>,
    seed: Option<&Seed>,
) -> Reply {
    let (roll, first) = &sides[0];
    let mut json = Json::of(roll, first);
    json.warnings.extend(warning);
    json.seed = seed.map(Seed::to_string);
    if layout == Layout::List {
        json.rolls = sides.iter().map(|(roll, forecast)| Json::of(roll, forecast)).collect();
        let lines = sides.iter().map(|(roll, forecast)| listed(roll, forecast));
        return Reply::public().title(list_title(sides.len())).lines(lines).json(json);
    }
    let second = sides.get(1);
    let mut reply = Reply::public();
    let named = |roll: &Roll| Line::new().code(shortened(&roll.text, 100));
    let passes = |roll, it: &Forecast| {
        Some(named(roll).text(" passes ").bold(chance_text(it.pass?, &it.totals)))
    };
    let lead = second
        .and_then(|(rival, it)| Some(passes(roll, first)?.text(", and ").then(passes(rival, it)?)));
    let is_led = lead.is_some();
    reply =
        sides.iter().fold(reply.lines(lead), |reply, (roll, it)| summary(reply, roll, it, is_led));
    if let Some((rival, second)) = second {
        let ([win, tie, lose], rule) =
            match (first.outcomes_against(second), first.totals.against(&second.totals)) {
                (Some(by_outcome), _) => (by_outcome, " (the better outcome wins)"),
                (_, [high, tie, low]) if roll.rolls_under() && rival.rolls_under() => {
                    ([low, tie, high], " (the lower total wins)")
                }
                (_, by_total) => (by_total, if is_led { " (the higher total wins)" } else { "" }),
            };
        let odds = if first.totals.is_exact() { &second.totals } else { &first.totals };
        let [wins, ties, loses] = [win, tie, lose].map(|chance| chance_text(chance, odds));
        let line = named(roll)
            .text(" wins ")
            .bold(wins)
            .text(", ties ")
            .bold(ties)
            .text(", loses ")
            .bold(loses);
        reply = reply.lines((!roll.is_test() && !rival.is_test()).then(|| line.text(rule)));
        json.exact = odds.is_exact();
        json.contest = Some(Contest { versus: Box::new(Json::of(rival, second)), win, tie, lose });
    }
    if layout == Layout::Set {
        let mut means = first.totals.ranked_means(roll.times);
        if roll.rolls_under() {
            means.reverse();
        }
        let sum = first.totals.mean() * roll.times as f64;
        let about = about(&first.totals);
        let listed: Vec<_> = means.iter().map(|&mean| decimal(mean, 2)).collect();
        let line =
            Line::from(format!("Means of {}, best first: {about}", counted(roll.times, "roll")));
        reply = reply.line(
            line.bold(listed.join(", ")).text(format!(" · sum {about}")).bold(decimal(sum, 2)),
        );
        json.set = Some(Set { means, sum });
    }
    reply.json(json)
}

pub fn list_title(rolls: usize) -> String {
    format!("Odds of {}", counted(rolls, "roll"))
}

/// What starts a roll's line in a list.
pub fn list_entry(roll: &Roll) -> Line {
    let name = roll
        .comment
        .iter()
        .fold(Line::new(), |line, name| line.user(shortened(name, 60)).text(" "));
    name.code(shortened(&roll.text, 120)).text(" · ")
}

fn listed(roll: &Roll, forecast: &Forecast) -> Line {
    let odds = &forecast.totals;
    match forecast.pass.or(forecast.success) {
        Some(chance) => list_entry(roll).text("passes ").bold(chance_text(chance, odds)),
        None => list_entry(roll)
            .text(format!("mean {}", about(odds)))
            .bold(decimal(odds.mean(), 2))
            .text(format!(
                " · spread {} · range {}",
                decimal(odds.standard_deviation(), 2),
                range(roll, odds)
            )),
    }
}

fn about(odds: &Odds) -> &'static str {
    if odds.is_exact() { "" } else { "about " }
}

/// The title and the reading.
pub fn heading(reply: Reply, roll: &Roll) -> Reply {
    const MAX_CHARACTERS: usize = 300;

    let mut title = Line::from("Odds of ").code(shortened(&roll.text, MAX_CHARACTERS));
    if let Some(comment) = &roll.comment {
        title = title.text(" · ").user(shortened(comment, MAX_CHARACTERS));
    }
    let reading = || {
        Line::new()
            .span(Span::User(shortened(&roll.reading(), MAX_CHARACTERS).into(), Style::Italic))
    };
    reply.title(title).lines(roll.needs_reading().then(reading))
}

fn summary(reply: Reply, roll: &Roll, forecast: &Forecast, has_said_pass: bool) -> Reply {
    let odds = &forecast.totals;
    let chance =
        |name: &str, chance| Line::new().user(name).text(": ").bold(chance_text(chance, odds));
    let outcome = |(name, it): &(String, f64)| {
        chance(roll.game().map_or(name, |play| play.spoken(name)), *it)
    };
    let outcomes = forecast.outcomes.iter().rev().map(outcome);
    let counted_from =
        |rolls| format!("Not exact: counted from {}.", counted(rolls, "roll")).into();
    let has_shape = forecast.outcomes.is_empty() && !roll.is_test();
    heading(reply, roll)
        .lines(forecast.pass.filter(|_| !has_said_pass).map(|pass| chance("Chance to pass", pass)))
        .lines(outcomes)
        .lines(has_shape.then(|| shape(roll, odds)).into_iter().flatten())
        .lines(roll.is_damage().then(|| chance("No damage", odds.at_most(0))))
        .lines(odds.samples().map(counted_from))
}

fn range(roll: &Roll, odds: &Odds) -> String {
    match roll.range(odds) {
        (Some(least), Some(most)) => run_of_totals(least, most),
        (Some(least), None) => format!("{} and up", grouped(least)),
        (None, Some(most)) => format!("{} and down", grouped(most)),
        (None, None) if roll.game().is_some() || roll.has_loop() => "too wide to give".to_owned(),
        (None, None) => "without end either way".to_owned(),
    }
}

fn shape(roll: &Roll, odds: &Odds) -> [Line; 2] {
    let about = about(odds);
    let range = range(roll, odds);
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
    #[serde(skip_serializing_if = "Option::is_none")]
    comment: Option<String>,
    exact: bool,
    mean: f64,
    standard_deviation: f64,
    least: Option<i64>,
    greatest: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pass_chance: Option<f64>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    outcomes: BTreeMap<String, f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    samples: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<String>,
    warnings: Vec<&'static str>,
    distribution: Vec<(i64, f64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    set: Option<Set>,
    #[serde(flatten)]
    contest: Option<Contest>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rolls: Vec<Json>,
}

#[derive(Serialize)]
struct Set {
    /// The best first.
    means: Vec<f64>,
    sum: f64,
}

#[derive(Serialize)]
struct Contest {
    win: f64,
    tie: f64,
    lose: f64,
    versus: Box<Json>,
}

impl Json {
    fn of(roll: &Roll, Forecast { totals, pass, outcomes, .. }: &Forecast) -> Self {
        let (least, greatest) = roll.range(totals);
        Self {
            dice: roll.text.clone(),
            reading: roll.reading(),
            comment: roll.comment.clone(),
            exact: totals.is_exact(),
            mean: totals.mean(),
            standard_deviation: totals.standard_deviation(),
            least,
            greatest,
            pass_chance: *pass,
            outcomes: outcomes.iter().cloned().collect(),
            samples: totals.samples(),
            seed: None,
            warnings: Vec::new(),
            distribution: totals.iter().collect(),
            set: None,
            contest: None,
            rolls: Vec::new(),
        }
    }
}
