//! A plotters chart on a part of a canvas, in the product's one style.

use plotters::coord::cartesian::Cartesian2d;
use plotters::element::{Circle, Polygon, Rectangle};
use plotters::prelude::{AreaSeries, ChartBuilder, ChartContext, LineSeries};
use plotters::series::DashedLineSeries;
use plotters::style::{Color, RGBAColor, RGBColor, TRANSPARENT};

use super::axis::Axis;
use super::backend::SCALE;
use super::canvas::{Canvas, Drawn, Label, Point, pen, units};
use super::sheet::Sheet;
use super::{ChartError, theme};

/// The room under a plot for the labels of its marks, and under those for its caption.
const LABEL_HEIGHT: f64 = 32.0;
const CAPTION_HEIGHT: f64 = 28.0;
/// plotters sets a caption on the lowest edge of its room, and letters hang below that.
const DESCENT: f64 = 5.0;
/// plotters puts a label twice this far from its axis.
const MARK_LENGTH: f64 = 7.0;
const LABEL_GAP: f64 = 10.0;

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

/// What a plot is laid out from.
pub struct Layout<'a> {
    pub bounds: Bounds,
    pub x: Axis,
    pub y: Axis,
    /// What the horizontal axis counts.
    pub caption: Option<&'a str>,
    /// False where heights are only compared with each other.
    pub has_y_marks: bool,
}

/// Its methods take values, and hold any that are off an axis at its end.
pub struct Plot {
    chart: ChartContext<'static, Sheet, Cartesian2d<Axis, Axis>>,
    /// Where the data go: the layout's bounds, less the room for labels.
    pub inner: Bounds,
}

/// One of a row of bars, which share a plot's width equally.
pub struct Bar {
    pub place: usize,
    pub height: f64,
    pub color: RGBColor,
    /// Which of the bars that stand side by side in its place it is.
    pub set: usize,
}

impl Plot {
    /// Draws the grid, the marks and the caption.
    pub fn new(canvas: &Canvas, layout: Layout) -> Result<Self, ChartError> {
        let Layout { bounds, x, mut y, caption, has_y_marks } = layout;
        let x_label_room = LABEL_HEIGHT + caption.map_or(0.0, |_| CAPTION_HEIGHT);
        let mut y_label_room = 0.0;
        if has_y_marks {
            y = y.with_marks(((bounds.bottom - bounds.top) / 56.0).max(3.0) as usize);
            y_label_room = (widest_label(y) + LABEL_GAP).round();
        }
        let left = bounds.left + y_label_room;
        let inner = Bounds { left, bottom: bounds.bottom - x_label_room, ..bounds };

        let mut chart = ChartBuilder::on(&canvas.area)
            .margin_left(units(bounds.left))
            .margin_top(units(bounds.top))
            .margin_right(units(canvas.width - bounds.right))
            .margin_bottom(units(canvas.height - bounds.bottom + DESCENT))
            .x_label_area_size(units(x_label_room - DESCENT))
            .y_label_area_size(units(y_label_room))
            .build_cartesian_2d(with_clear_labels(x, inner.right - inner.left), y)?;
        // One at a time, since only the horizontal axis is drawn as a line.
        chart
            .configure_mesh()
            .disable_x_mesh()
            .disable_x_axis()
            .bold_line_style(pen(theme::GRID, 1.0))
            .axis_style(TRANSPARENT)
            .label_style(Label::FAINT.style())
            .set_all_tick_mark_size(units(LABEL_GAP / 2.0))
            .draw()?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_mesh()
            .disable_y_axis()
            .axis_style(pen(theme::MUTED, 2.0))
            .label_style(Label::FAINT.style())
            .set_all_tick_mark_size(units(MARK_LENGTH));
        if let Some(caption) = caption {
            mesh.x_desc(caption);
        }
        mesh.draw()?;
        Ok(Self { chart, inner })
    }

    /// The pixel for a pair of values.
    pub fn at(&self, values: Point) -> Point {
        let (x, y) = self.chart.backend_coord(&values);
        (f64::from(x) / SCALE, f64::from(y) / SCALE)
    }

    pub fn line(
        &mut self,
        points: impl IntoIterator<Item = Point>,
        width: f64,
        color: impl Color,
    ) -> Drawn {
        self.chart.draw_series(LineSeries::new(points, pen(color, width)))?;
        Ok(())
    }

    /// A dashed line from side to side.
    pub fn level(&mut self, height: f64, color: RGBColor) -> Drawn {
        let across = self.chart.x_range();
        let ends = [(across.start, height), (across.end, height)];
        let dashes = DashedLineSeries::new(ends, units(7.0), units(7.0), pen(color, 2.0));
        self.chart.draw_series(dashes)?;
        Ok(())
    }

    pub fn dots(
        &mut self,
        points: impl IntoIterator<Item = Point>,
        radius: f64,
        color: RGBColor,
    ) -> Drawn {
        let dot = |point| Circle::new(point, units(radius), color.filled());
        self.chart.draw_series(points.into_iter().map(dot))?;
        Ok(())
    }

    /// Tints all that lies under a line.
    pub fn area(&mut self, line: impl IntoIterator<Item = Point>, tint: RGBAColor) -> Drawn {
        let floor = self.chart.y_range().start;
        self.chart.draw_series(AreaSeries::new(line, floor, tint))?;
        Ok(())
    }

    /// Fills what lies between two lines.
    pub fn band(&mut self, lower: &[Point], upper: &[Point], color: impl Color) -> Drawn {
        let outline: Vec<_> = lower.iter().chain(upper.iter().rev()).copied().collect();
        self.chart.draw_series([Polygon::new(outline, color)])?;
        Ok(())
    }

    /// Bars in so many places, with so many sets in each. However low, each keeps a sliver.
    ///
    /// Places are counted and not read off the axis, since past 2⁵³ that cannot tell them apart.
    pub fn bars(&self, places: usize, sets: usize, bars: impl IntoIterator<Item = Bar>) -> Drawn {
        let heights = self.chart.y_range();
        let sliver = heights.end * 2.0 / (self.inner.bottom - self.inner.top);
        let width = (self.inner.right - self.inner.left) / places as f64;
        let gap = (width * 0.07).round();
        let hairline = f64::from(gap == 0.0 && width >= 4.0);

        let rectangle = |Bar { place, height, color, set }| {
            let edge = |set: usize| place as f64 + set as f64 / sets as f64;
            let corners = [(edge(set), 0.0), (edge(set + 1), height.max(sliver))];
            let left = if set == 0 { gap } else { 0.0 };
            let right = if set + 1 == sets { gap + hairline } else { 0.0 };
            let mut rectangle = Rectangle::new(corners, color.filled());
            rectangle.set_margin(0, 0, units(left).unsigned_abs(), units(right).unsigned_abs());
            rectangle
        };
        ChartBuilder::on(&self.chart.plotting_area().strip_coord_spec())
            .build_cartesian_2d(0.0..places as f64, heights)?
            .draw_series(bars.into_iter().map(rectangle))?;
        Ok(())
    }
}

/// The axis with as many marks as leave their labels clear of each other, even when one at the
/// edge of the picture is moved inwards.
fn with_clear_labels(axis: Axis, length: f64) -> Axis {
    let is_clear = |axis: &Axis| {
        let needed = widest_label(*axis) * 1.5 + LABEL_GAP;
        let distance = |&[a, b]: &[f64; 2]| (axis.position(b) - axis.position(a)) * length;
        axis.marks().array_windows().all(|pair| distance(pair) >= needed)
    };
    (1..=12).rev().map(|most| axis.with_marks(most)).find(is_clear).unwrap_or(axis)
}

fn widest_label(axis: Axis) -> f64 {
    let widths = axis.marks().into_iter().map(|mark| Label::FAINT.face.width(&axis.label(mark)));
    widths.fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chart::canvas::render;

    #[test]
    fn both_axes_are_labelled() {
        let mut inner = None;
        let draw = |canvas: &Canvas| {
            let layout = Layout {
                bounds: Bounds::below(20.0, canvas),
                x: Axis::whole(0.0, 10.0),
                y: Axis::chance(1.0),
                caption: None,
                has_y_marks: true,
            };
            inner = Some(Plot::new(canvas, layout)?.inner);
            Ok(())
        };
        let pixels = render(300, draw).unwrap().pixels;

        let text = theme::COLORS.iter().position(|&color| color == theme::FAINT_TEXT).unwrap();
        let of_text = (0..pixels.len()).filter(|&at| usize::from(pixels[at]) == text);
        let places: Vec<_> = of_text.map(|at| ((at % 800) as f64, (at / 800) as f64)).collect();
        let Bounds { left, bottom, .. } = inner.unwrap();
        assert!(places.iter().any(|&(x, y)| x < left && y < bottom));
        assert!(places.iter().any(|&(x, y)| x > left && y > bottom));
    }
}
