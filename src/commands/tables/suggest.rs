//! Autocomplete for tables and rows, from only what this person may see.

use std::ops::ControlFlow;

use super::job::with_tables;
use super::view::View;
use crate::app::reply::Audience;
use crate::app::{Result, Suggestion, Typing};
use crate::base::budget;
use crate::base::words::counted;
use crate::table::{LinkedTables, StoredTable, TableInfo, TableSource};

/// The tables whose names hold what has been typed, those that start with it first.
pub async fn tables(Typing { call, typed, .. }: Typing<'_>) -> Result<Vec<Suggestion>> {
    Ok(matching(with_tables(call, |tables| Ok(tables.all().cloned().collect())).await?, typed))
}

/// [`tables`], and the deleted ones that an undo would bring back.
pub async fn undoable_tables(Typing { call, typed, .. }: Typing<'_>) -> Result<Vec<Suggestion>> {
    let tables = with_tables(call, |it| Ok(it.all().cloned().chain(it.deleted(None)?).collect()));
    Ok(matching(tables.await?, typed))
}

fn matching(mut tables: Vec<TableInfo>, typed: &str) -> Vec<Suggestion> {
    let typed = typed.trim().to_lowercase();
    tables.retain(|info| info.name.key().contains(&typed));
    tables.sort_by_cached_key(|info| (!info.name.key().starts_with(&typed), info.name.clone()));
    tables.dedup_by(|later, first| later.name == first.name);
    let suggestion = |info: &TableInfo| {
        let note = if info.is_deleted { "deleted".into() } else { counted(info.rows, "row") };
        Suggestion::new(format!("{} ({note})", info.name), info.name.as_str())
    };
    tables.iter().take(Suggestion::MAX_SHOWN).map(suggestion).collect()
}

/// The rows of `table` whose number or text holds what has been typed.
pub async fn rows(typing: Typing<'_>) -> Result<Vec<Suggestion>> {
    in_table(typing, |view, stored, typed| Ok(own_rows(view, &stored, typed))).await
}

/// [`rows`], and then the results of the tables nested in `table`.
pub async fn results(typing: Typing<'_>) -> Result<Vec<Suggestion>> {
    in_table(typing, |view, root, typed| {
        let mut found = own_rows(view, &root, typed);
        let linked = LinkedTables::new(view, root)?;
        linked.each_text(|place, choice, text| {
            let TableInfo { name, rows, .. } = &linked.infos()[place];
            let is_nested_row = place != LinkedTables::ROOT && choice < *rows;
            if is_nested_row && is_usable(text) && text.to_lowercase().contains(typed) {
                found.push(Suggestion::new(format!("{text} (in {name})"), text));
            }
            if found.len() < Suggestion::MAX_SHOWN {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        Ok(found)
    })
    .await
}

/// Gives `suggest` the table of the `table` option, and what has been typed in lower case.
async fn in_table(
    Typing { call, typed, others }: Typing<'_>,
    suggest: fn(&View, StoredTable, &str) -> Result<Vec<Suggestion>>,
) -> Result<Vec<Suggestion>> {
    let table = others.get("table").and_then(|table| table.as_str()).unwrap_or_default();
    let table = table.to_owned();
    let typed = typed.trim().to_lowercase();
    with_tables(call, move |it| suggest(&it.view(Audience::Private), it.open(&table)?, &typed))
        .await
}

/// A row's value is its text where that will do, which stays right if someone else moves the row.
fn own_rows(view: &View, stored: &StoredTable, typed: &str) -> Vec<Suggestion> {
    budget::spend(5 * stored.table.bytes());
    let secrets = view.secrets(&stored.info, &stored.table);
    let texts: Vec<_> =
        stored.table.definition().rows.iter().map(|row| secrets.masked(&row.text)).collect();
    let suggestion = |(at, label): (usize, String)| {
        let is_alone = texts.iter().filter(|&text| *text == texts[at]).count() == 1;
        let value = if is_alone && is_usable(&texts[at]) {
            texts[at].to_string()
        } else {
            format!("#{}", at + 1)
        };
        Suggestion::new(label, value)
    };
    let labels = texts.iter().enumerate().map(|(at, text)| (at, format!("#{} {text}", at + 1)));
    let found = labels.filter(|(_, label)| label.to_lowercase().contains(typed));
    found.take(Suggestion::MAX_SHOWN).map(suggestion).collect()
}

/// Whether a text comes back whole from Discord, and is not then taken for a row's number.
fn is_usable(text: &str) -> bool {
    text.encode_utf16().count() <= Suggestion::MAX_LENGTH
        && !text.starts_with('#')
        && !text.contains('\n')
}
