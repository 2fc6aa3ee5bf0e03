//! A character and its entries.

use serde::{Deserialize, Serialize};

use crate::dice::MacroName;

/// For each person.
pub const MAX_CHARACTERS: usize = 50;
const MAX_ENTRIES: usize = 200;
const MAX_NAME: usize = 40;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CharacterError {
    #[error("A character's name has 1 to {MAX_NAME} characters, and is not “none”.")]
    Name,
    #[error("The limit is {MAX_ENTRIES} entries for a character, and this would make {0}.")]
    TooManyEntries(usize),
    #[error(
        "{0}, and I import D&D Beyond's JSON, a Pathbuilder 2e export or a Foundry dnd5e actor."
    )]
    OtherFile(String),
    #[error("This {0} file has no {1}, so nothing can be worked out from it.")]
    Lacks(&'static str, String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Character {
    pub name: String,
    entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Entry {
    name: String,
    dice: String,
    /// Then the next import replaces or removes it.
    is_imported: bool,
}

impl Character {
    pub fn new(name: &str) -> Result<Self, CharacterError> {
        let name = name.replace(char::is_control, " ");
        let name = Vec::from_iter(name.split_whitespace()).join(" ");
        let is_name =
            (1..=MAX_NAME).contains(&name.chars().count()) && !name.eq_ignore_ascii_case("none");
        is_name.then_some(Self { name, entries: Vec::new() }).ok_or(CharacterError::Name)
    }

    /// For an import, whose name cannot be asked for again.
    pub fn called(name: &str) -> Self {
        let name = crate::base::words::shortened(name.trim(), MAX_NAME);
        Self::new(&name).unwrap_or_else(|_| Self { name: "Unnamed".into(), entries: Vec::new() })
    }

    /// The form in which a name is stored and compared.
    pub fn key(name: &str) -> String {
        MacroName::normalised(name)
    }

    /// Each entry's name and dice.
    pub fn macros(&self) -> impl ExactSizeIterator<Item = (String, String)> {
        self.entries.iter().map(|entry| (entry.name.clone(), entry.dice.clone()))
    }

    /// The same entries with other dice, in the order of [`Self::macros`].
    pub fn with_dice(mut self, dice: impl Iterator<Item = String>) -> Self {
        self.entries.iter_mut().zip(dice).for_each(|(entry, dice)| entry.dice = dice);
        self
    }

    /// A line for each entry, as in `dex = 4`.
    pub fn as_text(&self) -> String {
        Vec::from_iter(self.macros().map(|(name, dice)| format!("{name} = {dice}"))).join("\n")
    }

    pub fn dice(&self, name: &str) -> Option<&str> {
        self.entries.iter().find(|entry| entry.name == name).map(|entry| entry.dice.as_str())
    }

    /// Gives the dice that it had before.
    pub fn set(&mut self, name: &MacroName, dice: &str) -> Option<String> {
        self.put(Entry {
            name: name.as_str().to_owned(),
            dice: dice.to_owned(),
            is_imported: false,
        })
    }

    fn put(&mut self, entry: Entry) -> Option<String> {
        let Some(old) = self.entries.iter_mut().find(|old| old.name == entry.name) else {
            self.entries.push(entry);
            return None;
        };
        Some(std::mem::replace(old, entry).dice)
    }

    pub fn remove(&mut self, name: &str) -> Option<String> {
        self.entries.extract_if(.., |entry| entry.name == name).next().map(|entry| entry.dice)
    }

    /// Adds what an import found, unless its name cannot be a macro's. Of two different things with
    /// one name, the second is numbered.
    pub fn add_imported(&mut self, name: &str, dice: String) -> bool {
        let plain = name.replace(|it: char| !it.is_alphanumeric() && !"-'".contains(it), " ");
        let plain = plain.trim_start_matches(|letter: char| !letter.is_alphabetic());
        let names = std::iter::once(plain.to_owned())
            .chain((2..10).map(|number| format!("{plain} {number}")));
        let mut names = names.map_while(|name| MacroName::new(&name).ok());
        let Some(name) = names.find(|name| self.dice(name.as_str()).is_none_or(|old| old == dice))
        else {
            return false;
        };
        self.put(Entry { name: name.as_str().to_owned(), dice, is_imported: true });
        true
    }

    /// Takes from an earlier version what was set by hand. Gives the names of those that differ
    /// from the import's.
    pub fn keep_from(&mut self, old: Self) -> Vec<String> {
        let by_hand = old.entries.into_iter().filter(|entry| !entry.is_imported);
        by_hand
            .filter_map(|it| self.put(it.clone()).filter(|new| *new != it.dice).map(|_| it.name))
            .collect()
    }

    pub fn check_size(&self) -> Result<(), CharacterError> {
        Self::check_count(self.entries.len())
    }

    pub fn check_count(count: usize) -> Result<(), CharacterError> {
        if count > MAX_ENTRIES { Err(CharacterError::TooManyEntries(count)) } else { Ok(()) }
    }
}
