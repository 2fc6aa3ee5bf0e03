//! One run: the count over the readings, with its peak, its end and its target.

use plotters::style::Color;
use serde::{Deserialize, Serialize};

use super::callout::{Callouts, HEADROOM};
use super::course::{Course, Frame};
use crate::base::words::{counted, grouped};
use crate::book::{BookRun, Noun, Plan};
use crate::chart::canvas::{Canvas, Drawn, Label};
use crate::chart::font::drawable;
use crate::chart::plot::{Bounds, Plot};
use crate::chart::{Picture, theme};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunChart {
    title: String,
    course: Course,
    frame: Frame,
    /// The peak's reading and count.
    peak: (u64, u64),
    target: Option<u64>,
}

impl RunChart {
    /// `marks` say why the run is no fair gamble, such as ` · picked`.
    pub fn title(plan: &Plan, run: &BookRun, object: &Noun, marks: &str) -> String {
        let end = grouped(run.final_count());
        let length = counted(run.readings(), "reading");
        let title = |object: &Noun| {
            format!("{} → {end} after {length}{marks}", object.counted(plan.start()))
        };
        let room = f64::from(theme::WIDTH) - 2.0 * theme::MARGIN;
        [title(object), title(&Noun::default())]
            .iter()
            .filter_map(|title| drawable(title))
            .find(|title| Label::TITLE.face.width(title) <= room)
            .unwrap_or_else(|| format!("{length} of the book{marks}"))
    }

    pub fn new(plan: &Plan, run: &BookRun, title: String) -> Self {
        let course = Course::new(run.trace());
        let frame = Frame::around(plan, [&course]);
        let peak = run.peak();
        Self { title, course, frame, peak: (peak.reading, peak.count), target: plan.target() }
    }
}

impl Picture for RunChart {
    fn height(&self) -> u32 {
        theme::FULL_HEIGHT + 30
    }

    fn alt_text(&self) -> String {
        let reading = grouped(self.peak.0);
        let count = grouped(self.peak.1);
        format!(
            "A line graph of the count: {}. The peak is {count} at reading {reading}.",
            self.title
        )
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        canvas.title(&self.title)?;
        let bounds = Bounds::below(Canvas::TITLE_HEIGHT + HEADROOM - 6.0, canvas);
        let mut plot = Plot::new(canvas, self.frame.layout(bounds))?;
        plot.area(self.course.points(), theme::BLUE.mix(0.16))?;

        let mut callouts = Callouts::new(canvas, &plot, self.course.points());
        let in_view = self.target.filter(|&target| self.frame.holds(target));
        let target_line =
            in_view.map(|target| callouts.target_line(&mut plot, target)).transpose()?;
        self.course.draw(&mut plot, theme::BLUE)?;

        let at = |(reading, count): (u64, u64)| plot.at((reading as f64, count as f64));
        let peak = self.peak;
        let end = self.course.end();
        let (end_text, end_color) = match end.1 {
            0 => ("all gone".to_owned(), theme::RED),
            count => (format!("{} left", grouped(count)), theme::TEXT),
        };
        let peak_text = match peak {
            (0, count) => format!("peak {} at the start", grouped(count)),
            (_, count) if peak == end => format!("peak {} at the end", grouped(count)),
            (reading, count) => format!("peak {} at reading {}", grouped(count), grouped(reading)),
        };
        if end != peak {
            callouts.marker(at(end), end_color)?;
        }
        callouts.marker(at(peak), theme::GOLD)?;
        callouts.label(&peak_text, &[at(peak)], theme::GOLD)?;
        if end != peak {
            callouts.label(&end_text, &[at(end)], end_color)?;
        }
        self.target.map_or(Ok(()), |target| callouts.target_label(target, target_line))
    }
}
