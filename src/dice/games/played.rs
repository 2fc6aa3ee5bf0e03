//! Rolls a game, and shows its dice.

use std::sync::Arc;

use super::compile::{FACE, STRUCK};
use super::play::{Play, Stage};
use crate::base::budget;
use crate::base::random::Generator;
use crate::dice::eval::breakdown::{Breakdown, Face, Piece};
use crate::dice::eval::roller::Tray;
use crate::dice::odds::steps::formula::Formula;
use crate::dice::odds::steps::step::Step;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::limits::DiceBudget;
use crate::dice::syntax::tree::Node;

#[derive(Clone, Debug)]
pub struct Played {
    pub play: Arc<Play>,
    pub(super) slots: Vec<i64>,
    /// The dice that were thrown, each with the number of its step.
    thrown: Vec<(usize, Thrown)>,
    /// The follow-up that was taken.
    pub(super) taken: Option<usize>,
}

#[derive(Clone, Debug)]
enum Thrown {
    Dice(Node, Box<Tray>),
    Symbols { face: usize },
}

impl Played {
    pub fn trays(&self) -> impl Iterator<Item = &Tray> {
        self.thrown
            .iter()
            .filter_map(|(_, it)| if let Thrown::Dice(_, tray) = it { Some(&**tray) } else { None })
    }

    pub fn new(
        play: &Arc<Play>,
        generator: &mut Generator,
        dice: &mut DiceBudget,
    ) -> Result<Self, DiceError> {
        let mut played = Self {
            play: Arc::clone(play),
            slots: vec![0; play.steps.slots],
            thrown: Vec::new(),
            taken: None,
        };
        played.run(&play.first, generator, dice)?;
        match play.typed_follow_up() {
            Some(typed) if played.holds(&play.follow_ups[typed].is_taken) => {
                played.followed(typed, generator, dice)
            }
            _ => Ok(played),
        }
    }

    /// About how many dice could be thrown in the time that one roll takes.
    pub fn cost(play: &Arc<Play>, generator: &mut Generator) -> Option<u64> {
        let mut dice = DiceBudget::new();
        Self::new(play, generator, &mut dice)
            .ok()
            .map(|_| 2 * dice.thrown() + 50 * play.steps.list.len() as u64)
    }

    /// The place and label of each follow-up that the rules now allow.
    pub fn follow_ups(&self) -> impl Iterator<Item = (usize, &str)> {
        let all = self.play.follow_ups.iter().enumerate();
        all.filter(|(_, it)| self.taken.is_none() && self.holds(&it.is_allowed))
            .map(|(at, it)| (at, it.label.as_str()))
    }

    /// Whether a follow-up gives any of the first rules a new value.
    pub fn changes_result(&self, follow_up: usize) -> bool {
        let file = &self.play.game.file;
        file.follow_ups[follow_up]
            .rules
            .0
            .iter()
            .any(|later| file.rules.0.iter().any(|first| first.0 == later.0))
    }

    pub fn followed(
        mut self,
        follow_up: usize,
        generator: &mut Generator,
        dice: &mut DiceBudget,
    ) -> Result<Self, DiceError> {
        let play = Arc::clone(&self.play);
        self.run(&play.follow_ups[follow_up].stage, generator, dice)?;
        Ok(Self { taken: Some(follow_up), ..self })
    }

    fn holds(&self, test: &Formula) -> bool {
        test.value(&self.slots).is_some_and(|value| value != 0)
    }

    fn run(
        &mut self,
        stage: &Stage,
        generator: &mut Generator,
        dice: &mut DiceBudget,
    ) -> Result<(), DiceError> {
        let failure = || DiceError::new("A rule of this game divides by zero or overflows.");
        for index in stage.steps.clone() {
            match &self.play.steps.list[index] {
                Step::Set(slot, formula) => {
                    budget::spend(20 * formula.each_slot(&mut drop));
                    self.slots[*slot] = formula.value(&self.slots).ok_or_else(failure)?;
                }
                Step::Symbols { slots, faces, .. } => {
                    budget::spend(100);
                    dice.spend_one()?;
                    let face = generator.below(faces.len() as u64) as usize;
                    slots
                        .iter()
                        .zip(&faces[face].1)
                        .for_each(|(&slot, add)| self.slots[slot] += add);
                    self.thrown.push((index, Thrown::Symbols { face }));
                }
                Step::Throw(throw) => {
                    let inputs = throw
                        .inputs
                        .iter()
                        .map(|it| it.value(&self.slots))
                        .collect::<Option<Vec<_>>>();
                    let tree = throw.dice(&inputs.ok_or_else(failure)?)?;
                    let mut tray = Box::<Tray>::default();
                    let kept = tray.roll_pool(&tree, generator, dice)?;
                    for &(question, slot) in &throw.asked {
                        budget::spend(10 * kept.len());
                        self.slots[slot] = question.answer(&kept).ok_or_else(failure)?;
                    }
                    self.thrown.push((index, Thrown::Dice(tree, tray)));
                }
            }
        }
        Ok(())
    }

    fn stage(&self) -> &Stage {
        self.taken.map_or(&self.play.first, |taken| &self.play.follow_ups[taken].stage)
    }

    pub fn total(&self) -> i64 {
        self.slots[self.stage().total]
    }

    /// Its place among the outcomes, if the roll has any.
    pub fn outcome(&self) -> Option<usize> {
        (!self.play.outcomes.is_empty()).then(|| self.slots[self.stage().outcome] as usize)
    }

    /// The outcome's name, or more where the game has more to say.
    pub fn verdict(&self) -> Option<String> {
        let name = &self.play.outcomes[self.outcome()?];
        let fuller = self.stage().verdicts.iter().find(|it| it.0 == *name);
        Some(fuller.and_then(|it| it.1.filled(&self.slots)).unwrap_or_else(|| name.clone()))
    }

    pub fn remarks(&self) -> impl Iterator<Item = String> {
        self.stage()
            .remarks
            .iter()
            .filter_map(|it| it.filled(&self.slots))
            .filter(|it| !it.is_empty())
    }

    /// Each pool that threw any dice, with its name where there are several.
    pub fn breakdown(&self) -> Vec<Piece<'_>> {
        let pools = self.pools();
        let is_named = pools.len() > 1;
        let mut pieces = Vec::new();
        let mut is_followed = false;
        let label = self.taken.map(|it| self.play.follow_ups[it].label.as_str());
        let follow = |pieces: &mut Vec<_>| {
            pieces.extend(
                label.into_iter().flat_map(|it| [Piece::Arithmetic(" →".into()), Piece::Label(it)]),
            )
        };
        for (step, name, dice) in pools {
            let is_later = step >= self.play.first.steps.end;
            if is_later && !std::mem::replace(&mut is_followed, true) {
                follow(&mut pieces);
                pieces.push(Piece::Arithmetic(" ".into()));
            } else if !pieces.is_empty() {
                pieces.push(Piece::Arithmetic(", ".into()));
            }
            pieces.extend(dice);
            pieces.extend(
                (is_named && !["die", "dice"].contains(&name)).then_some(Piece::Label(name)),
            );
        }
        pieces.extend(self.bonus());
        // Dice in it have been shown as a pool.
        if !self.play.arithmetic.is_empty() && !self.play.arithmetic.contains(['d', 'D']) {
            pieces.push(Piece::Arithmetic(format!(" {}", self.play.arithmetic.replace('*', "×"))));
        }
        if !is_followed {
            follow(&mut pieces);
        }
        pieces
    }

    /// The bonus, and then each of its dice.
    fn bonus(&self) -> Vec<Piece<'_>> {
        let mut pieces = Vec::new();
        if self.play.bonus != 0 {
            let sign = if self.play.bonus < 0 { '-' } else { '+' };
            pieces.push(Piece::Arithmetic(format!(" {sign} {}", self.play.bonus.unsigned_abs())));
        }
        for (dice, (_, thrown)) in self.play.bonus_dice.iter().zip(&self.thrown) {
            let Thrown::Dice(tree, tray) = thrown else { continue };
            pieces.push(Piece::Arithmetic(format!(" {} ", dice.sign())));
            pieces.extend(Breakdown::of(tree, tray).pieces);
        }
        pieces
    }

    fn pools(&self) -> Vec<(usize, &str, Vec<Piece<'_>>)> {
        let mut pools: Vec<(usize, &str, Vec<Piece<'_>>)> = Vec::new();
        for (step, thrown) in &self.thrown[self.play.bonus_dice.len()..] {
            match (&self.play.steps.list[*step], thrown) {
                (Step::Throw(throw), Thrown::Dice(tree, tray)) => {
                    let mut pieces = Breakdown::of(tree, tray).pieces;
                    // Of a choice among totals, a player wants to see the totals.
                    if matches!(tree, Node::Mixed(_, selections) if !selections.is_empty()) {
                        pieces = Vec::from_iter(
                            pieces.into_iter().rfind(|it| matches!(it, Piece::Dice { .. })),
                        );
                    }
                    if self.mark(&throw.name, *step, &mut pieces) {
                        pools.push((*step, &throw.name, pieces));
                    }
                }
                (Step::Symbols { name, faces, .. }, &Thrown::Symbols { face }) => {
                    if pools.last().is_none_or(|last| last.1 != name) {
                        pools.push((
                            *step,
                            name,
                            vec![Piece::Dice { faces: Vec::new(), subtotal: None }],
                        ));
                    }
                    if let Some(Piece::Dice { faces: shown, .. }) =
                        pools.last_mut().and_then(|it| it.2.last_mut())
                    {
                        shown.push(Face {
                            text: faces[face].0.clone(),
                            value: 0,
                            counts: true,
                            stands_out: false,
                        });
                    }
                }
                _ => {}
            }
        }
        pools
    }

    /// Names, bolds and strikes out a pool's dice as the game says, and tells whether it has any.
    fn mark(&self, pool: &str, step: usize, pieces: &mut [Piece<'_>]) -> bool {
        let rethrows = self
            .taken
            .filter(|_| step < self.play.first.steps.end)
            .map(|it| &self.play.follow_ups[it].rethrows);
        let rethrown = rethrows.into_iter().flatten().find(|it| it.0 == pool).map(|it| &it.1);
        let names = self.play.game.file.faces.get(pool);
        let mut slots = self.slots.clone();
        let mut has_dice = false;
        for piece in pieces {
            let Piece::Dice { faces, .. } = piece else { continue };
            for face in faces {
                (slots[FACE], has_dice) = (face.value, true);
                let holds = |test: &Formula| test.value(&slots).is_some_and(|it| it != 0);
                face.stands_out = self.play.bold.as_ref().map_or(face.stands_out, holds);
                if face.counts && rethrown.is_some_and(holds) {
                    (face.counts, slots[STRUCK]) = (false, slots[STRUCK] + 1);
                }
                if let Some(name) = names.and_then(|names| names.get(&face.text)) {
                    face.text.clone_from(name);
                }
            }
        }
        has_dice
    }
}
