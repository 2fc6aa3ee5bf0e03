//! The program's start: reads the command line, and does what it asks.

use std::process::ExitCode;

use super::Failure;
use super::backup::{back_up, copy_to};
use super::cli::{Cli, Mode, Own};
use super::output::print;
use super::session::play;
use crate::app::requested_reader;
use crate::config::Config;
use crate::{commands, discord};

/// Runs oddtome.
pub fn main() -> ExitCode {
    let outcome = match requested_reader() {
        Some(reader) => commands::read_file(&reader).map_err(Failure::other),
        None => run(Cli::from_environment()),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run(cli: Cli) -> Result<(), Failure> {
    let config = Config::load().map_err(Failure::other)?;
    match cli.mode {
        Mode::Own(Own::Serve) => discord::serve(&config).map_err(Failure::other),
        Mode::Own(Own::Completions { shell }) => print(&Cli::completions(shell)),
        Mode::Own(Own::Backup { file }) => back_up(&config, &file, &cli.common),
        Mode::Own(Own::Copy { url }) => copy_to(&config, &url, &cli.common),
        Mode::Play(matches) => play(&config, &matches, &cli.common),
    }
}
