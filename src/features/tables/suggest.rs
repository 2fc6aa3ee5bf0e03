//! Autocomplete for tables and rows, from only what this person may see.

use super::visible::VisibleTables;
use crate::command::{Result, Suggestion, Typing};
use crate::table::{TableInfo, TableName};
use crate::words::counted;

/// The tables whose names hold what has been typed, those that start with it first.
pub async fn tables(Typing { call, typed, .. }: Typing<'_>) -> Result<Vec<Suggestion>> {
    let Some(mut visible) = VisibleTables::to_read(call).await? else { return Ok(Vec::new()) };
    Ok(matching(visible.all().await?, typed))
}

/// [`tables`], and the deleted ones that an undo would bring back.
pub async fn undoable_tables(Typing { call, typed, .. }: Typing<'_>) -> Result<Vec<Suggestion>> {
    let Some(mut visible) = VisibleTables::to_read(call).await? else { return Ok(Vec::new()) };
    let mut tables = visible.all().await?;
    tables.extend(visible.deleted(None).await?);
    Ok(matching(tables, typed))
}

fn matching(mut tables: Vec<TableInfo>, typed: &str) -> Vec<Suggestion> {
    let typed = typed.trim().to_lowercase();
    tables.retain(|info| info.name.key().contains(&typed));
    tables.sort_by_cached_key(|info| (!info.name.key().starts_with(&typed), info.name.clone()));
    tables.dedup_by(|later, first| later.name == first.name);
    let suggestion = |info: &TableInfo| {
        let note = if info.is_deleted { "deleted".into() } else { counted(info.rows, "row") };
        Suggestion { label: format!("{} ({note})", info.name), value: info.name.to_string() }
    };
    tables.iter().take(Suggestion::MAX_SHOWN).map(suggestion).collect()
}

/// The rows of `table` whose number or text holds what has been typed.
///
/// A row's value is its text where that will do, which stays right if someone else moves the row.
pub async fn rows(typing @ Typing { call, typed, .. }: Typing<'_>) -> Result<Vec<Suggestion>> {
    let Some(mut visible) = VisibleTables::to_read(call).await? else { return Ok(Vec::new()) };
    let Some(stored) = visible.find(&table_so_far(typing).parse()?).await? else {
        return Ok(Vec::new());
    };
    drop(visible);
    let typed = typed.trim().to_lowercase();
    let job = move || {
        let rows = &stored.table.definition().rows;
        let labels =
            rows.iter().enumerate().map(|(at, row)| (at, format!("#{} {}", at + 1, row.text)));
        let suggestion = |(at, label): (usize, String)| {
            let text = &rows[at].text;
            let is_alone = rows.iter().filter(|row| row.text == *text).count() == 1;
            let value =
                if is_alone && is_usable(text) { text.clone() } else { format!("#{}", at + 1) };
            Suggestion { label, value }
        };
        labels
            .filter(|it| it.1.to_lowercase().contains(&typed))
            .take(Suggestion::MAX_SHOWN)
            .map(suggestion)
            .collect()
    };
    call.quick(job).await
}

/// [`rows`], and then the results of the tables nested in `table`.
pub async fn results(typing @ Typing { call, typed, .. }: Typing<'_>) -> Result<Vec<Suggestion>> {
    let mut found = rows(typing).await?;
    let (mut visible, root) = VisibleTables::reading(call, table_so_far(typing)).await?;
    let linked = visible.linked(root).await?;
    drop(visible);
    let typed = typed.trim().to_lowercase();
    let job = move || {
        let nested = linked.tables().iter().skip(1).flat_map(|stored| {
            stored.table.definition().rows.iter().map(|row| (&stored.info.name, &row.text))
        });
        let nested =
            nested.filter(|(_, text)| is_usable(text) && text.to_lowercase().contains(&typed));
        let suggestion = |(table, text): (&TableName, &String)| Suggestion {
            label: format!("{text} (in {table})"),
            value: text.clone(),
        };
        found.extend(nested.take(Suggestion::MAX_SHOWN - found.len()).map(suggestion));
        found
    };
    call.quick(job).await
}

fn table_so_far(typing: Typing<'_>) -> &str {
    typing.others.get("table").and_then(|table| table.as_str()).unwrap_or_default()
}

/// Whether a text comes back whole from Discord, and is not then taken for a row's number.
fn is_usable(text: &str) -> bool {
    text.encode_utf16().count() <= Suggestion::MAX_LENGTH
        && !text.starts_with('#')
        && !text.contains('\n')
}
