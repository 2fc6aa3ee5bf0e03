//! Pandoc's tables, whose columns are lined up over rules of dashes, as pipe tables.

use std::borrow::Cow;

use crate::table::limits::MAX_COLUMNS;

/// The text, with every line where it was.
pub fn with_pipes(text: &str) -> Cow<'_, str> {
    if !text.contains("-- --") && !text.contains("--  ") && !text.contains("-+-") {
        return text.into();
    }
    let mut lines = Vec::from_iter(text.lines().map(Cow::Borrowed));
    let mut at = 1;
    while at < lines.len() {
        let line = lines[at].trim();
        if line.starts_with("+-") || line.starts_with("+=") || line.starts_with("+:") {
            // In a grid table the first rule below a line of cells is the header's.
            let is_first =
                lines[at - 1].starts_with('|') && (at < 3 || !lines[at - 3].starts_with('|'));
            let is_below_row = lines[at - 1].starts_with('|');
            let rule = line.replace(['+', '='], "|").replace("||", "|-");
            lines[at] = if is_first {
                rule
            } else if is_below_row {
                "| |".into()
            } else {
                String::new()
            }
            .into();
        }
        at = lined_up(&mut lines, at).unwrap_or(at) + 1;
    }
    lines.join("\n").into()
}

fn is_rule(line: &str) -> bool {
    line.contains("--") && line.bytes().all(|byte| matches!(byte, b'-' | b' '))
}

/// Rewrites the table whose header has this line below it, and gives its last line.
fn lined_up(lines: &mut [Cow<'_, str>], rule: usize) -> Option<usize> {
    let header = &lines[rule - 1];
    if !is_rule(&lines[rule]) || header.trim().is_empty() || is_rule(header) {
        return None;
    }
    let starts = Vec::from_iter(lines[rule].trim_end().match_indices(" -").map(|(at, _)| at + 1));
    let starts = &starts[usize::from(lines[rule].starts_with(' '))..];
    if !(1..MAX_COLUMNS).contains(&starts.len()) {
        return None;
    }
    // Between two long rules, rows are set apart by blank lines and may be wrapped.
    let is_boxed = rule > 1 && is_rule(&lines[rule - 2]);
    let is_end = |line: &Cow<str>| is_rule(line) || !is_boxed && line.trim().is_empty();
    let end =
        lines[rule + 1..].iter().position(is_end).map_or(lines.len(), |count| rule + 1 + count);
    let rows = [rule - 1]
        .into_iter()
        .chain(rule + 1..end)
        .map(|at| Some((at, cells(&lines[at], starts)?)));
    let mut rows = rows.collect::<Option<Vec<_>>>()?;
    let has_gaps = rows.iter().any(|(_, cells)| cells.concat().is_empty());
    for index in (2..rows.len()).rev() {
        let is_wrapped = rows[index].1[0].is_empty() || has_gaps;
        if is_boxed && is_wrapped && !rows[index - 1].1.concat().is_empty() {
            let wrapped = std::mem::take(&mut rows[index].1);
            rows[index - 1]
                .1
                .iter_mut()
                .zip(wrapped)
                .for_each(|(cell, more)| cell.extend([" ", &more]));
        }
    }
    for (at, cells) in rows {
        lines[at] = format!("| {} |", cells.join(" | ")).into();
    }
    lines[rule] = "|-".repeat(starts.len() + 1).into();
    Some(end)
}

/// The line cut where each later column starts, unless that would cut a word.
fn cells(line: &str, starts: &[usize]) -> Option<Vec<String>> {
    let letters = Vec::from_iter(line.chars());
    let edges = Vec::from_iter(
        [0].iter().chain(starts).chain([&usize::MAX]).map(|&at| at.min(letters.len())),
    );
    let cuts_word = |&at: &usize| 0 < at && at < letters.len() && letters[at - 1] != ' ';
    let cell = |edges: &[usize]| {
        String::from_iter(&letters[edges[0]..edges[1]]).trim().replace('|', "\\|")
    };
    (!edges.iter().any(cuts_word)).then(|| edges.windows(2).map(cell).collect())
}
