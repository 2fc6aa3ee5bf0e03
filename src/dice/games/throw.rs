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
    /// A name in it that is a number stands for the input at that place.
    pub tree: Node,
    pub inputs: Vec<Formula>,
    /// All that later rules ask of it, and where each answer goes.
    pub asked: Vec<(Question, Slot)>,
}

impl Throw {
    /// The dice to roll, once the inputs are known.
    pub fn dice(&self, inputs: &[i64]) -> Result<Node, DiceError> {
        let mut tree = self.tree.clone();
        tree.visit_mut(&mut |node| {
            if let Node::Name { word, .. } = node
                && let Some(&input) = word.parse().ok().and_then(|place: usize| inputs.get(place))
            {
                *node = Node::Number(input);
            }
            true
        });
        simplify(&mut tree);
        bounds::check(&tree, true).map(|_| tree)
    }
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
