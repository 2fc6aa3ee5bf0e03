//! Making a script's rolls, and the reply that tells them.

use serde::Serialize;

use super::charts;
use super::results::{Damage, Made, tone};
use super::text::{Heading, lines};
use crate::app::Limits;
use crate::app::reply::Reply;
use crate::base::random::Seed;
use crate::dice::{DiceError, Effort, NoOdds, Roll, Script, Verdict};

/// [`outcome`] with no caller, for the benchmark.
pub fn anonymous_reply(script: &Script, seed: &Seed) -> Option<Reply> {
    let limits = Limits::CHAT;
    let heading = Heading { name: None, call: None, occasion: None, is_sorted: false, limits };
    Some(outcome(script, &heading, seed, |_| ()).ok()?.0)
}

/// The whole reply to a script but for its buttons, and what `also` makes of the rolls as shown.
pub fn outcome<T>(
    script: &Script,
    heading: &Heading,
    seed: &Seed,
    also: impl FnOnce(&[Made<'_>]) -> T,
) -> std::result::Result<(Reply, T), DiceError> {
    let mut generator = seed.generator();
    let rolled = script.roll(&mut generator)?;
    // The odds come second, so that sampling them cannot change what a seed rolls.
    let rolls = script.rolls();
    let attacks = script.summed_attacks();
    let effort = Effort::quick().split(rolls.len() + attacks.iter().len());
    let mut forecast = |roll: &Roll| roll.forecast(&mut effort.clone(), &mut generator);
    let forecasts: Vec<_> = rolls.iter().map(&mut forecast).collect();

    let mut rolled = rolled.into_iter();
    let mut forecasts = forecasts.iter();
    let mut made = Vec::new();
    for (index, typed) in script.as_typed().enumerate() {
        let each = typed
            .iter()
            .zip(&mut forecasts)
            .flat_map(|(roll, it)| std::iter::repeat_n(it.as_ref(), roll.times));
        let each = each.enumerate().zip(&mut rolled);
        let chance_to_hit = typed[0].chance_to_hit(&mut effort.clone());
        made.extend(each.map(|((repeat, forecast), rolled)| Made {
            rolled,
            forecast: forecast.ok(),
            may_fail: matches!(forecast, Err(NoOdds::Fault(_))),
            chance_to_hit,
            origin: (index, repeat),
        }));
    }
    let summed = made.iter().filter(|it| Script::is_summed(it.rolled.roll));
    let total = summed.fold(0, |sum: i64, it| sum.saturating_add(it.rolled.total));
    let damage = attacks.map(|roll| Damage { total, forecast: forecast(&roll).ok() });
    let chart = if heading.is_sorted && made.len() > 1 {
        made.sort_by_key(|made| std::cmp::Reverse(made.rolled.total));
        Some(charts::of_order(&made))
    } else {
        charts::of_rolls(&made, damage.as_ref())
    };

    let json = Json {
        seed: seed.to_string(),
        rolls: made.iter().map(RollJson::of).collect(),
        damage: damage.as_ref().map(|it| it.total),
    };
    let [full, brief] = lines(heading, &made, damage.as_ref());
    let reply = Reply { chart, brief, tone: tone(&made), ..Reply::public() }.lines(full);
    Ok((script.hint().into_iter().fold(reply, Reply::warning).seed(seed).json(json), also(&made)))
}

#[derive(Serialize)]
struct Json {
    seed: String,
    rolls: Vec<RollJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    damage: Option<i64>,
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
    outcome: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to_hit: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<i64>,
}

impl RollJson {
    fn of(Made { rolled, forecast, .. }: &Made<'_>) -> Self {
        let (passed, outcome) = match rolled.verdict() {
            Some(Verdict::Check { passed }) => (Some(passed), None),
            Some(Verdict::Game { outcome, .. }) => (None, Some(outcome)),
            None => (None, rolled.strike().and_then(|strike| Some(strike.outcome?.name()))),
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
            outcome: outcome.map(Into::into),
            to_hit: rolled.strike().map(|strike| strike.to_hit),
            value: rolled.roll.swept.as_ref().map(|swept| swept.number),
        }
    }
}
