//! What each table of a file is called.

use std::collections::HashSet;

use super::error::{Cause, ReadError};
use super::imported::{Doubt, ImportedTable, ImportedTables, Label, Title};
use super::notes::{Notes, excerpt};
use super::{decode, left_out, stated_die};
use crate::base::budget;
use crate::base::words::shortened;
use crate::table::{TableName, limits, with_links_replaced};

/// A file's name without its extension, and the extension in lower case.
pub fn stem_and_extension(file_name: &str) -> (&str, String) {
    let (stem, extension) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
    (stem, extension.to_lowercase())
}

/// Gives each table a name of its own, and tells of those that are left out. `typed` names a lone
/// table, or picks one of several.
pub fn named(
    ImportedTables { mut all, mut aside, .. }: ImportedTables,
    typed: Option<&TableName>,
    stem: &str,
    notes: &mut Notes,
) -> Result<Vec<(TableName, ImportedTable)>, ReadError> {
    let count = all.len() + aside.len();
    if let Some(typed) = typed.filter(|&it| !all.iter().any(|table| answers_to(&table.label, it)))
        && let Some(table) = left_out::take_named(&mut aside, |label| answers_to(label, typed))
    {
        return Ok(vec![picked(typed, table?, count, notes)]);
    }
    if all.is_empty() {
        all = left_out::take_likeliest(&mut aside)?;
    }
    let from_file = usable(&decode::as_typed(stem));
    if let [only] = &all[..] {
        // A long paste reaches Discord as message.txt.
        let title_wins = matches!(only.label.title, Title::Name(_))
            || stem == "message"
            || aside.iter().any(|it| it.doubt != Some(Doubt::List));
        let from_title = title_of(only);
        let name = if title_wins { from_title.or(from_file) } else { from_file.or(from_title) };
        let name = typed.cloned().or(name).ok_or(Cause::Nameless)?;
        left_out::tell(&aside, notes);
        return Ok(vec![renamed(name, all.remove(0))]);
    }

    if typed.is_none() {
        if all.len() > limits::MAX_TABLES_IN_A_FILE {
            return Err(Cause::TooManyTables.into());
        }
        left_out::tell(&aside, notes);
    }
    let mut taken = HashSet::new();
    let mut tables = Vec::new();
    for imported in all {
        let wanted = title_of(&imported).or_else(|| from_file.clone());
        let wanted = wanted.or_else(|| typed.cloned()).ok_or(Cause::Nameless)?;
        let stem = shortened(wanted.as_str(), limits::MAX_NAME_CHARACTERS - 4);
        let numbered = (2..).filter_map(|number| format!("{stem} {number}").parse().ok());
        let mut names =
            std::iter::once(wanted.clone()).chain(numbered).inspect(|_| budget::spend(300));
        let name = names.find(|name| !taken.contains(name)).ok_or(Cause::Nameless)?;
        if name != wanted && typed.is_none() {
            notes.warn(format!(
                "Another table is also headed “{wanted}”, so it is called “{name}”."
            ));
        }
        taken.insert(name.clone());
        tables.push((name, imported));
    }
    let Some(typed) = typed else { return Ok(tables) };
    let by_alias = || tables.iter().position(|(_, table)| answers_to(&table.label, typed));
    let (name, table) = match (tables.iter().position(|(name, _)| name == typed), by_alias()) {
        (Some(at), _) => tables.swap_remove(at),
        (None, Some(at)) => (typed.clone(), tables.swap_remove(at).1),
        (None, None) => {
            let known: Vec<_> =
                tables.iter().take(10).map(|(name, _)| excerpt(name.as_str())).collect();
            let known = known.join(", ") + if tables.len() > 10 { ", …" } else { "" };
            return Err(Cause::WhichTable { typed: typed.to_string(), known }.into());
        }
    };
    Ok(vec![picked(&name, table, count, notes)])
}

fn picked(
    name: &TableName,
    table: ImportedTable,
    count: usize,
    notes: &mut Notes,
) -> (TableName, ImportedTable) {
    if count > 1 {
        notes.explain(format!("The file has {count} tables, and only this one was read."));
    }
    renamed(name.clone(), table)
}

/// The table under this name, which its links to itself then have too.
fn renamed(name: TableName, mut table: ImportedTable) -> (TableName, ImportedTable) {
    let own = title_of(&table).filter(|_| matches!(table.label.title, Title::Name(_)));
    if let Some(own) = own.filter(|own| *own != name) {
        let relinked = |text: &str| {
            with_links_replaced(text, |link| (link.table == own).then(|| link.pointed_at(&name)))
        };
        for row in &mut table.rows {
            row.text = relinked(&row.text);
        }
        table.settings.default = table.settings.default.as_deref().map(relinked);
    }
    (name, table)
}

fn answers_to(label: &Label, typed: &TableName) -> bool {
    let titles = label.title.text().into_iter().chain(label.aliases.iter().map(String::as_str));
    titles.flat_map(|title| [usable(title), from_heading(title)]).flatten().any(|it| it == *typed)
}

fn title_of(ImportedTable { label, die, .. }: &ImportedTable) -> Option<TableName> {
    match &label.title {
        Title::None => None,
        Title::Name(name) => name.parse().ok().or_else(|| usable(name)),
        Title::Heading(heading) if die.is_some() => from_heading(heading),
        Title::Heading(heading) => usable(heading.trim_end_matches(':')),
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
