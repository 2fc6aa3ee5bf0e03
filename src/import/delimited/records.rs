//! The records of delimited text, as the csv crate cuts them.
//!
//! That crate never refuses: to it a quote that is left open swallows the rows below, and one after
//! `, ` is no quote at all. Text typed by hand has both, so its quotes are first put in order.

use std::io::Cursor;
use std::sync::OnceLock;

use csv::{ReaderBuilder, StringRecord};
use regex::Regex;

use crate::import::error::{AtLine, Cause, ReadError};
use crate::import::grid;

/// The number of the line that a record starts on, and its cells. A blank line has one, empty.
pub type Record = (usize, Vec<Box<str>>);

pub fn records(text: &str, separator: u8) -> impl Iterator<Item = Result<Record, ReadError>> {
    let (text, unclosed) = with_strict_quotes(text, separator);
    let mut reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(Cursor::new(text));
    let mut record = StringRecord::new();
    let sound = std::iter::from_fn(move || {
        let line = reader.position().line() as usize;
        reader.read_record(&mut record).ok().filter(|&is_read| is_read)?;
        let mut cells = Vec::new();
        let added =
            record.iter().try_for_each(|it| grid::add_cell(&mut cells, unguarded(it.trim())));
        Some(added.at(line).map(|()| (line, cells)))
    });
    sound.chain(unclosed.map(Err))
}

/// Finds an empty line, or a cell that starts with a quote: what comes before it, what is inside
/// the quotes, the closing one if any, and the rest of the cell.
fn irregularities(separator: u8) -> &'static Regex {
    static PATTERNS: [OnceLock<Regex>; 256] = [const { OnceLock::new() }; 256];
    PATTERNS[usize::from(separator)].get_or_init(|| {
        let separator = format!(r"\x{separator:02x}");
        let cell = format!(r#"(^|{separator}) *"((?:[^"]|"")*)("?)([^{separator}\n]*)"#);
        Regex::new(&format!(r"(?m)^\n|{cell}")).expect("the pattern is sound")
    })
}

/// The text with each quoted cell as RFC 4180 has it, up to the line of any quote that is left open.
fn with_strict_quotes(text: &str, separator: u8) -> (String, Option<ReadError>) {
    let mut strict = String::with_capacity(text.len());
    let mut copied = 0;
    for found in irregularities(separator).captures_iter(text) {
        let whole = found.get_match();
        strict.push_str(&text[copied..whole.start()]);
        copied = whole.end();
        // The crate would pass over an empty line, which may be what ends a table.
        if whole.as_str() == "\n" {
            strict.push_str(" \n");
            continue;
        }
        let before = &found[1];
        let inside = &found[2];
        let closing = &found[3];
        let after = &found[4];
        let is_whole_cell = after.trim_start_matches(' ').is_empty();
        if closing.is_empty() || (!is_whole_cell && inside.contains('\n')) {
            strict.truncate(strict.rfind('\n').map_or(0, |end| end + 1));
            let line = 1 + strict.matches('\n').count();
            return (strict, Some(Cause::UnclosedQuote.at(line)));
        }
        if is_whole_cell {
            strict.extend([before, "\"", inside, "\""]);
        } else {
            // After a space the crate takes quotes for text, as they are in: "Halt!" cries a guard.
            strict.extend([before, " \"", inside, "\"", after]);
        }
    }
    strict.push_str(&text[copied..]);
    (strict, None)
}

/// Whether a spreadsheet would run the cell as a formula, once it had dropped any apostrophes.
pub fn needs_guard(cell: &str) -> bool {
    cell.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}

/// The cell without the apostrophe that kept it text in a spreadsheet.
fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}
