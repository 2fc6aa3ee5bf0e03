//! Odds as CSV: a row for each total or swept number, and a column for each roll.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use super::answer::{Answer, Sides};
use super::sweep::{self, Curve};
use crate::app::reply::{Reply, Stream};
use crate::base::budget;
use crate::base::words::{counted, grouped};
use crate::chart::distribution::View;
use crate::export::spreadsheet;

/// So many numbers make a file of a few megabytes.
const MAX_ATTACHED_CELLS: usize = 200_000;

struct Columns {
    header: Vec<String>,
    numbers: Vec<i64>,
    columns: Vec<Vec<f64>>,
    /// How many rows there would be with no limit.
    all: usize,
}

impl Columns {
    fn of(answer: &Answer, view: View, most_cells: usize) -> Self {
        let header = |first: &str, names: &mut dyn Iterator<Item = &str>| {
            [first.to_owned()].into_iter().chain(names.map(String::from)).collect()
        };
        match &answer.sides {
            Sides::Curves(curves) => {
                let (word, numbers) = sweep::swept(curves);
                Self {
                    header: header(word, &mut curves.iter().map(|curve| curve.roll.name())),
                    columns: curves.iter().map(|curve| Curve::heights(curve, &numbers)).collect(),
                    all: numbers.len(),
                    numbers,
                }
            }
            Sides::Totals(sides) => {
                let odds = || sides.iter().map(|(_, forecast)| &forecast.totals);
                let mut numbers =
                    Vec::from_iter(odds().flat_map(|odds| odds.iter().map(|it| it.0)));
                numbers.sort();
                numbers.dedup();
                let all = numbers.len();
                budget::spend(100 * all);
                numbers.truncate(most_cells / sides.len());
                Self {
                    header: header("total", &mut sides.iter().map(|(roll, _)| roll.name())),
                    columns: odds().map(|odds| view.chances(odds, &numbers)).collect(),
                    numbers,
                    all,
                }
            }
        }
    }

    fn write(&self, mut out: impl Write) -> io::Result<()> {
        out.write_all(spreadsheet(vec![self.header.clone()]).as_bytes())?;
        for (row, number) in self.numbers.iter().enumerate() {
            budget::spend(200 * self.columns.len());
            write!(out, "{number}")?;
            self.columns.iter().try_for_each(|column| write!(out, ",{}", figure(column[row])))?;
            writeln!(out)?;
        }
        out.flush()
    }
}

/// To twelve digits, past which is only rounding, and with an exponent if it is tiny.
fn figure(value: f64) -> String {
    format!("{:?}", format!("{value:.11e}").parse().unwrap_or(value))
}

pub fn stream(answer: Answer, view: View) -> Stream {
    Arc::new(move |out, _| Columns::of(&answer, view, usize::MAX).write(BufWriter::new(out)))
}

pub fn attached(answer: &Answer, view: View) -> Reply {
    let columns = Columns::of(answer, view, MAX_ATTACHED_CELLS);
    let mut bytes = Vec::new();
    columns.write(&mut bytes).expect("memory can be written");
    let what = match (&answer.sides, view) {
        (Sides::Curves(_), _) => "The graph's figure at each number",
        (_, View::Exactly) => "The chance of each total",
        (_, View::AtLeast) => "The chance of each total or more",
        (_, View::AtMost) => "The chance of each total or less",
    };
    let all = counted(columns.all, "row");
    let extent = match columns.numbers.len() {
        rows if rows < columns.all => format!("the first {} of {all}", grouped(rows)),
        _ => all,
    };
    Reply::private().line(format!("{what}: {extent}.")).file("odds.csv", bytes)
}
