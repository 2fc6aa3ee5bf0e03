//! How often each face of a die came up, against the band that a fair die stays in.

use plotters::style::Color;
use serde::{Deserialize, Serialize};

use super::axis::Axis;
use super::canvas::{Canvas, Drawn, Label, Picture};
use super::plot::{Bounds, Plot};
use super::theme;
use crate::words::{counted, grouped};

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
        let ((low, high), right) = (self.band, self.counts.len() as f64 + 0.5);
        let top = self.counts.iter().fold(high, |top, &it| top.max(it)) as f64 * 1.25;
        let plot = Plot::new(
            Bounds::below(Canvas::TITLE_HEIGHT + 48.0, canvas),
            Axis::whole(0.5, right),
            Axis::whole(0.0, top),
        );
        plot.draw_axes(canvas)?;
        canvas.rectangle(
            plot.at(0.5, low as f64),
            plot.at(right, high as f64),
            theme::GREEN.mix(0.25),
        )?;
        for (face, &count) in (1..).map(f64::from).zip(&self.counts) {
            let color = if (low..=high).contains(&count) { theme::BLUE } else { theme::RED };
            canvas.rectangle(
                plot.at(face - 0.35, 0.0),
                plot.at(face + 0.35, count as f64),
                color,
            )?;
        }
        Ok(())
    }
}
