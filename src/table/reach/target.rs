//! The result that someone asks the chance of.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use crate::base::words::shortened;
use crate::table::edit::{MAX_COMPARED, no_such_row, row_number};
use crate::table::error::MAX_MATCHES;
use crate::table::{LinkedTables, TableError};

/// The choices, in any of the linked tables, that count as one result.
#[derive(Clone, Debug)]
pub struct Target {
    pub text: String,
    /// For each, a table's place and a choice in that table.
    pub choices: BTreeSet<(usize, usize)>,
}

impl Target {
    /// Reads `#3` as that row of the root table, and any other text as every row that has it. A
    /// part of a text will do, if only one text has that part.
    pub fn find(linked: &LinkedTables, choice: &str) -> Result<Self, TableError> {
        let choice = choice.trim();
        let root = linked.root();
        let numbered = row_number(choice);
        let rows = root.info.rows;
        if let Some(index) = numbered.and_then(|it| it.checked_sub(1)).filter(|&it| it < rows) {
            let secrets = linked.source.secrets(&root.info, &root.table);
            let text = secrets.masked(root.table.text_of(index)).into_owned();
            return Ok(Self { text, choices: [(LinkedTables::ROOT, index)].into() });
        }

        let wanted = choice.to_lowercase();
        let mut found = BTreeMap::<String, Self>::new();
        let mut others = Vec::new();
        linked.each_text(|place, index, text| {
            let lowered = text.trim().to_lowercase();
            if wanted.is_empty() || !lowered.contains(&wanted) {
                others.extend(
                    (others.len() < MAX_COMPARED).then(|| shortened(text, 101).into_owned()),
                );
            } else if found.len() < MAX_MATCHES || lowered == wanted {
                let new = || Self { text: text.to_owned(), choices: BTreeSet::new() };
                found.entry(lowered).or_insert_with(new).choices.insert((place, index));
            }
            ControlFlow::Continue(())
        })?;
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
        only.ok_or_else(|| no_such_row(choice, others.iter().map(String::as_str)))
    }
}
