//! All that one command asks for: rolls set apart by `;`.

use super::roll::Roll;
use super::syntax::cursor::Cursor;
use super::syntax::error::DiceError;
use super::syntax::in_words::in_words;
use super::syntax::limits::MAX_ROLLS;
use super::syntax::operator::Operator;
use super::syntax::tree::{Node, Step};

/// One or more rolls. A sweep is a roll for each of its numbers.
#[derive(Clone, Debug)]
pub struct Script(Vec<Roll>);

impl Script {
    pub(super) fn new(rolls: Vec<Roll>) -> Result<Self, DiceError> {
        let script = Self(rolls);
        match script.as_typed().fold(0, |all: usize, rolls| all.saturating_add(rolls[0].times)) {
            0 => Err(DiceError::new("There is nothing to roll.")),
            1..=MAX_ROLLS => Ok(script),
            count => Err(too_many_rolls(count)),
        }
    }

    /// In the order typed.
    pub fn rolls(&self) -> &[Roll] {
        &self.0
    }

    /// The rolls, with those of a sweep together.
    pub fn as_typed(&self) -> impl Iterator<Item = &[Roll]> {
        self.0.chunk_by(|_, next| {
            next.swept.as_ref().is_some_and(|swept| swept.number > *swept.sweep.numbers.start())
        })
    }

    /// Whether any roll asks to be kept from the channel.
    pub fn is_private(&self) -> bool {
        self.0.iter().any(|roll| roll.hidden.from_the_channel)
    }

    /// Advice on how the first roll that has any was read.
    pub fn hint(&self) -> Option<&'static str> {
        self.0.iter().find_map(|roll| roll.hint)
    }

    /// The same rolls, with each attack made against this armour class.
    pub fn against(mut self, armour_class: i64) -> Self {
        let mut aim = |node: &mut Node| {
            let Node::Attack(attack) = node else { return true };
            attack.target = Some(Node::Number(armour_class));
            false
        };
        self.0.iter_mut().for_each(|roll| roll.tree.visit_mut(&mut aim));
        self
    }

    /// Those of its rolls that [`Self::summed_attacks`] adds up.
    pub fn is_summed(roll: &Roll) -> bool {
        roll.is_damage() && roll.swept.is_none()
    }

    /// Each of its attacks as a script of its own, with how many times it is made.
    pub fn attacks(&self) -> Vec<(Self, usize)> {
        let mut attacks = Vec::new();
        for roll in self.0.iter().filter(|roll| Self::is_summed(roll)) {
            take_apart(&roll.tree, roll.times, &mut attacks);
        }
        let alone = |(tree, times): (&Node, usize)| {
            (Self(vec![Roll { tree: tree.clone(), ..Roll::blank(in_words(tree)) }]), times)
        };
        attacks.into_iter().map(alone).collect()
    }

    /// One roll for the sum of its attacks, if they are in several.
    pub fn summed_attacks(&self) -> Option<Roll> {
        let attacks = self.0.iter().filter(|roll| Self::is_summed(roll));
        if attacks.clone().map(|roll| roll.times).sum::<usize>() < 2 {
            return None;
        }
        let (texts, mut trees): (Vec<_>, Vec<_>) = attacks.map(repeated).unzip();
        let add = |operand| Step { operator: Operator::Add, operand, span: 0..0 };
        let others: Vec<_> = trees.drain(1..).map(add).collect();
        let tree = if others.is_empty() {
            trees.pop()?
        } else {
            Node::Chain(Box::new(trees.pop()?), others)
        };
        Some(Roll { tree, ..Roll::blank(texts.join("; ")) })
    }
}

/// Adds to `attacks` the parts of a sum or a repeat of attacks, or else the whole.
fn take_apart<'t>(tree: &'t Node, times: usize, attacks: &mut Vec<(&'t Node, usize)>) {
    let adds_attack = |step: &Step| step.operator == Operator::Add && step.operand.is_damage();
    match tree.bare() {
        Node::Repeat { times: count, each, .. }
            if let Node::Number(count @ 0..) = *count.bare() =>
        {
            take_apart(each, times.saturating_mul(count as usize), attacks);
        }
        Node::Chain(first, steps) if first.is_damage() && steps.iter().all(adds_attack) => {
            tree.bare().each_child(&mut |part| take_apart(part, times, attacks));
        }
        Node::Mixed(parts, kept) if kept.is_empty() && parts.iter().all(Node::is_damage) => {
            parts.iter().for_each(|part| take_apart(part, times, attacks));
        }
        whole => attacks.push((whole, times)),
    }
}

fn repeated(Roll { text, times, tree, .. }: &Roll) -> (String, Node) {
    if *times == 1 {
        return (text.clone(), tree.clone());
    }
    let [count, each] = [Node::Number(*times as i64), tree.clone()].map(Box::new);
    (format!("{times}#{text}"), Node::Repeat { times: count, each, span: 0..0 })
}

pub(super) fn too_many_rolls(count: usize) -> DiceError {
    DiceError::limit("rolls in one command", MAX_ROLLS, count).example("6 4d6d1")
}

/// The text of each roll. A `;` with nothing before or after it is harmless.
pub(super) fn segments(text: &str) -> impl Iterator<Item = &str> {
    let is_blank = |segment: &str| Cursor::new(segment).after_spaces().is_at_end();
    text.split([';', '；']).map(str::trim).filter(move |segment| !is_blank(segment))
}
