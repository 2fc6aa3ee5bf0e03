//! The result that someone asks the chance of.

use std::collections::{BTreeMap, BTreeSet};

use crate::table::edit::{no_such_row, row_number};
use crate::table::{LinkedTables, TableError};
use crate::words::shortened;

/// The choices, in any of the linked tables, that count as one result.
#[derive(Clone, Debug)]
pub struct Target {
    pub text: String,
    /// Each a table's place and a choice in it.
    pub choices: BTreeSet<(usize, usize)>,
}

impl Target {
    /// Reads `#3` as that row of the root table, and any other text as every row that has it. A
    /// part of a text will do, if only one text has that part.
    pub fn find(linked: &LinkedTables, choice: &str) -> Result<Self, TableError> {
        let choice = choice.trim();
        let root = &linked.tables()[LinkedTables::ROOT].table;
        let rows = root.definition().rows.len();
        let numbered = row_number(choice);
        if let Some(index) = numbered.and_then(|it| it.checked_sub(1)).filter(|&it| it < rows) {
            let choices = BTreeSet::from([(LinkedTables::ROOT, index)]);
            return Ok(Self { text: root.text_of(index).to_owned(), choices });
        }

        let everything = linked.tables().iter().enumerate().flat_map(|(place, stored)| {
            stored.table.texts().enumerate().map(move |(index, text)| ((place, index), text))
        });
        let wanted = choice.to_lowercase();
        let mut found = BTreeMap::<String, Self>::new();
        for (at, text) in everything.clone() {
            let lowered = text.trim().to_lowercase();
            if !wanted.is_empty() && lowered.contains(&wanted) {
                let new = || Self { text: text.to_owned(), choices: BTreeSet::new() };
                found.entry(lowered).or_insert_with(new).choices.insert(at);
            }
        }
        if let Some(exact) = found.remove(&wanted) {
            return Ok(exact);
        }
        if let Some(number) = numbered {
            return Err(TableError::NoSuchNumber { number, rows });
        }
        if found.len() > 1 {
            let texts = found.values().map(|it| format!("“{}”", shortened(&it.text, 40)));
            return Err(TableError::ambiguous(choice, texts));
        }
        let only = found.into_values().next();
        only.ok_or_else(|| no_such_row(choice, everything.map(|(_, text)| text)))
    }
}
