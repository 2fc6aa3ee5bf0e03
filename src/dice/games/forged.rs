//! Forged in the Dark: `fitd3`.

use std::sync::Arc;

use super::game::{Game, Listing, by_total, number, tree};
use crate::language::odds::Odds;
use crate::language::roller::Tray;
use crate::language::tree::Node;

pub const LISTING: Listing = Listing {
    word: "fitd",
    name: "Forged in the Dark",
    takes: "a pool of 0 to 20 dice",
    example: "fitd3",
    read: |cursor| Some(Arc::new(Action { pool: number(cursor, 0..=20)? })),
};

const FULL: usize = 2;
const CRITICAL: usize = 3;

#[derive(Debug)]
struct Action {
    pool: i64,
}

fn outcome_of_best(die: i64) -> usize {
    match die {
        ..=3 => 0,
        4..=5 => 1,
        6.. => FULL,
    }
}

impl Game for Action {
    fn dice(&self) -> Node {
        if self.pool == 0 { tree("2d6kl1") } else { tree(&format!("{}d6kh1", self.pool)) }
    }

    fn reading(&self) -> String {
        match self.pool {
            0 => format!("{}: no dice, so the lower of 2d6", LISTING.name),
            pool => format!("{}: the highest of {pool}d6", LISTING.name),
        }
    }

    fn outcomes(&self) -> &'static [&'static str] {
        &["bad", "partial", "full", "critical"]
    }

    fn judge(&self, total: i64, tray: &Tray) -> usize {
        let sixes = tray.dice().iter().filter(|die| die.face == 6).count();
        if self.pool > 0 && sixes >= 2 { CRITICAL } else { outcome_of_best(total) }
    }

    fn chances(&self, totals: &Odds) -> Vec<f64> {
        let mut chances = by_total(totals, self.outcomes().len(), outcome_of_best);
        if self.pool >= 2 {
            let one_six = self.pool as f64 / 6.0 * (5.0_f64 / 6.0).powi(self.pool as i32 - 1);
            (chances[FULL], chances[CRITICAL]) = (one_six, chances[FULL] - one_six);
        }
        chances
    }
}
