//! The odds of a roll with names.
//!
//! Nothing is fixed in advance. The roll is tried, and when it asks something of a name that is not
//! yet known, it is split into a case for each answer, by that answer's chance given what is known.
//! So a pool is only ever told apart as far as the roll looks at it.

use std::rc::Rc;

use super::bags::{Bags, Kinds};
use super::effort::MAX_VALUES;
use super::mass::{Mass, Mixture};
use super::solver::{Known, Need, Solver};
use super::tallies;
use crate::dice::syntax::operator::Operator;
use crate::dice::syntax::question::Question;
use crate::dice::syntax::tree::{Binding, Node};

/// Each split into cases deepens the stack.
const MAX_SPLITS: usize = 120;

/// How often a roll may read a name, where 2 or more is "more than once".
struct Uses<'a> {
    word: &'a str,
    count: usize,
    /// How many were looked at.
    nodes: usize,
}

impl Uses<'_> {
    /// `times` is how often the node may be rolled.
    fn add(&mut self, node: &Node, times: usize) {
        self.nodes += 1;
        match node {
            _ if self.count > 1 => {}
            Node::Name { word, .. } if word == self.word => self.count += times,
            Node::Repeat { times: once, each, .. } | Node::Rounds { goal: once, each, .. } => {
                self.add(once, times);
                self.add(each, 2);
            }
            Node::Loop(_) => node.each_child(&mut |child| self.add(child, 2)),
            // Its first names are solved with it.
            Node::Named(_, body) if matches!(**body, Node::Loop(_)) => {
                node.each_child(&mut |child| self.add(child, 2));
            }
            _ => {
                if let Node::Attack(attack) = node {
                    self.add(&attack.critical_from, 2);
                }
                node.each_child(&mut |child| self.add(child, times));
            }
        }
    }
}

impl<'t> Solver<'t, '_> {
    pub(super) fn named(&mut self, bindings: &'t [Binding], body: &'t Node) -> Option<Mass> {
        let first = self.names.len();
        let outer = std::mem::replace(&mut self.is_rolled_once, true);
        for (place, binding) in bindings.iter().enumerate() {
            let readers = bindings[place + 1..].iter().map(|later| &later.value).chain([body]);
            let mut uses = Uses { word: &binding.word, count: 0, nodes: 0 };
            if !matches!(binding.value, Node::Number(_)) {
                readers.for_each(|reader| uses.add(reader, 1));
            }
            let is_used_once = self.work.spend(uses.nodes, 5).is_some() && uses.count == 1;
            self.names.push(Known {
                binding,
                is_used_once,
                questions: Vec::new(),
                answers: Vec::new(),
            });
        }
        let mass = self.cases(first, body);
        self.names.truncate(first);
        self.is_rolled_once = outer;
        mass
    }

    /// The value of a name that is used only here. Any other node is itself.
    pub(super) fn in_place(&self, node: &'t Node) -> &'t Node {
        let Node::Name { word, .. } = node.bare() else { return node };
        match self.names.iter().rfind(|name| name.binding.word == *word) {
            Some(Known { binding, is_used_once: true, .. }) => self.in_place(&binding.value),
            _ => node,
        }
    }

    /// The value of a node that this case has settled. Most are, and need no distributions.
    pub(super) fn settled(&mut self, node: &Node) -> Option<i64> {
        self.work.spend(1, 10)?;
        let (pool, question) = match node {
            Node::Number(number) => return Some(*number),
            Node::Brackets(inner) => return self.settled(inner),
            Node::Chain(first, steps)
                if let (Node::Ask(pool, Question::Rank(end, rank)), [step]) =
                    (&**first, &steps[..])
                    && let Operator::Compare(sign) = step.operator =>
            {
                (&**pool, Question::RankMeets(*end, *rank, sign.to(self.settled(&step.operand)?)))
            }
            Node::Chain(first, steps) => {
                return steps.iter().try_fold(self.settled(first)?, |left, step| {
                    step.operator.apply(left, self.settled(&step.operand)?)
                });
            }
            Node::Choice(arms, otherwise) => {
                for (test, value) in arms {
                    if self.settled(test)? != 0 {
                        return self.settled(value);
                    }
                }
                return self.settled(otherwise);
            }
            Node::Ask(pool, question) => (&**pool, *question),
            _ => (node, Question::Total),
        };
        let Node::Name { word, .. } = pool else { return None };
        self.answer(self.place_of(word)?, question)
    }

    fn place_of(&self, word: &str) -> Option<usize> {
        // Names are so short that this is quicker than the C library's comparison.
        self.names.iter().rposition(|name| name.binding.word.bytes().eq(word.bytes()))
    }

    pub(super) fn known(&mut self, word: &str, question: Question) -> Option<i64> {
        let place = self.place_of(word)?;
        let answer = self.answer(place, question);
        self.need = answer.is_none().then_some(Need::Answer(place, question));
        answer
    }

    fn answer(&mut self, place: usize, question: Question) -> Option<i64> {
        let Known { binding, questions, answers, is_used_once } = &self.names[place];
        if *is_used_once {
            return None;
        }
        self.outermost_used = self.outermost_used.min(place);
        if let (Node::Number(number), Question::Total) = (&binding.value, question) {
            return Some(*number);
        }
        questions.iter().position(|&asked| asked == question).map(|index| answers[index])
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

    /// A name's dice, and whether they are the same in every case.
    fn named_pool(&mut self, value: &'t Node) -> Option<(Rc<(Kinds, Bags)>, bool)> {
        const MAX_KEPT: usize = 1_000;

        if let Some(pool) = self.pools.get(&std::ptr::from_ref(value)) {
            return Some((Rc::clone(pool), true));
        }
        let mut kinds = Kinds::default();
        let (bags, is_closed) = self.watching(|solver| solver.bags(value, &mut kinds))?;
        let size = bags.0.len() + kinds.dice.iter().map(Mass::len).sum::<usize>();
        let pool = Rc::new((kinds, bags));
        if is_closed && size <= MAX_KEPT {
            self.pools.insert(value, Rc::clone(&pool));
        }
        Some((pool, is_closed))
    }

    /// The chance of each answer, given what is known of the name.
    fn answers(&mut self, place: usize, question: Question) -> Option<Mass> {
        let Known { binding, questions, .. } = &self.names[place];
        let value = &binding.value;
        if questions.is_empty() && question == Question::Total {
            return self.node(value);
        }
        let questions = [&questions[..], &[question]].concat();
        self.work.spend(questions.len() + 5, 60)?;
        let key = (std::ptr::from_ref(value), questions);
        let table = match self.tables.get(&key) {
            Some(table) => Rc::clone(table),
            None => {
                let (pool, is_closed) = self.named_pool(value)?;
                let table = Rc::new(tallies::answers(&pool.0, &pool.1, &key.1, &mut self.work)?);
                self.in_tables += table.size();
                if self.in_tables > MAX_VALUES * 2 {
                    self.tables.clear();
                    self.in_tables = table.size();
                }
                self.tables.extend(is_closed.then(|| (key, Rc::clone(&table))));
                table
            }
        };
        Some(table.last_given(&self.names[place].answers))
    }
}
