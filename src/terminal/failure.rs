//! How the program ends when it cannot do what was asked.

use std::fmt::Display;
use std::io::{Write, stderr};
use std::process::ExitCode;

use super::render::{self, Ink};
use crate::app::Error;
use crate::app::reply::escaped;

pub enum Failure {
    /// Exit status 2.
    BadInput(String),
    /// Exit status 1.
    Other(String),
}

impl Failure {
    pub fn other(cause: impl Display) -> Self {
        Self::Other(cause.to_string())
    }

    /// Prints the message on standard error.
    pub fn report(self) -> ExitCode {
        let (status, message) = match self {
            Self::BadInput(message) => (2, message),
            Self::Other(message) => (1, format!("oddtome: {}", escaped(&message))),
        };
        // With standard error closed, the status is all that can be told.
        let _ = writeln!(stderr(), "{}", message.trim_end());
        ExitCode::from(status)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Refused(_) => {
                Self::BadInput(render::text(&error.into_reply(), Ink::suited_to(&stderr())))
            }
            // Whoever has the terminal is the host, and needs the real cause.
            _ => Self::other(error),
        }
    }
}
