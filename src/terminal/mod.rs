//! The terminal front end: arguments in, text or JSON out, and the chart in a file.

mod arguments;
mod backup;
mod book;
mod choices;
mod dice;
mod failure;
mod general;
mod output;
mod pm;
mod pm_files;
mod render;
mod session;

use std::num::NonZeroU64;
use std::path::PathBuf;

pub use backup::back_up;
use clap::{Args, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
pub use failure::Failure;
use session::Session;

use crate::config::Config;

/// The tabletop bot that knows the odds. Every Discord command also runs here, with no token.
#[derive(Parser)]
#[command(name = "oddtome", version, disable_help_subcommand = true)]
pub struct Cli {
    #[command(subcommand)]
    pub mode: Mode,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Common {
    /// Print one JSON object in place of the text
    #[arg(long, global = true)]
    json: bool,
    /// Where the graph goes [default: oddtome.png, or nowhere with --json]
    #[arg(long, global = true, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Any text; the same seed gives the same result
    #[arg(long, global = true, value_name = "TEXT")]
    seed: Option<String>,
    /// Act on this server's tables, as a GM [default: a local set]
    #[arg(long, global = true, value_name = "ID")]
    guild: Option<NonZeroU64>,
}

#[derive(Subcommand)]
pub enum Mode {
    #[command(flatten)]
    Play(Command),
    /// Run the Discord bot
    Serve,
    /// Copy the database, even while the bot runs
    Backup {
        /// The copy to make; it must not exist yet
        file: PathBuf,
    },
    /// Print the completion script for a shell
    Completions { shell: Shell },
}

/// The commands that Discord has too.
#[derive(Subcommand)]
pub enum Command {
    /// The book of duplication: read it, compute its odds, or try many runs
    #[command(subcommand)]
    Book(book::BookCommand),
    /// Roll dice, and see how likely the result was
    Roll(dice::RollArguments),
    /// The exact odds of a roll, or of one roll against another
    Odds(dice::OddsArguments),
    /// Saved rolls
    #[command(subcommand)]
    Macro(dice::MacroCommand),
    /// Keep loot tables and draw from them
    #[command(subcommand)]
    Pm(pm::PmCommand),
    /// Show or change a server's settings
    Settings(general::SettingsArguments),
    /// Explain a topic, with examples to copy
    Help(general::HelpArguments),
}

impl Cli {
    /// Parses the command line, or exits with clap's message.
    pub fn from_environment() -> Self {
        Self::parse_from(arguments::in_clap_order(&Self::command(), std::env::args_os()))
    }
}

/// Runs one command and prints its reply.
pub fn play(config: &Config, command: Command, common: Common) -> Result<(), Failure> {
    let session = Session::new(config, common)?;
    match command {
        Command::Book(command) => command.run(&session),
        Command::Roll(arguments) => arguments.run(&session),
        Command::Odds(arguments) => arguments.run(&session),
        Command::Macro(command) => command.run(&session),
        Command::Pm(command) => command.run(&session),
        Command::Settings(arguments) => arguments.run(&session),
        Command::Help(arguments) => arguments.run(&session),
    }
}

pub fn print_completions(shell: Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "oddtome", &mut script);
    output::print(&script)
}
