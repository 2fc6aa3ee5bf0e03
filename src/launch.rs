//! The program's start: reads the command line and hands over to a front end.

use std::process::ExitCode;

use crate::config::Config;
use crate::terminal::{Cli, Failure, Mode};
use crate::{discord, terminal};

/// Runs oddtome as its command line asks.
pub fn main() -> ExitCode {
    run(Cli::from_environment()).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run(cli: Cli) -> Result<(), Failure> {
    let config = Config::load().map_err(Failure::other)?;
    match cli.mode {
        Mode::Serve => discord::serve(&config).map_err(Failure::other),
        Mode::Completions { shell } => terminal::print_completions(shell),
        Mode::Backup { file } => terminal::back_up(&config, &file, &cli.common),
        Mode::Play(command) => terminal::play(&config, command, cli.common),
    }
}
