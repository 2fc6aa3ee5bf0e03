//! A column of numbers before it is read: its cells, and what its header says of them.

/// What a header or title says the numbers are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Rolls of this die.
    Die(String),
    /// Rolls of a die that is not named.
    Rolls,
    /// The highest roll of each row.
    UpperBounds,
    Weights,
    Percentages,
    /// Whatever `/pm add` would take them for.
    Chances,
    Unstated,
}

impl Meaning {
    pub fn is_rolls(&self) -> bool {
        matches!(self, Self::Die(_) | Self::Rolls | Self::UpperBounds)
    }
}

/// What there is to go by, for rolls whose die no header or title names.
#[derive(Clone, Copy)]
pub struct Dice<'a> {
    /// The person's answer.
    pub given: Option<&'a str>,
    /// One that the text above the table speaks of.
    pub mentioned: Option<&'a str>,
}

/// A row whose chance is yet to be understood.
#[derive(Debug)]
pub struct Entry {
    pub line: usize,
    /// As [`super::cell::normalised`] gives it.
    pub chance: String,
    pub text: String,
}
