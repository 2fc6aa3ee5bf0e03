//! Writing JSON that can be imported again, whoever's format it holds.

use serde::Serialize;

use crate::import::decode;
use crate::table::limits::MAX_FILE_BYTES;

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
        if decode::is_dropped(c) {
            text += &format!("\\u{:04x}", u32::from(c))
        } else {
            text.push(c)
        }
    }
    text + "\n"
}
