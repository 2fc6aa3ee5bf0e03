//! A run's count over its readings, and axes that fit any number of runs.

use plotters::style::{Color, RGBColor};
use serde::{Deserialize, Serialize};

use crate::book::{Plan, Trace};
use crate::chart::axis::Axis;
use crate::chart::canvas::{Canvas, Drawn, Point};
use crate::chart::plot::{Bounds, Plot};
use crate::chart::theme;

/// From the start: the last reading of each column, then its last, lowest and highest count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Course(Vec<[u64; 4]>);

impl Course {
    pub fn new(trace: &Trace) -> Self {
        let start = [0, trace.start(), trace.start(), trace.start()];
        let columns =
            trace.columns().iter().map(|it| [it.end.reading, it.end.count, it.low, it.high]);
        Self([start].into_iter().chain(columns).collect())
    }

    /// The last reading and its count.
    pub fn end(&self) -> (u64, u64) {
        self.0.last().map_or((0, 0), |&[reading, count, ..]| (reading, count))
    }

    pub fn points(&self, plot: &Plot) -> impl DoubleEndedIterator<Item = Point> {
        self.0.iter().map(|&[reading, count, ..]| plot.at(reading as f64, count as f64))
    }

    /// The line, and where readings share a column, the band that they cover.
    pub fn draw(&self, canvas: &Canvas, plot: &Plot, color: RGBColor) -> Drawn {
        let is_whole = self.end().0 < self.0.len() as u64;
        if !is_whole {
            let edge = |reading: u64, count: u64| plot.at(reading as f64, count as f64);
            let top = self.0.iter().map(|&[reading, _, _, high]| edge(reading, high));
            let bottom = self.0.iter().map(|&[reading, _, low, _]| edge(reading, low));
            canvas.polygon(top.chain(bottom.rev()), color)?;
        }
        let width = if self.0.len() > 200 { 1.75 } else { theme::LINE_WIDTH };
        canvas.line(self.points(plot), width, color)?;
        let spacing = plot.at(1.0, 0.0).0 - plot.inner.left;
        if is_whole && spacing >= 11.0 {
            self.points(plot).try_for_each(|point| canvas.dot(point, 4.0, color))?;
        }
        Ok(())
    }

    /// Tints what lies under the line.
    pub fn shade(&self, canvas: &Canvas, plot: &Plot, color: RGBColor) -> Drawn {
        let (right, _) = plot.at(self.end().0 as f64, 0.0);
        let floor = [(right, plot.inner.bottom), (plot.inner.left, plot.inner.bottom)];
        canvas.polygon(self.points(plot).chain(floor), color.mix(0.16))
    }
}

/// The readings and counts that a plot of runs covers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    readings: u64,
    low: u64,
    high: u64,
    is_logarithmic: bool,
}

impl Frame {
    /// Fits the courses, and the target too unless that would flatten them.
    pub fn around<'a>(plan: &Plan, courses: impl IntoIterator<Item = &'a Course>) -> Self {
        let (mut readings, mut low, mut high) = (1, plan.start(), plan.start());
        for &[reading, _, lowest, highest] in courses.into_iter().flat_map(|course| &course.0) {
            (readings, low, high) = (readings.max(reading), low.min(lowest), high.max(highest));
        }
        // Growth by a factor each reading would otherwise be a flat line and then a wall.
        let is_logarithmic = high / plan.start() > 100 * readings;
        if !is_logarithmic {
            // Zero is shown when it is near; otherwise a little room is left under the line.
            low = if low < high - low { 0 } else { low.saturating_sub((high - low) / 12 + 1) };
        }
        let is_near = |&target: &u64| target.saturating_sub(low) <= 4 * (high - low) + 6;
        high = high.max(plan.target().filter(is_near).unwrap_or(0));
        Self { readings, low, high, is_logarithmic }
    }

    pub fn holds(self, count: u64) -> bool {
        count <= self.high
    }

    pub fn caption(self) -> &'static str {
        if self.is_logarithmic { "readings (counts on a log scale)" } else { "readings" }
    }

    pub fn plot(self, bounds: Bounds) -> Plot {
        let counts = if self.is_logarithmic { Axis::logarithmic } else { Axis::whole };
        let readings = Axis::whole(0.0, self.readings as f64);
        Plot::new(bounds, readings, counts(self.low as f64, self.high as f64))
    }
}
