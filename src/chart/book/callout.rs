//! Labels beside points of a plot, each put where it hides the least.

use plotters::style::{Color, RGBColor};

use crate::base::words::grouped;
use crate::chart::canvas::{Canvas, Drawn, Label, Point};
use crate::chart::plot::{Bounds, Plot};
use crate::chart::{ChartError, theme};

/// The room that a plot must leave above itself, for the label of a point on its top edge.
pub const HEADROOM: f64 = 46.0;
const HEIGHT: f64 = 30.0;
const PADDING: f64 = 6.0;
/// From a point to its label.
const GAP: f64 = 13.0;

pub struct Callouts<'a> {
    canvas: &'a Canvas,
    room: Bounds,
    /// Places on the data, which a label should not cover.
    data: Vec<Point>,
    /// Labels and markers, which it must not.
    taken: Vec<Bounds>,
}

impl<'a> Callouts<'a> {
    /// For a plot that shows the line through `points`.
    pub fn new(canvas: &'a Canvas, plot: &Plot, points: impl Iterator<Item = Point>) -> Self {
        let Bounds { left, top, bottom, .. } = plot.inner;
        let room = Bounds { left, top: top - HEADROOM, right: canvas.width - 6.0, bottom };
        let mut callouts = Self { canvas, room, data: Vec::new(), taken: Vec::new() };
        let points: Vec<_> = points.map(|point| plot.at(point)).collect();
        points.array_windows().for_each(|&[from, to]| callouts.avoid(from, to));
        callouts
    }

    /// Draws the target as a dashed line across the plot. Returns where its label may go.
    pub fn target_line(&mut self, plot: &mut Plot, target: u64) -> Result<[Point; 2], ChartError> {
        plot.level(target as f64, theme::GREEN)?;
        let (_, y) = plot.at((0.0, target as f64));
        let ends = [(plot.inner.left, y), (plot.inner.right, y)];
        self.avoid(ends[0], ends[1]);
        Ok(ends)
    }

    /// Labels the target at one end of its line, or in a corner if it is far off the plot.
    pub fn target_label(&mut self, target: u64, line: Option<[Point; 2]>) -> Drawn {
        let text = format!("target {}", grouped(target));
        let Bounds { left, top, right, bottom } = self.room;
        match line {
            Some(ends) => self.label(&text, &ends, theme::GREEN),
            None => {
                let corners = [top + HEADROOM, bottom].map(|y| [(right, y), (left, y)]);
                self.label(&format!("↑ {text}"), corners.as_flattened(), theme::GREEN)
            }
        }
    }

    pub fn marker(&mut self, (x, y): Point, color: RGBColor) -> Drawn {
        const RADIUS: f64 = 9.5;
        self.taken.push(Bounds {
            left: x - RADIUS,
            top: y - RADIUS,
            right: x + RADIUS,
            bottom: y + RADIUS,
        });
        self.canvas.dot((x, y), RADIUS, color.mix(0.25))?;
        self.canvas.dot((x, y), 6.5, color)
    }

    /// Writes `text` beside one of the `anchors`.
    pub fn label(&mut self, text: &str, anchors: &[Point], color: RGBColor) -> Drawn {
        let style = Label::PLAIN.bold().colored(color);
        let text = style.face.fitted(text, self.room.right - self.room.left - 2.0 * PADDING);
        let width = style.face.width(&text) + 2.0 * PADDING;

        let above = -GAP - HEIGHT;
        let level = -HEIGHT / 2.0;
        let below = GAP;
        let centred = -width / 2.0;
        let before = -GAP - width;
        let after = GAP;
        let offsets = [
            (centred, above),
            (after, level),
            (before, level),
            (after, above),
            (before, above),
            (centred, below),
            (after, below),
            (before, below),
            (centred, above - HEIGHT),
            (centred, below + HEIGHT),
            (before - HEIGHT, level),
            (centred, above - 2.0 * HEIGHT),
        ];
        let places = anchors.iter().flat_map(|&(x, y)| offsets.map(|(dx, dy)| (x + dx, y + dy)));
        let boxes = places.map(|corner| self.within_room(corner, width));
        let Some(best) = boxes.min_by_key(|place| self.harm(place)) else { return Ok(()) };

        self.taken.push(best);
        let backing = theme::BACKGROUND.mix(0.8);
        self.canvas.rectangle((best.left, best.top), (best.right, best.bottom), backing)?;
        self.canvas.text(&text, (best.left + PADDING, best.top + HEIGHT / 2.0), style)
    }

    fn avoid(&mut self, from: Point, to: Point) {
        let steps = ((to.0 - from.0).hypot(to.1 - from.1) / 6.0).ceil().max(1.0);
        let parts = (0..steps as u32).map(|step| f64::from(step) / steps);
        self.data
            .extend(parts.map(|t| (from.0 + (to.0 - from.0) * t, from.1 + (to.1 - from.1) * t)));
    }

    fn within_room(&self, (x, y): Point, width: f64) -> Bounds {
        let left = x.min(self.room.right - width).max(self.room.left).round();
        let top = y.min(self.room.bottom - HEIGHT - 2.0).max(self.room.top).round();
        Bounds { left, top, right: left + width, bottom: top + HEIGHT }
    }

    /// The labels and markers that a label here would cover, and then the data.
    fn harm(&self, place: &Bounds) -> (usize, usize) {
        let Bounds { left, top, right, bottom } = *place;
        let overlaps = |bounds: &&Bounds| {
            bounds.left < right && left < bounds.right && bounds.top < bottom && top < bounds.bottom
        };
        let is_covered = |(x, y): &&Point| (left..right).contains(x) && (top..bottom).contains(y);
        (self.taken.iter().filter(overlaps).count(), self.data.iter().filter(is_covered).count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chart::axis::Axis;
    use crate::chart::canvas::render;
    use crate::chart::plot::Layout;

    #[test]
    fn a_far_targets_label_leaves_a_crowded_top_alone() {
        let draw = |canvas: &Canvas| {
            let layout = Layout {
                bounds: Bounds::below(100.0, canvas),
                x: Axis::whole(0.0, 40.0),
                y: Axis::whole(0.0, 10.0),
                caption: None,
                has_y_marks: true,
            };
            let plot = Plot::new(canvas, layout)?;
            let zigzag = (0..=40).map(|x| (x.into(), if x % 2 == 0 { 10.0 } else { 5.0 }));
            let mut callouts = Callouts::new(canvas, &plot, zigzag);
            let peak = "peak 1,000,000,037 at reading 469";
            callouts.label(peak, &[plot.at((20.0, 10.0))], theme::GOLD)?;
            callouts.target_label(1_000_000_000_000_000, None)?;
            let place = callouts.taken.pop().unwrap();
            assert_eq!(callouts.harm(&place), (0, 0));
            Ok(())
        };
        render(theme::FULL_HEIGHT, draw).unwrap();
    }
}
