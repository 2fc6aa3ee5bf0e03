//! The dice beside icepool, d20 and matplotlib, in one run.
//!
//! `cargo bench --bench dice` runs `peers.py` with `python3`, or with the interpreter that
//! `PYTHON` names. oddtome keeps no cache of rolls or odds, and the script empties the peers'.

#[path = "../support/rolls.rs"]
mod rolls;
#[path = "../support/mod.rs"]
mod support;

use std::hint::black_box;
use std::process::{Command, ExitCode};

use oddtome::internal::Script;
use oddtome::{Expression, Seed};
use support::{seconds_per_call, shown};

const ODDS: [&str; 7] =
    ["4d6kh3", "10d10kh5", "20d20kh10", "50d10kh10", "100d6", "8d6!", "100d100"];
const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/dice");

/// The lines that the script prints for an argument. `None` if it cannot be run.
fn script(argument: &str) -> Option<Vec<String>> {
    let python = std::env::var_os("PYTHON").unwrap_or_else(|| "python3".into());
    let output =
        Command::new(python).args(["-B", &format!("{FOLDER}/peers.py"), argument]).output().ok()?;
    Some(String::from_utf8(output.stdout).ok()?.lines().map(Into::into).collect())
}

/// The peers' seconds for a job, and the mean that they found.
fn peers(job: &str) -> Option<(f64, f64)> {
    let [seconds, mean] = script(job)?.try_into().ok()?;
    seconds.parse().ok().zip(mean.parse().ok())
}

/// Says whether the rolls of one of the script's lists met their goals.
fn questions(list: &str, least_goal: f64, median_goal: f64) -> bool {
    let mut ratios = Vec::new();
    let mut all_met = true;
    for dice in script(list).unwrap_or_default() {
        let answer = || rolls::exact_mean(black_box(&dice)).expect("it is exact");
        let (theirs, mean) = peers(&dice).expect("icepool answers it");
        assert!((mean - answer()).abs() < 1e-9, "{dice} differs");
        let ours = seconds_per_call(answer);
        all_met &= report(&dice, ours, Some(theirs), least_goal);
        ratios.push(theirs / ours);
    }
    ratios.sort_by(f64::total_cmp);
    let Some(median) = ratios.get(ratios.len() / 2) else { return true };
    println!("the median of the {list}: {median:.0}× (goal {median_goal}×)");
    all_met && *median >= median_goal
}

/// Prints one row, and says whether it met its goal.
fn report(what: &str, ours: f64, theirs: Option<f64>, goal: f64) -> bool {
    let compared = theirs.map_or_else(String::new, |theirs| {
        format!("{:>12} {:>8.0}× (goal {goal}×)", shown(theirs), theirs / ours)
    });
    println!("{what:<46.46} {:>10} {compared}", shown(ours));
    theirs.is_none_or(|theirs| theirs / ours >= goal)
}

fn main() -> ExitCode {
    let seed = Seed::new("bench");
    let mut all_met = true;
    let mut generator = seed.generator();
    println!("{:<46} {:>10} {:>12} {:>9}", "", "oddtome", "peers", "ratio");

    all_met &= questions("questions", 30.0, 200.0);
    all_met &= questions("loops", 10.0, 100.0);
    for dice in ODDS {
        let mut odds = || {
            let expression: Expression = black_box(dice).parse().expect("the dice are valid");
            expression.odds(&mut generator).expect("the odds can be had")
        };
        let checked = odds();
        let theirs = peers(dice);
        assert!(checked.is_exact(), "{dice} was sampled");
        assert!(
            theirs.is_none_or(|(_, mean)| (mean - checked.mean()).abs() < 1e-9),
            "{dice} differs"
        );
        let theirs = theirs.map(|(seconds, _)| seconds);
        all_met &= report(&format!("odds of {dice}"), seconds_per_call(odds), theirs, 100.0);
    }

    let roll = seconds_per_call(|| {
        Script::parse(black_box("4d6kh3"))
            .ok()?
            .roll(&mut generator)
            .ok()
            .map(|rolled| rolled[0].total)
    });
    all_met &= report("parse and roll 4d6kh3", roll, peers("roll").map(|it| it.0), 30.0);
    let reply =
        seconds_per_call(|| rolls::roll_picture(black_box("4d6kh3"), &seed).expect("it is drawn"));
    let theirs = peers("reply").map(|(seconds, _)| seconds);
    all_met &= report("whole reply to 4d6kh3", reply, theirs, 15.0);

    if theirs.is_none() {
        eprintln!(
            "\nThe peers could not be run, so there are no ratios. To install them:\n  \
             python3 -m pip install -r {FOLDER}/requirements.txt"
        );
    }
    if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
