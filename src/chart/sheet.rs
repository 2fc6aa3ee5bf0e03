//! The pixels under a canvas, and their encoding as a PNG.

use std::ops::Range;

use super::palette::{Ink, Palette};
use super::{ChartError, deflate, theme};

const WIDTH: usize = theme::WIDTH as usize;
/// As in a PNG, each row starts with a 0 to say that it is not filtered.
const ROW: usize = 1 + WIDTH;

pub struct Sheet {
    /// Each is the number of a colour.
    pub pixels: Vec<u8>,
    pub palette: Palette,
}

impl Sheet {
    pub fn blank(height: u32) -> Result<Self, ChartError> {
        let pixels = vec![Palette::BACKGROUND; ROW * height as usize];
        if pixels.is_empty() {
            Err(ChartError::Empty)
        } else {
            Ok(Self { pixels, palette: Palette::new() })
        }
    }

    pub fn size(&self) -> (u32, u32) {
        (theme::WIDTH, (self.pixels.len() / ROW) as u32)
    }

    /// Inks through a stencil, whose rows of `width` say how much of each pixel is covered.
    pub fn stamp(&mut self, (left, top): (i32, i32), width: usize, stencil: &[u8], ink: Ink) {
        let (start, cut) =
            ((left.max(0) as usize).min(WIDTH), (left.min(0).unsigned_abs() as usize).min(width));
        let rows = self.pixels.chunks_mut(ROW).skip(top.max(0) as usize);
        for (row, coverages) in
            rows.zip(stencil.chunks(width.max(1)).skip(top.min(0).unsigned_abs() as usize))
        {
            // Most of a line's stencil is empty, and is passed over in strides.
            for (pixels, coverages) in
                row[1 + start..].chunks_mut(32).zip(coverages[cut..].chunks(32))
            {
                if coverages.iter().fold(0, |any, coverage| any | coverage) != 0 {
                    for (pixel, &coverage) in pixels.iter_mut().zip(coverages) {
                        *pixel = self.palette.mix(*pixel, ink, coverage);
                    }
                }
            }
        }
    }

    /// Fills a rectangle, whose edges may cut through pixels.
    pub fn fill(&mut self, across: Range<f32>, down: Range<f32>, ink: Ink) {
        for (rows, high) in bands(down, self.pixels.len() / ROW) {
            for (columns, wide) in bands(across.clone(), WIDTH) {
                let coverage = (high * wide * 255.0).round() as u8;
                let is_solid = coverage == u8::MAX && self.palette.is_opaque(ink);
                for row in rows.clone() {
                    let pixels = &mut self.pixels[row * ROW + 1..][columns.clone()];
                    if is_solid {
                        pixels.fill(self.palette.mix(Palette::BACKGROUND, ink, coverage));
                    } else {
                        pixels.iter_mut().for_each(|it| *it = self.palette.mix(*it, ink, coverage));
                    }
                }
            }
        }
    }

    pub fn into_png(self) -> Result<Vec<u8>, ChartError> {
        let (mut bytes, (width, height)) = (Vec::new(), self.size());
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(self.palette.bytes());
        let mut writer = encoder.write_header()?;
        writer.write_chunk(png::chunk::IDAT, &deflate::zlib::<ROW>(&self.pixels))?;
        writer.finish()?;
        Ok(bytes)
    }
}

/// The pixels under a span's first edge, its middle and its last edge, with how much of each it covers.
fn bands(span: Range<f32>, size: usize) -> impl Iterator<Item = (Range<usize>, f32)> {
    let [start, end] = [span.start, span.end].map(|edge| edge.clamp(0.0, size as f32));
    let cuts = [start.floor(), start.ceil(), end.floor().max(start.ceil()), end.ceil()];
    let band = move |at: usize| {
        (cuts[at] as usize..cuts[at + 1] as usize, end.min(cuts[at] + 1.0) - start.max(cuts[at]))
    };
    (0..3).map(band).filter(|(pixels, covered)| !pixels.is_empty() && *covered > 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_covers_just_its_length_and_stays_on_the_sheet() {
        let of = |span| Vec::from_iter(bands(span, 10));
        assert_eq!(of(1.5..4.25), [(1..2, 0.5), (2..4, 1.0), (4..5, 0.25)]);
        assert_eq!(of(1.25..1.75), [(1..2, 0.5)]);
        assert_eq!(of(2.0..2.5), [(2..3, 0.5)]);
        assert_eq!(of(-3.0..30.0), [(0..10, 1.0)]);
        assert_eq!([of(5.0..4.0), of(4.5..4.5), of(11.0..12.0)].concat(), []);
    }

    #[test]
    fn another_decoder_gets_every_pixel_back() {
        let mut generator = crate::random::Seed::new("pixels").generator();
        let mut below = |end: usize| generator.next_word() as usize % end;
        let every_length: Vec<u8> =
            (1..520).flat_map(|length| vec![length as u8; length]).collect();
        let noise = Vec::from_iter((0..9_000).map(|_| below(256) as u8));
        let patched_rows = (0..400).flat_map(|_| {
            let mut row = noise[..WIDTH].to_vec();
            (0..6).for_each(|_| row[below(WIDTH)] = 0);
            row
        });
        // Counts that make the deepest tree.
        let counts = std::iter::successors(Some((1, 2)), |&(a, b)| Some((b, a + b))).take(22);
        let mut lopsided =
            Vec::from_iter((1..).zip(counts).flat_map(|(value, (count, _))| vec![value; count]));
        let patched_rows = patched_rows.collect();
        (1..lopsided.len()).for_each(|at| lopsided.swap(at, below(at)));

        for mut pixels in [vec![0], every_length, patched_rows, lopsided, noise] {
            pixels.resize(pixels.len().next_multiple_of(WIDTH), 0);
            let mut sheet = Sheet::blank((pixels.len() / WIDTH) as u32).unwrap();
            sheet.pixels = pixels.chunks(WIDTH).flat_map(|row| [&[0], row].concat()).collect();
            let mut decoder = png::Decoder::new(std::io::Cursor::new(sheet.into_png().unwrap()));
            decoder.ignore_checksums(false);
            let mut decoded = vec![0; pixels.len()];
            decoder.read_info().unwrap().next_frame(&mut decoded).unwrap();
            assert!(decoded == pixels);
        }
    }

    #[test]
    fn a_stencil_is_cut_at_every_edge() {
        let mut sheet = Sheet::blank(2).unwrap();
        let ink = sheet.palette.ink([255; 3], 255);
        for corner in [(-1, -1), (799, 1), (-9, 0), (900, 0), (5, -9), (5, 9)] {
            sheet.stamp(corner, 2, &[255; 4], ink);
        }
        let inked = (0..).zip(&sheet.pixels).filter(|(_, pixel)| **pixel != Palette::BACKGROUND);
        assert_eq!(Vec::from_iter(inked.map(|(at, _)| at)), [1, 2 * ROW - 1]);
    }
}
