//! What each table of a file is called.

use std::collections::HashSet;

use super::error::Cause;
use super::imported::{ImportedTable, Title};
use super::notes::{Notes, excerpt};
use super::{decode, die};
use crate::table::{TableName, limits};
use crate::words::shortened;

/// A file's name without its extension, and the extension in lower case.
pub fn stem_and_extension(file_name: &str) -> (&str, String) {
    let (stem, extension) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
    (stem, extension.to_lowercase())
}

/// Gives each table a name of its own. `typed` names a lone table, or picks one of several.
pub fn named(
    mut found: Vec<ImportedTable>,
    typed: Option<&TableName>,
    stem: &str,
    notes: &mut Notes,
) -> Result<Vec<(TableName, ImportedTable)>, Cause> {
    let from_file = usable(&decode::as_typed(stem));
    if found.len() <= 1 {
        let imported = found.pop().ok_or(Cause::NoRows)?;
        // A long paste reaches Discord as message.txt.
        let title_wins = matches!(imported.title, Title::Name(_)) || stem == "message";
        let from_title = title_of(&imported);
        let name = if title_wins { from_title.or(from_file) } else { from_file.or(from_title) };
        return Ok(vec![(typed.cloned().or(name).ok_or(Cause::Nameless)?, imported)]);
    }

    let mut taken = HashSet::new();
    let mut tables = Vec::new();
    for imported in found {
        let wanted = title_of(&imported).or_else(|| from_file.clone()).or_else(|| typed.cloned());
        let wanted = wanted.ok_or(Cause::Nameless)?;
        let stem = shortened(wanted.as_str(), limits::MAX_NAME_CHARACTERS - 4);
        let numbered = (2..).filter_map(|number| format!("{stem} {number}").parse().ok());
        let mut names = std::iter::once(wanted.clone()).chain(numbered);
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
    let Some(at) = tables.iter().position(|(name, _)| name == typed) else {
        let known: Vec<_> =
            tables.iter().take(10).map(|(name, _)| excerpt(name.as_str())).collect();
        let known = known.join(", ") + if tables.len() > 10 { ", …" } else { "" };
        return Err(Cause::WhichTable { typed: typed.to_string(), known });
    };
    notes.explain(format!("The file has {} tables, and only this one was read.", tables.len()));
    Ok(vec![tables.swap_remove(at)])
}

fn title_of(imported: &ImportedTable) -> Option<TableName> {
    match &imported.title {
        Title::None => None,
        Title::Name(name) => name.parse().ok().or_else(|| usable(name)),
        Title::Heading(heading) => {
            let words =
                die::leading(heading).filter(|_| imported.die.is_some()).map(|(_, words)| words);
            usable(words.unwrap_or(heading).trim_end_matches(':'))
        }
    }
}

/// The nearest name that a table can have.
fn usable(text: &str) -> Option<TableName> {
    let text = text.replace("[[", " ").replace("]]", " ").replace(char::is_control, " ");
    shortened(text.trim(), limits::MAX_NAME_CHARACTERS).parse().ok()
}
