//! What each table of a file is called.

use std::collections::HashSet;

use super::candidate::{Candidate, Label};
use super::error::{Cause, ReadError};
use super::imported::ImportedTable;
use super::notes::Notes;
use super::{decode, stated_die};
use crate::base::budget;
use crate::base::words::shortened;
use crate::table::{TableName, limits, with_links_replaced};

type Named = (TableName, ImportedTable);

/// A file's name without its extension, and the extension in lower case.
pub fn stem_and_extension(file_name: &str) -> (&str, String) {
    let (stem, extension) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
    (stem, extension.to_lowercase())
}

/// Names the one table that was chosen. `is_alone` is whether the file has no other.
pub fn of_one(
    only: Candidate,
    typed: Option<&TableName>,
    stem: &str,
    is_alone: bool,
) -> Result<Named, ReadError> {
    let own = title(&only);
    let from_file = usable(&decode::as_typed(stem));
    // A long paste reaches Discord as message.txt.
    let title_wins = only.label.is_name || stem == "message" || !is_alone;
    let name = match typed {
        Some(typed) if is_alone || own.as_ref() != Some(typed) => Some(typed.clone()),
        _ if title_wins => own.clone().or(from_file),
        _ => from_file.or(own.clone()),
    };
    let name = name.ok_or(Cause::Nameless)?;
    let mut table = only.table?;
    if let Some(own) = own.filter(|own| only.label.is_name && *own != name) {
        let relinked = |text: &str| {
            with_links_replaced(text, |link| (link.table == own).then(|| link.pointed_at(&name)))
        };
        for row in &mut table.rows {
            row.text = relinked(&row.text);
        }
        table.settings.default = table.settings.default.as_deref().map(relinked);
    }
    Ok((name, table))
}

/// Gives each table a name of its own.
pub fn of_several(
    chosen: Vec<Candidate>,
    stem: &str,
    notes: &mut Notes,
) -> Result<Vec<Named>, ReadError> {
    let from_file = usable(&decode::as_typed(stem));
    let mut taken = HashSet::new();
    let mut tables = Vec::new();
    for candidate in chosen {
        let wanted = title(&candidate).or_else(|| from_file.clone()).ok_or(Cause::Nameless)?;
        let name = unique(&wanted, &mut taken).ok_or(Cause::Nameless)?;
        if name != wanted {
            notes.explain(format!("A second “{wanted}” is called “{name}”."));
        }
        tables.push((name, candidate.table?));
    }
    Ok(tables)
}

/// The candidate that would be called `typed`, as the second `Gems` is called `Gems 2`.
pub fn numbered(all: &[Candidate], typed: &TableName) -> Option<usize> {
    let mut taken = HashSet::new();
    let name = |one: &Candidate| unique(&title(one).filter(|_| one.is_readable())?, &mut taken);
    let may_be = typed.as_str().ends_with(char::is_numeric);
    all.iter().filter(|_| may_be).map(name).position(|name| name.as_ref() == Some(typed))
}

fn unique(wanted: &TableName, taken: &mut HashSet<TableName>) -> Option<TableName> {
    let stem = shortened(wanted.as_str(), limits::MAX_NAME_CHARACTERS - 4);
    let numbered = (2..).filter_map(|number| format!("{stem} {number}").parse().ok());
    let mut names = std::iter::once(wanted.clone()).chain(numbered).inspect(|_| budget::spend(300));
    names.find(|name| taken.insert(name.clone()))
}

pub fn answers_to(label: &Label, typed: &TableName) -> bool {
    let titles = label.title.iter().chain(&label.aliases);
    titles
        .flat_map(|title| [usable(title), from_heading(title)])
        .flatten()
        .any(|name| name == *typed)
}

pub fn title(Candidate { label, table, .. }: &Candidate) -> Option<TableName> {
    let title = label.title.as_deref()?;
    if label.is_name {
        title.parse().ok().or_else(|| usable(title))
    } else if table.as_ref().is_ok_and(|table| table.die.is_some()) {
        from_heading(title)
    } else {
        usable(title.trim_end_matches(':'))
    }
}

fn from_heading(heading: &str) -> Option<TableName> {
    usable(stated_die::leading(heading).map_or(heading, |(_, words)| words).trim_end_matches(':'))
}

/// The nearest name that a table can have.
fn usable(text: &str) -> Option<TableName> {
    let text = text.replace("[[", " ").replace("]]", " ").replace(char::is_control, " ");
    shortened(text.trim(), limits::MAX_NAME_CHARACTERS).parse().ok()
}
