//! The exact odds of a game, whose steps are solved stage by stage.

use super::play::{Play, Stage};
use super::played::Played;
use crate::dice::odds::steps::run::Live;
use crate::dice::odds::steps::states::{States, Stretch};
use crate::dice::odds::{Effort, Work};

/// A total, the place of an outcome, and their chance together.
pub type Ending = (i64, usize, f64);

impl Play {
    pub fn endings(&self, effort: &mut Effort) -> Option<Vec<Ending>> {
        let slots = &mut vec![0; self.steps.slots];
        let work = &mut effort.work();
        let Some(typed) = self.typed_follow_up().map(|place| &self.follow_ups[place]) else {
            return self.finish(&self.first, slots, work);
        };
        let mut live = Live::of(self.steps.slots, &[]);
        let later = self.stretch(&typed.stage, &mut live);
        live.read_by(&typed.is_taken);
        let first = self.stretch(&self.first, &mut live).advance_from(slots, work)?;
        let mut endings = Vec::new();
        let mut taken = later.start();
        first.each(slots, |slots, chance| {
            if typed.is_taken.value(slots)? != 0 {
                return taken.add(slots, chance);
            }
            endings.push(ending(&self.first, slots, chance));
            Some(())
        })?;
        let later = later.advance(taken, slots, work)?;
        endings.extend(endings_of(&typed.stage, &later, slots)?);
        Some(endings)
    }

    /// How a stage may end, from the one state that is in `slots`.
    fn finish(&self, stage: &Stage, slots: &mut [i64], work: &mut Work) -> Option<Vec<Ending>> {
        let stretch = self.stretch(stage, &mut Live::of(self.steps.slots, &[]));
        endings_of(stage, &stretch.advance_from(slots, work)?, slots)
    }

    /// `live` has what is wanted of the stage besides its ending.
    fn stretch(&self, stage: &Stage, live: &mut Live) -> Stretch<'_> {
        live.insert(stage.total);
        live.insert(stage.outcome);
        Stretch::new(&self.steps.list[stage.steps.clone()], live)
    }
}

impl Played {
    /// How a follow-up to these very dice may end.
    pub fn endings_after(&self, follow_up: usize, effort: &mut Effort) -> Option<Vec<Ending>> {
        let stage = &self.play.follow_ups[follow_up].stage;
        self.play.finish(stage, &mut self.slots.clone(), &mut effort.work())
    }

    /// The chance that a follow-up gives a better outcome or, where none is to be had, a better total.
    pub fn chance_to_gain(&self, endings: &[Ending]) -> f64 {
        let outcome = self.outcome().unwrap_or(0);
        let total = self.total();
        let is_better = |other: i64| other != total && (other < total) == self.play.rolls_under();
        let chance = |test: &dyn Fn(&Ending) -> bool| {
            endings.iter().filter(|it| test(it)).fold(0.0, |sum, it| sum + it.2)
        };
        let better = chance(&|it| it.1 > outcome);
        (if better > 0.0 { better } else { chance(&|it| it.1 == outcome && is_better(it.0)) })
            / chance(&|_| true)
    }
}

fn endings_of(stage: &Stage, states: &States, slots: &mut [i64]) -> Option<Vec<Ending>> {
    let mut endings = Vec::new();
    states.each(slots, |slots, chance| {
        endings.push(ending(stage, slots, chance));
        Some(())
    })?;
    Some(endings)
}

fn ending(stage: &Stage, slots: &[i64], chance: f64) -> Ending {
    (slots[stage.total], slots[stage.outcome] as usize, chance)
}
