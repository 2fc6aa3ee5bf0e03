//! Autocomplete for tables and rows, from only what this person may see.

use super::desk::Desk;
use crate::app::{Call, Result, Suggestion};
use crate::store::tables::Entry;
use crate::table::TableName;
use crate::words::counted;

/// The tables whose names hold what has been typed, those that start with it first.
pub async fn tables(call: &Call, typed: &str) -> Result<Vec<Suggestion>> {
    let Some(mut desk) = Desk::to_read(call).await? else { return Ok(Vec::new()) };
    Ok(matching(desk.entries().await?, typed))
}

/// [`tables`], and the deleted ones that an undo would bring back.
pub async fn undoable_tables(call: &Call, typed: &str) -> Result<Vec<Suggestion>> {
    let Some(mut desk) = Desk::to_read(call).await? else { return Ok(Vec::new()) };
    let mut entries = desk.entries().await?;
    entries.extend(desk.deleted(None).await?);
    Ok(matching(entries, typed))
}

fn matching(mut entries: Vec<Entry>, typed: &str) -> Vec<Suggestion> {
    let typed = typed.trim().to_lowercase();
    entries.retain(|entry| entry.name.key().contains(&typed));
    entries.sort_by_cached_key(|entry| (!entry.name.key().starts_with(&typed), entry.name.clone()));
    entries.dedup_by(|later, first| later.name == first.name);
    let suggestion = |entry: &Entry| {
        let note =
            if entry.is_deleted { "deleted".into() } else { counted(entry.summary.rows, "row") };
        Suggestion { label: format!("{} ({note})", entry.name), value: entry.name.to_string() }
    };
    entries.iter().take(Suggestion::MOST).map(suggestion).collect()
}

/// The rows of `table` whose number or text holds what has been typed.
///
/// A row's value is its text where that will do, which stays right if someone else moves the row.
pub async fn rows(call: &Call, table: &str, typed: &str) -> Result<Vec<Suggestion>> {
    let Some(mut desk) = Desk::to_read(call).await? else { return Ok(Vec::new()) };
    let Some(stored) = desk.find(&table.parse::<TableName>()?).await? else {
        return Ok(Vec::new());
    };
    drop(desk);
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
            .take(Suggestion::MOST)
            .map(suggestion)
            .collect()
    };
    call.quick(job).await
}

/// [`rows`], and then the results of the tables nested in `table`.
pub async fn results(call: &Call, table: &str, typed: &str) -> Result<Vec<Suggestion>> {
    let mut found = rows(call, table, typed).await?;
    let (mut desk, root) = Desk::reading(call, table).await?;
    let linked = desk.linked(root).await?;
    drop(desk);
    let typed = typed.trim().to_lowercase();
    let job = move || {
        let nested = linked.library.volumes().iter().skip(1).flat_map(|volume| {
            volume.table.definition().rows.iter().map(|row| (&volume.name, &row.text))
        });
        let nested =
            nested.filter(|(_, text)| is_usable(text) && text.to_lowercase().contains(&typed));
        let suggestion = |(table, text): (&TableName, &String)| Suggestion {
            label: format!("{text} (in {table})"),
            value: text.clone(),
        };
        found.extend(nested.take(Suggestion::MOST - found.len()).map(suggestion));
        found
    };
    call.quick(job).await
}

/// Whether a text comes back whole from Discord, and is not then taken for a row's number.
fn is_usable(text: &str) -> bool {
    text.encode_utf16().count() <= Suggestion::LONGEST
        && !text.starts_with('#')
        && !text.contains('\n')
}
