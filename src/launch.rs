//! The program's start: reads the command line and hands over to a front end.

use std::process::ExitCode;

use crate::command::requested_reader;
use crate::config::Config;
use crate::terminal::{Cli, Failure, Mode, Own};
use crate::{discord, features, terminal};

/// Runs oddtome as its command line asks.
pub fn main() -> ExitCode {
    let outcome = match requested_reader() {
        Some(reader) => features::read_file(&reader).map_err(Failure::other),
        None => run(Cli::from_environment()),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run(cli: Cli) -> Result<(), Failure> {
    let config = Config::load().map_err(Failure::other)?;
    match cli.mode {
        Mode::Own(Own::Serve) => discord::serve(&config).map_err(Failure::other),
        Mode::Own(Own::Completions { shell }) => terminal::print(&Cli::completions(shell)),
        Mode::Own(Own::Backup { file }) => terminal::back_up(&config, &file, &cli.common),
        Mode::Own(Own::Copy { url }) => terminal::copy_to(&config, &url, &cli.common),
        Mode::Play(matches) => terminal::play(&config, &matches, &cli.common),
    }
}
