//! A table's name, which keeps its spelling but is compared without regard to case.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{TableError, limits};

/// A name that a table can have.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct TableName {
    spelling: String,
    key: String,
}

impl TableName {
    /// The name as it was typed, less the space round it.
    pub fn as_str(&self) -> &str {
        &self.spelling
    }

    /// What all spellings of the name have in common. It is stored, so it must never change.
    pub fn key(&self) -> &str {
        &self.key
    }
}

impl FromStr for TableName {
    type Err = TableError;

    fn from_str(typed: &str) -> Result<Self, TableError> {
        let spelling = typed.trim();
        let length = spelling.chars().count();
        if length == 0 {
            return Err(TableError::EmptyName);
        }
        if length > limits::MAX_NAME_CHARACTERS {
            return Err(TableError::NameTooLong(length));
        }
        let breaks_links = spelling.contains("[[") || spelling.contains("]]");
        if spelling == "*" || breaks_links || spelling.contains(char::is_control) {
            return Err(TableError::UnusableName);
        }
        Ok(Self { spelling: spelling.to_owned(), key: spelling.to_lowercase() })
    }
}

impl TryFrom<String> for TableName {
    type Error = TableError;

    fn try_from(text: String) -> Result<Self, TableError> {
        text.parse()
    }
}

impl From<TableName> for String {
    fn from(name: TableName) -> Self {
        name.spelling
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelling)
    }
}

impl PartialEq for TableName {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for TableName {}

impl Hash for TableName {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl Ord for TableName {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl PartialOrd for TableName {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_surrounding_space_do_not_count() {
        let name: TableName = " Épée Loot\u{a0}".parse().unwrap();
        assert_eq!(name.as_str(), "Épée Loot");
        assert_eq!(name, "éPÉE loot".parse().unwrap());
    }

    #[test]
    fn a_name_has_at_most_100_characters() {
        assert!("é".repeat(100).parse::<TableName>().is_ok());
        assert_eq!("é".repeat(101).parse::<TableName>(), Err(TableError::NameTooLong(101)));
    }

    #[test]
    fn names_that_no_command_could_reach_are_refused() {
        for typed in ["", "  ", "*", "a]]b", "two\nlines"] {
            assert!(typed.parse::<TableName>().is_err(), "{typed:?}");
        }
    }
}
