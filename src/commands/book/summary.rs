//! A run, told in a few lines and a graph.

use serde::{Deserialize, Serialize};

use super::options::Setup;
use crate::app::reply::{Line, Reply};
use crate::base::words::{counted, grouped, percent, roughly};
use crate::book::{Book, BookEnding, BookRun, Job, Likelihood, game_time};
use crate::chart::Chart;
use crate::chart::book::RunChart;
use crate::chart::rows::{Row, Rows, Tone};
use crate::table::machine::Probability;

/// Why a run is not a fair gamble. The marks stay with it through Read on.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Marks {
    pub is_replay: bool,
    pub is_picked: bool,
}

/// A run with the odds that put it in proportion.
pub(super) struct Story {
    setup: Setup,
    run: BookRun,
    /// The chance of a peak as high as this one, or of the target if that stopped the run.
    peak_chance: Likelihood,
    /// On how the run was picked, or why it was so short.
    remarks: Vec<Line>,
}

impl Story {
    /// Computes the odds, which may take some milliseconds.
    pub fn new(setup: Setup, run: BookRun, is_staked: bool) -> Self {
        let peak_chance = setup.plan.chance_to_reach(run.peak_count());
        let consolation = consolation(&setup, &run).into_iter().flatten();
        // The second line is advice on picking a run, which a stake does not allow.
        let consolation = consolation.take(if is_staked { 1 } else { 2 });
        let remarks = picked(&setup).into_iter().chain(consolation).collect();
        Self { setup, run, peak_chance, remarks }
    }

    pub fn run(&self) -> &BookRun {
        &self.run
    }

    pub fn reply(&self, lead: Option<Line>, booked: Option<Line>, marks: Marks) -> Reply {
        let marks = String::from_iter(
            marks
                .is_picked
                .then_some(" · picked")
                .into_iter()
                .chain(marks.is_replay.then_some(" · replay")),
        );
        let reply = Reply::public()
            .title(self.setup.title("The book of duplication") + &marks)
            .lines(lead)
            .line(self.outcome())
            .lines(booked)
            .line(self.peak())
            .lines(self.remarks.clone())
            .chart(self.chart(&marks));
        if self.run.final_count() > 0 && self.setup.plan.chance() <= Probability::HALF {
            return reply.warning("Read on for ever and the count is sure to reach 0.");
        }
        reply
    }

    /// A run too short to have a shape is set against how long runs last.
    fn chart(&self, marks: &str) -> Chart {
        let Self { setup: Setup { plan, object }, run, .. } = self;
        let title = RunChart::title(plan, run, object, marks);
        if run.readings() > 2 {
            return Chart::BookRun(RunChart::new(plan, run, title));
        }
        let lasted = run.readings() - u64::from(run.final_count() == 0);
        let row = |readings: u64| {
            let label = format!("runs that last {}", counted(readings, "reading"));
            Row::new(
                &label,
                "",
                plan.chance_to_last(readings).value,
                if readings == lasted { Tone::Lit } else { Tone::Normal },
            )
        };
        Chart::Rows(Rows::new(&title, "", [1, 2, 10, 100].map(row).into()))
    }

    fn outcome(&self) -> Line {
        let Setup { plan, object } = &self.setup;
        let made = self.run.readings();
        let left = self.run.final_count();
        let when = format!("at reading {} of {}", grouped(made), grouped(plan.readings()));
        let target = grouped(plan.target().unwrap_or_default());
        let mut rest = match self.run.ending() {
            BookEnding::Destroyed => format!(": all gone {when}."),
            BookEnding::Target => format!(": the target of {target} was reached {when}."),
            BookEnding::Limit => format!(": stopped {when}, past the limit of 10¹⁵."),
            BookEnding::Finished => {
                format!(" after {} ({}).", counted(made, "reading"), game_time(made))
            }
        };
        if self.run.ending() == BookEnding::Finished && plan.target().is_some() {
            rest += &format!(" The target was {target}.");
        }
        let end = if left == 0 { "0".to_owned() } else { object.counted(left) };
        Line::new().user_bold(format!("{} → {end}", object.counted(plan.start()))).text(rest)
    }

    fn peak(&self) -> Line {
        let peak = self.run.peak();
        let line = Line::from("Peak: ").user_bold(self.setup.object.counted(peak.count));
        if peak.reading == 0 {
            return line.text(" at the start (reading 0).");
        }
        let feat = match self.run.ending() {
            BookEnding::Target => ["reaches the target", "reach the target"],
            BookEnding::Limit => ["passes the limit", "pass the limit"],
            _ => ["gets this high", "get this high"],
        };
        let rarity = how_many_runs(self.peak_chance.honest(), feat);
        let reading = grouped(peak.reading);
        let time = game_time(peak.reading);
        line.text(format!(" at reading {reading} ({time} in). {rarity}"))
    }
}

/// For a run that was over before it began.
fn consolation(setup: &Setup, run: &BookRun) -> Option<[Line; 2]> {
    if (run.readings(), run.final_count()) != (1, 0) {
        return None;
    }
    let cause = match (setup.plan.start(), setup.plan.chance()) {
        (_, chance) if chance == Probability::ZERO => return None,
        (1, chance) if chance == Probability::HALF => "half of all runs from one object".to_owned(),
        (start, chance) => {
            let all_at_once = chance.complement().to_f64().powf(start as f64);
            format!("{} of such runs", percent(all_at_once))
        }
    };
    let advice = Line::from("For a longer story, raise ").code("start");
    Some([
        Line::from(format!("That is just luck: {cause} end at the first reading.")),
        match longer(setup) {
            Some(it) => advice.text(" or set ").code("min_length").text(": ").example(it.example()),
            None => advice.text("."),
        },
    ])
}

/// The same book and objects with a minimum length, unless a curse makes that hopeless.
fn longer(Setup { plan, object }: &Setup) -> Option<Setup> {
    const LENGTH: u64 = 10;
    let book = Book::new(plan.readings().max(LENGTH)).mode(plan.mode()).start(plan.start());
    let plan = book.chance(plan.chance()).min_length(LENGTH).plan().ok()?;
    Job::single(plan).is_ok().then(|| Setup { plan, object: object.clone() })
}

/// Says that runs were thrown away, and how many it takes, if the plan has a minimum length.
pub(super) fn picked(setup: &Setup) -> Option<Line> {
    let length = counted(setup.plan.min_length()?, "reading");
    let rarity = how_many_runs(setup.plan.chance_to_be_picked().honest(), ["does", "do"]);
    Some(Line::from(format!("Picked to last at least {length}. {rarity}")))
}

/// A sentence on how common something is, given its verb for one run and for many.
fn how_many_runs(chance: f64, [one, many]: [&str; 2]) -> String {
    match chance {
        ..1e-15 => format!("Fewer than 1 run in 10¹⁵ {one}."),
        ..0.505 => format!("About 1 run in {} {one}.", roughly(1.0 / chance)),
        ..0.995 => format!("About {:.0}% of runs {many}.", chance * 100.0),
        ..1.0 => format!("Nearly every run {one}."),
        _ => format!("Every run {one}."),
    }
}
