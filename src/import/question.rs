//! What a file may leave open, and the options that settle it.

use serde::{Deserialize, Serialize};

/// The options that answer questions. Each holds for every table of the file that raises its doubt.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Choices {
    /// The numbers of the tables to import, with commas between them, or `all` or `sure`.
    pub pick: Option<String>,
    /// Headers or numbers with commas between them, [`Self::ALL`] or [`Self::EACH`].
    pub column: Option<String>,
    pub die: Option<String>,
    pub numbers: Option<Numbers>,
    pub header: Option<FirstLine>,
}

impl Choices {
    pub const ALL: &str = "all";
    pub const SURE: &str = "sure";
    /// As the table, every sure one. As the column, a table for each.
    pub const EACH: &str = "*";

    pub(super) fn column(&self) -> Option<&str> {
        self.column.as_deref().map(str::trim).filter(|column| !column.is_empty())
    }
}

/// What a column of numbers under an unknown header holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Numbers {
    Weights,
    Rolls,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FirstLine {
    #[serde(rename = "yes")]
    Header,
    #[serde(rename = "no")]
    Row,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub text: String,
    /// The part of the file that it is about.
    pub preview: Vec<String>,
    pub offers: Vec<Offer>,
}

/// One answer, and the options that give it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    pub meaning: String,
    pub options: Vec<(String, String)>,
}

impl Offer {
    pub(super) fn new(meaning: impl Into<String>, options: &[(&str, &str)]) -> Self {
        let options = options.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        Self { meaning: meaning.into(), options }
    }
}

impl Question {
    /// How many lines of a table are shown.
    pub const PREVIEWED: usize = 6;

    pub(super) fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(super) fn offer(mut self, meaning: impl Into<String>, options: &[(&str, &str)]) -> Self {
        self.offers.push(Offer::new(meaning, options));
        self
    }

    pub(super) fn showing(self, lines: impl IntoIterator<Item = String>) -> Self {
        Self { preview: lines.into_iter().take(Self::PREVIEWED).collect(), ..self }
    }

    /// `place` is where they are: "under “Preis”".
    pub(super) fn about_numbers(place: &str) -> Self {
        Self::new(format!("What are the numbers {place}?"))
            .offer("Weights or chances", &[("numbers", "weights")])
            .offer("Rolls of a die", &[("numbers", "rolls")])
            .offer("Part of the text", &[("numbers", "text")])
    }

    pub(super) fn about_header(first: &str) -> Self {
        Self::new(format!("Is “{first}” a header, or a row?"))
            .offer("A header", &[("header", "yes")])
            .offer("A row", &[("header", "no")])
    }
}
