//! Call of Cthulhu, 7th edition: `coc 45`, `coc 45 b1`, `coc 45 p2`.

use std::sync::Arc;

use super::game::{Game, Listing, by_total, number};
use crate::language::cursor::Cursor;
use crate::language::die::{Die, End};
use crate::language::odds::Odds;
use crate::language::roller::Tray;
use crate::language::tree::{Count, Node, Pool};

pub const LISTING: Listing = Listing {
    word: "coc",
    name: "Call of Cthulhu",
    takes: "a skill from 1 to 100, and may take 1 or 2 bonus dice (b1) or penalty dice (p2)",
    example: "coc 45 b1",
    read,
};

#[derive(Debug)]
struct SkillRoll {
    skill: i64,
    /// Negative for penalty dice.
    bonus_dice: i64,
}

fn read(cursor: &mut Cursor<'_>) -> Option<Arc<dyn Game>> {
    let skill = number(cursor, 1..=100)?;
    let mut bonus_dice: i64 = 0;
    loop {
        let mut ahead = cursor.after_spaces();
        let sign = ahead.eat_one_of(&[("b", 1), ("p", -1)]);
        let Some(sign) = sign.filter(|_| !ahead.sees(char::is_alphabetic)) else { break };
        *cursor = ahead;
        // A bonus die and a penalty die cancel.
        bonus_dice += sign * if cursor.sees_digit() { number(cursor, 0..=2)? } else { 1 };
    }
    // Taken for a comment, either word would leave its die out.
    let is_spelled_out = ["bonus", "penalty"].iter().any(|it| cursor.after_spaces().eat_word(it));
    (bonus_dice.abs() <= 2 && !is_spelled_out)
        .then(|| Arc::new(SkillRoll { skill, bonus_dice }) as _)
}

impl SkillRoll {
    fn outcome(&self, roll: i64) -> usize {
        let lowest_fumble = if self.skill < 50 { 96 } else { 100 };
        match roll {
            1 => 5,
            _ if roll >= lowest_fumble => 0,
            _ if roll <= self.skill / 5 => 4,
            _ if roll <= self.skill / 2 => 3,
            _ if roll <= self.skill => 2,
            _ => 1,
        }
    }
}

impl Game for SkillRoll {
    fn dice(&self) -> Node {
        let keep = if self.bonus_dice > 0 { End::Lowest } else { End::Highest };
        let die = Die::SpareTens { spares: self.bonus_dice.unsigned_abs() as u8, keep };
        Pool::plain(Count::Fixed(1), die).into()
    }

    fn reading(&self) -> String {
        let spares = match self.bonus_dice {
            0 => "",
            1 => ", with a bonus die",
            2.. => ", with two bonus dice",
            -1 => ", with a penalty die",
            ..-1 => ", with two penalty dice",
        };
        format!("{}: d100 against a skill of {}{spares}", LISTING.name, self.skill)
    }

    fn outcomes(&self) -> &'static [&'static str] {
        &["fumble", "failure", "regular", "hard", "extreme", "critical"]
    }

    fn judge(&self, total: i64, _: &Tray) -> usize {
        self.outcome(total)
    }

    fn chances(&self, totals: &Odds) -> Vec<f64> {
        by_total(totals, self.outcomes().len(), |total| self.outcome(total))
    }

    fn rolls_under(&self) -> bool {
        true
    }
}
