//! The pixels under a canvas, and their encoding as a PNG.

use std::sync::{Mutex, PoisonError};

use plotters::style::RGBColor;
use tiny_skia::{Color, IntSize, Pixmap};

use super::{ChartError, theme};

/// The buffers of finished pictures: as many as were ever drawn at once.
///
/// Left to the allocator, each thread's arena would keep megabytes of its own.
static SPARE: Mutex<Vec<Vec<u8>>> = Mutex::new(Vec::new());

pub struct Sheet(pub Pixmap);

impl Sheet {
    pub fn blank(height: u32) -> Result<Self, ChartError> {
        let size = IntSize::from_wh(theme::WIDTH, height).ok_or(ChartError::Empty)?;
        let mut buffer =
            SPARE.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default();
        let length = (theme::WIDTH * height) as usize * tiny_skia::BYTES_PER_PIXEL;
        buffer.reserve_exact(length.saturating_sub(buffer.len()));
        buffer.resize(length, 0);
        let mut pixmap = Pixmap::from_vec(buffer, size).ok_or(ChartError::Empty)?;
        let RGBColor(red, green, blue) = theme::BACKGROUND;
        pixmap.fill(Color::from_rgba8(red, green, blue, 255));
        Ok(Self(pixmap))
    }

    pub fn into_png(self) -> Result<Vec<u8>, ChartError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.0.width(), self.0.height());
        // Every pixel is opaque, so tiny-skia's premultiplied colours are the plain ones.
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.0.data())?;
        writer.finish()?;
        SPARE.lock().unwrap_or_else(PoisonError::into_inner).push(self.0.take());
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_of_one_picture_shows_in_the_next() {
        let blank = Sheet::blank(20).unwrap().into_png().unwrap();
        let mut secret = Sheet::blank(40).unwrap();
        secret.0.fill(Color::WHITE);
        secret.into_png().unwrap();
        assert_eq!(Sheet::blank(20).unwrap().into_png().unwrap(), blank);
    }
}
