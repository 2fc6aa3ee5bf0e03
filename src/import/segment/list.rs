//! The items of one list, as they come.

use indexmap::IndexMap;

use crate::base::budget;
use crate::import::chances::{self, Dice, Entry, Meaning, cell, lines};
use crate::import::error::{Cause, ReadError};
use crate::import::imported::ImportedTable;
use crate::import::notes::{Lines, Notes};
use crate::import::question::Choices;
use crate::import::stated_die;
use crate::table::{TableError, limits};

#[derive(Default)]
pub struct List {
    /// The items with rolls, or else the last item alone, which may yet be wrapped.
    entries: Vec<Entry>,
    /// Each different earlier item without a roll, with its first line and how often it comes.
    counts: IndexMap<String, (usize, u64)>,
    count: u64,
    wrapped: Lines,
}

impl List {
    pub fn len(&self) -> u64 {
        self.count
    }

    pub fn first_line(&self) -> Option<(usize, &str)> {
        let counted = self.counts.first().map(|(text, &(line, _))| (line, text.as_str()));
        counted.or(self.entries.first().map(|first| (first.line, first.text.as_str())))
    }

    pub fn is_numbered(&self) -> bool {
        self.entries.last().is_some_and(|last| !last.chance.is_empty())
    }

    pub fn has_ranges(&self) -> bool {
        self.entries.iter().any(|entry| cell::is_span(&entry.chance))
    }

    /// A list has rolls throughout or none, and comes to 1 only once.
    pub fn goes_on_with(&self, roll: Option<&str>) -> bool {
        let Some(last) = self.entries.last() else { return true };
        roll.is_some() == self.is_numbered() && (roll != Some("1") || last.chance == "1")
    }

    pub fn add(&mut self, line: usize, roll: Option<&str>, text: &str) -> Result<(), Cause> {
        self.count_last();
        self.count += 1;
        if self.counts.len() > lines::MAX_ENTRIES {
            return Err(Cause::TooManyLines(self.counts.len()));
        }
        if self.entries.len() <= limits::MAX_ROWS {
            self.entries.push(Entry { line, chance: roll.unwrap_or("").into(), text: text.into() });
        }
        Ok(())
    }

    pub fn extend(&mut self, line: usize, text: &str) {
        // Past this the row is refused in any case.
        const MAX_BYTES: usize = 5 * limits::MAX_ROW_CHARACTERS;
        if let Some(last) = self.entries.last_mut().filter(|last| last.text.len() <= MAX_BYTES) {
            budget::spend(text.len());
            if !last.text.is_empty() {
                self.wrapped.add(line, text);
            }
            last.text.extend([" ", text]);
        }
    }

    fn count_last(&mut self) {
        if let Some(last) = self.entries.pop_if(|last| last.chance.is_empty()) {
            self.counts.entry(last.text).or_insert((last.line, 0)).1 += 1;
        }
    }

    /// The table, and whether its odds are stated. `mentioned` is a die that prose speaks of.
    pub fn read(
        mut self,
        die: Option<String>,
        mentioned: Option<&str>,
        choices: &Choices,
    ) -> (bool, Result<ImportedTable, ReadError>) {
        self.count_last();
        let mut notes = Notes::default();
        notes.explain_of(&self.wrapped, "Joined to the row above");
        let dice = Dice { given: choices.die.as_deref(), mentioned };
        if self.entries.is_empty() {
            let items = self.counts.into_iter().map(|(text, (line, count))| (line, count, text));
            return lines::table(&Vec::from_iter(items), die, dice, choices.numbers, notes);
        }
        let has_odds = die.is_some() || self.has_ranges();
        if self.entries.len() > limits::MAX_ROWS {
            return (has_odds, Err(TableError::TooManyRows(self.count as usize).into()));
        }
        // Markdown counts up for itself.
        if self.entries.iter().all(|entry| entry.chance == "1") {
            let lowest = die.as_deref().and_then(stated_die::totals).map_or(1, |(low, _)| low);
            for (roll, entry) in (lowest..=i64::MAX).zip(&mut self.entries) {
                entry.chance = roll.to_string();
            }
        }
        let meaning = die.map_or(Meaning::Rolls, Meaning::Die);
        (has_odds, chances::table(&self.entries, &meaning, dice, notes))
    }
}
