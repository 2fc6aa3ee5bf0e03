//! Why a draw is refused. None takes a card from a deck.

use crate::base::words::grouped;
use crate::dice::DiceError;
use crate::table::{LoadError, TableName, limits};

/// A refusal in words for the person who asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DrawError {
    #[error("A modifier shifts the roll of a table's die, and “{0}” has no die.")]
    ModifierWithoutDie(TableName),
    #[error("A roll is looked up on a table's die, and “{0}” has no die.")]
    RollWithoutDie(TableName),
    #[error(
        "This table's die cannot show {roll}. It goes from {least} to {most}; a bonus is its modifier."
    )]
    NoSuchRoll { roll: i64, least: i64, most: i64 },
    #[error("Throw again: {0} falls in a gap, or on a card that is out.")]
    RollAgain(i64),
    #[error(
        "The deck “{0}” is empty: no card is left that could come up. Shuffle it to put them back."
    )]
    EmptyDeck(TableName),
    #[error(
        "With that modifier every roll of “{0}” falls in a gap, so it would be rerolled for ever."
    )]
    OnlyGaps(TableName),
    #[error(
        "A draw from “{0}” might never finish: on average each one leads back to more than one \
         new draw. Make rows such as “roll twice” less likely."
    )]
    Endless(TableName),
    #[error(
        "This draw reached “{table}” {} tables deep, and the limit is {}. If tables name each other \
         in a loop, it might never finish: make the rows that end it more likely.",
        limits::MAX_DEPTH + 1, limits::MAX_DEPTH
    )]
    TooDeep { table: TableName },
    #[error(
        "This needs at least {} draws from nested tables, and the limit is {}. Draw fewer at a time.",
        grouped(*.0), grouped(limits::MAX_NESTED_DRAWS)
    )]
    TooManyNested(u64),
    #[error(
        "One draw came to at least {} bytes of text, and the limit is 64 KiB ({} bytes).",
        grouped(*.0), grouped(limits::MAX_DRAW_TEXT_BYTES)
    )]
    TooMuchText(usize),
    #[error(
        "After {} draws this had reached the limit for one command, which is {} MiB of results \
         or {} rows tried. Use a smaller count.",
        grouped(*.0), limits::MAX_COMMAND_TEXT_BYTES >> 20, grouped(limits::MAX_COMMAND_STEPS)
    )]
    TooMuchInAll(usize),
    #[error(transparent)]
    Dice(#[from] DiceError),
    #[error(transparent)]
    Load(#[from] LoadError),
}
