//! The steps of a roll.

use super::formula::{Formula, Slot};
use crate::dice::syntax::bounds;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::question::Question;
use crate::dice::syntax::tree::{Count, Node};

#[derive(Debug)]
pub enum Step {
    Set(Slot, Formula),
    Throw(Throw),
    /// One die, whose face adds to each of these slots.
    Symbols {
        name: String,
        slots: Vec<Slot>,
        faces: Vec<(String, Vec<i64>)>,
    },
}

/// A rule with dice.
#[derive(Debug)]
pub struct Throw {
    pub name: String,
    /// A name in it that is a number stands for the input at that place. If it is a pool's, that
    /// input is its size and [`Self::MAX_HAND`] more are its dice.
    pub tree: Node,
    pub inputs: Vec<Formula>,
    /// All that later rules ask of it, and where each answer goes.
    pub asked: Vec<(Question, Slot)>,
    /// Whether the odds must try it for faults, even if nothing reads it.
    pub is_tried: bool,
}

/// Steps as they are being put together.
#[derive(Debug, Default)]
pub struct Steps {
    pub list: Vec<Step>,
    pub slots: usize,
}

impl Steps {
    pub fn slot(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }

    /// The slot that will hold a formula's value.
    pub fn stored(&mut self, formula: Formula) -> Slot {
        let slot = self.slot();
        self.list.push(Step::Set(slot, formula));
        slot
    }

    /// Returns the place of its step.
    pub fn throw(&mut self, throw: Throw) -> usize {
        self.list.push(Step::Throw(throw));
        self.list.len() - 1
    }

    /// The slot that will hold the answer to a question about the throw at this place.
    pub fn asked(&mut self, place: usize, question: Question) -> Option<Slot> {
        let Step::Throw(Throw { asked, .. }) = &mut self.list[place] else { return None };
        if let Some(&(_, slot)) = asked.iter().find(|(other, _)| *other == question) {
            return Some(slot);
        }
        asked.push((question, self.slots));
        Some(self.slot())
    }
}

impl Throw {
    /// The most dice of another throw that it can take one by one.
    pub const MAX_HAND: usize = 12;

    pub fn new(name: &str, tree: Node, inputs: Vec<Formula>) -> Self {
        Self { name: name.to_owned(), tree, inputs, asked: Vec::new(), is_tried: false }
    }

    /// What stands in its tree for the input at this place.
    pub fn input(place: usize, is_pool: bool) -> Node {
        Node::Name { word: place.to_string(), is_pool }
    }

    /// Whether every pool among the inputs is whole.
    pub fn can_take(&self, inputs: &[i64]) -> bool {
        let is_cut = |node: &Node| {
            place_of(node)
                .is_some_and(|place| node.is_pool() && inputs[place] > Self::MAX_HAND as i64)
        };
        inputs.len() <= Self::MAX_HAND || !self.tree.has(is_cut)
    }

    /// The dice to roll, once the inputs are known.
    pub fn dice(&self, inputs: &[i64]) -> Result<Node, DiceError> {
        let mut tree = self.tree.clone();
        fill_in(&mut tree, inputs);
        simplify(&mut tree);
        bounds::check_now(&tree, &|_| None).map(|_| tree)
    }
}

fn place_of(node: &Node) -> Option<usize> {
    if let Node::Name { word, .. } = node { word.parse().ok() } else { None }
}

fn fill_in(tree: &mut Node, inputs: &[i64]) {
    tree.visit_mut(&mut |node| {
        if let Some([input, later @ ..]) = place_of(node).and_then(|place| inputs.get(place..)) {
            let dice = later.iter().take(*input as usize).map(|&die| Node::Number(die));
            *node = if node.is_pool() {
                Node::Mixed(dice.collect(), Vec::new())
            } else {
                Node::Number(*input)
            };
        } else if let Node::Attack(attack) = node {
            fill_in(&mut attack.doubled, inputs);
            fill_in(&mut attack.critical_from, inputs);
        }
        true
    });
}

/// Takes out what is settled, so that a reply shows only the dice that were thrown.
fn simplify(tree: &mut Node) {
    let is_empty = |part: &Node| match part.bare() {
        Node::Pool(pool) => {
            matches!(pool.count, Count::Fixed(0) | Count::Rolled(Node::Number(..=0)))
        }
        Node::Repeat { times, .. } => matches!(**times, Node::Number(..=0)),
        _ => false,
    };
    tree.visit_mut(&mut |node| {
        while let Node::Choice(arms, otherwise) = node
            && arms.iter().all(|(test, _)| matches!(test, Node::Number(_)))
        {
            let taken = arms.iter().find(|(test, _)| *test != Node::Number(0));
            *node = taken.map_or(&**otherwise, |(_, value)| value).clone();
        }
        if let Node::Mixed(parts, selections) = node {
            parts.retain(|part| !is_empty(part) || !part.is_pool());
            match &parts[..] {
                [] => parts.push(Node::Repeat {
                    times: Box::new(Node::Number(0)),
                    each: Box::new(Node::Number(0)),
                    span: 0..0,
                }),
                [only] if selections.is_empty() => *node = only.clone(),
                _ => {}
            }
        }
        if let Node::Pool(pool) = node
            && let Count::Rolled(Node::Number(count)) = pool.count
        {
            pool.count = Count::Fixed(count.max(0));
        }
        true
    });
}
