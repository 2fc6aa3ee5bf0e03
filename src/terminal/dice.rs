//! `oddtome roll`, `oddtome odds` and `oddtome macro`.

use clap::{Args, Subcommand};

use super::{Failure, Session};
use crate::app::dice::macros::{DeleteMacro, ListMacros, SaveMacro};
use crate::app::dice::odds::ShowOdds;
use crate::app::dice::roll::RollDice;

#[derive(Args)]
pub struct RollArguments {
    /// Such as d20+5 adv, 4d6kh3, fitd3, or the name of a macro
    #[arg(required = true)]
    dice: Vec<String>,
    /// Highest first, as for initiative
    #[arg(long)]
    sort: bool,
    /// As in Discord; a terminal is private already
    #[arg(long)]
    private: bool,
    /// As in Discord; at a terminal you are the GM
    #[arg(long)]
    gm: bool,
}

impl RollArguments {
    pub fn run(self, session: &Session) -> Result<(), Failure> {
        let Self { dice, sort, private, gm } = self;
        session.run(RollDice { dice: dice.join(" "), private, gm, sort })
    }
}

#[derive(Args)]
pub struct OddsArguments {
    /// Such as 4d6kh3 or d20+5 vs 15
    #[arg(required = true)]
    dice: Vec<String>,
    /// A second roll to compare it with
    #[arg(long, value_name = "DICE")]
    versus: Option<String>,
    /// Really roll this many times, and report the frequencies
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
}

impl OddsArguments {
    pub fn run(self, session: &Session) -> Result<(), Failure> {
        let Self { dice, versus, sample } = self;
        session.run(ShowOdds { dice: dice.join(" "), versus, sample })
    }
}

#[derive(Subcommand)]
pub enum MacroCommand {
    /// Save a roll under a name
    Save {
        /// What to type after `roll`, such as sword
        name: String,
        /// Such as "d20+7; 1d8+4", or '{1}d10!t8' to take a number
        #[arg(required = true)]
        dice: Vec<String>,
        /// Save it for everyone in the server that --guild names
        #[arg(long)]
        shared: bool,
    },
    /// List your macros and the server's
    List,
    /// Delete a macro
    Delete {
        /// The macro to delete
        #[arg(required = true)]
        name: Vec<String>,
        /// The server's, even if you have your own of that name
        #[arg(long)]
        shared: bool,
    },
}

impl MacroCommand {
    pub fn run(self, session: &Session) -> Result<(), Failure> {
        match self {
            Self::Save { name, dice, shared } => {
                session.run(SaveMacro { name, dice: dice.join(" "), shared })
            }
            Self::List => session.run(ListMacros),
            Self::Delete { name, shared } => {
                session.run(DeleteMacro { name: name.join(" "), shared })
            }
        }
    }
}
