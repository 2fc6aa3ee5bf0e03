//! `oddtome pm`: loot tables.

use clap::{Args, Subcommand};

use super::choices::choices;
use super::{Failure, Session};
use crate::app::pm::choose::Choose;
use crate::app::pm::list::ListTables;
use crate::app::pm::manage::{DeleteTable, RenameTable};
use crate::app::pm::probability::FindProbability;
use crate::app::pm::rows::{AddRow, ChangeRow, RemoveRow, ResetTable, ShuffleDeck};
use crate::app::pm::settings::TableSettings;
use crate::app::pm::show::ShowTable;
use crate::app::pm::undo::UndoChange;
use crate::table::{Access, Leftover, Style};

#[derive(Subcommand)]
pub enum PmCommand {
    /// Add a row, making the table if it is new
    Add {
        /// The table's name
        table: String,
        /// The row's text; [[2d6]] is rolled and [[gems]] draws from that table
        choice: String,
        /// 25%, 1/4, a weight such as x3, or with a die a range such as 1-5 [default: weight 1]
        chance: Vec<String>,
        #[arg(long = "chance", hide = true, conflicts_with = "chance")]
        named_chance: Option<String>,
        /// Make it a die table, such as d20 or 2d6
        #[arg(long)]
        die: Option<String>,
        /// Who may see and edit the table
        #[arg(long, ignore_case = true)]
        access: Option<AccessChoice>,
    },
    /// Draw from a table
    Choose {
        #[command(flatten)]
        table: Table,
        /// How many draws, up to a million
        #[arg(long)]
        count: Option<i64>,
        /// No row twice, in nested tables too
        #[arg(long)]
        unique: bool,
        /// Added to the roll of the table's die
        #[arg(long)]
        modifier: Option<i64>,
        #[arg(long, hide = true)]
        private: bool,
    },
    /// Show a table's rows and their real chances
    Show {
        #[command(flatten)]
        table: Table,
        #[arg(long, hide = true)]
        private: bool,
    },
    /// List the tables
    List,
    /// Give the chance of one result, through nested tables too
    Probability(Row),
    /// Change a row's chance, text or position
    Change {
        #[command(flatten)]
        row: Row,
        /// The new chance, weight or range
        #[arg(long)]
        chance: Option<String>,
        /// The new text
        #[arg(long)]
        text: Option<String>,
        /// The new place in the table, from 1
        #[arg(long)]
        position: Option<i64>,
    },
    /// Remove a row
    Remove(Row),
    /// Remove every row
    Reset(Table),
    /// Delete a table
    Delete(Table),
    /// Rename a table; links to it keep working
    Rename {
        /// The table's name now
        table: String,
        /// Its new name
        #[arg(required = true)]
        name: Vec<String>,
    },
    /// Take back the last change to a table, a delete too
    Undo(Table),
    /// Show or change how a table is drawn and who may use it
    Settings {
        #[command(flatten)]
        table: Table,
        /// How rows are drawn
        #[arg(long, ignore_case = true)]
        style: Option<StyleChoice>,
        /// Who may see and edit the table
        #[arg(long, ignore_case = true)]
        access: Option<AccessChoice>,
        /// The text of the default choice
        #[arg(long)]
        default: Option<String>,
        /// What becomes of the chance that the rows leave
        #[arg(long, ignore_case = true)]
        leftover: Option<LeftoverChoice>,
        /// The table's die, such as d20, or none
        #[arg(long)]
        die: Option<String>,
    },
    /// Put a deck's drawn cards back
    Shuffle(Table),
    #[command(flatten)]
    Files(super::pm_files::FileCommand),
}

#[derive(Args)]
pub struct Table {
    /// The table's name
    #[arg(required = true)]
    table: Vec<String>,
}

#[derive(Args)]
pub struct Row {
    /// The table's name
    table: String,
    /// The row's text, or its number, like '#3'
    #[arg(required = true)]
    choice: Vec<String>,
}

impl Table {
    fn name(self) -> String {
        self.table.join(" ")
    }
}

impl PmCommand {
    pub fn run(self, session: &Session) -> Result<(), Failure> {
        match self {
            Self::Add { table, choice, chance, named_chance, die, access } => {
                let chance = (!chance.is_empty()).then(|| chance.join(" ")).or(named_chance);
                session.run(AddRow { table, choice, chance, die, access: access.map(Into::into) })
            }
            Self::Choose { table, count, unique, modifier, private } => {
                session.run(Choose { table: table.name(), count, unique, modifier, private })
            }
            Self::Show { table, private } => {
                session.run(ShowTable { table: table.name(), private })
            }
            Self::Files(command) => command.run(session),
            Self::List => session.run(ListTables),
            Self::Probability(Row { table, choice }) => {
                session.run(FindProbability { table, choice: choice.join(" ") })
            }
            Self::Change { row: Row { table, choice }, chance, text, position } => {
                session.run(ChangeRow { table, choice: choice.join(" "), chance, text, position })
            }
            Self::Remove(Row { table, choice }) => {
                session.run(RemoveRow { table, choice: choice.join(" ") })
            }
            Self::Reset(table) => session.run(ResetTable { table: table.name() }),
            Self::Delete(table) => session.run(DeleteTable { table: table.name() }),
            Self::Rename { table, name } => {
                session.run(RenameTable { table, name: name.join(" ") })
            }
            Self::Undo(table) => session.run(UndoChange { table: table.name() }),
            Self::Settings { table, style, access, default, leftover, die } => {
                session.run(TableSettings {
                    table: table.name(),
                    style: style.map(Into::into),
                    access: access.map(Into::into),
                    default,
                    leftover: leftover.map(Into::into),
                    die,
                })
            }
            Self::Shuffle(table) => session.run(ShuffleDeck { table: table.name() }),
        }
    }
}

choices!(AccessChoice for Access: Locked, Open, Secret);
choices!(StyleChoice for Style: Repeat, Deck, Drops);
choices!(LeftoverChoice for Leftover: Default, Reroll);
