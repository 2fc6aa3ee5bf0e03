//! Drawing in pixels, from the top left corner.

use std::cell::RefCell;
use std::rc::Rc;

use plotters::coord::Shift;
use plotters::element::{Circle, Polygon, Rectangle, Text};
use plotters::prelude::DrawingArea;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontDesc, FontFamily, FontStyle, RGBColor, ShapeStyle, TextStyle};

use super::backend::SCALE;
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

    pub const fn right_aligned(self) -> Self {
        Self { anchor: HPos::Right, ..self }
    }

    pub fn style(self) -> TextStyle<'static> {
        let weight = if self.face.bold { FontStyle::Bold } else { FontStyle::Normal };
        let font = FontDesc::new(FontFamily::SansSerif, self.face.size * SCALE, weight);
        font.color(&self.color).pos(Pos::new(self.anchor, VPos::Center))
    }
}

pub struct Canvas {
    pub area: DrawingArea<Sheet, Shift>,
    pub width: f64,
    pub height: f64,
}

/// Runs `draw` on a blank canvas.
pub fn render(height: u32, draw: impl FnOnce(&Canvas) -> Drawn) -> Result<Sheet, ChartError> {
    let sheet = Rc::new(RefCell::new(Sheet::blank(height)));
    let area = DrawingArea::from(&sheet);
    draw(&Canvas { area, width: theme::WIDTH.into(), height: height.into() })?;
    Ok(sheet.replace(Sheet::blank(0)))
}

impl Canvas {
    /// The height of the band that [`Self::title`] fills.
    pub const TITLE_HEIGHT: f64 = 60.0;

    /// Writes the heading, cut to the picture's width.
    pub fn title(&self, text: &str) -> Drawn {
        let fitted = Label::TITLE.face.fitted(text, self.width - 2.0 * theme::MARGIN);
        self.text(&fitted, (theme::MARGIN, 32.0), Label::TITLE)
    }

    /// Writes one line. Pass a person's text through [`super::font::drawable`] first.
    pub fn text(&self, text: &str, at: Point, label: Label) -> Drawn {
        Ok(self.area.draw(&Text::new(text, in_units(at), label.style()))?)
    }

    pub fn rectangle(&self, corner: Point, opposite: Point, color: impl Color) -> Drawn {
        let corners = [corner, opposite].map(in_units);
        Ok(self.area.draw(&Rectangle::new(corners, color.filled()))?)
    }

    pub fn polygon(&self, corners: impl IntoIterator<Item = Point>, color: impl Color) -> Drawn {
        let corners: Vec<_> = corners.into_iter().map(in_units).collect();
        Ok(self.area.draw(&Polygon::new(corners, color.filled()))?)
    }

    pub fn dot(&self, center: Point, radius: f64, color: impl Color) -> Drawn {
        Ok(self.area.draw(&Circle::new(in_units(center), units(radius), color.filled()))?)
    }
}

/// A length in pixels, as plotters is given it.
pub fn units(pixels: f64) -> i32 {
    (pixels * SCALE).round() as i32
}

/// The style of a line that is so many pixels wide.
pub fn pen(color: impl Color, width: f64) -> ShapeStyle {
    color.stroke_width(units(width).unsigned_abs())
}

fn in_units((x, y): Point) -> (i32, i32) {
    (units(x), units(y))
}
