//! A roll that has been made: its total, its verdict, and the working that led there.

use super::roll::{Judge, Roll};
use super::script::Script;
use crate::language::bounds::fewest_dice;
use crate::language::error::DiceError;
use crate::language::limits::{DiceBudget, MAX_DICE_THROWN, MAX_ROLLS};
use crate::language::roller::{Strike, Tray};
use crate::language::working::{Piece, Working};
use crate::random::Generator;

#[derive(Clone, Debug)]
pub struct Rolled<'a> {
    pub roll: &'a Roll,
    pub total: i64,
    tray: Tray,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Check { passed: bool },
    Game { index: usize, outcome: &'static str, remark: Option<String> },
}

impl Script {
    /// Makes every roll, in order and within one budget of dice.
    pub fn roll(&self, generator: &mut Generator) -> Result<Vec<Rolled<'_>>, DiceError> {
        let count = self.rolls().iter().map(|roll| roll.times).sum();
        if count > MAX_ROLLS {
            let error = DiceError::limit("rolls in one command", MAX_ROLLS, count);
            return Err(error
                .adding("A sweep is rolled once for each number.")
                .example("ac=10..20, d20+5 vs ac"));
        }
        let dice =
            self.rolls().iter().map(|it| fewest_dice(&it.tree).saturating_mul(it.times as u64));
        let dice = dice.fold(0, u64::saturating_add);
        if dice > MAX_DICE_THROWN {
            return Err(DiceError::limit("dice thrown in one command", MAX_DICE_THROWN, dice));
        }
        let mut budget = DiceBudget::new();
        let rolls = self.rolls().iter().flat_map(|roll| std::iter::repeat_n(roll, roll.times));
        rolls.map(|roll| Rolled::new(roll, generator, &mut budget)).collect()
    }
}

impl<'a> Rolled<'a> {
    fn new(
        roll: &'a Roll,
        generator: &mut Generator,
        budget: &mut DiceBudget,
    ) -> Result<Self, DiceError> {
        let mut tray = Tray::default();
        Ok(Self { roll, total: tray.roll(&roll.tree, generator, budget)?, tray })
    }

    pub fn verdict(&self) -> Option<Verdict> {
        match &self.roll.judge {
            Judge::Nobody => None,
            Judge::Check(condition) => Some(Verdict::Check { passed: condition.holds(self.total) }),
            Judge::Test => Some(Verdict::Check { passed: self.total != 0 }),
            Judge::Game(game) => {
                let index = game.judge(self.total, &self.tray);
                let remark = game.remark(self.total, index);
                Some(Verdict::Game { index, outcome: game.outcomes()[index], remark })
            }
        }
    }

    /// The attack that it made, if it is just one.
    pub fn strike(&self) -> Option<Strike> {
        if let [strike] = self.tray.strikes[..] {
            self.roll.is_damage().then_some(strike)
        } else {
            None
        }
    }

    /// The 1 or 20 that was rolled, if the roll rests on a single d20.
    pub fn natural(&self) -> Option<i64> {
        if let [face @ (1 | 20)] = Working::of(&self.roll.tree, &self.tray).d20s[..] {
            Some(face)
        } else {
            None
        }
    }

    /// The arithmetic with the dice filled in.
    pub fn working(&self) -> Vec<Piece<'_>> {
        Working::of(&self.roll.tree, &self.tray).pieces
    }
}
