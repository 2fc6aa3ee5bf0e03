//! Why the `readings` text is refused.

use crate::base::words::{grouped, shortened};
use crate::book::limits;

/// Why some text does not say how to read the book.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TextError {
    #[error("Say how many readings to make: a number, or a stretch of game time such as 1 hour.")]
    NoNumber,
    #[error("“{0}” is not a count. Write it like 50, 185,786, 10k or 1e6.")]
    NotACount(String),
    #[error(
        "“{0}” is past every limit: {readings} readings, a start of {start}, a target of 10¹⁵.",
        readings = grouped(limits::MAX_FAIR_READINGS), start = grouped(limits::MAX_START)
    )]
    Enormous(String),
    #[error("“{0}m” could be minutes or millions. Write {0} min or {0} million.")]
    MinutesOrMillions(String),
    #[error("That is less than one reading, which takes 6 seconds.")]
    TooBrief,
    #[error("“{0}” is a second number. To start with that many objects, write “with {0}”.")]
    SecondNumber(String),
    #[error("“{word}” is not a mode or a unit of time. {hint}")]
    UnknownWord { word: String, hint: String },
    #[error("“with” needs the number of objects to start with, as in 10 with 3 shields.")]
    NoStart,
    #[error("The {what} is given twice, as {first} and as {second}. Keep one of them.")]
    Disagreement { what: &'static str, first: String, second: String },
    #[error("The limit on an object's name is {most} characters, and this has {0}.", most = limits::MAX_OBJECT_NAME)]
    LongName(usize),
}

pub fn quoted(word: &str) -> String {
    shortened(word, 40).into_owned()
}
