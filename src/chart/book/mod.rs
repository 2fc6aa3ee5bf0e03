//! The charts of the book of duplication: one run, the odds, and many runs.

mod callout;
mod course;
mod odds;
mod run;
mod trials;

pub use odds::OddsChart;
pub use run::RunChart;
pub use trials::{PeakLevel, TrialsChart};

use super::canvas::{Canvas, Drawn, Label};
use super::plot::{LABEL_HEIGHT, Plot};

/// The room under a plot's marks for [`caption`].
const CAPTION_HEIGHT: f64 = 28.0;

/// Says what a plot's horizontal axis counts.
fn caption(canvas: &Canvas, plot: &Plot, text: &str) -> Drawn {
    let x = plot.inner.left.midpoint(plot.inner.right);
    let y = plot.inner.bottom + LABEL_HEIGHT + CAPTION_HEIGHT / 2.0 + 3.0;
    canvas.text(text, (x, y), Label::FAINT.centered())
}
