//! Which chart goes with rolls and with odds.

use super::results::Made;
use crate::chart::Chart;
use crate::chart::distribution::{Distribution, Panel, Series, Strip};
use crate::chart::rows::{Row, Rows, Tone};
use crate::dice::{Comparison, Forecast, Roll, Verdict};

/// A game's outcomes if the first roll is a game's, and otherwise a strip of totals.
pub fn of_rolls(made: &[Made<'_>]) -> Option<Chart> {
    let mut groups = made.chunk_by(|a, b| a.origin.0 == b.origin.0).peekable();
    let first = groups.peek()?;
    if let Some(forecast) = first[0].forecast.filter(|it| !it.outcomes.is_empty()) {
        let came_up = |outcome| {
            let is_it = |it| matches!(it, Verdict::Game { index, .. } if index == outcome);
            first.iter().filter_map(|made| made.rolled.verdict()).any(is_it)
        };
        return Some(outcomes(first[0].rolled.roll, forecast, came_up));
    }
    let panels: Vec<_> = groups.filter_map(panel).take(Strip::MAX_PANELS).collect();
    (!panels.is_empty()).then(|| Chart::Strip(Strip::new(panels)))
}

pub fn of_odds(first: (&Roll, &Forecast), second: Option<(&Roll, &Forecast)>) -> Chart {
    match second {
        Some(second) => Chart::Distribution(Distribution::comparing(series(first), series(second))),
        None if first.1.outcomes.is_empty() => Chart::Distribution(Distribution::of(series(first))),
        None => outcomes(first.0, first.1, |_| false),
    }
}

fn series<'a>((roll, forecast): (&'a Roll, &'a Forecast)) -> Series<'a> {
    Series { dice: &roll.text, odds: &forecast.totals, check: roll.check() }
}

fn panel(repeats: &[Made<'_>]) -> Option<Panel> {
    let Made { rolled, forecast, .. } = repeats.first()?;
    let as_good = (repeats.len() == 1 && !rolled.roll.rolls_under())
        .then(|| Comparison::AtLeast.to(rolled.total));
    let totals = repeats.iter().map(|made| made.rolled.total).collect();
    Some(Panel::new(
        &rolled.roll.text,
        &(*forecast)?.totals,
        totals,
        rolled.roll.check().or(as_good),
    ))
}

fn outcomes(roll: &Roll, forecast: &Forecast, came_up: impl Fn(usize) -> bool) -> Chart {
    let row = |(index, &(name, chance)): (usize, &(&str, f64))| {
        Row::new(name, name, chance, if came_up(index) { Tone::Lit } else { Tone::Normal })
    };
    let best_first = forecast.outcomes.iter().enumerate().rev().map(row).collect();
    Chart::Rows(Rows::new(&roll.text, "The roll", best_first))
}
