//! The odds of a sweep, as a curve, and where two curves cross.

use std::cmp::Ordering;

use serde::Serialize;
use serde_json::{Value, json};

use super::summary::{heading, list_entry, list_title};
use crate::app::reply::{Example, Line, Reply};
use crate::app::{Error, Result};
use crate::base::random::Seed;
use crate::base::words::{decimal, percent, shortened};
use crate::chart::Chart;
use crate::chart::curves::Curves;
use crate::dice::{Forecast, Roll};

/// A roll with no sweep has one point, and is drawn level.
pub struct Curve {
    pub roll: Roll,
    points: Vec<Point>,
    pub is_exact: bool,
}

#[derive(Clone, Copy, Serialize)]
struct Point {
    value: i64,
    mean: f64,
    pass_chance: Option<f64>,
}

impl Curve {
    pub fn of<E>(
        rolls: &[Roll],
        mut forecast: impl FnMut(&Roll) -> std::result::Result<Forecast, E>,
    ) -> std::result::Result<Self, E> {
        let mut curve = Self { roll: rolls[0].clone(), points: Vec::new(), is_exact: true };
        for roll in rolls {
            let Forecast { totals, pass, success, .. } = forecast(roll)?;
            let value = roll.swept.as_ref().map_or(0, |it| it.number);
            curve.points.push(Point { value, mean: totals.mean(), pass_chance: pass.or(success) });
            curve.is_exact &= totals.is_exact();
        }
        Ok(curve)
    }

    /// The chance to pass at each number, or with none the mean.
    pub fn heights(&self, numbers: &[i64]) -> Vec<f64> {
        self.over(numbers).iter().map(|point| point.pass_chance.unwrap_or(point.mean)).collect()
    }

    fn json(&self, numbers: &[i64]) -> Value {
        json!({
            "dice": self.roll.text,
            "reading": self.roll.reading(),
            "exact": self.is_exact,
            "sweep": self.over(numbers),
        })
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
    let mut sweeps = sides.iter().filter_map(|rolls| Some(&rolls[0].swept.as_ref()?.sweep.numbers));
    let Some(first) = sweeps.next() else { return Ok(()) };
    let cause = if sweeps.any(|other| other != first) {
        "Sweeps are compared over the same numbers."
    } else if sides.iter().any(|rolls| can_pass(&rolls[0]) != can_pass(&sides[0][0])) {
        "One of these is a check and another is not, so their curves would show different things."
    } else {
        return Ok(());
    };
    let example = Example::of("odds").with("dice", "ac=10..20, d20+5 vs ac");
    Err(Error::input(cause).or_example(example.with("versus", "ac=10..20, d20 adv vs ac")))
}

/// The name that is swept, and its numbers.
pub fn swept(curves: &[Curve]) -> (&str, Vec<i64>) {
    let sweep = curves.iter().find_map(|curve| Some(&curve.roll.swept.as_ref()?.sweep));
    sweep.map_or(("", vec![0]), |sweep| (&sweep.word, sweep.numbers.clone().collect()))
}

/// Unless it `is_list`, a second curve is the rival of the first.
pub fn reply(
    curves: &[Curve],
    is_list: bool,
    warning: Option<&'static str>,
    seed: Option<&Seed>,
) -> Reply {
    let (word, numbers) = swept(curves);
    let word = shortened(word, 12);
    let is_exact = curves.iter().all(|curve| curve.is_exact);
    let are_chances = can_pass(&curves[0].roll);
    let heights = Vec::from_iter(curves.iter().map(|curve| curve.heights(&numbers)));
    let figure = |height: f64| if are_chances { percent(height) } else { decimal(height, 2) };

    let mut json = curves[0].json(&numbers);
    let mut reply = if is_list {
        json["rolls"] = curves.iter().map(|curve| curve.json(&numbers)).collect();
        let line = |(curve, heights): (&Curve, &Vec<f64>)| {
            let at = |place: usize| {
                Line::new()
                    .bold(figure(heights[place]))
                    .text(format!(" at {word} {}", numbers[place]))
            };
            let lead = list_entry(&curve.roll).text(if are_chances { "passes " } else { "mean " });
            lead.then(at(0)).text(", ").then(at(numbers.len() - 1))
        };
        Reply::public().title(list_title(curves.len())).lines(curves.iter().zip(&heights).map(line))
    } else {
        curves.iter().fold(Reply::public(), |reply, curve| heading(reply, &curve.roll))
    };
    if let ([first, second], [own, others]) = (curves, &heights[..]) {
        let leads = own.iter().zip(others).map(|(&own, &other)| lead(own, other));
        let leads = Vec::from_iter(numbers.iter().copied().zip(leads));
        reply = reply.line(crossings(&leads, [&first.roll, &second.roll], &word));
        json["crossings"] = changes_of_lead(&leads);
        if !is_list {
            json["versus"] = second.json(&numbers);
        }
    }
    json["exact"] = json!(is_exact);
    json["warnings"] = json!(Vec::from_iter(warning));
    if let Some(seed) = seed {
        json["seed"] = json!(seed.to_string());
    }
    let columns: &[&str] = match curves.len() {
        1 if are_chances => &["passes"],
        1 => &["mean"],
        count => ["first", "second", "third"].get(..count).unwrap_or_default(),
    };
    // More columns would not fit on a phone.
    if !columns.is_empty() {
        reply = reply.fixed(table(&word, columns, &numbers, &heights, figure));
    }
    let sampled = "Not exact: these are about right, counted from sample rolls.";
    let names = curves.iter().map(|curve| curve.roll.name().to_owned());
    let chart = Curves::new(&word, numbers[0], are_chances, names.zip(heights).collect());
    reply.lines((!is_exact).then(|| sampled.into())).chart(Chart::Curves(chart)).json(json)
}

fn table(
    word: &str,
    columns: &[&str],
    numbers: &[i64],
    heights: &[Vec<f64>],
    figure: impl Fn(f64) -> String,
) -> Vec<String> {
    /// The graph has the rest.
    const MAX_ROWS: usize = 20;

    let row = |number: &str, cells: Vec<String>| {
        cells.iter().fold(format!("{number:>4}"), |row, cell| format!("{row} {cell:>8}"))
    };
    let shown = (0..numbers.len()).step_by(numbers.len().div_ceil(MAX_ROWS));
    let figures = |place: usize| heights.iter().map(|curve| figure(curve[place])).collect();
    let rows = shown.map(|place| row(&numbers[place].to_string(), figures(place)));
    [row(word, columns.iter().map(ToString::to_string).collect())].into_iter().chain(rows).collect()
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
