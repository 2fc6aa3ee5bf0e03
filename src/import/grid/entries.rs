//! From a grid's lines to entries, leaving out the prose and totals among them.

use super::layout::{Group, Layout};
use super::{Grid, Line, column};
use crate::import::chances::{self, Entry, cell, totals};
use crate::import::error::{Cause, ReadError};
use crate::import::notes::{Lines, Notes};
use crate::table::text::COLUMN_JOINER;

pub fn of(
    grid: &Grid,
    body: &[Line],
    layout: &Layout,
    notes: &mut Notes,
) -> Result<Vec<Entry>, ReadError> {
    let has_odds = layout.groups.iter().all(|group| group.odds.is_some());
    let odds = body.iter().map(|line| line.cell(layout.first_odds()));
    let numbers: Vec<_> =
        odds.filter(|text| cell::is_numeric(text)).map(cell::normalised).collect();
    let are_rolls =
        has_odds && chances::are_rolls(numbers.iter().map(String::as_str), &layout.meaning);
    let end_of_rows = if has_odds { end_of_rows(body) } else { body.len() };

    let mut entries: Vec<Entry> = Vec::new();
    let [mut prose, mut wrapped, mut rejoined, mut unrolled] = <[Lines; 4]>::default();
    for (at, line) in body.iter().enumerate() {
        // Words alone, where the odds should be.
        let stray = line.lone().filter(|&text| {
            has_odds && text == line.cell(layout.first_odds()) && !cell::is_numeric(text)
        });
        let is_unsplit = line.cells.len() == 1;
        let is_wrapped =
            are_rolls && is_unsplit && grid.context.separator == Some('\t') && !line.follows_blank;
        match (stray, entries.last_mut()) {
            _ if at >= end_of_rows
                || line.lone().is_some_and(|text| is_remark(text, are_rolls)) =>
            {
                prose.add(line.number, line.lone().unwrap_or_default());
                continue;
            }
            // A row that lacks its separator fails as a chance, further on.
            (Some(text), _) if text.split(' ').next().is_some_and(cell::is_numeric) => {}
            (Some(text), Some(above)) if is_wrapped => {
                above.text.extend([" ", text]);
                wrapped.add(line.number, text);
                continue;
            }
            (Some(text), _) if is_unsplit && !are_rolls => {
                entries.push(Entry { line: line.number, chance: String::new(), text: text.into() });
                continue;
            }
            (Some(text), _) => {
                prose.add(line.number, text);
                continue;
            }
            (None, _) => {}
        }
        let overflow = overflow(grid, line, layout)?;
        if !overflow.is_empty() {
            rejoined.add(line.number, "");
        }
        for group in &layout.groups {
            let entry = entry(line, group, (layout.width - 1, &overflow));
            let is_off =
                column::is_dash(&entry.chance) || (layout.has_rivals && entry.chance.is_empty());
            if is_off && (are_rolls || layout.has_rivals) {
                unrolled.add(line.number, &entry.text);
            } else if !entry.chance.is_empty() || !entry.text.is_empty() {
                entries.push(entry);
            }
        }
    }
    let sums_figures = |line: &Line| line.is_row() && line.cell(0).eq_ignore_ascii_case("total");
    if !has_odds && body.last().is_some_and(sums_figures) {
        entries.pop();
    } else if has_odds && !layout.is_ours {
        totals::remove(&mut entries, are_rolls, notes);
    }
    if layout.groups.len() > 1 && are_rolls {
        entries.sort_by_cached_key(|entry| {
            cell::range(&entry.chance).ok().map(|range| range.bounds())
        });
    }
    notes.explain_of(&prose, "Not a row, so left out");
    notes.explain_of(&wrapped, "Joined to the row above");
    notes.explain_of(&rejoined, "More cells than columns, so the last ones were joined");
    notes.explain_of(&unrolled, "Without a roll, so left out");
    Ok(entries)
}

/// Whether a cell with none beside it is a comment or a footnote.
fn is_remark(text: &str, are_rolls: bool) -> bool {
    text.starts_with("# ")
        || (are_rolls || !text.ends_with('*')) && text.starts_with(['*', '†', '‡', '¹', '²', '³'])
}

/// The index of the first line of the prose that a blank line sets below the table.
fn end_of_rows(body: &[Line]) -> usize {
    let last_row = body.iter().rposition(|line| line.lone().is_none_or(cell::is_numeric));
    let below = last_row.map_or(body.len(), |at| at + 1);
    (below..body.len()).find(|&at| body[at].follows_blank).unwrap_or(body.len())
}

/// What a separator that should have been in quotes cut from the end of the line's last cell.
fn overflow(grid: &Grid, line: &Line, layout: &Layout) -> Result<String, ReadError> {
    let Some(separator) = grid.context.separator else { return Ok(String::new()) };
    let mut last = line.cell(layout.width - 1);
    let mut text = String::new();
    for piece in line.cells.iter().skip(layout.width).filter(|piece| !piece.is_empty()) {
        let splits_number = last.ends_with(char::is_numeric) && piece.starts_with(char::is_numeric);
        let space = if splits_number || separator == '|' { "" } else { " " };
        text += &format!("{separator}{space}{piece}");
        last = piece;
    }
    // "12,5,Gold" has a decimal comma, or else a text that starts with a number.
    let is_unclear = |group: &Group| {
        group
            .odds
            .is_some_and(|odds| odds + 1 == layout.width || cell::is_numeric(line.cell(odds + 1)))
    };
    if !text.is_empty() && layout.groups.iter().any(is_unclear) {
        Err(Cause::ExtraCells(separator).at(line.number))
    } else {
        Ok(text)
    }
}

fn entry(line: &Line, group: &Group, (last, overflow): (usize, &str)) -> Entry {
    let number = |at: Option<usize>| cell::normalised(at.map_or("", |at| line.cell(at)));
    let chance = match (number(group.from), number(group.odds)) {
        (only, other) | (other, only) if other.is_empty() => only,
        (low, high) => format!("{} to {}", low.trim_end_matches(".0"), high.trim_end_matches(".0")),
    };
    let filled = group.results.iter().filter(|(at, _)| !line.cell(*at).is_empty());
    let parts = filled.map(|(at, label)| {
        let label = label.as_ref().map(|label| format!("{label}: ")).unwrap_or_default();
        format!("{label}{}{}", line.cell(*at), if *at == last { overflow } else { "" })
    });
    Entry { line: line.number, chance, text: parts.collect::<Vec<_>>().join(COLUMN_JOINER) }
}
