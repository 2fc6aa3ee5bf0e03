//! `oddtome book`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::choices::choices;
use super::{Failure, Session};
use crate::app::book::{BookOptions, ModeName, ReadBook, RunTrials, ShowBookOdds};

#[derive(Subcommand)]
pub enum BookCommand {
    /// Read the book, and graph what becomes of the objects
    Read {
        #[command(flatten)]
        plan: PlanArguments,
        /// Show only a run with something left after this many readings
        #[arg(long, value_name = "READINGS")]
        min_length: Option<String>,
        /// What the book is read to, such as shield
        #[arg(long, value_name = "NAME")]
        object: Option<String>,
        /// Write the count after every reading to this file, as CSV
        #[arg(long, value_name = "FILE")]
        ledger: Option<PathBuf>,
        /// As in Discord; in a terminal it changes nothing
        #[arg(long)]
        private: bool,
    },
    /// Compute the odds, before anyone risks the shield
    Odds(PlanArguments),
    /// Make many runs, and compare them with the odds
    Trials {
        #[command(flatten)]
        plan: PlanArguments,
        /// Count only runs with something left after this many readings
        #[arg(long, value_name = "READINGS")]
        min_length: Option<String>,
        /// How many runs to make [default: 1,000]
        #[arg(long, value_name = "COUNT")]
        runs: Option<String>,
    },
}

#[derive(Args)]
pub struct PlanArguments {
    /// How many readings: 50, 50 bulk, 10k, 1 hour, 10 with 3 shields
    #[arg(required = true)]
    readings: Vec<String>,
    /// Read to one object at a time, or to all at once [default: standard]
    #[arg(long, ignore_case = true)]
    mode: Option<ModeChoice>,
    /// How many objects there are at first [default: 1]
    #[arg(long, value_name = "COUNT")]
    start: Option<String>,
    /// Stop on reaching at least this many
    #[arg(long, value_name = "COUNT")]
    target: Option<String>,
    /// The chance to duplicate, such as 60% or 1/3 [default: 1/2]
    #[arg(long)]
    chance: Option<String>,
}

choices!(ModeChoice for ModeName: Standard, Bulk);

impl From<PlanArguments> for BookOptions {
    fn from(PlanArguments { readings, mode, start, target, chance }: PlanArguments) -> Self {
        let mode = mode.map(ModeName::from);
        Self { readings: readings.join(" "), mode, start, target, chance, ..Self::default() }
    }
}

impl BookCommand {
    pub fn run(self, session: &Session) -> Result<(), Failure> {
        match self {
            Self::Read { plan, min_length, object, ledger, private } => {
                let options = BookOptions { min_length, object, ..plan.into() };
                session.run(ReadBook { options, seed: None, private, ledger_file: ledger })
            }
            Self::Odds(plan) => session.run(ShowBookOdds(plan.into())),
            Self::Trials { plan, min_length, runs } => {
                let options = BookOptions { min_length, ..plan.into() };
                session.run(RunTrials { options, runs, seed: None })
            }
        }
    }
}
