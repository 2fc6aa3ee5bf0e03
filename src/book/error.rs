//! Why the book will not be read.

use super::limits;
use crate::base::words::{counted, grouped, percent, roughly};
use crate::table::machine::Probability;

/// Why a [`Book`](super::Book) cannot be read as it was set up.
///
/// Its text is written for players: it gives the cause and the way out.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error(transparent)]
pub struct BookError(#[from] Fault);

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum Fault {
    #[error("{0} must be at least 1, not 0.")]
    Zero(&'static str),
    #[error("The limit on {what} is {}, and you asked for {}.", grouped(*limit), grouped(*value))]
    PastLimit { what: &'static str, limit: u64, value: u64 },
    #[error(
        "The target must be above the start: {} is not above {}. Try a target of {}.",
        grouped(*target), grouped(*start), grouped(start * 2)
    )]
    TargetTooLow { target: u64, start: u64 },
    #[error("A minimum length and a target cannot be used together. Leave one of them out.")]
    MinLengthWithTarget,
    #[error(
        "The minimum length, {}, is more than the {} that you asked for. Lower it, or read more.",
        grouped(*min_length), counted(*readings, "reading")
    )]
    MinLengthTooLong { min_length: u64, readings: u64 },
    #[error(
        "The chance {0} is too extreme. The limit is 1 in {longest} away from 0 or 1, \
         though exactly 0 and 1 are fine.",
        longest = grouped(limits::MAX_ODDS)
    )]
    ExtremeChance(Probability),
    #[error(
        "No run can last {}: with a chance of 0, every reading destroys. \
         Raise the chance, or leave out the minimum length.",
        counted(*min_length, "reading")
    )]
    Doomed { min_length: u64 },
    #[error(
        "That is hopeless: the chance that a run lasts {} is {}. Finding one would take {} \
         readings, and the limit is {}. Lower the minimum length, or raise the start.",
        counted(*min_length, "reading"), percent(chance.max(f64::MIN_POSITIVE)),
        estimate(*expected), grouped(*limit)
    )]
    Hopeless { min_length: u64, chance: f64, expected: f64, limit: u64 },
    #[error(
        "{} would take {} readings in all, and the limit is {}. Try {} or fewer.",
        counted(*runs, "run"), estimate(*expected), grouped(*limit), counted(*affordable, "run")
    )]
    TooMuchWork { runs: u64, expected: f64, limit: u64, affordable: u64 },
    #[error(
        "Bad luck: the search was given up after {made} readings, far more than expected. \
         Try again with another seed.",
        made = grouped(*.0)
    )]
    Overrun(u64),
}

/// Near a limit every figure counts; far past it only the size does.
fn estimate(readings: f64) -> String {
    match readings {
        ..1e12 => format!("about {}", grouped(readings.ceil() as u64)),
        ..=1e15 => format!("about {}", roughly(readings)),
        _ => roughly(readings),
    }
}
