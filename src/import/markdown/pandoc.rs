//! Pandoc's tables, whose columns are lined up over rules of dashes, as pipe tables.

use std::borrow::Cow;

use crate::table::limits::MAX_COLUMNS;

/// How many lines one row of a grid table may take.
const MAX_WRAPPED: usize = 100;

/// The text, with every line where it was.
pub fn with_pipes(text: &str) -> Cow<'_, str> {
    if !text.contains("-- --") && !text.contains("--  ") && !text.contains("-+-") {
        return text.into();
    }
    let mut lines = Vec::from_iter(text.lines().map(Cow::Borrowed));
    let mut at = 1;
    while at < lines.len() {
        if is_border(&lines[at - 1]) {
            at = boxed(&mut lines, at - 1) + 1;
            continue;
        }
        at = lined_up(&mut lines, at).unwrap_or(at) + 1;
    }
    lines.join("\n").into()
}

fn is_border(line: &str) -> bool {
    line.starts_with('+')
        && line.len() > 3
        && line.trim_end().chars().all(|sign| "+-=:".contains(sign))
}

/// Rewrites the grid table whose top border is this line, and gives the line after its last.
fn boxed(lines: &mut [Cow<'_, str>], top: usize) -> usize {
    let count =
        lines[top..].iter().take_while(|line| is_border(line) || line.starts_with('|')).count();
    let mut row: Option<usize> = None;
    let mut has_rule = false;
    for at in top..top + count {
        let is_wrapped = lines[at].split('|').nth(1).is_some_and(|first| first.trim().is_empty());
        if is_border(&lines[at]) {
            // The rule must come straight below the header.
            let is_first = row.take().is_some() && !std::mem::replace(&mut has_rule, true);
            lines[at] = if is_first {
                "|-"
            } else if has_rule {
                "| |"
            } else {
                ""
            }
            .into();
        } else if let Some(above) =
            row.filter(|&above| is_wrapped && has_rule && at - above < MAX_WRAPPED)
        {
            let cells = lines[above].split('|').zip(lines[at].split('|'));
            let cells = cells
                .map(|(start, more)| format!("{} {}", start.trim(), more.trim()).trim().to_owned());
            lines[above] = Vec::from_iter(cells).join("|").into();
            lines[at] = "| |".into();
        } else {
            row = Some(at);
        }
    }
    top + count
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
