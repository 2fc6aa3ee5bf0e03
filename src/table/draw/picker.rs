//! Picking choices over the course of one command, in which rows may be used up.

use std::collections::BTreeMap;

use super::urn::Urn;
use crate::base::budget::{self, Memo};
use crate::base::random::Generator;
use crate::table::checked::Method;
use crate::table::machine::{Machine, Probability};
use crate::table::{Drawn, Style, Table, TableInfo};

pub struct Picker<'a> {
    infos: &'a [TableInfo],
    unique: bool,
    /// By place: the cards that were out, and the choices that have been used up since.
    pub out: BTreeMap<usize, Drawn>,
    /// The odds of what is left, by place and modifier. One is built only if the machine will not do.
    urns: Memo<usize, BTreeMap<i64, Urn>>,
}

impl<'a> Picker<'a> {
    pub fn new(infos: &'a [TableInfo], unique: bool) -> Self {
        Self { infos, unique, out: BTreeMap::new(), urns: Memo::new() }
    }

    /// The choices that one draw from the table at `place` gives: none if it has run out.
    pub fn pick(
        &mut self,
        place: usize,
        table: &Table,
        modifier: i64,
        generator: &mut Generator,
    ) -> Vec<usize> {
        match &table.method {
            Method::One { machine, .. } => {
                Vec::from_iter(self.one(place, table, machine, modifier, generator))
            }
            Method::Each(chances) => self.each(place, chances, generator),
        }
    }

    /// Takes a choice that was made at the table, and tells whether it was there to take.
    pub fn take(&mut self, place: usize, table: &Table, choice: usize) -> bool {
        let is_card = table.definition().style == Style::Deck && choice < self.infos[place].rows;
        !(is_card || self.unique)
            || self.out.entry(place).or_insert_with(|| self.infos[place].drawn()).insert(choice)
    }

    fn one(
        &mut self,
        place: usize,
        table: &Table,
        machine: &Machine,
        modifier: i64,
        generator: &mut Generator,
    ) -> Option<usize> {
        let uses_up = self.unique || table.definition().style == Style::Deck;
        if !uses_up && modifier == 0 {
            return Some(machine.choose(generator));
        }
        let out = self.out.entry(place).or_insert_with(|| self.infos[place].drawn());
        let urns = match self.urns.get(&place) {
            Some(urns) => urns,
            None => self.urns.keep(place, BTreeMap::new(), Urn::BYTES_A_CHOICE * machine.len()),
        };
        let urn = urns.entry(modifier).or_insert_with(|| {
            budget::spend(20 * machine.len());
            Urn::new(table.shares_without(out, modifier))
        });
        if uses_up && !urn.has_rows() && !out.is_empty() {
            return None;
        }
        let choice = urn.choose(generator)?;
        // The default is no card, so it stays in a deck.
        if self.unique || (uses_up && choice < machine.len()) {
            urns.values_mut().for_each(|urn| urn.take_out(choice));
            out.insert(choice);
        }
        Some(choice)
    }

    fn each(
        &mut self,
        place: usize,
        chances: &[Probability],
        generator: &mut Generator,
    ) -> Vec<usize> {
        let out = self.out.entry(place).or_default();
        let mut hits = Vec::new();
        let mut has_rows = false;
        for (row, chance) in chances.iter().enumerate() {
            if chance.numerator() > 0 && !out.contains(&row) {
                has_rows = true;
                if generator.below_wide(chance.denominator()) < chance.numerator() {
                    hits.push(row);
                }
            }
        }
        if hits.is_empty() && (has_rows || out.is_empty()) {
            hits.push(chances.len());
        }
        if self.unique {
            out.extend(hits.iter());
        }
        hits
    }
}
