//! The pixels under a canvas, and their encoding as a PNG.
//!
//! A pixel is one byte. On tiny-skia's own `Pixmap`, which has four, a command takes 1.5 times its
//! reference in CPU, which is over the floor in docs/performance.md.

use std::ops::Range;

use png::DeflateCompression;

use super::palette::{Ink, Palette};
use super::{ChartError, theme};

const WIDTH: usize = theme::WIDTH as usize;

pub struct Sheet {
    /// The number of each pixel's colour in the palette.
    pub pixels: Vec<u8>,
    pub palette: Palette,
}

impl Sheet {
    pub fn blank(height: u32) -> Self {
        Self { pixels: vec![Palette::BACKGROUND; WIDTH * height as usize], palette: Palette::new() }
    }

    pub fn height(&self) -> u32 {
        (self.pixels.len() / WIDTH) as u32
    }

    /// Inks through a mask, whose rows of `width` say how much of each pixel is covered.
    pub fn stamp(&mut self, (left, top): (i32, i32), width: usize, mask: &[u8], ink: Ink) {
        const STRIDE: usize = 32;

        let first_column = (left.max(0) as usize).min(WIDTH);
        let columns_cut = (left.min(0).unsigned_abs() as usize).min(width);
        let rows = self.pixels.chunks_mut(WIDTH).skip(top.max(0) as usize);
        let mask_rows = mask.chunks(width.max(1)).skip(top.min(0).unsigned_abs() as usize);
        for (row, mask_row) in rows.zip(mask_rows) {
            let stretches = row[first_column..].chunks_mut(STRIDE);
            for (pixels, coverages) in stretches.zip(mask_row[columns_cut..].chunks(STRIDE)) {
                // Most of a line's mask is empty.
                if coverages == [0; STRIDE] {
                    continue;
                }
                // And most of an area's is full, over one colour.
                if coverages == [u8::MAX; STRIDE] && *pixels == [pixels[0]; STRIDE] {
                    pixels.fill(self.palette.mix(pixels[0], ink, u8::MAX));
                    continue;
                }
                for (pixel, &coverage) in pixels.iter_mut().zip(coverages) {
                    *pixel = self.palette.mix(*pixel, ink, coverage);
                }
            }
        }
    }

    pub fn fill(&mut self, columns: Range<usize>, rows: Range<usize>, ink: Ink) {
        let columns = columns.start.min(WIDTH)..columns.end.max(columns.start).min(WIDTH);
        for row in self.pixels.chunks_mut(WIDTH).take(rows.end).skip(rows.start) {
            let pixels = &mut row[columns.clone()];
            if self.palette.is_opaque(ink) {
                pixels.fill(self.palette.mix(Palette::BACKGROUND, ink, u8::MAX));
            } else {
                pixels.iter_mut().for_each(|pixel| *pixel = self.palette.mix(*pixel, ink, u8::MAX));
            }
        }
    }

    /// The quickest setting, unless the picture is so empty that its file would be far too large.
    pub fn quick_png(&self) -> Result<Vec<u8>, ChartError> {
        const SPARSE_BYTES_A_ROW: usize = 28;

        let png = self.encoded(DeflateCompression::FdeflateUltraFast)?;
        if png.len() < SPARSE_BYTES_A_ROW * self.height() as usize {
            return self.small_png();
        }
        Ok(png)
    }

    /// About half the size, in three times as long.
    pub fn small_png(&self) -> Result<Vec<u8>, ChartError> {
        self.encoded(DeflateCompression::Level(2))
    }

    fn encoded(&self, compression: DeflateCompression) -> Result<Vec<u8>, ChartError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, theme::WIDTH, self.height());
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(self.palette.bytes());
        encoder.set_deflate_compression(compression);
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels)?;
        writer.finish()?;
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inked(sheet: &Sheet) -> Vec<usize> {
        let places = 0..sheet.pixels.len();
        places.filter(|&place| sheet.pixels[place] != Palette::BACKGROUND).collect()
    }

    #[test]
    fn a_mask_is_cut_at_every_edge() {
        let mut sheet = Sheet::blank(2);
        let ink = sheet.palette.ink([255; 3], 255);
        for corner in [(-1, -1), (799, 1), (-9, 0), (900, 0), (5, -9), (5, 9)] {
            sheet.stamp(corner, 2, &[255; 4], ink);
        }
        assert_eq!(inked(&sheet), [0, 2 * WIDTH - 1]);
    }

    #[test]
    #[expect(clippy::reversed_empty_ranges, reason = "a bar's margins can be wider than it is")]
    fn a_rectangle_is_cut_too_and_may_be_empty() {
        let mut sheet = Sheet::blank(2);
        let ink = sheet.palette.ink([255; 3], 255);
        for (columns, rows) in [(798..900, 1..9), (5..4, 0..2), (900..901, 0..2), (0..9, 2..1)] {
            sheet.fill(columns, rows, ink);
        }
        assert_eq!(inked(&sheet), [2 * WIDTH - 2, 2 * WIDTH - 1]);
    }
}
