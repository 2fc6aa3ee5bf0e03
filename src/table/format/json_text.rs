//! Reading and writing JSON, whoever's format it holds.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::decode;
use super::error::{Cause, ReadError};
use crate::table::limits::MAX_FILE_BYTES;
use crate::words::shortened;

/// Each value of a text that has one or more, as Foundry's packs have one a line.
pub fn parsed<T: DeserializeOwned>(text: &str) -> impl Iterator<Item = Result<T, ReadError>> {
    serde_json::Deserializer::from_str(text).into_iter().map(|value| {
        value.map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            let cause = shortened(cause.trim_end_matches('.'), 200);
            Cause::Json(format!("{cause} (column {})", error.column())).at(error.line())
        })
    })
}

/// Indented JSON, unless only the compact kind is small enough to import again.
pub fn text(value: &impl Serialize) -> String {
    let indented = escaped(serde_json::to_string_pretty(value));
    if indented.len() <= MAX_FILE_BYTES { indented } else { compact(value) }
}

pub fn compact(value: &impl Serialize) -> String {
    escaped(serde_json::to_string(value))
}

fn escaped(json: serde_json::Result<String>) -> String {
    let json = json.expect("tables have only string keys, so they always serialise");
    // Reading drops raw control characters, and JSON escapes only those of ASCII.
    let mut text = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        match decode::is_dropped(c) {
            true => text += &format!("\\u{:04x}", u32::from(c)),
            false => text.push(c),
        }
    }
    text + "\n"
}
