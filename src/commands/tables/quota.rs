//! How many tables a realm and each of its players may have, and how large.

use super::access::Viewer;
use super::wording::example_for;
use crate::app::{Error, Result};
use crate::base::words::{decimal, grouped};
use crate::store::Transaction;
use crate::store::tables::{Loss, MAX_UNDO_DAYS, Standing, Usage};
use crate::table::TableInfo;

pub const MAX: Usage = Usage { tables: 500, bytes: 50_000_000 };
/// The last tenth is kept for GMs.
const MAX_FOR_PLAYERS: Usage = Usage { tables: 450, bytes: 45_000_000 };
/// A quarter. A player's undo history may take as many bytes again.
const MAX_FOR_ONE_PLAYER: Usage = Usage { tables: 125, bytes: 12_500_000 };

/// Refuses a change that has been written if it passes a limit, and makes room for its history.
///
/// `listed` is the tables as they were before it. Shrinking is always allowed.
pub async fn enforce(change: &mut Transaction, viewer: Viewer, listed: &[TableInfo]) -> Result<()> {
    let Standing { realm: after, own, history_bytes } = change.standing_of(viewer.user).await?;
    let growth = Usage {
        tables: after.tables.saturating_sub(listed.len() as u64),
        bytes: after.bytes.saturating_sub(listed.iter().map(|table| table.bytes).sum()),
    };
    if viewer.is_gm {
        check("There may be", MAX, after, growth, "")?;
        let room = MAX.bytes.saturating_sub(after.bytes);
        if history_bytes > room {
            change.trim_history(viewer.user, room, Loss::OthersWork).await?;
        }
        return Ok(());
    }
    check("One player may have", MAX_FOR_ONE_PLAYER, own, growth, " A GM may have more.")?;
    check("There may be", MAX_FOR_PLAYERS, after, growth, " The rest is kept for GMs.")?;

    let room = MAX_FOR_ONE_PLAYER.bytes;
    let fits =
        history_bytes <= room || change.trim_history(viewer.user, room, Loss::OwnTable).await?;
    let is_shrinking = after.tables < listed.len() as u64;
    if fits || is_shrinking {
        return Ok(());
    }
    Err(Error::input(format!(
        "For {MAX_UNDO_DAYS} days I keep others' tables as they were before you changed them, and \
         your share has no room for more, so nothing was changed. A GM can make this change."
    )))
}

fn check(opening: &str, most: Usage, taken: Usage, growth: Usage, note: &str) -> Result<()> {
    let (limit, size) = if growth.tables > 0 && taken.tables > most.tables {
        (format!("{} tables here", most.tables), taken.tables)
    } else if growth.bytes > 0 && taken.bytes > most.bytes {
        let megabytes = decimal(most.bytes as f64 / 1e6, 1);
        (format!("{megabytes} MB of tables here ({} bytes)", grouped(most.bytes)), taken.bytes)
    } else {
        return Ok(());
    };
    let cause = format!(
        "{opening} {limit}, and this would make {}.{note} Delete one that is no longer needed.",
        grouped(size)
    );
    Err(Error::input(cause).or_example(example_for("delete", "old loot")))
}
