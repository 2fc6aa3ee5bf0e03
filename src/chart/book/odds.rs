//! The odds over time: the ways that a run can stand, stacked up to 100%.

use plotters::style::{Color, RGBColor};
use serde::{Deserialize, Serialize};

use crate::base::words::{counted, grouped};
use crate::book::{BookOdds, Plan};
use crate::chart::axis::Axis;
use crate::chart::canvas::{Canvas, Drawn, Label};
use crate::chart::plot::{Bounds, Layout, Plot};
use crate::chart::{Picture, theme};

/// Past this many readings, a linear axis would squeeze all that happens against its left edge.
const LINEAR_READINGS: u64 = 300;
const LEGEND_HEIGHT: f64 = 84.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OddsChart {
    title: String,
    /// A reading, the chance that the target has been reached, and that or anything left.
    moments: Vec<(u64, f64, f64)>,
    /// The chances after the last reading.
    reached: Option<String>,
    reading: String,
    ruined: String,
    target: u64,
}

impl OddsChart {
    pub fn new(plan: &Plan, odds: &BookOdds) -> Self {
        let kind = if odds.is_exact() { "The odds" } else { "Estimated odds" };
        let (reading, ruined) = match odds.race {
            Some(race) => (race.still_reading, race.ruined),
            None => (odds.survive, odds.survive.complement()),
        };
        Self {
            title: format!("{kind} over {}", counted(plan.readings(), "reading")),
            moments: odds
                .curve
                .iter()
                .map(|it| (it.reading, it.reached, 1.0 - it.ruined))
                .collect(),
            reached: odds.race.map(|race| race.reached.figure()),
            reading: reading.figure(),
            ruined: ruined.figure(),
            target: plan.target().unwrap_or_default(),
        }
    }

    fn legend(&self) -> Vec<(&str, &String, RGBColor)> {
        let lost = ("all lost", &self.ruined, theme::RED);
        match &self.reached {
            Some(reached) => vec![
                ("target reached", reached, theme::GREEN),
                ("still reading", &self.reading, theme::BLUE),
                lost,
            ],
            None => vec![("anything left", &self.reading, theme::BLUE), lost],
        }
    }
}

impl Picture for OddsChart {
    fn height(&self) -> u32 {
        theme::FULL_HEIGHT + 70
    }

    fn alt_text(&self) -> String {
        let parts = self.legend().into_iter().map(|(name, it, _)| format!("{name} {it}"));
        let target =
            self.reached.as_ref().map(|_| format!(", with a target of {}", grouped(self.target)));
        let target = target.unwrap_or_default();
        let parts = parts.collect::<Vec<_>>().join(", ");
        format!("A stacked graph. {}{target}. In the end: {parts}.", self.title)
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        canvas.title(&self.title)?;
        let top = Canvas::TITLE_HEIGHT;
        let column = (canvas.width - 2.0 * theme::MARGIN) / 3.0;
        for ((name, chance, color), index) in self.legend().into_iter().zip(0..) {
            let left = theme::MARGIN + column * f64::from(index);
            canvas.rectangle((left, top + 3.0), (left + 6.0, top + 55.0), color)?;
            canvas.text(name, (left + 14.0, top + 14.0), Label::FAINT)?;
            canvas.text(chance, (left + 14.0, top + 43.0), Label::PLAIN.bold().colored(color))?;
        }

        let last = self.moments.last().map_or(1, |moment| moment.0);
        // A fate that comes late, as from a high start, is clearer on even steps.
        let early = self.moments.iter().rfind(|moment| moment.0 <= last / 20);
        let is_decided_early = early.is_some_and(|&(_, reached, alive)| alive - reached < 0.5);
        let (x, caption, moments) = if last > LINEAR_READINGS && is_decided_early {
            (Axis::logarithmic(1.0, last as f64), "readings (log scale)", &self.moments[1..])
        } else {
            (Axis::whole(0.0, last as f64), "readings", &self.moments[..])
        };
        let layout = Layout {
            bounds: Bounds::below(top + LEGEND_HEIGHT, canvas),
            x,
            y: Axis::chance(1.0),
            caption: Some(caption),
            has_y_marks: true,
        };
        let mut plot = Plot::new(canvas, layout)?;

        let edge = |height: fn(&(u64, f64, f64)) -> f64| -> Vec<_> {
            moments.iter().map(|moment| (moment.0 as f64, height(moment))).collect()
        };
        let reached = edge(|&(_, reached, _)| reached);
        let alive = edge(|&(_, _, alive)| alive);
        plot.area(reached.clone(), theme::GREEN.mix(0.5))?;
        plot.band(&reached, &alive, theme::BLUE.mix(0.35))?;
        plot.band(&alive, &edge(|_| 1.0), theme::RED.mix(0.09))?;
        plot.line(alive, theme::LINE_WIDTH, theme::BLUE)?;
        if self.reached.is_some() {
            plot.line(reached, theme::LINE_WIDTH, theme::GREEN)?;
        }
        Ok(())
    }
}
