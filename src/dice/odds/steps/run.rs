//! A run is a throw and the formulas after it, which need no states of their own.

use std::collections::BTreeMap;

use super::formula::{Formula, Slot};
use super::step::{Step, Throw};
use crate::dice::odds::effort::Work;
use crate::dice::odds::solver::Solver;
use crate::dice::odds::table::Table;
use crate::dice::syntax::loops::overflow;
use crate::dice::syntax::question::Question;

/// For each slot, whether a later step reads it.
#[derive(Clone, PartialEq, Eq)]
pub struct Live(Vec<bool>);

impl Live {
    pub fn of(slots: usize, wanted: &[Slot]) -> Self {
        let mut live = Self(vec![false; slots]);
        wanted.iter().for_each(|&slot| live.insert(slot));
        live
    }

    pub fn has(&self, slot: Slot) -> bool {
        self.0[slot]
    }

    pub fn insert(&mut self, slot: Slot) {
        self.0[slot] = true;
    }

    /// Tells whether it was live.
    pub fn remove(&mut self, slot: Slot) -> bool {
        std::mem::take(&mut self.0[slot])
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        (0..self.0.len()).filter(|&slot| self.0[slot])
    }

    pub fn read_by(&mut self, formula: &Formula) {
        formula.each_slot(&mut |slot| self.insert(slot));
    }

    /// Goes from after these steps to before them.
    pub fn go_back(&mut self, steps: &[Step]) {
        for step in steps.iter().rev() {
            match step {
                Step::Set(slot, formula) if self.remove(*slot) => self.read_by(formula),
                Step::Throw(throw) => {
                    let read = throw.asked.iter().filter(|(_, slot)| self.remove(*slot)).count();
                    if read > 0 || throw.is_tried {
                        throw.inputs.iter().for_each(|input| self.read_by(input));
                    }
                }
                _ => {}
            }
        }
    }
}

/// Cuts steps into runs. `live` goes from after the steps to before them.
pub fn runs<'a>(steps: &'a [Step], live: &mut Live) -> Vec<Run<'a>> {
    let chunks = steps.chunk_by(|_, next| matches!(next, Step::Set(..)));
    let mut runs = Vec::from_iter(chunks.rev().map(|steps| Run::new(steps, live)));
    runs.reverse();
    runs
}

pub struct Run<'a> {
    /// The slots that matter before it.
    pub held: Vec<Slot>,
    first: &'a Step,
    /// What its throw answers, of all that matters after it.
    targets: Vec<Slot>,
    sets: Vec<(Slot, &'a Formula)>,
    /// The steps of following one way.
    cost: usize,
    /// The inputs that its throw has had, and the ways that each gave.
    known: Option<Table>,
    ways: Vec<Ways>,
    numbers: Vec<i64>,
}

/// How a throw can go: a number for each target in turn, and a chance.
#[derive(Default)]
struct Ways {
    answers: Vec<i64>,
    chances: Vec<f64>,
}

impl Ways {
    fn push(&mut self, answers: &[i64], chance: f64) {
        self.answers.extend_from_slice(answers);
        self.chances.push(chance);
    }
}

impl<'a> Run<'a> {
    fn new(steps: &'a [Step], live: &mut Live) -> Self {
        let mut cost = 20 + 3 * live.slots().count();
        let mut sets = Vec::new();
        let mut targets = Vec::new();
        let mut known = None;
        for step in steps.iter().rev() {
            match step {
                Step::Set(slot, formula) if live.has(*slot) => {
                    cost += 3 * formula.each_slot(&mut drop);
                    sets.push((*slot, formula));
                }
                Step::Set(..) => {}
                Step::Throw(throw) => {
                    targets
                        .extend(throw.asked.iter().map(|it| it.1).filter(|&slot| live.has(slot)));
                    let is_read = !targets.is_empty() || throw.is_tried;
                    known = (is_read && !throw.inputs.is_empty())
                        .then(|| Table::new(throw.inputs.len()));
                }
                Step::Symbols { slots, .. } => {
                    targets.extend(slots.iter().filter(|&&slot| live.has(slot)));
                }
            }
            live.go_back(std::slice::from_ref(step));
        }
        sets.reverse();
        let held = live.slots().collect();
        Self {
            held,
            first: &steps[0],
            targets,
            sets,
            cost,
            known,
            ways: Vec::new(),
            numbers: Vec::new(),
        }
    }

    /// Takes a state through the run in each way that it can go.
    pub fn each_way(
        &mut self,
        slots: &mut [i64],
        work: &mut Work,
        mut visit: impl FnMut(&[i64], f64) -> Option<()>,
    ) -> Option<()> {
        let place = self.place_of_ways(slots, work)?;
        let Ways { answers, chances } = &self.ways[place];
        work.spend(chances.len() + 1, self.cost)?;
        // Symbols add to their slots.
        let adds = matches!(self.first, Step::Symbols { .. });
        self.numbers.clear();
        self.numbers.extend(self.targets.iter().map(|&slot| if adds { slots[slot] } else { 0 }));
        let mut answers = answers.iter();
        for &chance in chances {
            for ((&slot, before), answer) in
                self.targets.iter().zip(&self.numbers).zip(&mut answers)
            {
                slots[slot] = before + answer;
            }
            for &(slot, formula) in &self.sets {
                slots[slot] = formula.value(slots).or_else(|| work.fail(overflow()))?;
            }
            visit(slots, chance)?;
        }
        Some(())
    }

    fn place_of_ways(&mut self, slots: &[i64], work: &mut Work) -> Option<usize> {
        self.numbers.clear();
        let mut place = 0;
        if let (Some(known), Step::Throw(throw)) = (&mut self.known, self.first) {
            work.spend(throw.inputs.len(), 20)?;
            for input in &throw.inputs {
                self.numbers.push(input.value(slots).or_else(|| work.fail(overflow()))?);
            }
            place = known.place(&self.numbers)?;
        }
        if place == self.ways.len() {
            let ways = self.worked_out(work)?;
            work.keep(ways.answers.len() + ways.chances.len() + 10)?;
            self.ways.push(ways);
        }
        Some(place)
    }

    fn worked_out(&self, work: &mut Work) -> Option<Ways> {
        let mut ways = Ways::default();
        match self.first {
            Step::Throw(throw) if !self.targets.is_empty() || throw.is_tried => {
                return self.thrown(throw, work);
            }
            Step::Symbols { slots, faces, .. } => {
                let mut alike = BTreeMap::<Vec<_>, f64>::new();
                for (_, adds) in faces {
                    let wanted = slots.iter().zip(adds).filter(|it| self.targets.contains(it.0));
                    *alike.entry(wanted.map(|it| *it.1).collect()).or_default() +=
                        1.0 / faces.len() as f64;
                }
                alike.iter().for_each(|(answers, &chance)| ways.push(answers, chance));
            }
            _ => ways.push(&[], 1.0),
        }
        Some(ways)
    }

    fn thrown(&self, throw: &Throw, work: &mut Work) -> Option<Ways> {
        work.spend(1, 3_000).filter(|()| throw.can_take(&self.numbers))?;
        let dice = throw.dice(&self.numbers).map_or_else(|error| work.fail(error), Some)?;
        let wanted = throw.asked.iter().filter(|(_, slot)| self.targets.contains(slot));
        let questions = Vec::from_iter(wanted.map(|&(question, _)| question));
        let mut solver = Solver::new(work.on(&dice));
        let mut ways = Ways::default();
        match questions[..] {
            [] => ways.push(&[], 1.0),
            [Question::Total] => {
                (ways.answers, ways.chances) =
                    solver.node(&dice)?.entries().iter().copied().unzip();
            }
            _ => {
                let table = solver.table(&dice, &questions)?;
                table.rows().for_each(|(answers, chance)| ways.push(answers, chance));
            }
        }
        work.spend(ways.chances.len(), 10).map(|()| ways)
    }
}
