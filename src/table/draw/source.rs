//! Picking choices from one table over the course of one command.

use std::collections::BTreeMap;

use super::pool::Pool;
use crate::machine::{Machine, Probability};
use crate::random::Generator;
use crate::table::checked::Method;
use crate::table::{Drawn, StoredTable, Style};

/// A table, less whatever this command has used up.
pub struct Source<'a> {
    stored: &'a StoredTable,
    unique: bool,
    /// Whether a row that comes up is then out.
    uses_up: bool,
    /// The cards that were out, and the choices that have been used up since.
    pub out: Drawn,
    /// The odds of what is left, by modifier. One is built only if the machine will not do.
    pools: BTreeMap<i64, Pool>,
}

impl<'a> Source<'a> {
    pub fn new(stored: &'a StoredTable, unique: bool) -> Self {
        let uses_up = unique || stored.table.definition().style == Style::Deck;
        Self { stored, unique, uses_up, out: stored.drawn.clone(), pools: BTreeMap::new() }
    }

    /// Makes one draw, adding what comes up to `choices`. It adds nothing if the rows have run out.
    pub fn pick(&mut self, modifier: i64, generator: &mut Generator, choices: &mut Vec<usize>) {
        match &self.stored.table.method {
            Method::One { machine, .. } => choices.extend(self.one(machine, modifier, generator)),
            Method::Each(chances) => self.each(chances, generator, choices),
        }
    }

    fn one(
        &mut self,
        machine: &Machine,
        modifier: i64,
        generator: &mut Generator,
    ) -> Option<usize> {
        if !self.uses_up && modifier == 0 {
            return Some(machine.choose(generator));
        }
        let table = &self.stored.table;
        let build = || Pool::new(table.shares_without(&self.out, modifier));
        let pool = self.pools.entry(modifier).or_insert_with(build);
        let has_run_out = !pool.has_rows() && !self.out.is_empty();
        if self.uses_up && has_run_out {
            return None;
        }
        let choice = pool.choose(generator)?;
        // The default is no card, so it stays in a deck.
        if self.unique || (self.uses_up && choice < machine.len()) {
            self.pools.values_mut().for_each(|pool| pool.take_out(choice));
            self.out.insert(choice);
        }
        Some(choice)
    }

    fn each(&mut self, chances: &[Probability], generator: &mut Generator, hits: &mut Vec<usize>) {
        let mut has_rows = false;
        for (row, chance) in chances.iter().enumerate() {
            if chance.numerator() > 0 && !self.out.contains(&row) {
                has_rows = true;
                if generator.below_wide(chance.denominator()) < chance.numerator() {
                    hits.push(row);
                }
            }
        }
        if hits.is_empty() && (has_rows || self.out.is_empty()) {
            hits.push(chances.len());
        }
        if self.unique {
            self.out.extend(hits.iter());
        }
    }
}
