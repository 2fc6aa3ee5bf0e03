//! How much one command may ask for.

use super::dialect::Dialect;
use super::error::DiceError;
use crate::base::words::grouped;

pub const MAX_CHARACTERS: usize = 1_000;
pub const MAX_BRACKET_DEPTH: usize = 50;
pub const MAX_DICE_IN_A_TERM: i64 = 1_000;
pub const MAX_SIDES: i64 = 1_000_000;
pub const MAX_LISTED_FACES: usize = 100;
pub const MAX_ROLLS: usize = 20;
pub const MAX_SWEPT_NUMBERS: usize = 100;
pub const MAX_LOOP_STEPS: usize = 12;
/// The size of a number that a loop holds or gives. It leaves room for sums of loops.
pub const MAX_IN_LOOP: i64 = 1_000_000_000_000_000;
pub const MAX_DICE_THROWN: u64 = 10_000;
/// The terms and dice that a roll with names or repeats may go through.
pub const MAX_HANDLED: usize = 500_000;
pub const MAX_DICE_SAMPLED: u64 = 1_000_000_000;
/// Low enough that no pool's own sum can overflow, even in a sample.
pub const MAX_MODIFIER_NUMBER: i64 = 1_000_000_000;

/// Refuses a text that is too long to be read at all.
pub fn check_length(text: &str) -> Result<(), DiceError> {
    if text.len() <= MAX_CHARACTERS {
        return Ok(());
    }
    match text.chars().count() {
        ..=MAX_CHARACTERS => Ok(()),
        length => Err(DiceError::limit("characters in a roll", MAX_CHARACTERS, length)),
    }
}

/// [`check_length`], where what explicit notation adds is not counted: the names of dialects, and
/// the marks before comments.
pub fn check_expanded_length(text: &str) -> Result<(), DiceError> {
    check_length(text).or_else(|error| {
        let unmarked = Dialect::NAMES
            .iter()
            .fold(text.replace(" # ", " "), |text, name| text.replace(&format!("{name}: "), ""));
        if text.len() > 8 * MAX_CHARACTERS { Err(error) } else { check_length(&unmarked) }
    })
}

/// The dice that one command may still throw, rerolls and explosions included.
#[derive(Clone, Debug)]
pub struct DiceBudget {
    limit: u64,
    thrown: u64,
}

impl DiceBudget {
    /// The budget of one command.
    pub const fn new() -> Self {
        Self::of(MAX_DICE_THROWN)
    }

    pub(crate) const fn of(limit: u64) -> Self {
        Self { limit, thrown: 0 }
    }

    #[inline]
    pub(crate) fn spend_one(&mut self) -> Result<(), DiceError> {
        if self.thrown == self.limit {
            return Err(self.exhausted());
        }
        self.thrown += 1;
        Ok(())
    }

    pub(crate) fn thrown(&self) -> u64 {
        self.thrown
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.thrown == self.limit
    }

    #[cold]
    fn exhausted(&self) -> DiceError {
        DiceError::new(format!(
            "The limit is {} dice thrown in one command, rerolls and explosions included, and \
             this needed {} or more.",
            grouped(self.limit),
            grouped(self.limit + 1)
        ))
        .example("10d6!")
    }
}

impl Default for DiceBudget {
    fn default() -> Self {
        Self::new()
    }
}
