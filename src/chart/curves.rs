//! Up to eight curves over the same numbers, such as a sweep's.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::axis::Axis;
use super::canvas::{Canvas, Drawn, Label, Picture};
use super::labels::told_apart;
use super::plot::{Bounds, Layout, Plot};
use super::{font, theme};
use crate::base::words::{decimal, percent, shortened};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curves {
    /// The name that is swept, and its first number.
    name: String,
    first: i64,
    are_chances: bool,
    /// The name and the values of each curve.
    curves: Vec<(String, Vec<f64>)>,
    /// For curves that are no sweep.
    title: Option<String>,
    /// For curves of totals, which stop where they come to 0: how far apart their points are.
    totals_apart: Option<f64>,
}

/// The height of a line of the legend.
const LEGEND: f64 = 32.0;
/// What a name's dot takes.
const SWATCH: f64 = 26.0;

/// Many names stand in two columns.
fn columns(curves: usize) -> usize {
    if curves > 3 { 2 } else { 1 }
}

fn column_width(curves: usize) -> f64 {
    (f64::from(theme::WIDTH) - 2.0 * theme::MARGIN) / columns(curves) as f64
}

fn name_room(curves: usize) -> f64 {
    column_width(curves) - SWATCH - 10.0
}

impl Curves {
    pub const MAX: usize = theme::CURVES.len();

    pub fn new(name: &str, first: i64, are_chances: bool, curves: Vec<(String, Vec<f64>)>) -> Self {
        let drawable =
            |text: &str, fallback: String| font::drawable(&shortened(text, 70)).unwrap_or(fallback);
        let (names, values): (Vec<_>, Vec<_>) = curves.into_iter().unzip();
        let names = told_apart(&names, name_room(names.len()));
        let names = (1..).zip(names).map(|(number, name)| drawable(&name, format!("#{number}")));
        Self {
            name: drawable(name, "n".into()),
            first,
            are_chances,
            curves: names.zip(values).collect(),
            title: None,
            totals_apart: None,
        }
    }

    pub fn titled(self, title: &str) -> Self {
        Self { title: Some(title.to_owned()), ..self }
    }

    pub(super) fn of_totals(self, apart: f64) -> Self {
        Self { totals_apart: Some(apart), ..self }
    }

    fn legend_height(&self) -> f64 {
        LEGEND * self.curves.len().div_ceil(columns(self.curves.len())) as f64
    }

    /// The places of the points that are drawn.
    fn drawn(&self, values: &[f64]) -> Range<usize> {
        let is_drawn = |value: &f64| self.totals_apart.is_none() || *value > 0.0;
        let first = values.iter().position(is_drawn).unwrap_or(0);
        first..values.iter().rposition(is_drawn).map_or(0, |last| last + 1)
    }

    fn title(&self) -> String {
        let measure = if self.are_chances { "Chance to pass" } else { "Mean" };
        self.title.clone().unwrap_or_else(|| format!("{measure} for each {}", self.name))
    }
}

impl Picture for Curves {
    fn height(&self) -> u32 {
        theme::FULL_HEIGHT + self.legend_height() as u32
    }

    fn alt_text(&self) -> String {
        let figure = |value: Option<&f64>| {
            value.map_or_else(String::new, |&it| {
                if self.are_chances { percent(it) } else { decimal(it, 2) }
            })
        };
        let course = |(name, values): &(String, Vec<f64>)| {
            let values = &values[self.drawn(values)];
            let ends = [values.first(), values.last()];
            let peak = values.iter().max_by(|one, other| one.total_cmp(other));
            let peak = if ends.contains(&peak) {
                String::new()
            } else {
                format!(", and peaks at {}", figure(peak))
            };
            format!(" {name} goes from {} to {}{peak}.", figure(ends[0]), figure(ends[1]))
        };
        format!(
            "Line chart. {}.{}",
            self.title(),
            self.curves.iter().map(course).collect::<String>()
        )
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        canvas.title(&self.title())?;
        let values = self.curves.iter().flat_map(|(_, values)| values).copied();
        let low = values.clone().fold(0.0, f64::min);
        let high = values.fold(0.0, f64::max);
        let heights = if self.are_chances {
            Axis::chance((high * 1.05).min(1.0))
        } else {
            Axis::decimal(low * 1.05, high * 1.05)
        };
        let first = self.first as f64;
        let count = self.curves.first().map_or(1, |(_, values)| values.len());
        let top = Canvas::TITLE_HEIGHT + self.legend_height() + 18.0;
        let apart = self.totals_apart.unwrap_or(1.0);
        let layout = Layout {
            bounds: Bounds::below(top, canvas),
            x: Axis::whole(first - 0.3 * apart, first + (count as f64 - 0.7) * apart),
            y: heights,
            caption: Some(&self.name),
            has_y_marks: true,
        };
        let mut plot = Plot::new(canvas, layout)?;

        let curves = self.curves.len();
        for (index, ((name, values), color)) in self.curves.iter().zip(theme::CURVES).enumerate() {
            let x = theme::MARGIN + column_width(curves) * (index % columns(curves)) as f64;
            let y = Canvas::TITLE_HEIGHT + 10.0 + LEGEND * (index / columns(curves)) as f64;
            canvas.dot((x + 8.0, y), 8.0, color)?;
            let name = Label::PLAIN.face.fitted(name, name_room(curves));
            canvas.text(&name, (x + SWATCH, y), Label::PLAIN)?;
            let points = self.drawn(values).map(|step| (first + step as f64 * apart, values[step]));
            plot.line(points.clone(), theme::LINE_WIDTH, color)?;
            if count <= 40 {
                plot.dots(points, 5.0, color)?;
            }
        }
        Ok(())
    }
}
