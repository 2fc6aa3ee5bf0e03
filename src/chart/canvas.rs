//! Drawing in pixels, from the top left corner.

use plotters::coord::Shift;
use plotters::element::{Circle, PathElement, Polygon, Rectangle, Text};
use plotters::prelude::{DrawingArea, IntoDrawingArea};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontDesc, FontFamily, FontStyle, RGBColor};

use super::backend::{SCALE, SheetBackend};
use super::font::Face;
use super::sheet::Sheet;
use super::{ChartError, theme};

pub type Point = (f64, f64);
pub type Drawn = Result<(), ChartError>;

/// What each kind of chart provides.
pub trait Picture {
    /// In pixels. Every chart is [`theme::WIDTH`] wide.
    fn height(&self) -> u32;
    /// A sentence or two for someone who cannot see it.
    fn alt_text(&self) -> String;
    fn draw(&self, canvas: &Canvas) -> Drawn;
}

/// How a piece of text looks, and which part of it stands at its point. It is centred vertically.
#[derive(Clone, Copy)]
pub struct Label {
    pub face: Face,
    pub color: RGBColor,
    anchor: HPos,
}

impl Label {
    pub const PLAIN: Self = Self {
        face: Face { size: theme::LABEL_SIZE, bold: false },
        color: theme::TEXT,
        anchor: HPos::Left,
    };
    pub const FAINT: Self = Self::PLAIN.colored(theme::FAINT_TEXT);
    pub const TITLE: Self =
        Self { face: Face { size: theme::TITLE_SIZE, bold: true }, ..Self::PLAIN };

    pub const fn colored(self, color: RGBColor) -> Self {
        Self { color, ..self }
    }

    pub const fn bold(self) -> Self {
        Self { face: Face { bold: true, ..self.face }, ..self }
    }

    pub const fn centered(self) -> Self {
        Self { anchor: HPos::Center, ..self }
    }

    pub const fn right_aligned(self) -> Self {
        Self { anchor: HPos::Right, ..self }
    }
}

pub struct Canvas<'a> {
    area: DrawingArea<SheetBackend<'a>, Shift>,
    pub width: f64,
    pub height: f64,
}

/// Runs `draw` on a blank canvas and encodes the result.
pub fn render(height: u32, draw: impl FnOnce(&Canvas) -> Drawn) -> Result<Vec<u8>, ChartError> {
    let mut sheet = Sheet::blank(height)?;
    draw(&Canvas {
        area: SheetBackend(&mut sheet).into_drawing_area(),
        width: theme::WIDTH.into(),
        height: height.into(),
    })?;
    sheet.into_png()
}

impl Canvas<'_> {
    /// The height of the band that [`Self::title`] fills.
    pub const TITLE_HEIGHT: f64 = 60.0;

    /// Writes the heading, cut to the picture's width.
    pub fn title(&self, text: &str) -> Drawn {
        let fitted = Label::TITLE.face.fitted(text, self.width - 2.0 * theme::MARGIN);
        self.text(&fitted, (theme::MARGIN, 32.0), Label::TITLE)
    }

    /// Writes one line. Pass a person's text through [`super::font::drawable`] first.
    pub fn text(&self, text: &str, at: Point, label: Label) -> Drawn {
        let weight = if label.face.bold { FontStyle::Bold } else { FontStyle::Normal };
        let font = FontDesc::new(FontFamily::SansSerif, label.face.size * SCALE, weight);
        let style = font.color(&label.color).pos(Pos::new(label.anchor, VPos::Center));
        Ok(self.area.draw(&Text::new(text, units(at), style))?)
    }

    /// Fills a rectangle. One with whole-pixel corners is crisper.
    pub fn rectangle(&self, corner: Point, opposite: Point, color: impl Color) -> Drawn {
        Ok(self.area.draw(&Rectangle::new([units(corner), units(opposite)], color.filled()))?)
    }

    pub fn line(
        &self,
        points: impl IntoIterator<Item = Point>,
        width: f64,
        color: impl Color,
    ) -> Drawn {
        let points: Vec<_> = points.into_iter().map(units).collect();
        Ok(self.area.draw(&PathElement::new(points, color.stroke_width((width * SCALE) as u32)))?)
    }

    pub fn dashed_line(&self, from: Point, to: Point, color: RGBColor) -> Drawn {
        const DASH: f64 = 7.0;
        let length = (to.0 - from.0).hypot(to.1 - from.1);
        let along = |distance: f64| {
            let part = (distance / length).min(1.0);
            (from.0 + (to.0 - from.0) * part, from.1 + (to.1 - from.1) * part)
        };
        (0..(length / DASH) as u32).step_by(2).try_for_each(|dash| {
            let start = f64::from(dash) * DASH;
            self.line([along(start), along(start + DASH)], 2.0, color)
        })
    }

    pub fn polygon(&self, corners: impl IntoIterator<Item = Point>, color: impl Color) -> Drawn {
        let corners: Vec<_> = corners.into_iter().map(units).collect();
        Ok(self.area.draw(&Polygon::new(corners, color.filled()))?)
    }

    pub fn dot(&self, center: Point, radius: f64, color: impl Color) -> Drawn {
        Ok(self.area.draw(&Circle::new(units(center), (radius * SCALE) as u32, color.filled()))?)
    }
}

fn units((x, y): Point) -> (i32, i32) {
    ((x * SCALE).round() as i32, (y * SCALE).round() as i32)
}
