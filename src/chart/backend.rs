//! A plotters backend over tiny-skia.
//!
//! plotters' own bitmap backend overshoots at the joins of thick lines, which would draw a peak
//! higher than it was. Its coordinates are also whole numbers, so here they count eighths of a
//! pixel, and tiny-skia draws the fractions smoothly.

use std::convert::Infallible;

use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontStyle,
};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform};

use super::font::{Face, Glyph};

/// Virtual units to a pixel.
pub const SCALE: f64 = 8.0;

pub struct SkiaBackend<'a>(pub &'a mut Pixmap);

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

impl DrawingBackend for SkiaBackend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (self.0.width() * SCALE as u32, self.0.height() * SCALE as u32)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, point: BackendCoord, color: BackendColor) -> Drawn {
        self.draw_rect(point, (point.0 + 1, point.1 + 1), &color, true)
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
        self.shape(polyline(points), style, false)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawn {
        self.shape(polyline(corners), style, true)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        (left, top): BackendCoord,
        (right, bottom): BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawn {
        let [left, top, right, bottom] = [left, top, right, bottom].map(pixels);
        let Some(rect) = Rect::from_ltrb(left, top, right, bottom) else { return Ok(()) };
        if fill && [left, top, right, bottom].iter().all(|edge| edge.fract() == 0.0) {
            // On the pixel grid there is nothing to smooth, and a plain fill is far quicker.
            let paint = Paint { anti_alias: false, ..paint(style.color()) };
            self.0.fill_rect(rect, &paint, Transform::identity(), None);
            return Ok(());
        }
        let mut path = PathBuilder::new();
        path.push_rect(rect);
        self.shape(path, style, fill)
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        radius: u32,
        style: &S,
        fill: bool,
    ) -> Drawn {
        let mut path = PathBuilder::new();
        path.push_circle(pixels(x), pixels(y), pixels(radius));
        self.shape(path, style, fill)
    }

    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        (x, y): BackendCoord,
    ) -> Drawn {
        let face =
            Face { size: style.size() / SCALE, bold: matches!(style.style(), FontStyle::Bold) };
        let mut pen = f64::from(pixels(x))
            - match style.anchor().h_pos {
                HPos::Left => 0.0,
                HPos::Center => face.width(text) / 2.0,
                HPos::Right => face.width(text),
            };
        let baseline = f64::from(pixels(y))
            + match style.anchor().v_pos {
                VPos::Top => face.cap_height(),
                VPos::Center => face.cap_height() / 2.0,
                VPos::Bottom => 0.0,
            };
        for character in text.chars() {
            let origin = (pen.round() as i32, baseline.round() as i32);
            self.stamp(&face.glyph(character), origin, style.color());
            pen += face.advance(character);
        }
        Ok(())
    }
}

impl SkiaBackend<'_> {
    fn shape(&mut self, path: PathBuilder, style: &impl BackendStyle, fill: bool) -> Drawn {
        let Some(path) = path.finish() else { return Ok(()) };
        let paint = paint(style.color());
        if fill {
            self.0.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        } else {
            let stroke = Stroke {
                width: pixels(style.stroke_width()),
                line_cap: LineCap::Round,
                line_join: LineJoin::Round,
                ..Stroke::default()
            };
            self.0.stroke_path(&path, &paint, &stroke, Transform::identity(), None);
        }
        Ok(())
    }

    /// Blends a glyph into the picture, which is opaque.
    fn stamp(&mut self, glyph: &Glyph, origin: (i32, i32), color: BackendColor) {
        let (width, height) = (self.0.width() as i32, self.0.height() as i32);
        let data = self.0.data_mut();
        let rows = glyph.coverage.chunks(glyph.width.max(1));
        for (row, y) in rows.zip(origin.1 + glyph.top..) {
            for (&ink, x) in row.iter().zip(origin.0 + glyph.left..) {
                if ink == 0 || x < 0 || x >= width || y < 0 || y >= height {
                    continue;
                }
                let (at, ink) = ((y * width + x) as usize * 4, u16::from(ink));
                let blend = |under: u8, over: u8| {
                    ((u16::from(under) * (255 - ink) + u16::from(over) * ink) / 255) as u8
                };
                data[at] = blend(data[at], color.rgb.0);
                data[at + 1] = blend(data[at + 1], color.rgb.1);
                data[at + 2] = blend(data[at + 2], color.rgb.2);
            }
        }
    }
}

fn pixels(units: impl Into<f64>) -> f32 {
    (units.into() / SCALE) as f32
}

fn paint(BackendColor { rgb: (red, green, blue), alpha }: BackendColor) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (alpha * 255.0).round() as u8);
    paint
}

fn polyline(points: impl IntoIterator<Item = BackendCoord>) -> PathBuilder {
    let mut path = PathBuilder::new();
    for (x, y) in points {
        if path.is_empty() {
            path.move_to(pixels(x), pixels(y));
        } else {
            path.line_to(pixels(x), pixels(y));
        }
    }
    path
}

#[cfg(test)]
mod tests {
    use plotters::style::{ShapeStyle, WHITE};

    use super::*;

    #[test]
    fn a_thick_spike_is_no_higher_than_its_point_and_half_the_pen() {
        let mut pixmap = Pixmap::new(100, 100).unwrap();
        let spike = [(49, 90), (50, 30), (51, 90)].map(|(x, y)| (x * 8, y * 8));
        let pen = ShapeStyle { stroke_width: 4 * 8, ..WHITE.into() };
        SkiaBackend(&mut pixmap).draw_path(spike, &pen).unwrap();
        let first_inked = pixmap.pixels().iter().position(|pixel| pixel.alpha() > 0).unwrap();
        assert_eq!(first_inked / 100, 28);
    }
}
