//! How often each face of a die came up, against the band that a fair die stays in.

use plotters::style::Color;
use serde::{Deserialize, Serialize};

use super::axis::Axis;
use super::canvas::{Canvas, Drawn, Label, Picture};
use super::plot::{Bar, Bounds, Layout, Plot};
use super::theme;
use crate::base::words::{counted, grouped};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FacesChart {
    pub counts: Vec<u64>,
    pub band: (u64, u64),
}

impl FacesChart {
    fn title(&self) -> String {
        format!(
            "The faces of {} of a d{}",
            counted(self.counts.iter().sum::<u64>(), "throw"),
            self.counts.len()
        )
    }

    fn legend(&self) -> String {
        format!(
            "The band, {} to {}, holds every face of 95% of fair dice",
            grouped(self.band.0),
            grouped(self.band.1)
        )
    }
}

impl Picture for FacesChart {
    fn height(&self) -> u32 {
        theme::FULL_HEIGHT
    }

    fn alt_text(&self) -> String {
        let [least, most] =
            [self.counts.iter().min(), self.counts.iter().max()].map(|it| it.copied().unwrap_or(0));
        format!(
            "Bar chart. {}, which came up {least} to {most} times each. {}.",
            self.title(),
            self.legend()
        )
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        canvas.title(&self.title())?;
        canvas.text(&self.legend(), (theme::MARGIN, Canvas::TITLE_HEIGHT + 10.0), Label::FAINT)?;
        let (low, high) = self.band;
        let right = self.counts.len() as f64 + 0.5;
        let tallest = self.counts.iter().copied().fold(high, u64::max);
        let layout = Layout {
            bounds: Bounds::below(Canvas::TITLE_HEIGHT + 48.0, canvas),
            x: Axis::whole(0.5, right),
            y: Axis::whole(0.0, tallest as f64 * 1.25),
            caption: None,
            has_y_marks: true,
        };
        let mut plot = Plot::new(canvas, layout)?;
        let edge = |count: u64| [(0.5, count as f64), (right, count as f64)];
        plot.band(&edge(low), &edge(high), theme::GREEN.mix(0.25))?;
        let bar = |(place, &count): (usize, &u64)| {
            let color = if (low..=high).contains(&count) { theme::BLUE } else { theme::RED };
            (count > 0).then_some(Bar { place, height: count as f64, color, set: 0 })
        };
        plot.bars(self.counts.len(), 1, self.counts.iter().enumerate().filter_map(bar))?;
        // The bars hide the band's lower edge.
        plot.level(low as f64, theme::BACKGROUND)
    }
}
