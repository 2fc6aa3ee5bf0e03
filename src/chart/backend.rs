//! A plotters backend whose shapes tiny-skia rasterises.
//!
//! plotters' own bitmap backend overshoots at the joins of thick lines, which would draw a peak
//! higher than it was. Its coordinates are also whole numbers, so here they count eighths of a
//! pixel, and the fractions are drawn smoothly.

use std::convert::Infallible;

use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontStyle,
};
use tiny_skia::{FillRule, LineCap, LineJoin, Mask, Path, PathBuilder, Rect, Stroke, Transform};

use super::font::Face;
use super::palette::Ink;
use super::sheet::Sheet;
use super::theme;
use crate::base::budget;

/// plotters' units to a pixel.
pub const SCALE: f64 = 8.0;

/// The steps of rasterising one point of a shape's outline.
const POINT_COST: usize = 500;
/// The least room between a text and the picture's side, in pixels.
const TEXT_MARGIN: f64 = 4.0;

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

impl DrawingBackend for Sheet {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (theme::WIDTH * SCALE as u32, self.height() * SCALE as u32)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, point: BackendCoord, color: BackendColor) -> Drawn {
        self.draw_rect(point, (point.0 + SCALE as i32, point.1 + SCALE as i32), &color, true)
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        style: &S,
    ) -> Drawn {
        if style.color().alpha == 0.0 {
            return Ok(());
        }
        let points = Vec::from_iter(points);
        // The grid, the axes and their marks are crisp as rectangles.
        if let [(x0, y0), (x1, y1)] = points[..]
            && (x0 == x1 || y0 == y1)
        {
            let half = style.stroke_width() as i32 / 2;
            let top_left = (x0.min(x1) - half, y0.min(y1) - half);
            return self.draw_rect(top_left, (x0.max(x1) + half, y0.max(y1) + half), style, true);
        }
        let width = pixels(style.stroke_width());
        // Neither overshoots. On a thin line they look alike, and a bevel is far quicker.
        let line_join = if width < 2.0 { LineJoin::Bevel } else { LineJoin::Round };
        let stroke = Stroke { width, line_cap: LineCap::Round, line_join, ..Stroke::default() };
        let outline = path_through(points).and_then(|path| path.stroke(&stroke, 1.0));
        self.fill_shape(outline, style.color());
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawn {
        self.fill_shape(path_through(corners), style.color());
        Ok(())
    }

    /// Always filled, and with its edges on whole pixels.
    fn draw_rect<S: BackendStyle>(
        &mut self,
        (left, top): BackendCoord,
        (right, bottom): BackendCoord,
        style: &S,
        _: bool,
    ) -> Drawn {
        let edge = |units: i32| pixels(units).round() as usize;
        let ink = self.ink(style.color());
        self.fill(edge(left)..edge(right), edge(top)..edge(bottom), ink);
        Ok(())
    }

    /// Always filled, since no chart has a ring.
    fn draw_circle<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        radius: u32,
        style: &S,
        _: bool,
    ) -> Drawn {
        let circle = PathBuilder::from_circle(pixels(x), pixels(y), pixels(radius));
        self.fill_shape(circle, style.color());
        Ok(())
    }

    /// A text that would leave the picture, as an axis's last label may, is moved inwards.
    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        (x, y): BackendCoord,
    ) -> Drawn {
        let bold = matches!(style.style(), FontStyle::Bold);
        let face = Face { size: style.size() / SCALE, bold };
        let width = face.width(text);
        let left_of_anchor = match style.anchor().h_pos {
            HPos::Left => 0.0,
            HPos::Center => width / 2.0,
            HPos::Right => width,
        };
        let below_anchor = match style.anchor().v_pos {
            VPos::Top => face.cap_height(),
            VPos::Center => face.cap_height() / 2.0,
            VPos::Bottom => 0.0,
        };
        let last_start = f64::from(theme::WIDTH) - TEXT_MARGIN - width;
        let mut pen = (f64::from(pixels(x)) - left_of_anchor).min(last_start).max(TEXT_MARGIN);
        let baseline = (f64::from(pixels(y)) + below_anchor).round() as i32;
        let ink = self.ink(style.color());
        for character in text.chars() {
            let glyph = face.glyph(character);
            let corner = (pen.round() as i32 + glyph.left, baseline + glyph.top);
            self.stamp(corner, glyph.width, &glyph.coverage, ink);
            pen += face.advance(character);
        }
        Ok(())
    }
}

impl Sheet {
    /// Draws nothing for a shape that is empty or off the sheet.
    fn fill_shape(&mut self, shape: Option<Path>, color: BackendColor) -> Option<()> {
        let shape = shape?;
        budget::spend(POINT_COST * shape.len());
        let whole = Rect::from_xywh(0.0, 0.0, theme::WIDTH as f32, self.height() as f32)?;
        let area = shape.bounds().intersect(&whole)?.round_out()?;
        let mut mask = Mask::new(area.width(), area.height())?;
        let shift = Transform::from_translate(-area.x() as f32, -area.y() as f32);
        // The steps in the edge of a faint tint cannot be seen, and smoothing a large one is slow.
        let is_smooth = color.alpha > 0.2;
        mask.fill_path(&shape, FillRule::Winding, is_smooth, shift);
        let ink = self.ink(color);
        self.stamp((area.x(), area.y()), area.width() as usize, mask.data(), ink);
        Some(())
    }

    fn ink(&mut self, BackendColor { rgb, alpha }: BackendColor) -> Ink {
        self.palette.ink(rgb.into(), (alpha * 255.0).round() as u8)
    }
}

fn pixels(units: impl Into<f64>) -> f32 {
    (units.into() / SCALE) as f32
}

fn path_through(points: impl IntoIterator<Item = BackendCoord>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for (x, y) in points {
        if path.is_empty() {
            path.move_to(pixels(x), pixels(y));
        } else {
            path.line_to(pixels(x), pixels(y));
        }
    }
    path.finish()
}

#[cfg(test)]
mod tests {
    use plotters::style::{ShapeStyle, WHITE};

    use super::*;

    #[test]
    fn a_thick_spike_is_no_higher_than_its_point_and_half_the_pen() {
        let mut sheet = Sheet::blank(100);
        let spike = [(49, 90), (50, 30), (51, 90)].map(|(x, y)| (x * 8, y * 8));
        let pen = ShapeStyle { stroke_width: 4 * 8, ..WHITE.into() };
        sheet.draw_path(spike, &pen).unwrap();
        let first_inked = sheet.pixels.iter().position(|&pixel| pixel > 0).unwrap();
        assert_eq!(first_inked / theme::WIDTH as usize, 28);
    }
}
