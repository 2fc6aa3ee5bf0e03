//! A roll that has been made: its total, its verdict, and the breakdown that led there.

use super::eval::breakdown::{Breakdown, Piece};
use super::eval::roller::{Strike, Tray};
use super::forecast::Forecast;
use super::games::Played;
use super::odds::Effort;
use super::roll::{Judge, Roll};
use super::script::Script;
use super::syntax::bounds::fewest_dice;
use super::syntax::error::DiceError;
use super::syntax::limits::{DiceBudget, MAX_DICE_THROWN, MAX_ROLLS};
use crate::base::random::Generator;

#[derive(Clone, Debug)]
pub struct Rolled<'a> {
    pub roll: &'a Roll,
    pub total: i64,
    made: Made,
}

#[derive(Clone, Debug)]
enum Made {
    Dice(Tray),
    Game(Played),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict<'a> {
    Check {
        passed: bool,
    },
    /// `said` is the outcome's name, or more where the game has more to say.
    Game {
        index: usize,
        outcome: &'a str,
        said: String,
    },
}

/// A follow-up that the rules allow.
pub struct Offer {
    pub place: usize,
    pub label: String,
    /// The chance that it helps, if it changes the result and that can be worked out.
    pub chance: Option<f64>,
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
        let dice = self
            .rolls()
            .iter()
            .map(|roll| fewest_dice(&roll.tree).saturating_mul(roll.times as u64));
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
        if let Some(play) = roll.game() {
            return Played::new(play, generator, budget).map(|played| Self::of_game(roll, played));
        }
        let mut tray = Tray::default();
        Ok(Self { roll, total: tray.roll(&roll.tree, generator, budget)?, made: Made::Dice(tray) })
    }

    fn of_game(roll: &'a Roll, played: Played) -> Self {
        Self { roll, total: played.total(), made: Made::Game(played) }
    }

    pub fn played(&self) -> Option<&Played> {
        if let Made::Game(played) = &self.made { Some(played) } else { None }
    }

    pub fn verdict(&self) -> Option<Verdict<'a>> {
        match &self.roll.judge {
            Judge::Nobody => None,
            Judge::Check(condition) => Some(Verdict::Check { passed: condition.holds(self.total) }),
            Judge::Test => Some(Verdict::Check { passed: self.total != 0 }),
            Judge::Game(play) => {
                let index = self.played()?.outcome()?;
                let said = self.played()?.verdict()?;
                Some(Verdict::Game { index, outcome: &play.outcomes[index], said })
            }
        }
    }

    /// Those that could help, and those that only add to the story.
    pub fn offers(&self, effort: &mut Effort) -> Vec<Offer> {
        let Some(played) = self.played() else { return Vec::new() };
        let offer = |(place, label): (usize, &str)| {
            let endings =
                played.changes_result(place).then(|| played.endings_after(place, effort)).flatten();
            Offer {
                place,
                label: label.to_owned(),
                chance: endings.map(|it| played.chance_to_gain(&it)),
            }
        };
        played.follow_ups().map(offer).filter(|offer| offer.chance != Some(0.0)).collect()
    }

    /// The roll after a follow-up, with the odds that it had. `None` if the rules do not allow it.
    pub fn followed(
        &self,
        place: usize,
        generator: &mut Generator,
    ) -> Option<Result<(Self, Option<Forecast>), DiceError>> {
        let played = self.played().filter(|played| played.follow_ups().any(|it| it.0 == place))?;
        let endings = played.endings_after(place, &mut Effort::quick());
        let forecast = endings.and_then(|endings| Forecast::of_game(&played.play, &endings));
        let followed = played.clone().followed(place, generator, &mut DiceBudget::new());
        Some(followed.map(|played| (Self::of_game(self.roll, played), forecast)))
    }

    /// The attack that it made, if it is just one.
    pub fn strike(&self) -> Option<Strike> {
        let Made::Dice(Tray { strikes, .. }) = &self.made else { return None };
        if let [strike] = strikes[..] { self.roll.is_damage().then_some(strike) } else { None }
    }

    /// Every attack that it made.
    pub fn strikes(&self) -> &[Strike] {
        if let Made::Dice(tray) = &self.made { &tray.strikes } else { &[] }
    }

    /// The 1 or 20 that was rolled, if the roll rests on a single d20 and no game judges it.
    pub fn natural(&self) -> Option<i64> {
        let Made::Dice(tray) = &self.made else { return None };
        if self.roll.has_loop() {
            return None;
        }
        if let [face @ (1 | 20)] = Breakdown::of(&self.roll.tree, tray).d20s[..] {
            Some(face)
        } else {
            None
        }
    }

    /// The sides and the face of every throw of a die up to a d100, dropped and rerolled ones too.
    pub fn faces(&self) -> impl Iterator<Item = (u8, u8)> {
        let own = if let Made::Dice(tray) = &self.made { Some(tray) } else { None };
        own.into_iter()
            .chain(self.played().into_iter().flat_map(Played::trays))
            .flat_map(Tray::throws)
            .copied()
    }

    /// A line for each round of its loops, unless it has too many of those to follow.
    pub fn trace(&self) -> Vec<Vec<Piece<'_>>> {
        const MAX_LOOPS: usize = 4;

        match &self.made {
            Made::Dice(tray) if self.roll.tree.has_loop() => {
                let traces = Breakdown::of(&self.roll.tree, tray).traces;
                if traces.len() <= MAX_LOOPS { traces.concat() } else { Vec::new() }
            }
            _ => Vec::new(),
        }
    }

    /// The arithmetic with the dice filled in.
    pub fn breakdown(&self) -> Vec<Piece<'_>> {
        match &self.made {
            Made::Dice(tray) => Breakdown::of(&self.roll.tree, tray).pieces,
            Made::Game(played) => played.breakdown(),
        }
    }
}
