//! All that one command asks for: rolls set apart by `;`.

use super::games::Games;
use super::repeat::too_many_rolls;
use super::roll::Roll;
use super::syntax::cursor::Cursor;
use super::syntax::dialect::Dialect;
use super::syntax::error::DiceError;
use super::syntax::limits::{MAX_CHARACTERS, MAX_ROLLS, check_length};
use super::syntax::operator::Operator;
use super::syntax::parse::Grammar;
use super::syntax::tree::{Node, Step};

/// One or more rolls. A sweep is a roll for each of its numbers.
#[derive(Clone, Debug)]
pub struct Script(Vec<Roll>);

impl Script {
    /// Reads rolls in the default dialect, with the built-in games.
    pub fn parse(text: &str) -> Result<Self, DiceError> {
        Self::read(text, Dialect::default(), Grammar::Typed, &Games::default())
    }

    /// Reads rolls that name no macro.
    pub fn read(
        text: &str,
        dialect: Dialect,
        grammar: Grammar,
        games: &Games,
    ) -> Result<Self, DiceError> {
        check_unmarked_length(text)?;
        let mut script = Self(Vec::new());
        for segment in segments(text) {
            script.0.extend(Roll::with_prefix(segment, dialect, grammar, games)?);
        }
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

    /// Those of its rolls that [`Self::summed_attacks`] adds up.
    pub fn is_summed(roll: &Roll) -> bool {
        roll.is_damage() && roll.swept.is_none()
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
        Some(Roll { tree, has_forms: true, ..Roll::blank(&texts.join("; ")) })
    }
}

fn repeated(Roll { text, times, tree, .. }: &Roll) -> (String, Node) {
    if *times == 1 {
        return (text.clone(), tree.clone());
    }
    let [count, each] = [Node::Number(*times as i64), tree.clone()].map(Box::new);
    (format!("{times}#{text}"), Node::Repeat { times: count, each, span: 0..0 })
}

/// The names of dialects that macros bring with them are not held against the length.
pub(super) fn check_unmarked_length(text: &str) -> Result<(), DiceError> {
    check_length(text).or_else(|error| {
        let unmarked = Dialect::NAMES
            .iter()
            .fold(text.to_owned(), |text, name| text.replace(&format!("{name}: "), ""));
        if text.len() > 8 * MAX_CHARACTERS { Err(error) } else { check_length(&unmarked) }
    })
}

/// The text of each roll. A `;` with nothing before or after it is harmless.
pub(super) fn segments(text: &str) -> impl Iterator<Item = &str> {
    let is_blank = |segment: &str| Cursor::new(segment).after_spaces().is_at_end();
    text.split([';', '；']).map(str::trim).filter(move |segment| !is_blank(segment))
}
