//! Why a table, or a change to one, is refused.

use super::machine::{MachineError, ProbabilityError};
use super::{LoadError, limits};
use crate::base::words::{counted, grouped, shortened};

/// The different texts that a search of linked tables keeps count of.
pub(super) const MAX_MATCHES: usize = 10_001;

/// A refusal in words for the person who asked. Rows are held by index and shown from `#1`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableError {
    #[error("A table needs a name, such as loot.")]
    EmptyName,
    #[error(
        "A table's name may have {} characters, and this one has {}.",
        limits::MAX_NAME_CHARACTERS, grouped(*.0)
    )]
    NameTooLong(usize),
    #[error(
        "A table's name cannot be * or hold [[, ]] or a line break. Try a name such as forest loot."
    )]
    UnusableName,

    #[error(transparent)]
    Probability(#[from] ProbabilityError),
    #[error(transparent)]
    Machine(#[from] MachineError),
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error("“{0}” is not a chance. Write a fixed one like 25%, 1/4 or 0.25, or a weight like x3.")]
    UnreadableChance(String),
    #[error("“{0}” is not a weight. Write a number that is not negative, like x3, x2.5 or x1000.")]
    UnreadableWeight(String),
    #[error("The weight {0} has too many digits; the limit is 19, and 9 more after the point.")]
    WeightTooLong(String),
    #[error("{0} could mean two things. Write {0}% for a fixed chance, or x{0} for a weight.")]
    PercentOrWeight(String),
    #[error("“{0}” is not a range of rolls. Write it like 7, 1-5, 97-00, 10+ or 3 or less.")]
    UnreadableRange(String),
    #[error("The range {0} runs backwards. Put the lower roll first, like 3-9.")]
    BackwardRange(String),
    #[error("{0} is a range of rolls, but the table has no die. Give it one, such as d20.")]
    RangeWithoutDie(String),
    #[error(
        "A table with a die needs a range such as 1-5 on every row, and row #{} has {chance}.",
        .row + 1
    )]
    DieWithoutRange { row: usize, chance: String },
    #[error("“{die}” cannot be a table's die, as d20, 2d6 or d66 can. {cause}")]
    UnusableDie { die: String, cause: String },
    #[error(
        "In a drops table each row is tried on a fixed chance such as 25%, so row #{} cannot have \
         a weight.",
        .0 + 1
    )]
    DropsNeedFixedChances(usize),
    #[error(
        "The leftover is set to reroll, but no row could come up, so a draw would never end. \
         Give a row a chance such as 25%, or set leftover to default."
    )]
    NothingToRerollTo,
    #[error("A drops table has no leftover to reroll. Set leftover to default.")]
    DropsCannotReroll,
    #[error("A drops table tries each row on a fixed chance, so it has no die. Set die to none.")]
    DropsWithDie,
    #[error(
        "This table has fixed chances, so a bare {number} is unclear. Write {fixed} for a fixed \
         chance, or x{number} for a weight that shares what the fixed rows leave."
    )]
    BareAmongFixed { number: String, fixed: String },
    #[error("The rows already reach the die's highest roll. Give this one a range, such as 1-5.")]
    NoRollLeft,

    #[error(
        "No row says “{choice}”. {}",
        .guess.as_ref().map_or("Give a row's text, or its number, like #3.".into(), |it| format!("Did you mean “{it}”?"))
    )]
    NoSuchRow { choice: String, guess: Option<String> },
    #[error("There is no row #{number}: the table has {}.", counted(*.rows, "row"))]
    NoSuchNumber { number: usize, rows: usize },
    #[error("“{choice}” matches more than one row: {matches}. Pick one, by its number if need be.")]
    Ambiguous { choice: String, matches: String },
    #[error("A position is from 1 to {}, and {position} is not.", grouped(*.rows))]
    NoSuchPosition { position: i64, rows: usize },

    #[error("A row needs some text, such as Healing potion, and row #{} has none.", .0 + 1)]
    EmptyRow(usize),
    #[error("The default choice needs some text, such as Nothing.")]
    EmptyDefault,
    #[error(
        "A row may have {} characters, and row #{} has {}.",
        grouped(limits::MAX_ROW_CHARACTERS), .row + 1, grouped(*.characters)
    )]
    RowTooLong { row: usize, characters: usize },
    #[error(
        "The default choice may have {} characters, and this one has {}.",
        grouped(limits::MAX_ROW_CHARACTERS), grouped(*.0)
    )]
    DefaultTooLong(usize),
    #[error(
        "A table may have {} rows, and this one would have {}. Split it, and link the parts with \
         rows such as [[gems]].",
        grouped(limits::MAX_ROWS), grouped(*.0)
    )]
    TooManyRows(usize),
    #[error(
        "A table may hold 2 MiB of text ({} bytes), and this one would hold {}. Split it, and link \
         the parts with rows such as [[gems]].",
        grouped(limits::MAX_TABLE_TEXT_BYTES), grouped(*.0)
    )]
    TooMuchText(usize),
}

impl TableError {
    /// [`Self::Ambiguous`], listing the first few matches.
    pub(super) fn ambiguous(choice: &str, matches: impl ExactSizeIterator<Item = String>) -> Self {
        const MAX_LISTED: usize = 10;
        let unlisted = matches.len().saturating_sub(MAX_LISTED);
        let at_least = if matches.len() == MAX_MATCHES { "at least " } else { "" };
        let more = (unlisted > 0).then(|| format!("and {at_least}{} more", grouped(unlisted)));
        let matches: Vec<_> = matches.take(MAX_LISTED).chain(more).collect();
        Self::Ambiguous { choice: shortened(choice, 80).into_owned(), matches: matches.join(", ") }
    }
}
