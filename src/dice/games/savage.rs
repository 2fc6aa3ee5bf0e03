//! Savage Worlds: `sw8`, `sw8+1 vs 6`.

use std::sync::Arc;

use super::game::{Game, Listing, bonus, by_total, number, signed, tree};
use crate::language::condition::Comparison;
use crate::language::cursor::Cursor;
use crate::language::odds::Odds;
use crate::language::parse::check_sign;
use crate::language::roller::Tray;
use crate::language::tree::Node;
use crate::words::counted;

pub const LISTING: Listing = Listing {
    word: "sw",
    name: "Savage Worlds",
    takes: "a trait die of 4, 6, 8, 10 or 12 sides, and may take a modifier and a target up to 100",
    example: "sw8+1 vs 6",
    read,
};

const CRITICAL_FAILURE: usize = 0;
const RAISE: usize = 3;

#[derive(Debug)]
struct TraitRoll {
    sides: i64,
    bonus: i64,
    target: i64,
}

fn read(cursor: &mut Cursor<'_>) -> Option<Arc<dyn Game>> {
    let sides = number(cursor, 4..=12).filter(|sides| sides % 2 == 0)?;
    let early_bonus = bonus(cursor)?;
    let (mut ahead, mut target) = (cursor.after_spaces(), 4);
    if check_sign(&mut ahead) == Some(Comparison::AtLeast) {
        *cursor = ahead;
        target = number(cursor, 1..=100)?;
    }
    // What is added to a macro lands after its target.
    let bonus = early_bonus + bonus(cursor)?;
    Some(Arc::new(TraitRoll { sides, bonus, target }))
}

impl TraitRoll {
    fn outcome_of_total(&self, total: i64) -> usize {
        match total - self.target {
            ..0 => 1,
            0..4 => 2,
            4.. => RAISE,
        }
    }

    /// The higher die is a 1 only when both are, so this total marks a critical failure.
    fn outcome(&self, total: i64) -> usize {
        if total == 1 + self.bonus { CRITICAL_FAILURE } else { self.outcome_of_total(total) }
    }
}

impl Game for TraitRoll {
    fn dice(&self) -> Node {
        tree(&format!("max(d{}!![trait], d6!![wild]){}", self.sides, signed(self.bonus)))
    }

    fn reading(&self) -> String {
        let Self { sides, bonus, target } = *self;
        let bonus = if bonus == 0 { String::new() } else { format!(", {bonus:+}") };
        let dice = format!("the higher of a d{sides} and a wild d6, both compounding");
        format!("{}: {dice}{bonus}, against {target}", LISTING.name)
    }

    fn outcomes(&self) -> &'static [&'static str] {
        &["critical failure", "failure", "success", "raise"]
    }

    fn judge(&self, total: i64, _: &Tray) -> usize {
        self.outcome(total)
    }

    fn chances(&self, totals: &Odds) -> Vec<f64> {
        by_total(totals, self.outcomes().len(), |total| self.outcome(total))
    }

    fn remark(&self, total: i64, outcome: usize) -> Option<String> {
        (outcome == RAISE)
            .then(|| format!("success with {}", counted((total - self.target) / 4, "raise")))
    }
}
