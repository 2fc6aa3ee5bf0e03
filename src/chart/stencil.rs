//! How much of each pixel a shape covers.

use tiny_skia::{FillRule, IntRect, Mask, PathBuilder, Rect, Transform};

pub type Point = (f32, f32);

/// The part of a sheet that a shape reaches.
pub struct Stencil {
    pub area: IntRect,
    pub mask: Mask,
}

impl Stencil {
    /// `None` if none of it is on the sheet.
    fn around(points: &[Point], margin: f32, (width, height): (u32, u32)) -> Option<Self> {
        let bounds = Rect::from_points(&Vec::from_iter(points.iter().map(|&it| it.into())))?;
        let sheet = Rect::from_xywh(0.0, 0.0, width as f32, height as f32)?;
        let area = bounds.outset(margin, margin)?.intersect(&sheet)?.round_out()?;
        Some(Self { area, mask: Mask::new(area.width(), area.height())? })
    }

    pub fn polygon(corners: &[Point], is_smooth: bool, sheet: (u32, u32)) -> Option<Self> {
        let (mut stencil, mut path) = (Self::around(corners, 0.0, sheet)?, PathBuilder::new());
        path.move_to(corners[0].0, corners[0].1);
        corners[1..].iter().for_each(|&(x, y)| path.line_to(x, y));
        let shift = Transform::from_translate(-stencil.area.x() as f32, -stencil.area.y() as f32);
        stencil.mask.fill_path(&path.finish()?, FillRule::Winding, is_smooth, shift);
        Some(stencil)
    }

    /// All that is within `radius` of a line, or of a lone point.
    ///
    /// Measuring each pixel's distance is several times quicker than filling the line's outline.
    pub fn near(points: &[Point], radius: f32, sheet: (u32, u32)) -> Option<Self> {
        let reach = radius + 0.5;
        let mut stencil = Self::around(points, reach, sheet)?;
        // From the middle of the stencil's first pixel.
        let (left, top) = (stencil.area.x() as f32 + 0.5, stencil.area.y() as f32 + 0.5);
        let mut points = points.iter().map(|&(x, y)| (x - left, y - top)).peekable();
        while let Some(from) = points.next() {
            stencil.add_segment(from, points.peek().copied().unwrap_or(from), reach);
        }
        Some(stencil)
    }

    fn add_segment(&mut self, (x0, y0): Point, (x1, y1): Point, reach: f32) {
        let (width, height) = (self.area.width() as usize, self.area.height() as usize);
        let (dx, dy) = (x1 - x0, y1 - y0);
        let inverse_square = (dx * dx + dy * dy).max(f32::MIN_POSITIVE).recip();
        let pixels_near = |a: f32, b: f32, size: usize| {
            ((a.min(b) - reach + 1.0) as usize).min(size)
                ..((a.max(b) + reach + 1.0) as usize).min(size)
        };
        for row in pixels_near(y0, y1, height) {
            let down = row as f32 - y0;
            // Only the stretch of the segment that passes within reach of this row matters.
            let x_at = |down: f32| x0 + dx * (down / dy).clamp(0.0, 1.0);
            let (a, b) =
                if dy == 0.0 { (x0, x1) } else { (x_at(down - reach), x_at(down + reach)) };
            let columns = pixels_near(a, b, width);
            let coverages = &mut self.mask.data_mut()[row * width..][columns.clone()];
            for (column, coverage) in columns.zip(coverages) {
                let across = column as f32 - x0;
                let along = ((across * dx + down * dy) * inverse_square).clamp(0.0, 1.0);
                let (x, y) = (across - along * dx, down - along * dy);
                // The cast stops at 0 and at 255.
                *coverage = (*coverage).max(((reach - (x * x + y * y).sqrt()) * 255.0) as u8);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    #[test]
    fn a_line_covers_its_length_times_its_width_and_its_round_ends() {
        for (end, length) in
            [((20.0, 20.0), 0.0), ((70.0, 20.0), 50.0), ((20.0, 70.0), 50.0), ((50.0, 60.0), 50.0)]
        {
            let stencil = Stencil::near(&[(20.0, 20.0), end], 4.0, (100, 100)).unwrap();
            let covered: f32 = stencil.mask.data().iter().map(|&it| f32::from(it) / 255.0).sum();
            assert!((covered - (length * 8.0 + PI * 16.0)).abs() < 1.5, "{end:?}: {covered}");
        }
    }

    #[test]
    fn what_leaves_the_sheet_is_cut_off() {
        let across = Stencil::near(&[(-500.0, 5.0), (500.0, 5.0)], 1.0, (10, 10)).unwrap();
        assert_eq!(across.mask.data().iter().filter(|&&it| it == 255).count(), 20);
        assert!(Stencil::near(&[(50.0, 50.0)], 4.0, (10, 10)).is_none());
        assert!(Stencil::polygon(&[], true, (10, 10)).is_none());
    }
}
