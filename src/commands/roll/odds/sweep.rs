//! The odds of a sweep, as a curve, and where two curves cross.

use std::cmp::Ordering;

use serde::Serialize;
use serde_json::{Value, json};

use super::summary::heading;
use crate::app::reply::{Example, Line, Reply};
use crate::app::{Error, Result};
use crate::base::random::Seed;
use crate::base::words::{decimal, percent, shortened};
use crate::chart::Chart;
use crate::chart::curves::Curves;
use crate::dice::{Forecast, Roll};

/// A roll with no sweep has one point, and is drawn level.
pub struct Curve<'a> {
    roll: &'a Roll,
    points: Vec<Point>,
    is_exact: bool,
}

#[derive(Clone, Copy, Serialize)]
struct Point {
    value: i64,
    mean: f64,
    pass_chance: Option<f64>,
}

impl<'a> Curve<'a> {
    pub fn of<E>(
        rolls: &'a [Roll],
        mut forecast: impl FnMut(&Roll) -> std::result::Result<Forecast, E>,
    ) -> std::result::Result<Self, E> {
        let mut curve = Self { roll: &rolls[0], points: Vec::new(), is_exact: true };
        for roll in rolls {
            let Forecast { totals, pass, success, .. } = forecast(roll)?;
            let value = roll.swept.as_ref().map_or(0, |it| it.number);
            curve.points.push(Point { value, mean: totals.mean(), pass_chance: pass.or(success) });
            curve.is_exact &= totals.is_exact();
        }
        Ok(curve)
    }

    fn over(&self, numbers: &[i64]) -> Vec<Point> {
        numbers
            .iter()
            .zip(self.points.iter().cycle())
            .map(|(&value, &point)| Point { value, ..point })
            .collect()
    }
}

fn can_pass(roll: &Roll) -> bool {
    roll.check().is_some() || roll.game().is_some_and(|play| play.success.is_some())
}

pub fn check_comparable(sides: &[Vec<Roll>]) -> Result<()> {
    let [first, second] = sides else { return Ok(()) };
    let cause = match [&first[0], &second[0]]
        .map(|roll| roll.swept.as_ref().map(|it| &it.sweep.numbers))
    {
        [None, None] => return Ok(()),
        [Some(one), Some(other)] if one != other => {
            "Two sweeps are compared over the same numbers."
        }
        _ if can_pass(&first[0]) != can_pass(&second[0]) => {
            "One of these is a check and the other is not, so their curves would show different things."
        }
        _ => return Ok(()),
    };
    let example = Example::of("odds").with("dice", "ac=10..20, d20+5 vs ac");
    Err(Error::input(cause).or_example(example.with("versus", "ac=10..20, d20 adv vs ac")))
}

pub fn reply(curves: &[Curve<'_>], warning: Option<&'static str>, seed: Option<&Seed>) -> Reply {
    /// The graph has the rest.
    const MAX_ROWS: usize = 20;

    let Some(sweep) = curves.iter().find_map(|curve| Some(&curve.roll.swept.as_ref()?.sweep))
    else {
        return Reply::public();
    };
    let numbers = Vec::from_iter(sweep.numbers.clone());
    let word = shortened(&sweep.word, 12);
    let is_exact = curves.iter().all(|it| it.is_exact);
    let are_chances = can_pass(curves[0].roll);
    let height = |point: Point| point.pass_chance.unwrap_or(point.mean);
    let heights: Vec<Vec<_>> =
        curves.iter().map(|curve| curve.over(&numbers).into_iter().map(height).collect()).collect();
    let figure = |height: f64| if are_chances { percent(height) } else { decimal(height, 2) };

    let columns: &[&str] = if curves.len() > 1 {
        &["first", "second"]
    } else if are_chances {
        &["passes"]
    } else {
        &["mean"]
    };
    let row = |number: &str, cells: Vec<String>| {
        cells.iter().fold(format!("{number:>4}"), |row, cell| format!("{row} {cell:>8}"))
    };
    let shown = (0..numbers.len()).step_by(numbers.len().div_ceil(MAX_ROWS));
    let rows = shown
        .map(|at| row(&numbers[at].to_string(), heights.iter().map(|it| figure(it[at])).collect()));
    let header = row(&word, columns.iter().map(ToString::to_string).collect());
    let mut reply = curves.iter().fold(Reply::public(), |reply, curve| heading(reply, curve.roll));

    let side = |it: &Curve<'_>| json!({ "dice": it.roll.text, "reading": it.roll.reading(), "exact": it.is_exact, "sweep": it.over(&numbers) });
    let mut json = side(&curves[0]);
    if let ([first, second], [own, others]) = (curves, &heights[..]) {
        let leads: Vec<_> = numbers
            .iter()
            .copied()
            .zip(own.iter().zip(others).map(|(&a, &b)| lead(a, b)))
            .collect();
        reply = reply.line(crossings(&leads, [first.roll, second.roll], &word));
        (json["versus"], json["crossings"]) = (side(second), changes_of_lead(&leads));
    }
    (json["exact"], json["warnings"]) = (json!(is_exact), json!(Vec::from_iter(warning)));
    if let Some(seed) = seed.filter(|_| !is_exact) {
        json["seed"] = json!(seed.to_string());
    }
    let names = curves
        .iter()
        .map(|curve| curve.roll.comment.clone().unwrap_or_else(|| curve.roll.text.clone()));
    reply
        .fixed([header].into_iter().chain(rows).collect())
        .lines(
            (!is_exact)
                .then(|| "Not exact: these are about right, counted from sample rolls.".into()),
        )
        .chart(Chart::Curves(Curves::new(
            &word,
            numbers[0],
            are_chances,
            names.zip(heights).collect(),
        )))
        .json(json)
}

/// What differs only by rounding is level.
fn lead(own: f64, other: f64) -> Ordering {
    if (own - other).abs() <= 1e-10 * own.abs().max(other.abs()) {
        Ordering::Equal
    } else {
        own.total_cmp(&other)
    }
}

/// Each number at which the roll that was behind is first ahead.
fn changes_of_lead(leads: &[(i64, Ordering)]) -> Value {
    let unequal: Vec<_> = leads.iter().filter(|it| it.1.is_ne()).collect();
    unequal
        .array_windows()
        .filter(|[last, next]| last.1 != next.1)
        .map(|[_, next]| next.0)
        .collect()
}

/// Such as "Great Weapon Master is ahead up to ac 17. The second is ahead from ac 18."
fn crossings(leads: &[(i64, Ordering)], rolls: [&Roll; 2], word: &str) -> Line {
    const MAX_RUNS: usize = 5;

    let runs: Vec<_> = leads.chunk_by(|a, b| a.1 == b.1).collect();
    if runs.len() > MAX_RUNS {
        return match [Ordering::Less, Ordering::Greater]
            .map(|it| leads.iter().any(|lead| lead.1 == it))
        {
            [false, _] => "The first is never behind.",
            [_, false] => "The second is never behind.",
            _ => "The lead changes again and again.",
        }
        .into();
    }
    runs.iter().enumerate().fold(Line::new(), |line, (index, run)| {
        let (first, lead) = run[0];
        let (last, _) = run[run.len() - 1];
        let place = match (index == 0, index + 1 == runs.len()) {
            (true, true) => format!("at every {word}"),
            _ if first == last => format!("at {word} {first}"),
            (true, _) => format!("up to {word} {last}"),
            (_, true) => format!("from {word} {first}"),
            _ => format!("from {word} {first} to {last}"),
        };
        let line = line.text(if index == 0 { "" } else { " " });
        let (roll, ordinal) =
            if lead.is_gt() { (rolls[0], "The first") } else { (rolls[1], "The second") };
        match &roll.comment {
            _ if lead.is_eq() => line.text("They are level "),
            Some(name) => line.user(shortened(name, 60)).text(" is ahead "),
            None => line.text(format!("{ordinal} is ahead ")),
        }
        .bold(place)
        .text(".")
    })
}
