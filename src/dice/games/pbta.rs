//! Powered by the Apocalypse: `pbta+2`.

use std::sync::Arc;

use super::game::{Game, Listing, bonus, by_total, signed, tree};
use crate::language::odds::Odds;
use crate::language::roller::Tray;
use crate::language::tree::Node;

pub const LISTING: Listing = Listing {
    word: "pbta",
    name: "Powered by the Apocalypse",
    takes: "a modifier from -100 to +100, with its sign",
    example: "pbta+2",
    read: |cursor| Some(Arc::new(Move { bonus: bonus(cursor)? })),
};

#[derive(Debug)]
struct Move {
    bonus: i64,
}

fn outcome(total: i64) -> usize {
    match total {
        ..=6 => 0,
        7..=9 => 1,
        10.. => 2,
    }
}

impl Game for Move {
    fn dice(&self) -> Node {
        tree(&format!("2d6{}", signed(self.bonus)))
    }

    fn reading(&self) -> String {
        format!("{}: 2d6{}", LISTING.name, signed(self.bonus))
    }

    fn outcomes(&self) -> &'static [&'static str] {
        &["miss", "weak hit", "strong hit"]
    }

    fn judge(&self, total: i64, _: &Tray) -> usize {
        outcome(total)
    }

    fn chances(&self, totals: &Odds) -> Vec<f64> {
        by_total(totals, self.outcomes().len(), outcome)
    }
}
