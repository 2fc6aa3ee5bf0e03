//! A gridded region of a canvas with two axes, and the way from values to pixels.

use super::axis::Axis;
use super::canvas::{Canvas, Drawn, Label, Point};
use super::theme;

/// Edges in pixels.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Bounds {
    /// The canvas from `top` down, less its margins.
    pub fn below(top: f64, canvas: &Canvas) -> Self {
        Self {
            left: theme::MARGIN,
            top,
            right: canvas.width - theme::MARGIN,
            bottom: canvas.height - 10.0,
        }
    }
}

pub struct Plot {
    /// Where the data go: the bounds given, less the room for the marks' labels.
    pub inner: Bounds,
    x: Axis,
    y: Axis,
    y_ticks: Vec<(f64, String)>,
}

/// The height of a line of labels.
pub const LABEL_HEIGHT: f64 = 32.0;
const GAP: f64 = 10.0;

impl Plot {
    /// Lays out a plot with labelled marks on both axes.
    pub fn new(bounds: Bounds, x: Axis, y: Axis) -> Self {
        let y_ticks = y.ticks(((bounds.bottom - bounds.top) / 56.0).max(3.0) as usize);
        let left = (bounds.left + widest(&y_ticks) + GAP).round();
        Self { y_ticks, ..Self::without_y_marks(Bounds { left, ..bounds }, x, y) }
    }

    /// Lays out a plot whose heights are only compared with each other.
    pub fn without_y_marks(bounds: Bounds, x: Axis, y: Axis) -> Self {
        let inner = Bounds { bottom: bounds.bottom - LABEL_HEIGHT, ..bounds };
        Self { inner, x, y, y_ticks: Vec::new() }
    }

    /// The pixel for a pair of values. Values off an axis are held at its end.
    pub fn at(&self, x: f64, y: f64) -> Point {
        let Bounds { left, top, right, bottom } = self.inner;
        (left + (right - left) * self.x.position(x), bottom - (bottom - top) * self.y.position(y))
    }

    /// Draws the grid and the marks. Call it before drawing the data.
    pub fn draw_axes(&self, canvas: &Canvas) -> Drawn {
        let Bounds { left, right, bottom, .. } = self.inner;
        for (value, text) in &self.y_ticks {
            let y = self.at(0.0, *value).1.round();
            canvas.rectangle((left, y), (right, y + 1.0), theme::GRID)?;
            canvas.text(text, (left - GAP, y), Label::FAINT.right_aligned())?;
        }
        canvas.rectangle((left, bottom), (right, bottom + 2.0), theme::MUTED)?;
        for (value, text) in self.x_ticks() {
            let x = self.at(value, 0.0).0.round();
            canvas.rectangle((x - 1.0, bottom), (x + 1.0, bottom + 7.0), theme::MUTED)?;
            let half = Label::FAINT.face.width(&text) / 2.0 + 4.0;
            let on_canvas = x.max(half).min(canvas.width - half);
            canvas.text(&text, (on_canvas, bottom + 22.0), Label::FAINT.centered())?;
        }
        Ok(())
    }

    /// As many marks as leave their labels clear of each other, even when one at the edge of the
    /// picture is moved inwards.
    fn x_ticks(&self) -> Vec<(f64, String)> {
        let are_clear = |ticks: &Vec<(f64, String)>| {
            let needed = widest(ticks) * 1.5 + GAP;
            let x = |tick: &(f64, String)| self.at(tick.0, 0.0).0;
            ticks.windows(2).all(|pair| x(&pair[1]) - x(&pair[0]) >= needed)
        };
        (1..=12).rev().map(|most| self.x.ticks(most)).find(are_clear).unwrap_or_default()
    }
}

fn widest(ticks: &[(f64, String)]) -> f64 {
    ticks.iter().map(|(_, text)| Label::FAINT.face.width(text)).fold(0.0, f64::max)
}
