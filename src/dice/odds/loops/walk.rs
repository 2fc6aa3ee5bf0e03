//! Takes a loop from its first round to its total.

use super::chain::{Chain, Door, Id, Leg, Spread};
use super::compile::compile;
use super::program::Program;
use crate::dice::odds::effort::Work;
use crate::dice::odds::mass::Mass;
use crate::dice::odds::solver::Solver;
use crate::dice::odds::steps::formula::Slot;
use crate::dice::odds::steps::run::{Live, runs};
use crate::dice::odds::steps::states::{States, Stretch};
use crate::dice::syntax::loops::{never_ends, within_limit};
use crate::dice::syntax::tree::{Binding, Loop};

/// The walk stops when this is the chance that the loop goes on.
const LEFT: f64 = 1e-13;
/// A state with less chance than this is not followed.
const NEGLIGIBLE: f64 = 1e-22;
/// After so many rounds, it pays to look for the states that mostly stay as they are.
const LONG: i64 = 100;

impl Solver<'_, '_> {
    /// `before` are the names that lead up to the loop.
    pub(in crate::dice::odds) fn looped(
        &mut self,
        before: &[Binding],
        looped: &Loop,
    ) -> Option<Mass> {
        self.work.spend(before.len() + looped.steps().count() + 2, 2_000)?;
        let program = compile(self, before, looped)?;
        solve(&program, &mut self.work)
    }
}

fn solve(program: &Program, work: &mut Work) -> Option<Mass> {
    let steps = &program.steps.list;
    let slots = &mut vec![0; program.steps.slots];
    let rests = Vec::from_iter(program.turns.iter().map(|turn| {
        Stretch::new(&steps[turn.rest.clone()], &mut Live::of(slots.len(), &[turn.total]))
    }));
    let held = Vec::from_iter(rests.iter().map(Stretch::held));
    let mut live = program.live(&held);
    let mut chain = Chain::new(legs(program, &live, &held), &held, slots.len());

    let mut front = Spread::new();
    let opening = Stretch::new(&steps[program.opening.clone()], &mut live);
    opening.advance_from(slots, work)?.each(slots, |slots, chance| {
        front.push((chain.start(slots)?, chance));
        Some(())
    })?;
    let counter = program.counter.filter(|slot| held.iter().any(|held| held.contains(slot)));
    let mut ended = Vec::from_iter(rests.iter().map(Stretch::start));
    walk(&mut chain, front, counter, &mut ended, slots, work)?;
    drop(chain);

    let mut totals = Vec::new();
    for ((turn, rest), states) in program.turns.iter().zip(rests).zip(ended) {
        rest.advance(states, slots, work)?.each(slots, |slots, chance| {
            let total =
                within_limit(slots[turn.total]).map_or_else(|error| work.fail(error), Some)?;
            totals.push((total, chance));
            Some(())
        })?;
    }
    Some(Mass::gather(totals).normalised())
}

/// The runs of a round. `start` is what matters before it, and `held` at the end after each turn.
fn legs<'a>(program: &'a Program, start: &Live, held: &[&[Slot]]) -> Vec<Leg<'a>> {
    let mut live = program.before_copying(start);
    let mut turns = Vec::new();
    for (turn, held) in program.turns.iter().zip(held).rev() {
        program.test_after(turn, held, &mut live);
        turns.push(runs(&program.steps.list[turn.steps.clone()], &mut live));
    }
    let count = turns.iter().map(Vec::len).sum::<usize>();
    let mut legs = Vec::<Leg>::with_capacity(count);
    for (index, runs) in turns.into_iter().rev().enumerate() {
        for run in runs {
            let place = legs.len();
            if let Some(before) = legs.last_mut() {
                before.onward = Door { place, sources: run.held.clone() };
            }
            legs.push(Leg { run, onward: Door { place: 0, sources: Vec::new() }, exit: None });
        }
        let door = Door { place: count + index, sources: held[index].to_vec() };
        if let Some(last) = legs.last_mut() {
            last.exit = Some((program.turns[index].test, door));
        }
    }
    legs[count - 1].onward.sources = start.slots().map(|slot| program.source(slot)).collect();
    legs
}

/// Adds to `ended` the states in which the loop ends, with the round in the slot `counter`.
fn walk(
    chain: &mut Chain<'_>,
    mut front: Spread,
    counter: Option<Slot>,
    ended: &mut [States],
    slots: &mut [i64],
    work: &mut Work,
) -> Option<()> {
    let mut ends = Spread::new();
    let mut round = 0;
    while front.iter().map(|&(_, chance)| chance).sum::<f64>() > LEFT {
        round += 1;
        chain.tidy(&mut front, work)?;
        if front.len() == 1 || round > LONG {
            for &(id, _) in &front {
                weigh(chain, id, counter.is_some(), work)?;
            }
        }
        chain.round(&mut front, NEGLIGIBLE, work)?;
        for (place, states) in (chain.legs.len()..).zip(&mut *ended) {
            chain.empty(place, &mut ends);
            work.spend(ends.len(), 40)?;
            for (id, chance) in ends.drain(..) {
                chain.states.read(id, slots);
                counter.into_iter().for_each(|slot| slots[slot] = round);
                states.add(slots, chance)?;
            }
        }
    }
    Some(())
}

/// Follows one state through a round. If it is mostly left as it was, and rounds are not counted,
/// it from now on goes straight to wherever it goes in the end. So a rare test takes one round.
fn weigh(chain: &mut Chain<'_>, id: Id, is_counted: bool, work: &mut Work) -> Option<()> {
    if !chain.start_weighing(id) {
        return Some(());
    }
    let mut moves = vec![(id, 1.0)];
    chain.round(&mut moves, f64::MIN_POSITIVE.sqrt(), work)?;
    for place in chain.legs.len()..chain.places() {
        chain.empty(place, &mut moves);
    }
    moves.retain(|&(to, _)| to != id);
    // To take the chance of staying from 1 would lose a small one.
    let leaves = moves.iter().map(|&(_, chance)| chance).sum::<f64>();
    if moves.is_empty() {
        return work.fail(never_ends());
    }
    if leaves < 0.9 && !is_counted {
        chain.short_cut(id, moves.into_iter().map(|(to, chance)| (to, chance / leaves)));
    }
    Some(())
}
