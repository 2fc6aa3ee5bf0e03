//! The chance of each state, from run to run.

use super::formula::Slot;
use super::run::{Live, Run, runs};
use super::step::Step;
use crate::dice::odds::effort::Work;
use crate::dice::odds::table::Table;

/// Each row has the values of the slots in `held`.
pub struct States {
    held: Vec<Slot>,
    rows: Table,
    row: Vec<i64>,
}

impl States {
    pub fn new(held: Vec<Slot>) -> Self {
        Self { rows: Table::new(held.len()), held, row: Vec::new() }
    }

    /// Writes each state into `slots` in turn.
    pub fn each(
        &self,
        slots: &mut [i64],
        mut visit: impl FnMut(&mut [i64], f64) -> Option<()>,
    ) -> Option<()> {
        self.rows.rows().try_for_each(|(row, chance)| {
            self.held.iter().zip(row).for_each(|(&slot, &value)| slots[slot] = value);
            visit(slots, chance)
        })
    }

    pub fn add(&mut self, slots: &[i64], chance: f64) -> Option<()> {
        self.row.clear();
        self.row.extend(self.held.iter().map(|&slot| slots[slot]));
        self.rows.add(&self.row, chance)
    }
}

/// Steps that are taken once, in order.
pub struct Stretch<'a> {
    runs: Vec<Run<'a>>,
    /// The slots that matter after them.
    wanted: Vec<Slot>,
}

impl<'a> Stretch<'a> {
    /// `live` goes from after the steps to before them.
    pub fn new(steps: &'a [Step], live: &mut Live) -> Self {
        let wanted = live.slots().collect();
        Self { runs: runs(steps, live), wanted }
    }

    /// The slots that matter before it.
    pub fn held(&self) -> &[Slot] {
        self.runs.first().map_or(&self.wanted, |run| &run.held)
    }

    /// An empty table for the states that it starts from.
    pub fn start(&self) -> States {
        States::new(self.held().to_vec())
    }

    /// [`Self::advance`], from the one state that is in `slots`.
    pub fn advance_from(self, slots: &mut [i64], work: &mut Work) -> Option<States> {
        let mut states = self.start();
        states.add(slots, 1.0)?;
        self.advance(states, slots, work)
    }

    pub fn advance(self, mut states: States, slots: &mut [i64], work: &mut Work) -> Option<States> {
        const NEGLIGIBLE: f64 = 1e-60;

        let mut runs = self.runs.into_iter().peekable();
        while let Some(mut run) = runs.next() {
            let mut next = States::new(runs.peek().map_or(&self.wanted, |run| &run.held).clone());
            states.each(slots, |slots, chance| {
                run.each_way(slots, work, |slots, share| match chance * share {
                    ..NEGLIGIBLE => Some(()),
                    chance => next.add(slots, chance),
                })
            })?;
            work.spend(1, next.rows.cost())?;
            states = next;
        }
        Some(states)
    }
}
