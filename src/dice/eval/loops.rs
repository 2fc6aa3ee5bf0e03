//! Rolls a loop, round by round.
//!
//! Its notes are the turns that it took. Then each step has its own, the name's old value and its
//! new one, and each test has which of its parts held, counting from 1.

use std::rc::Rc;

use super::roller::{Made, Roller};
use super::throw::Source;
use crate::dice::syntax::bounds::check_now;
use crate::dice::syntax::limits::MAX_HANDLED;
use crate::dice::syntax::loops::{did_not_end, overflow, within_limit};
use crate::dice::syntax::pool_bounds::Shape;
use crate::dice::syntax::question::Question;
use crate::dice::syntax::tree::{Assignment, Loop, Node};

impl<'t, S: Source> Roller<'_, 't, S> {
    pub(super) fn looped(&mut self, looped: &'t Loop) -> Made {
        let outer = self.names.len();
        for binding in &looped.carried {
            let start = within_limit(self.node(&binding.value)?)?;
            self.names.push((&binding.word, [start].into()));
        }
        let mut begun = 0;
        let turns = self.noted(|roller| roller.rounds(looped, outer, &mut begun));
        let has_run_out = self.budget.is_spent() || self.tray.handled > MAX_HANDLED;
        turns.map_err(|error| if has_run_out { did_not_end(begun) } else { error })?;
        self.set(Loop::ROUNDS, [begun].into(), outer);
        self.check(&looped.rest)?;
        let total = within_limit(self.node(&looped.rest)?);
        self.names.truncate(outer);
        total
    }

    /// Returns how many turns were taken. The names from the place `own` on are the loop's.
    fn rounds(&mut self, looped: &'t Loop, own: usize, begun: &mut i64) -> Made {
        let mut turns = 0;
        loop {
            *begun += 1;
            let thrown = self.budget.thrown();
            for (index, turn) in (1..).zip(&looped.turns) {
                turns += 1;
                self.set(Loop::ROUNDS, [*begun].into(), own);
                turn.iter().try_for_each(|step| self.assign(step, own))?;
                if index < looped.turns.len() {
                    self.set(Loop::ROUNDS, [*begun - 1].into(), own);
                }
                if self.noted(|roller| roller.ending(looped))? > 0 {
                    return Ok(turns);
                }
            }
            // Each round counts as at least one die, so that they come to an end.
            if self.budget.thrown() == thrown {
                self.budget.spend_one()?;
            }
            self.check_work()?;
        }
    }

    fn assign(&mut self, step: &'t Assignment, own: usize) -> Made<()> {
        self.check(&step.value)?;
        let total = |dice: &[i64]| Question::Total.answer(dice).ok_or_else(overflow);
        let before = self.names[own..].iter().find(|name| name.0 == step.word);
        let old = before.map_or(Ok(0), |(_, dice)| total(dice))?;
        let mut dice = self.sorted(&step.value)?;
        if let Some(operator) = step.change {
            dice = [operator.apply(old, total(&dice)?).ok_or_else(overflow)?].into();
        }
        self.tray.notes.extend([old, within_limit(total(&dice)?)?]);
        self.set(&step.word, dice, own);
        Ok(())
    }

    fn ending(&mut self, looped: &'t Loop) -> Made {
        self.check(&looped.test)?;
        let mut held = 0;
        for (index, test) in (1..).zip(looped.endings()) {
            if self.node(test)? != 0 && held == 0 {
                held = index;
            }
        }
        Ok(held)
    }

    fn set(&mut self, word: &'t str, dice: Rc<[i64]>, own: usize) {
        match self.names[own..].iter_mut().find(|name| name.0 == word) {
            Some(name) => name.1 = dice,
            None => self.names.push((word, dice)),
        }
    }

    /// Refuses what could not be proved safe before the names had their values.
    fn check(&self, node: &Node) -> Made<()> {
        let shape_of = |word: &str| {
            self.names.iter().rfind(|name| name.0 == word).map(|(_, dice)| Shape::of_thrown(dice))
        };
        check_now(node, &shape_of).map(drop)
    }
}
