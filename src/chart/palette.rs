//! A picture's colours, chosen as it is drawn. A pixel is then one byte, and its PNG small.

use plotters::style::RGBColor;

use super::theme;

type Rgb = [u8; 3];

/// How many shades an edge has, from none of the ink to all of it. At 22 px more do not show.
const SHADES: usize = 16;
/// Stands for a mixture that is yet to be made, so there is no colour of this number.
const UNMIXED: u8 = u8::MAX;

/// A colour to draw in, by its place among those that the picture has used.
#[derive(Clone, Copy)]
pub struct Ink(usize);

struct Mixtures {
    color: Rgb,
    opacity: u8,
    /// What each shade of it makes over each colour.
    over: Box<[[u8; SHADES]; 256]>,
}

pub struct Palette {
    colors: Vec<Rgb>,
    inks: Vec<Mixtures>,
}

impl Palette {
    pub const BACKGROUND: u8 = 0;

    /// The theme's own colours come first, so that they are always exact.
    pub fn new() -> Self {
        let colors = theme::COLORS.map(|RGBColor(red, green, blue)| [red, green, blue]);
        Self { colors: colors.into(), inks: Vec::new() }
    }

    pub fn ink(&mut self, color: Rgb, opacity: u8) -> Ink {
        let known = self.inks.iter().position(|ink| (ink.color, ink.opacity) == (color, opacity));
        Ink(known.unwrap_or_else(|| {
            self.inks.push(Mixtures { color, opacity, over: Box::new([[UNMIXED; SHADES]; 256]) });
            self.inks.len() - 1
        }))
    }

    pub fn is_opaque(&self, ink: Ink) -> bool {
        self.inks[ink.0].opacity == u8::MAX
    }

    /// The colour of a pixel once the ink covers so many 255ths of it.
    #[inline]
    pub fn mix(&mut self, under: u8, ink: Ink, coverage: u8) -> u8 {
        let shade = (usize::from(coverage) * (SHADES - 1) + 127) / 255;
        match self.inks[ink.0].over[usize::from(under)][shade] {
            UNMIXED => self.mix_anew(under, ink, shade),
            known => known,
        }
    }

    #[cold]
    fn mix_anew(&mut self, under: u8, ink: Ink, shade: usize) -> u8 {
        let Mixtures { color, opacity, .. } = &self.inks[ink.0];
        let below = self.colors[usize::from(under)];
        let share = f32::from(*opacity) / 255.0 * shade as f32 / (SHADES - 1) as f32;
        let channel = |at: usize| {
            (f32::from(below[at]) * (1.0 - share) + f32::from(color[at]) * share).round() as u8
        };
        let mixed = self.number_of(std::array::from_fn(channel));
        self.inks[ink.0].over[usize::from(under)][shade] = mixed;
        mixed
    }

    /// That of a colour near enough to pass for this one, which is added if there is none. The
    /// fuller the palette, the less near will do, so that it has room for what is drawn last.
    fn number_of(&mut self, color: Rgb) -> u8 {
        let distance = |other: &Rgb| (0..3).map(|at| other[at].abs_diff(color[at])).max();
        let (distance, nearest) =
            self.colors.iter().filter_map(distance).zip(0..UNMIXED).min().unwrap_or_default();
        let count = self.colors.len();
        if usize::from(distance) <= 2 + count * count / 4_096 || count == usize::from(UNMIXED) {
            return nearest;
        }
        self.colors.push(color);
        count as u8
    }

    /// As a PNG has them.
    pub fn bytes(&self) -> &[u8] {
        self.colors.as_flattened()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_themes_colours_stay_exact_and_mixtures_close_however_many_there_are() {
        let mut palette = Palette::new();
        let mut pixels = [Palette::BACKGROUND; 256];
        for round in 0..2_000 {
            let RGBColor(red, green, blue) = theme::COLORS[round * round % 7 + round % 3];
            let color = [red, green, blue];
            let pixel = &mut pixels[round % 256];
            let ink = palette.ink(color, 102);
            let below = palette.colors[usize::from(*pixel)];
            *pixel = palette.mix(*pixel, ink, u8::MAX);
            let exact = |at: usize| f64::from(below[at]) * 0.6 + f64::from(color[at]) * 0.4;
            let shown = palette.colors[usize::from(*pixel)];
            assert!((0..3).all(|at| (f64::from(shown[at]) - exact(at)).abs() < 18.0));

            let ink = palette.ink(color, u8::MAX);
            let covered = palette.mix(*pixel, ink, u8::MAX);
            assert_eq!(palette.colors[usize::from(covered)], color);
        }
    }
}
