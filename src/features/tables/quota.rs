//! How many tables a realm may have, and how large.

use super::access::Viewer;
use super::wording::example_for;
use crate::command::{Error, Result};
use crate::store::MAX_REALM_BYTES;
use crate::store::tables::Usage;
use crate::words::grouped;

pub const MAX: Usage = Usage { tables: 500, bytes: MAX_REALM_BYTES };
/// The last tenth is kept for GMs.
const MAX_FOR_PLAYERS: Usage = Usage { tables: 450, bytes: 45_000_000 };

/// The bytes that a change leaves for history, or its refusal. Shrinking is always allowed.
pub fn room_left(viewer: Viewer, before: Usage, after: Usage) -> Result<u64> {
    let (most, note) = match viewer.is_gm {
        true => (MAX, ""),
        false => (MAX_FOR_PLAYERS, " The rest is kept for GMs."),
    };
    let cause = if after.tables > most.tables.max(before.tables) {
        format!(
            "There may be {} tables here, and this would make {}.",
            most.tables,
            grouped(after.tables)
        )
    } else if after.bytes > most.bytes.max(before.bytes) {
        let [megabytes, most, after] =
            [most.bytes / 1_000_000, most.bytes, after.bytes].map(grouped);
        format!(
            "The tables here may take {megabytes} MB ({most} bytes), and this would make {after}."
        )
    } else {
        return Ok(MAX.bytes.saturating_sub(after.bytes));
    };
    Err(Error::input(format!("{cause}{note} Delete one that is no longer needed."))
        .or_example(example_for("delete", "old loot")))
}
