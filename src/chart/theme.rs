//! The one look of every chart: dark, and readable at half size on a phone.

use plotters::style::RGBColor;

pub const WIDTH: u32 = 800;
pub const FULL_HEIGHT: u32 = 450;
pub const MARGIN: f64 = 22.0;

pub const TITLE_SIZE: f64 = 27.0;
/// The smallest text, which is 11 px when the picture is 400 px wide.
pub const LABEL_SIZE: f64 = 22.0;
pub const LINE_WIDTH: f64 = 3.0;

pub const BACKGROUND: RGBColor = RGBColor(0x1b, 0x1d, 0x26);
pub const GRID: RGBColor = RGBColor(0x33, 0x37, 0x46);
pub const TEXT: RGBColor = RGBColor(0xf0, 0xf1, 0xf5);
pub const FAINT_TEXT: RGBColor = RGBColor(0xa9, 0xaf, 0xc0);
pub const MUTED: RGBColor = RGBColor(0x5d, 0x65, 0x7c);

// After Okabe and Ito's palette, whose hues stay apart under the common colour blindnesses.
pub const BLUE: RGBColor = RGBColor(0x56, 0xb4, 0xe9);
pub const GOLD: RGBColor = RGBColor(0xf5, 0xc0, 0x3a);
pub const GREEN: RGBColor = RGBColor(0x1f, 0xbf, 0x8f);
pub const RED: RGBColor = RGBColor(0xee, 0x6c, 0x3a);

/// One for each curve of a chart.
pub const CURVES: [RGBColor; 8] = [
    BLUE,
    GOLD,
    GREEN,
    RED,
    RGBColor(0xd9, 0x8c, 0xd0),
    TEXT,
    RGBColor(0x5c, 0x6c, 0xf0),
    RGBColor(0x9c, 0x8a, 0x62),
];

/// The background comes first.
pub const COLORS: [RGBColor; 9] =
    [BACKGROUND, GRID, TEXT, FAINT_TEXT, MUTED, BLUE, GOLD, GREEN, RED];
