//! Turns a loop into steps. What has no dice becomes a formula, and each throw takes as its inputs
//! only the numbers that it reads, so `orc-=attack(…)` is solved once.

use super::program::{Carried, Program, Turn};
use crate::dice::odds::solver::Solver;
use crate::dice::odds::steps::formula::{Formula, Slot};
use crate::dice::odds::steps::step::{Steps, Throw};
use crate::dice::syntax::die::End;
use crate::dice::syntax::operator::Operator;
use crate::dice::syntax::question::Question;
use crate::dice::syntax::tree::{Assignment, Binding, Loop, Node};

#[derive(Clone)]
enum Meaning {
    Number(Formula),
    /// The place of the step that throws it.
    Thrown(usize),
    /// The name that the solver has for it, outside the loop.
    Outer(String),
    /// A throw gives it for itself.
    Inner,
}

struct Compiler<'a, 't, 'w> {
    solver: &'a mut Solver<'t, 'w>,
    steps: Steps,
    names: Vec<(String, Meaning)>,
    /// Whether the solver must first split the roll by a name from outside.
    is_stuck: bool,
}

/// `before` are the names that lead up to the loop.
pub fn compile(solver: &mut Solver<'_, '_>, before: &[Binding], looped: &Loop) -> Option<Program> {
    let words = solver.names.iter().map(|name| &name.binding.word);
    let names = words.map(|word| (word.clone(), Meaning::Outer(word.clone()))).collect();
    let mut compiler = Compiler { solver, steps: Steps::default(), names, is_stuck: false };
    for Binding { word, value } in before {
        let meaning = compiler.meaning_of(value);
        compiler.names.push((word.clone(), meaning));
    }
    let program = compiler.program(looped);
    program.filter(|_| !compiler.is_stuck)
}

impl Compiler<'_, '_, '_> {
    fn program(&mut self, looped: &Loop) -> Option<Program> {
        let mut firsts = Vec::new();
        for Binding { word, value } in &looped.carried {
            let first = self.slot_of(value)?;
            self.give(word, first);
            firsts.push(first);
        }
        let mut inside = looped.steps().map(|step| &step.value).chain([&looped.test]);
        let is_counted_inside = inside.any(|node| node.reads(Loop::ROUNDS));
        let finished = self.steps.stored(Formula::Number(0));
        let opening = 0..self.steps.list.len();
        let begun = if is_counted_inside {
            self.steps.stored(Formula::operate(
                Formula::Slot(finished),
                Operator::Add,
                Formula::Number(1),
            ))
        } else {
            self.steps.slot()
        };

        let mut turns = Vec::<Turn>::new();
        for (index, steps) in (1..).zip(&looped.turns) {
            self.give(Loop::ROUNDS, begun);
            steps.iter().try_for_each(|step| self.assign(step, looped))?;
            self.give(Loop::ROUNDS, if index < looped.turns.len() { finished } else { begun });
            let test = self.slot_of(&looped.test)?;
            let steps =
                turns.last().map_or(opening.end, |last| last.rest.end)..self.steps.list.len();
            self.give(Loop::ROUNDS, begun);
            let total = self.slot_of(&looped.rest)?;
            turns.push(Turn { rest: steps.end..self.steps.list.len(), steps, test, total });
        }

        let mut carried = vec![Carried { first: finished, last: begun }];
        for (Binding { word, .. }, first) in looped.carried.iter().zip(firsts) {
            let Formula::Slot(last) = self.ask(word, Question::Total)? else { return None };
            carried.push(Carried { first, last });
        }
        let counter = (!is_counted_inside).then_some(begun);
        Some(Program { steps: std::mem::take(&mut self.steps), opening, turns, carried, counter })
    }

    fn give(&mut self, word: &str, slot: Slot) {
        self.names.push((word.to_owned(), Meaning::Number(Formula::Slot(slot))));
    }

    fn assign(&mut self, step: &Assignment, looped: &Loop) -> Option<()> {
        let Assignment { word, change, value } = step;
        if change.is_none() && looped.carried.iter().all(|carried| carried.word != *word) {
            let meaning = self.meaning_of(value);
            self.names.push((word.clone(), meaning));
            return Some(());
        }
        let mut total = self.total_of(value)?;
        if let Some(operator) = *change {
            total = Formula::operate(self.ask(word, Question::Total)?, operator, total);
        }
        let slot = self.steps.stored(total);
        self.give(word, slot);
        Some(())
    }

    fn slot_of(&mut self, node: &Node) -> Option<Slot> {
        let total = self.total_of(node)?;
        Some(self.steps.stored(total))
    }

    fn total_of(&mut self, node: &Node) -> Option<Formula> {
        self.formula(node).or_else(|| {
            let place = self.throw(node);
            self.steps.asked(place, Question::Total).map(Formula::Slot)
        })
    }

    /// What a name means once it is given this value, which may be a pool.
    fn meaning_of(&mut self, value: &Node) -> Meaning {
        if let Node::Name { word, is_pool: true } = value.bare()
            && let Some(meaning) = self.meaning(word)
        {
            return meaning.clone();
        }
        match Some(value).filter(|value| !value.is_pool()).and_then(|value| self.formula(value)) {
            Some(number @ Formula::Number(_)) => Meaning::Number(number),
            Some(formula) => Meaning::Number(Formula::Slot(self.steps.stored(formula))),
            None => Meaning::Thrown(self.throw(value)),
        }
    }

    fn meaning(&self, word: &str) -> Option<&Meaning> {
        self.names.iter().rfind(|(name, _)| name == word).map(|(_, meaning)| meaning)
    }

    /// What may fail is left to a throw, which is checked as the roll checks it.
    fn formula(&mut self, node: &Node) -> Option<Formula> {
        Formula::of(node, &mut |word, question| self.ask(word, question)).filter(Formula::is_safe)
    }

    fn ask(&mut self, word: &str, question: Question) -> Option<Formula> {
        match self.meaning(word)?.clone() {
            Meaning::Number(formula) => match question {
                Question::Total | Question::Rank(_, 1) => Some(formula),
                Question::Size => Some(Formula::Number(1)),
                Question::Rank(..) => Some(Formula::Number(0)),
                _ => None,
            },
            Meaning::Thrown(place) => self.steps.asked(place, question).map(Formula::Slot),
            Meaning::Outer(word) if !self.is_stuck => {
                let answer = self.solver.known(&word, question);
                self.is_stuck = answer.is_none();
                answer.map(Formula::Number)
            }
            Meaning::Outer(_) | Meaning::Inner => None,
        }
    }

    /// Returns the place of its step.
    fn throw(&mut self, node: &Node) -> usize {
        let mut tree = node.clone();
        let mut inputs = Vec::new();
        self.take_inputs(&mut tree, true, &mut inputs);
        self.steps.throw(Throw { is_tried: true, ..Throw::new("", tree, inputs) })
    }

    /// Takes out of a tree all that needs no dice. `is_pool` is whether its dice are told apart.
    fn take_inputs(&mut self, node: &mut Node, is_pool: bool, inputs: &mut Vec<Formula>) {
        let taken = match node.bare() {
            Node::Name { word, is_pool: true } if is_pool => {
                self.hand(word).map(|hand| (hand, true))
            }
            _ if is_pool && node.is_pool() => None,
            _ => self.formula(node).map(|formula| (vec![formula], false)),
        };
        match taken {
            Some((formulas, _)) if let [Formula::Number(number)] = formulas[..] => {
                *node = Node::Number(number);
            }
            Some((formulas, is_pool)) => {
                *node = Throw::input(inputs.len(), is_pool);
                inputs.extend(formulas);
            }
            None => self.take_inputs_within(node, is_pool, inputs),
        }
    }

    fn take_inputs_within(&mut self, node: &mut Node, is_pool: bool, inputs: &mut Vec<Formula>) {
        let outer = self.names.len();
        match node {
            Node::Brackets(inner) | Node::Labelled(inner, _) => {
                self.take_inputs(inner, is_pool, inputs)
            }
            Node::Mixed(..) | Node::Ask(..) => {
                node.each_child_mut(&mut |pool| self.take_inputs(pool, true, inputs));
            }
            Node::Tally(pool, _, threshold) => {
                self.take_inputs(pool, true, inputs);
                self.take_inputs(threshold, false, inputs);
            }
            Node::Named(bindings, body) => {
                self.take_inputs_of_names(bindings, inputs);
                self.take_inputs(body, false, inputs);
            }
            Node::Loop(looped) => {
                self.take_inputs_of_names(&mut looped.carried, inputs);
                self.names.push((Loop::ROUNDS.to_owned(), Meaning::Inner));
                for Assignment { word, value, .. } in looped.turns.iter_mut().flatten() {
                    self.take_inputs(value, true, inputs);
                    self.names.push((word.clone(), Meaning::Inner));
                }
                self.take_inputs(&mut looped.test, false, inputs);
                self.take_inputs(&mut looped.rest, false, inputs);
            }
            Node::Attack(attack) => {
                self.take_inputs(&mut attack.doubled, false, inputs);
                self.take_inputs(&mut attack.critical_from, false, inputs);
                node.each_child_mut(&mut |child| self.take_inputs(child, false, inputs));
            }
            _ => node.each_child_mut(&mut |child| self.take_inputs(child, false, inputs)),
        }
        self.names.truncate(outer);
    }

    fn take_inputs_of_names(&mut self, bindings: &mut [Binding], inputs: &mut Vec<Formula>) {
        for Binding { word, value } in bindings {
            self.take_inputs(value, true, inputs);
            self.names.push((word.clone(), Meaning::Inner));
        }
    }

    /// The size of a pool, and then each of its dice.
    fn hand(&mut self, word: &str) -> Option<Vec<Formula>> {
        let ranks = (1..=Throw::MAX_HAND).map(|rank| Question::Rank(End::Highest, rank));
        [Question::Size].into_iter().chain(ranks).map(|question| self.ask(word, question)).collect()
    }
}
