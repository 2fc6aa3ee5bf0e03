//! The tables of a file that are doubtful or unreadable: which are read after all, and what is
//! said of the rest.

use super::error::{Cause, ReadError};
use super::imported::{Doubt, ImportedTable, Label, SetAside};
use super::notes::{Notes, excerpt};
use crate::base::words::grouped;

/// How many tables one warning names.
const MAX_LISTED: usize = 12;

impl SetAside {
    fn taken(self) -> Result<ImportedTable, ReadError> {
        self.table.map(|table| ImportedTable { label: self.label, ..table })
    }

    fn described(&self) -> String {
        let name = self.label.title.text().map(|title| format!("“{}”", excerpt(title)));
        let name = name.unwrap_or_else(|| "a table".to_owned());
        let line = self.label.line.map(|line| format!(" (line {})", grouped(line)));
        name + &line.unwrap_or_default()
    }
}

/// The table that was asked for by name, or why it cannot be read.
pub fn take_named(
    aside: &mut Vec<SetAside>,
    is_named: impl Fn(&Label) -> bool,
) -> Option<Result<ImportedTable, ReadError>> {
    // A stat block's heading is more likely meant as a name for the table below it.
    let may_be_meant = |set_aside: &SetAside| set_aside.doubt.is_none() || set_aside.table.is_ok();
    let at = aside.iter().position(|it| is_named(&it.label) && may_be_meant(it))?;
    Some(aside.remove(at).taken())
}

/// For a file in which no random table could be read: the least doubtful ones, or the refusal.
pub fn take_likeliest(aside: &mut Vec<SetAside>) -> Result<Vec<ImportedTable>, ReadError> {
    let rank = |set_aside: &SetAside| {
        (set_aside.doubt.is_some() && set_aside.table.is_err(), set_aside.doubt)
    };
    let best = aside.iter().min_by_key(|it| rank(it)).ok_or(Cause::NoRows)?;
    match &best.table {
        Err(error) if aside.len() > 1 => Err(error.clone().within(best.described())),
        Err(error) => Err(error.clone()),
        Ok(_) => {
            let best = rank(best);
            aside.extract_if(.., |it| rank(it) == best).map(SetAside::taken).collect()
        }
    }
}

pub fn tell(aside: &[SetAside], notes: &mut Notes) {
    for table in aside.iter().filter(|it| it.doubt.is_none()) {
        if let Err(error) = &table.table {
            notes.warn(format!("Left out {}, which cannot be read. {error}", table.described()));
        }
    }
    for (doubt, why) in Doubt::ALL {
        let tables: Vec<_> = aside.iter().filter(|it| it.doubt == Some(doubt)).collect();
        let mut names: Vec<_> = tables.iter().take(MAX_LISTED).map(|it| it.described()).collect();
        if tables.len() > MAX_LISTED {
            names.push(format!("and {} more", grouped(tables.len() - MAX_LISTED)));
        }
        let can_be_picked =
            tables.iter().any(|table| table.table.is_ok() && table.label.title.text().is_some());
        let advice = if can_be_picked { " The table option imports one anyway." } else { "" };
        if !names.is_empty() {
            notes.warn(format!("Left out ({why}): {}.{advice}", names.join(", ")));
        }
    }
}
