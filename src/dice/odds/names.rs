//! The odds of a roll with names.
//!
//! Nothing is fixed in advance. The roll is tried, and when it asks something of a name that is not
//! yet known, it is split into a case for each answer, by that answer's chance given what is known.
//! So a pool is only ever told apart as far as the roll looks at it.

use std::rc::Rc;

use super::effort::MAX_VALUES;
use super::mass::{Mass, Mixture};
use super::solver::{Known, Need, Solver};
use crate::dice::syntax::question::Question;
use crate::dice::syntax::tree::{Binding, Node};

/// Each split into cases deepens the stack.
const MAX_SPLITS: usize = 120;

impl<'t> Solver<'t, '_> {
    pub(super) fn named(&mut self, bindings: &'t [Binding], body: &'t Node) -> Option<Mass> {
        let first = self.names.len();
        let outer = std::mem::replace(&mut self.is_rolled_once, true);
        let unknown = |binding| Known { binding, questions: Vec::new(), answers: Vec::new() };
        self.names.extend(bindings.iter().map(unknown));
        let mass = self.cases(first, body);
        self.names.truncate(first);
        self.is_rolled_once = outer;
        mass
    }

    pub(super) fn known(&mut self, word: &str, question: Question) -> Option<i64> {
        let place = self.names.iter().rposition(|name| name.binding.word == word)?;
        self.outermost_used = self.outermost_used.min(place);
        let Known { binding, questions, answers } = &self.names[place];
        if let (Node::Number(number), Question::Total) = (&binding.value, question) {
            return Some(*number);
        }
        let answer = questions.iter().position(|&it| it == question).map(|index| answers[index]);
        self.need = answer.is_none().then_some(Need::Answer(place, question));
        answer
    }

    /// What `work` gives, and whether it used none of the names that now stand.
    pub(super) fn watching<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<(T, bool)> {
        let outer = std::mem::replace(&mut self.outermost_used, usize::MAX);
        let result = work(self);
        let is_closed = self.outermost_used >= self.names.len();
        self.outermost_used = self.outermost_used.min(outer);
        Some((result?, is_closed))
    }

    /// The names from the place `first` on are this body's own.
    fn cases(&mut self, first: usize, body: &'t Node) -> Option<Mass> {
        self.node(body).or_else(|| self.split(first, body))
    }

    fn split(&mut self, first: usize, body: &'t Node) -> Option<Mass> {
        let (need, answers) = loop {
            let need = self
                .need
                .take_if(|need| !matches!(need, Need::Answer(place, _) if *place < first))?;
            let answers = match &need {
                Need::Threshold(_, numbers) => Some(numbers.clone()),
                Need::Answer(place, question) => self.answers(*place, *question),
            };
            // A name's value may in its turn need something of an earlier name.
            if let Some(answers) = answers {
                break (need, answers);
            }
        };
        self.splits = Some(self.splits + 1).filter(|&splits| splits <= MAX_SPLITS)?;
        let mut all = Mixture::default();
        let outcome = answers.entries().iter().try_for_each(|&(answer, chance)| {
            let mass = self.given(&need, answer, |solver| solver.cases(first, body))?;
            all.add(mass, chance, &mut self.work)
        });
        self.splits -= 1;
        outcome.and_then(|()| all.finish())
    }

    fn given<T>(&mut self, need: &Need<'t>, answer: i64, work: impl FnOnce(&mut Self) -> T) -> T {
        match *need {
            Need::Threshold(node, _) => self.thresholds.push((node, answer)),
            Need::Answer(place, question) => {
                self.names[place].questions.push(question);
                self.names[place].answers.push(answer);
            }
        }
        let result = work(self);
        match *need {
            Need::Threshold(..) => _ = self.thresholds.pop(),
            Need::Answer(place, _) => {
                self.names[place].questions.pop();
                self.names[place].answers.pop();
            }
        }
        result
    }

    /// The chance of each answer, given what is known of the name.
    fn answers(&mut self, place: usize, question: Question) -> Option<Mass> {
        let Known { binding, questions, .. } = &self.names[place];
        let value = &binding.value;
        let questions = [&questions[..], &[question]].concat();
        if questions == [Question::Total] {
            return self.node(value);
        }
        self.work.spend(questions.len() + 5, 60)?;
        let key = (std::ptr::from_ref(value), questions);
        let table = match self.tables.get(&key) {
            Some(table) => Rc::clone(table),
            None => {
                let (table, is_closed) = self.watching(|solver| solver.table(value, &key.1))?;
                let table = Rc::new(table);
                self.work.spend(self.tables.len(), 2)?;
                if self.tables.values().map(|table| table.size()).sum::<usize>() > MAX_VALUES * 2 {
                    self.tables.clear();
                }
                self.tables.extend(is_closed.then(|| (key, Rc::clone(&table))));
                table
            }
        };
        Some(table.last_given(&self.names[place].answers))
    }
}
