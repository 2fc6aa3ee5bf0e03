//! A plotters backend that draws on a [`Sheet`].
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

use super::font::Face;
use super::palette::Ink;
use super::sheet::Sheet;
use super::stencil::{Point, Stencil};

/// Virtual units to a pixel.
pub const SCALE: f64 = 8.0;

pub struct SheetBackend<'a>(pub &'a mut Sheet);

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

impl DrawingBackend for SheetBackend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        let (width, height) = self.0.size();
        (width * SCALE as u32, height * SCALE as u32)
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
        let radius = pixels(style.stroke_width()) / 2.0;
        self.shape(Stencil::near(&in_pixels(points), radius, self.0.size()), style)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawn {
        // The steps in the edge of a faint tint cannot be seen, and smoothing a large one is slow.
        let is_smooth = style.color().alpha > 0.2;
        self.shape(Stencil::polygon(&in_pixels(corners), is_smooth, self.0.size()), style)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        (left, top): BackendCoord,
        (right, bottom): BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawn {
        if !fill {
            return self.draw_path(
                [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)],
                style,
            );
        }
        let ink = self.ink(style.color());
        self.0.fill(pixels(left)..pixels(right), pixels(top)..pixels(bottom), ink);
        Ok(())
    }

    /// Always filled, since no chart has a ring.
    fn draw_circle<S: BackendStyle>(
        &mut self,
        center: BackendCoord,
        radius: u32,
        style: &S,
        _: bool,
    ) -> Drawn {
        self.shape(Stencil::near(&in_pixels([center]), pixels(radius), self.0.size()), style)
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
        let ink = self.ink(style.color());
        for character in text.chars() {
            let glyph = face.glyph(character);
            let corner = (pen.round() as i32 + glyph.left, baseline.round() as i32 + glyph.top);
            self.0.stamp(corner, glyph.width, &glyph.coverage, ink);
            pen += face.advance(character);
        }
        Ok(())
    }
}

impl SheetBackend<'_> {
    fn shape(&mut self, stencil: Option<Stencil>, style: &impl BackendStyle) -> Drawn {
        if let Some(Stencil { area, mask }) = stencil {
            let ink = self.ink(style.color());
            self.0.stamp((area.x(), area.y()), area.width() as usize, mask.data(), ink);
        }
        Ok(())
    }

    fn ink(&mut self, BackendColor { rgb, alpha }: BackendColor) -> Ink {
        self.0.palette.ink(rgb.into(), (alpha * 255.0).round() as u8)
    }
}

fn pixels(units: impl Into<f64>) -> f32 {
    (units.into() / SCALE) as f32
}

fn in_pixels(points: impl IntoIterator<Item = BackendCoord>) -> Vec<Point> {
    points.into_iter().map(|(x, y)| (pixels(x), pixels(y))).collect()
}

#[cfg(test)]
mod tests {
    use plotters::style::{ShapeStyle, WHITE};

    use super::*;

    #[test]
    fn a_thick_spike_is_no_higher_than_its_point_and_half_the_pen() {
        let mut sheet = Sheet::blank(100).unwrap();
        let spike = [(49, 90), (50, 30), (51, 90)].map(|(x, y)| (x * 8, y * 8));
        let pen = ShapeStyle { stroke_width: 4 * 8, ..WHITE.into() };
        SheetBackend(&mut sheet).draw_path(spike, &pen).unwrap();
        let first_inked = sheet.pixels.iter().position(|&pixel| pixel > 0).unwrap();
        assert_eq!(first_inked / 801, 28);
    }
}
