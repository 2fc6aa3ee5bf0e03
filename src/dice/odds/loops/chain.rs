//! A loop's states, and the moves between them.
//!
//! A state stands at a *place*: before a run of the round, or at the end of the loop after a turn.
//! Its moves are worked out when it is first reached, so a later round only multiplies and adds.

use std::ops::Range;

use crate::dice::odds::effort::Work;
use crate::dice::odds::steps::formula::Slot;
use crate::dice::odds::steps::run::Run;
use crate::dice::odds::table::Table;
use crate::dice::syntax::loops::{overflow, within_limit};

/// The most that one round may reach.
const MAX_STATES: usize = 500_000;
/// Past this, moves are forgotten and worked out again.
const MAX_MOVES: usize = 1_000_000;

pub type Id = u32;
/// Some states, each with its chance.
pub type Spread = Vec<(Id, f64)>;

/// A run, and where it leads. The place before it has its own number.
pub struct Leg<'a> {
    pub run: Run<'a>,
    pub onward: Door,
    /// The slot of the test that follows it, and the way out if that holds.
    pub exit: Option<(Slot, Door)>,
}

pub struct Door {
    pub place: usize,
    /// The slots that give the values which that place holds.
    pub sources: Vec<Slot>,
}

pub struct Chain<'a> {
    pub legs: Vec<Leg<'a>>,
    pub states: Known,
    /// The chance that has come to each state since its place was last emptied.
    chances: Vec<f64>,
    /// For each place, the states that have some.
    reached: Vec<Vec<Id>>,
    moves: Spread,
    slots: Vec<i64>,
}

/// Every state that has been reached.
pub struct Known {
    places: Vec<Place>,
    all: Vec<State>,
    row: Vec<i64>,
}

struct Place {
    held: Vec<Slot>,
    rows: Table,
    ids: Vec<Id>,
}

struct State {
    place: u32,
    row: u32,
    /// Its part of the moves, which is empty until they are worked out.
    moves: Range<u32>,
    /// Where the latest move to it is, so that like moves are merged.
    latest_move: u32,
    /// Whether its chance to come through a round unchanged has been looked at.
    is_weighed: bool,
}

impl Known {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// Writes a state into the slots.
    pub fn read(&self, id: Id, slots: &mut [i64]) {
        let State { place, row, .. } = self.all[id as usize];
        let Place { held, rows, .. } = &self.places[place as usize];
        held.iter().zip(rows.row(row as usize)).for_each(|(&slot, &value)| slots[slot] = value);
    }

    /// The state at a place that has the values of these slots. `None` if there are too many.
    #[inline]
    fn id(&mut self, place: usize, sources: &[Slot], slots: &[i64]) -> Option<Id> {
        self.row.clear();
        self.row.extend(sources.iter().map(|&slot| slots[slot]));
        let Place { rows, ids, .. } = &mut self.places[place];
        let row = rows.place(&self.row)?;
        if row == ids.len() {
            ids.push(Some(self.all.len()).filter(|&count| count < MAX_STATES)? as Id);
            let [place, row] = [place, row].map(|number| number as u32);
            self.all.push(State {
                place,
                row,
                moves: 0..0,
                latest_move: u32::MAX,
                is_weighed: false,
            });
        }
        Some(ids[row])
    }
}

impl<'a> Chain<'a> {
    /// `ends` has the slots that are held at each place where the loop ends.
    pub fn new(legs: Vec<Leg<'a>>, ends: &[&[Slot]], slots: usize) -> Self {
        let held = legs.iter().map(|leg| &leg.run.held[..]).chain(ends.iter().copied());
        let places = Vec::from_iter(held.map(|held| Place {
            held: held.to_vec(),
            rows: Table::new(held.len()),
            ids: Vec::new(),
        }));
        Self {
            legs,
            reached: vec![Vec::new(); places.len()],
            states: Known { places, all: Vec::with_capacity(64), row: Vec::new() },
            chances: Vec::with_capacity(64),
            moves: Vec::with_capacity(256),
            slots: vec![0; slots],
        }
    }

    /// The state in which a round starts with these slots.
    pub fn start(&mut self, slots: &[i64]) -> Option<Id> {
        let id = self.states.id(0, &self.legs[0].run.held, slots);
        self.chances.resize(self.states.len(), 0.0);
        id
    }

    /// Makes room, once there are many states, by forgetting all but those that start this round.
    pub fn tidy(&mut self, front: &mut Spread, work: &mut Work) -> Option<()> {
        if self.states.len() < MAX_STATES / 2 {
            return Some(());
        }
        work.spend(front.len(), 100)?;
        let width = self.states.places[0].held.len();
        let old = std::mem::replace(&mut self.states.places[0].rows, Table::new(width));
        let rows = Vec::from_iter(front.iter().map(|&(id, _)| self.states.all[id as usize].row));
        for place in &mut self.states.places {
            place.rows.clear();
            place.ids.clear();
        }
        self.states.all.clear();
        self.moves.clear();
        let sources = Vec::from_iter(0..width);
        for ((id, _), row) in front.iter_mut().zip(rows) {
            *id = self.states.id(0, &sources, old.row(row as usize))?;
        }
        Some(())
    }

    /// Takes states through a round, and leaves in `front` those that start the next. The others
    /// wait at the places where the loop ends. A chance below `negligible` is not followed.
    pub fn round(&mut self, front: &mut Spread, negligible: f64, work: &mut Work) -> Option<()> {
        for leg in 0..self.legs.len() {
            work.spend(front.len() + 4, 10)?;
            for (id, chance) in front.drain(..).filter(|&(_, chance)| chance > negligible) {
                let moves = self.moves_of(id, leg, work)?;
                work.spend(moves.len(), 3)?;
                for &(to, share) in &self.moves[moves] {
                    let arrived = &mut self.chances[to as usize];
                    if *arrived == 0.0 {
                        self.reached[self.states.all[to as usize].place as usize].push(to);
                    }
                    *arrived += chance * share;
                }
            }
            self.empty((leg + 1) % self.legs.len(), front);
        }
        Some(())
    }

    /// Moves the chances that have come to a place into `spread`.
    pub fn empty(&mut self, place: usize, spread: &mut Spread) {
        let taken = |id: Id| (id, std::mem::take(&mut self.chances[id as usize]));
        spread.extend(self.reached[place].drain(..).map(taken));
    }

    pub fn places(&self) -> usize {
        self.reached.len()
    }

    /// Tells whether the state is yet to be weighed, and takes it that it now will be.
    pub fn start_weighing(&mut self, id: Id) -> bool {
        !std::mem::replace(&mut self.states.all[id as usize].is_weighed, true)
    }

    /// Gives a state that starts a round these moves, which lead to the end of one.
    pub fn short_cut(&mut self, id: Id, moves: impl Iterator<Item = (Id, f64)>) {
        let start = self.moves.len() as u32;
        self.moves.extend(moves);
        self.states.all[id as usize].moves = start..self.moves.len() as u32;
    }

    fn moves_of(&mut self, id: Id, leg: usize, work: &mut Work) -> Option<Range<usize>> {
        if self.states.all[id as usize].moves.is_empty() {
            self.work_out(id, leg, work)?;
        }
        let Range { start, end } = self.states.all[id as usize].moves;
        Some(start as usize..end as usize)
    }

    fn work_out(&mut self, id: Id, leg: usize, work: &mut Work) -> Option<()> {
        let Self { legs, states, moves, slots, .. } = self;
        if moves.len() > MAX_MOVES {
            work.spend(states.len(), 5)?;
            moves.clear();
            for state in &mut states.all {
                state.moves = 0..0;
                state.is_weighed = false;
            }
        }
        states.read(id, slots);
        let Leg { run, onward, exit } = &mut legs[leg];
        if run.held.iter().any(|&slot| within_limit(slots[slot]).is_err()) {
            return work.fail(overflow());
        }
        let start = moves.len();
        let known = states.len();
        run.each_way(slots, work, |slots, chance| {
            let door = match exit {
                Some((test, door)) if slots[*test] != 0 => &*door,
                _ => &*onward,
            };
            let to = states.id(door.place, &door.sources, slots)?;
            let latest = &mut states.all[to as usize].latest_move;
            match moves.get_mut(*latest as usize) {
                Some(like) if *latest as usize >= start && like.0 == to => like.1 += chance,
                _ => {
                    *latest = moves.len() as u32;
                    moves.push((to, chance));
                }
            }
            Some(())
        })?;
        states.all[id as usize].moves = start as u32..moves.len() as u32;
        self.chances.resize(states.len(), 0.0);
        work.spend(states.len() - known + 1, 100)
    }
}
