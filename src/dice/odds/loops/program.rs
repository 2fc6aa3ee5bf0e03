//! A loop as steps over slots.

use std::ops::Range;

use crate::dice::odds::steps::formula::Slot;
use crate::dice::odds::steps::run::Live;
use crate::dice::odds::steps::step::Steps;

/// No step sets a slot that another does, so a round ends by copying what it carries.
pub struct Program {
    pub steps: Steps,
    /// The steps that come before the first round.
    pub opening: Range<usize>,
    pub turns: Vec<Turn>,
    pub carried: Vec<Carried>,
    /// The slot for `rounds`, if that is read only once the loop has ended. No state then holds it.
    pub counter: Option<Slot>,
}

pub struct Turn {
    pub steps: Range<usize>,
    pub test: Slot,
    /// The steps of the rest of the roll, if the loop ends here.
    pub rest: Range<usize>,
    pub total: Slot,
}

/// Where a number is when a round starts, and when it ends.
#[derive(Clone, Copy)]
pub struct Carried {
    pub first: Slot,
    pub last: Slot,
}

impl Program {
    /// The slot at the end of a round that gives this one at the start of the next.
    pub fn source(&self, slot: Slot) -> Slot {
        self.carried.iter().find(|carried| carried.first == slot).map_or(slot, |it| it.last)
    }

    /// What matters at the end of a round, given what does at the start of the next.
    pub fn before_copying(&self, start: &Live) -> Live {
        let sources = Vec::from_iter(start.slots().map(|slot| self.source(slot)));
        Live::of(self.steps.slots, &sources)
    }

    /// Adds what the test after a turn reads, and what is `held` if that ends the loop.
    pub fn test_after(&self, turn: &Turn, held: &[Slot], live: &mut Live) {
        live.insert(turn.test);
        held.iter().filter(|&&slot| Some(slot) != self.counter).for_each(|&slot| live.insert(slot));
    }

    /// What matters when a round starts. `held` is what does when the loop ends, for each turn.
    pub fn live(&self, held: &[&[Slot]]) -> Live {
        let mut start = Live::of(self.steps.slots, &[]);
        loop {
            let mut live = self.before_copying(&start);
            for (turn, held) in self.turns.iter().zip(held).rev() {
                self.test_after(turn, held, &mut live);
                live.go_back(&self.steps.list[turn.steps.clone()]);
            }
            if live == start {
                return start;
            }
            start = live;
        }
    }
}
