//! `/book trials`: many runs at once, beside the exact odds.

use serde::{Deserialize, Serialize, Serializer};

use super::odds::premise;
use super::options::{BookOptions, CHANCE, MODE, READINGS, START, Setup, count_option};
use super::running::{compute, seed_for};
use super::summary;
use crate::app::reply::{Audience, Line, Reply};
use crate::app::{Call, Command, Kind, Opt, Place, Result};
use crate::base::random::Seed;
use crate::base::words::{counted, grouped, percent};
use crate::book::{Likelihood, Plan, Trials, limits};
use crate::chart::Chart;
use crate::chart::book::{PeakLevel, TrialsChart};

const DEFAULT_RUNS: u64 = 1_000;

#[derive(Deserialize)]
pub struct RunTrials {
    #[serde(flatten)]
    options: BookOptions,
    runs: Option<String>,
    seed: Option<String>,
}

impl Command for RunTrials {
    const PATH: &str = "book trials";
    const MAY_BE_OVERHEARD: bool = true;
    const DESCRIPTION: &str = "Many runs at once, beside the exact odds";
    const OPTIONS: &[Opt] = &[
        READINGS.described("How many in each run: 50, 50 bulk, 10k, 1 hour, 10 with 3 shields"),
        Kind::Count.optional("runs", "How many runs to make (1,000)"),
        MODE,
        START,
        Kind::Count.optional("target", "Stop a run on reaching at least this many"),
        Kind::Count.optional("min_length", "Count only runs that last this many readings"),
        CHANCE,
        Kind::Text.optional("seed", "Replay the trials that had this seed").only_in(Place::Chat),
    ];
    const EXAMPLES: &[&str] = &[
        "book trials readings:50 bulk runs:1000",
        "book trials readings:50 bulk · 1,000 runs at once",
    ];

    async fn run(self, call: &Call) -> Result<Reply> {
        let setup = self.options.setup()?;
        let runs = count_option("number of runs", self.runs.as_deref())?.unwrap_or(DEFAULT_RUNS);
        let job = setup.job(runs, call).await?;
        let (seed, is_replay) = seed_for(call, self.seed);
        let is_quick = job.is_quick() && setup.plan.has_quick_odds();
        let threads = call.caller.limits.threads();
        compute(call, is_quick, Audience::Channel, move |progress| {
            Ok(report(&setup, job.trials(&seed, threads, progress)?, &seed, is_replay))
        })
        .await
    }
}

fn report(setup: &Setup, trials: Trials, seed: &Seed, is_replay: bool) -> Reply {
    let plan = &setup.plan;
    let runs = trials.runs();
    let tally = |event: &str, seen: u64, exact: Likelihood| {
        let share = percent(seen as f64 / runs as f64);
        let rest = format!(" ({share}); the odds say {exact}");
        Line::from(format!("{event}: ")).bold(counted(seen, "run")).text(rest)
    };
    let odds = plan.odds();
    let tallies = match plan.target().zip(odds.race) {
        Some((target, race)) => vec![
            tally(&format!("Reached {}", grouped(target)), trials.reached_target, race.reached),
            tally("Lost everything", runs - trials.survived(), race.ruined),
            tally("Still reading", trials.survived() - trials.reached_target, race.still_reading),
        ],
        None => vec![tally("Anything left", trials.survived(), plan.given_picked(odds.survive))],
    };

    let best = &trials.best;
    let best_run = Line::from("Best run: a peak of ")
        .user_bold(setup.object.counted(best.peak_count()))
        .text(format!(" at reading {}. Replay it:", grouped(best.peak_reading())));
    let mut title = setup.title(&format!("{} of the book", counted(runs, "run")));
    title.extend(is_replay.then_some(" · replay"));
    Reply::public()
        .title(title)
        .lines(summary::picked(setup))
        .line(premise(setup))
        .lines(tallies)
        .line(best_run)
        .line(Line::new().example(setup.example().with("seed", &trials.best_seed)))
        .footer(format!("seed {seed}"))
        .chart(Chart::BookTrials(TrialsChart::new(plan, &trials, peak_levels(plan, &trials))))
        .json(Outcome {
            seed: seed.to_string(),
            runs,
            survived: trials.survived(),
            reached_target: trials.reached_target,
            best_seed: trials.best_seed.to_string(),
            final_counts: trials,
        })
}

/// Round counts that most, some and few of the runs got to.
fn peak_levels(plan: &Plan, trials: &Trials) -> Vec<PeakLevel> {
    let level = |share| {
        let peak = trials.peak_of_top(share).clamp(plan.start() + 1, limits::MAX_COUNT);
        let two_figures = 10_u64.pow((peak - plan.start()).ilog10().saturating_sub(1));
        plan.target().filter(|&target| peak >= target).unwrap_or(peak - peak % two_figures)
    };
    let mut counts = Vec::from([0.9, 0.5, 0.25, 0.1, 0.03, 0.01].map(level));
    counts.dedup();
    let with_chances = |count| PeakLevel {
        count,
        seen: trials.peaked_at_least(count) as f64 / trials.runs() as f64,
        // The odds of a peak are those of runs that were not picked.
        odds: plan.min_length().is_none().then(|| plan.chance_to_reach(count).honest()),
    };
    counts.into_iter().map(with_chances).collect()
}

#[derive(Serialize)]
struct Outcome {
    seed: String,
    runs: u64,
    survived: u64,
    reached_target: u64,
    best_seed: String,
    /// There may be a million, so the map is made only if it is asked for.
    #[serde(serialize_with = "final_counts")]
    final_counts: Trials,
}

fn final_counts<S: Serializer>(trials: &Trials, out: S) -> std::result::Result<S::Ok, S::Error> {
    out.collect_map(trials.final_counts())
}
