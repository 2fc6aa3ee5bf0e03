//! YAML: telling it from a list, and parsing it within limits.

use serde::de::DeserializeOwned;
use serde_saphyr::Options;

use crate::base::words::shortened;
use crate::import::error::{Cause, ReadError};
use crate::table::limits::MAX_FILE_BYTES;

const MAX_VALUES: usize = 1_000_000;

/// Each document of the text.
pub fn parsed<T: DeserializeOwned>(text: &str) -> Result<Vec<T>, ReadError> {
    let mut options = Options::default();
    // "No" is a result, and "00" a roll.
    (options.strict_booleans, options.leading_zero_numbers_as_strings) = (true, true);
    options.with_snippet = false;
    options.alias_limits.max_total_replayed_events = MAX_VALUES / 10;
    if let Some(budget) = &mut options.budget {
        (budget.max_nodes, budget.max_events) = (MAX_VALUES, 2 * MAX_VALUES);
        budget.max_total_scalar_bytes = 2 * MAX_FILE_BYTES;
    }
    serde_saphyr::from_multiple_with_options(text, options).map_err(|error| {
        let message = error.to_string();
        if ["budget", "replay", "alias expansion"].iter().any(|word| message.contains(word)) {
            return Cause::Expands("what aliases may repeat, a million values or 16 MiB").into();
        }
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cause = Cause::Yaml(shortened(cause.trim_end_matches('.'), 200).into());
        match error.location() {
            Some(place) => cause.at(place.line() as usize),
            None => cause.into(),
        }
    })
}

/// Whether a lower-case `key:` opens a block, with nothing but keys and items above it.
pub fn is_yaml(text: &str) -> bool {
    let is_filler = |line: &&str| line.trim().is_empty() || line.starts_with(['#', '%']);
    let mut lines = text.lines().filter(|line| !is_filler(line)).take(200).peekable();
    let has_marker = lines.next_if(|line| line.trim_end() == "---").is_some();
    let mut opens_block = false;
    while let Some(line) = lines.next() {
        if has_marker && line.trim_end() == "---" {
            return false; // That was a Markdown file's front matter.
        }
        let is_item = line.starts_with("- ");
        match value_of(line.trim_start_matches([' ', '-'])) {
            Some(value) => {
                let next_is_inside = lines.peek().is_some_and(|next| next.starts_with([' ', '-']));
                opens_block |= next_is_inside && (value.is_empty() || is_item);
            }
            None if is_item || line.starts_with(' ') => {}
            None => return false,
        }
    }
    opens_block
}

fn value_of(line: &str) -> Option<&str> {
    let (key, value) = line.split_once(':')?;
    let is_key = key.starts_with(|c: char| c.is_ascii_lowercase() || c == '_')
        && key.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    is_key.then(|| value.trim())
}
