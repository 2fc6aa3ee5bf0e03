//! Why a change to the hoard is refused.

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum HoardError {
    #[error("Name at least one thing.")]
    Nothing,
    #[error(
        "“{0}” should be a whole number from 1 and then a name, with a comma before the next. If it is all one name, put “1 x” before it."
    )]
    BadCount(String),
    #[error("“{0}” has a bracket that is not closed.")]
    OpenBracket(String),
    #[error("The limit is {limit} {of}, so nothing was changed.")]
    Limit { limit: String, of: &'static str },
    #[error(
        "One player may start {limit} {of} here, so nothing was changed. Remove some, or ask a GM."
    )]
    PastShare { limit: usize, of: &'static str },
    #[error("Only {0}'s player or a GM can take from {0}, so nothing was changed.")]
    NotTheirs(String),
    #[error("{holder} has {held}, which is too few for {wanted}. Nothing was changed.")]
    TooFew { holder: String, held: String, wanted: String },
    #[error("{holder} has no “{name}”, so nothing was changed.{guess}")]
    Missing { holder: String, name: String, guess: String },
    #[error("{holder} has {held}. Say how many.")]
    HowMany { holder: String, held: String },
    #[error("A holder needs a plain name, with no comma or mention in it.")]
    BadHolder,
    #[error("Name two or more, with commas between them.")]
    TooFewShares,
    #[error("“{0}” is named twice.")]
    Twice(String),
    #[error("{0} has too few coins to give everyone one.")]
    NothingToSplit(String),
}

impl HoardError {
    pub(super) fn past(limit: usize, of: &'static str) -> Self {
        Self::Limit { limit: crate::base::words::grouped(limit), of }
    }
}
