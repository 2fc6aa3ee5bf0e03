//! Which of a person's undo steps give way when they take too much room. No one else's ever do.

use std::collections::HashMap;

use super::history::{PURGE, among};
use crate::base::ids::UserId;
use crate::store::engine::{Fields, Row, sql};
use crate::store::{Result, Transaction};

/// The ids in one statement, which may bind only so many values.
const MAX_BATCH: usize = 1_000;

/// What is lost with a step, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    /// An earlier version of the person's own work, or of a table that they made.
    OwnDraft,
    /// A version by someone else, of which a later one is kept.
    OthersDraft,
    /// A table of the person's own, as it was when they deleted it.
    OwnTable,
    /// Another's table, as someone else last left it.
    OthersWork,
}

struct Step {
    id: i64,
    table: i64,
    bytes: u64,
    holds_others_work: bool,
    is_deletion: bool,
}

impl Fields for Step {
    fn read(row: &mut Row) -> Result<Self> {
        Ok(Self {
            id: row.take()?,
            table: row.take()?,
            bytes: row.take()?,
            holds_others_work: row.take()?,
            is_deletion: row.take()?,
        })
    }
}

impl Transaction {
    /// Forgets a person's steps, the cheapest and then the oldest first, until the rest fit in `room`
    /// bytes. It stops short of a loss greater than `worst`, and tells whether they now fit.
    pub async fn trim_history(&mut self, author: UserId, room: u64, worst: Loss) -> Result<bool> {
        let steps = self.sql(
            "SELECT step.id, table_id, step.bytes, holds_others_work AND maker <> author,
                 deleted AND change IN ('delete', 'undo')
             FROM loot_undo AS step JOIN loot_tables ON loot_tables.id = table_id
             WHERE step.realm = $1 AND author = $2 ORDER BY step.id",
        );
        let steps: Vec<Step> = steps.bind(author).all(self).await?;

        let mut taken: u64 = steps.iter().map(|step| step.bytes).sum();
        let mut evicted = Vec::new();
        for (loss, step) in by_loss(&steps) {
            if taken <= room || loss > worst {
                break;
            }
            taken -= step.bytes;
            evicted.push(step.id);
        }
        for batch in evicted.chunks(MAX_BATCH) {
            among(sql("DELETE FROM loot_undo WHERE id"), batch).execute(self).await?;
        }
        self.sql(PURGE).then("AND realm = $1").execute(self).await?;
        Ok(taken <= room)
    }
}

/// `steps` are the oldest first, and stay so among those of one loss.
fn by_loss(steps: &[Step]) -> Vec<(Loss, &Step)> {
    let of_others = steps.iter().filter(|step| step.holds_others_work);
    let latest_of_others: HashMap<_, _> = of_others.map(|step| (step.table, step.id)).collect();
    let loss = |step: &Step| match step {
        _ if latest_of_others.get(&step.table) == Some(&step.id) => Loss::OthersWork,
        Step { is_deletion: true, .. } => Loss::OwnTable,
        Step { holds_others_work: true, .. } => Loss::OthersDraft,
        _ => Loss::OwnDraft,
    };
    let mut ranked: Vec<_> = steps.iter().map(|step| (loss(step), step)).collect();
    ranked.sort_by_key(|&(loss, _)| loss);
    ranked
}
