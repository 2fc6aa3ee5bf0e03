//! Which chart goes with rolls and with odds.

use super::results::{Damage, Made};
use crate::chart::Chart;
use crate::chart::distribution::{Distribution, Panel, Series, Strip, View, overlaid};
use crate::chart::rows::{Row, Rows, Tone};
use crate::dice::{Comparison, Forecast, Roll, Script, Verdict};

/// Everyone in a sorted list, by name.
pub fn of_order(made: &[Made<'_>]) -> Chart {
    let row = |(place, made): (usize, &Made<'_>)| {
        Row::new(&made.name(), &format!("#{}", place + 1), made.rolled.total as f64, Tone::Normal)
    };
    Chart::Rows(
        Rows::new("Highest first", "", made.iter().enumerate().map(row).collect()).of_numbers(),
    )
}

/// The outcomes if the first roll is a game's or a test, and otherwise a strip of totals.
pub fn of_rolls(made: &[Made<'_>], damage: Option<&Damage>) -> Option<Chart> {
    let are_alike =
        |a: &Made<'_>, b: &Made<'_>| a.origin.0 == b.origin.0 && a.rolled.roll.swept.is_none();
    let mut groups = made
        .chunk_by(are_alike)
        .filter(|it| it[0].rolled.roll.has_dice() && !it[0].rolled.roll.hidden.total)
        .peekable();
    let first = groups.peek()?;
    let came_up = |outcome| {
        first.iter().filter_map(|made| made.rolled.verdict()).any(|verdict| match verdict {
            Verdict::Game { index, .. } => index == outcome,
            Verdict::Check { passed } => usize::from(passed) == outcome,
        })
    };
    if let Some(chart) =
        first[0].forecast.and_then(|it| outcomes(first[0].rolled.roll, it, came_up))
    {
        return Some(chart);
    }
    let sum = damage.and_then(|Damage { total, forecast }| {
        let as_good = Some(Comparison::AtLeast.to(*total));
        Some(Panel::new("damage in all", &forecast.as_ref()?.totals, vec![*total], as_good))
    });
    let others = groups.filter(|it| damage.is_none() || !Script::is_summed(it[0].rolled.roll));
    let panels: Vec<_> =
        sum.into_iter().chain(others.filter_map(panel)).take(Strip::MAX_PANELS).collect();
    (!panels.is_empty()).then(|| Chart::Strip(Strip::new(panels)))
}

/// Unless it `is_list`, a second roll is the rival of the first.
pub fn of_odds(sides: &[(Roll, Forecast)], is_list: bool, view: Option<View>) -> Chart {
    of_outcomes(sides, is_list, view).unwrap_or_else(|| match (sides, view.unwrap_or_default()) {
        ([only], View::Exactly) => Chart::Distribution(Distribution::of(series(only))),
        ([first, second], View::Exactly) if !is_list => {
            Chart::Distribution(Distribution::comparing(series(first), series(second)))
        }
        (_, view) => {
            let rolls = sides.iter().map(|(roll, forecast)| (roll.name(), &forecast.totals));
            Chart::Curves(overlaid(&Vec::from_iter(rolls), view))
        }
    })
}

/// A chart of what the rolls come to, where that says more than their totals and no view is asked.
pub fn of_outcomes(sides: &[(Roll, Forecast)], is_list: bool, view: Option<View>) -> Option<Chart> {
    match sides {
        _ if view.is_some() => None,
        [(roll, forecast)] => outcomes(roll, forecast, |_| false),
        [first, second] if !is_list => outcomes_compared(first, second),
        _ => {
            let row = |(place, (roll, forecast)): (usize, &(Roll, Forecast))| {
                let chance = forecast.pass.or(forecast.success)?;
                Some(Row::new(roll.name(), &format!("#{}", place + 1), chance, Tone::Normal))
            };
            let rows = sides.iter().enumerate().map(row).collect::<Option<_>>()?;
            Some(Chart::Rows(Rows::new("Chance to pass", "", rows)))
        }
    }
}

fn outcomes_compared(first: &(Roll, Forecast), second: &(Roll, Forecast)) -> Option<Chart> {
    let row = |name: &str, roll: &Roll, chance, tone| {
        Row::new(&format!("{name}: {}", roll.text), "outcome", chance, tone)
    };
    let pair = |name, one, other| {
        [row(name, &first.0, one, Tone::Normal), row(name, &second.0, other, Tone::Lit)]
    };
    let rows = match first.1.pass.zip(second.1.pass) {
        Some((one, other)) if first.0.is_test() || second.0.is_test() => {
            pair("passes", one, other).into()
        }
        _ => {
            first.1.outcomes_against(&second.1)?;
            let both = first.1.outcomes.iter().zip(&second.1.outcomes).rev();
            both.flat_map(|(one, other)| pair(&one.0, one.1, other.1)).collect()
        }
    };
    let title = format!("{} against {}", first.0.text, second.0.text);
    Some(Chart::Rows(Rows::new(&title, "The rolls", rows)))
}

fn series((roll, forecast): &(Roll, Forecast)) -> Series<'_> {
    Series { dice: &roll.text, odds: &forecast.totals, check: roll.check() }
}

fn panel(repeats: &[Made<'_>]) -> Option<Panel> {
    let Made { rolled, forecast, .. } = repeats.first()?;
    let as_good = (repeats.len() == 1 && !rolled.roll.rolls_under())
        .then(|| Comparison::AtLeast.to(rolled.total));
    let totals = repeats.iter().map(|made| made.rolled.total).collect();
    let swept =
        rolled.roll.swept.as_ref().map(|swept| format!("{} = {}", swept.sweep.word, swept.number));
    Some(Panel::new(
        swept.as_ref().unwrap_or(&rolled.roll.text),
        &(*forecast)?.totals,
        totals,
        rolled.roll.check().or(as_good),
    ))
}

fn outcomes(roll: &Roll, forecast: &Forecast, came_up: impl Fn(usize) -> bool) -> Option<Chart> {
    let outcomes = match forecast.pass.filter(|_| roll.is_test() && roll.swept.is_none()) {
        Some(pass) => &[("fail".into(), 1.0 - pass), ("pass".into(), pass)][..],
        None => &forecast.outcomes,
    };
    let row = |(index, (name, chance)): (usize, &(String, f64))| {
        Row::new(
            roll.game().map_or(name, |play| play.spoken(name)),
            &format!("#{}", index + 1),
            *chance,
            if came_up(index) { Tone::Lit } else { Tone::Normal },
        )
    };
    // Beside a certain outcome, a long list of impossible ones says nothing.
    let is_certain = outcomes.len() > Rows::MAX_SLIM_BARS && outcomes.iter().any(|it| it.1 >= 1.0);
    let shown = outcomes.iter().enumerate().filter(|(_, it)| !is_certain || it.1 > 0.0);
    let best_first = shown.rev().map(row).collect();
    (!outcomes.is_empty()).then(|| Chart::Rows(Rows::new(&roll.text, "The roll", best_first)))
}
