//! What the reader of a file tells the person who sent it.

use serde::{Deserialize, Serialize};

use crate::base::words::{grouped, shortened};

/// How a file was read, and what deserves a second look.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notes {
    /// The choices that were made: the format, what the numbers were taken for, the title.
    pub reading: Vec<String>,
    /// Whatever the person should look at or mend.
    pub warnings: Vec<String>,
}

impl Notes {
    pub(super) fn explain(&mut self, note: impl Into<String>) {
        self.reading.push(note.into());
    }

    pub(super) fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    /// For a format whose rows are counted, and not its lines.
    pub(super) fn count_by_row(&mut self) {
        for note in self.reading.iter_mut().chain(&mut self.warnings) {
            *note = match note.strip_prefix("Line ") {
                Some(rest) => format!("Row {rest}"),
                None => note.replacen(": line ", ": row ", 1),
            };
        }
    }

    /// One warning for all the lines that met the same fate, if any did.
    pub(super) fn warn_of(&mut self, lines: &Lines, fate: &str) {
        self.warnings.extend(lines.described(fate));
    }

    /// Like [`Self::warn_of`], for what is no cause for doubt.
    pub(super) fn explain_of(&mut self, lines: &Lines, fate: &str) {
        self.reading.extend(lines.described(fate));
    }
}

/// Lines of a file that have something in common: the first of them, and how many there are.
#[derive(Debug, Default)]
pub struct Lines {
    first: Option<(usize, String)>,
    count: usize,
}

impl Lines {
    pub fn add(&mut self, line: usize, text: &str) {
        self.first.get_or_insert_with(|| (line, excerpt(text)));
        self.count += 1;
    }

    pub fn described(&self, fate: &str) -> Option<String> {
        let (line, text) = self.first.as_ref()?;
        let quoted = if text.is_empty() { String::new() } else { format!(" (“{text}”)") };
        let others = match self.count - 1 {
            0 => String::new(),
            others => format!(" and {} more", grouped(others)),
        };
        Some(format!("{fate}: line {}{quoted}{others}.", grouped(*line)))
    }
}

/// Enough of a line or cell to find it by.
pub fn excerpt(text: &str) -> String {
    shortened(text.trim(), 40).replace(['\n', '\t'], " ")
}
