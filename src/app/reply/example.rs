//! A command to copy, which each front end spells in its own way.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Example {
    pub command: String,
    /// Names and values that the terminal takes by position.
    pub arguments: Vec<(String, String)>,
    /// Names and values that the terminal takes as `--flags`. The value `true` is a bare flag.
    pub options: Vec<(String, String)>,
}

impl Example {
    pub fn of(command: &str) -> Self {
        Self { command: command.to_owned(), arguments: Vec::new(), options: Vec::new() }
    }

    pub fn argument(mut self, name: &str, value: impl ToString) -> Self {
        self.arguments.push((name.to_owned(), value.to_string()));
        self
    }

    pub fn option(mut self, name: &str, value: impl ToString) -> Self {
        self.options.push((name.to_owned(), value.to_string()));
        self
    }
}

/// The slash command, in the form that Discord fills in when it is pasted.
impl fmt::Display for Example {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "/{}", self.command)?;
        let mut values = self.arguments.iter().chain(&self.options);
        values.try_for_each(|(name, value)| write!(f, " {name}:{value}"))
    }
}
