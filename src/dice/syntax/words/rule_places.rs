//! Where each rule word is a rule. Anywhere else it is part of a comment.

use super::prose::{Scope, starts_term};
use crate::dice::syntax::dialect::Dialect;
use crate::dice::syntax::die::End;
use crate::dice::syntax::lexicon::{Found, LEXICON, Rule};
use crate::dice::syntax::spelling::Meaning;
use crate::dice::syntax::surface::parser::Names;
use crate::dice::syntax::surface::part::{Keyword, Kind, Part};

/// A roll, or one pair of its brackets, whose rule words are being read.
pub struct Rewriter<'a> {
    pub parts: &'a mut Vec<Part>,
    pub scope: Scope,
    pub dialect: Dialect,
    pub names: &'a dyn Names,
}

impl Rewriter<'_> {
    pub fn is_in_place(&self, found: &Found, index: usize) -> bool {
        let (before, after) = (&self.parts[..index], &self.parts[index + found.length..]);
        let is_number =
            |parts: &[Part]| matches!(parts.first(), Some(Part { kind: Kind::Number(_), .. }));
        let is_plain_pool = matches!(before, [Part { kind: Kind::Dice(_), .. }, words @ ..]
            if words.iter().all(|part| matches!(part.kind, Kind::Word | Kind::Comma)));
        let is_first = self.scope == Scope::Roll && before.is_empty();
        match found.rule {
            Rule::Half if is_first && after.is_empty() => false,
            Rule::Twice | Rule::Repeats
                if self.scope == Scope::Roll && !self.parts.iter().any(Part::has_dice) =>
            {
                false
            }
            Rule::Opening | Rule::Hit => false,
            Rule::Damage => {
                self.scope == Scope::Addition
                    && starts_term(&after[usize::from(after.first().is_some_and(Part::is_sign))..])
            }
            Rule::Advantage => !has_edge(self.parts, Keyword::Advantage),
            Rule::Disadvantage => !has_edge(self.parts, Keyword::Disadvantage),
            Rule::With | Rule::Without => {
                edge_at(after).is_some_and(|edge| !has_edge(self.parts, edge))
            }
            Rule::Versus => {
                let target = &after[fillers(after)..];
                !is_first && self.sees_target(target) && target[0].text != "+"
            }
            Rule::Against => {
                fillers(after) > 0 && is_number(&after[fillers(after)..])
                    || is_number(after) && is_last(&after[1..])
            }
            Rule::Plus | Rule::Minus => {
                !is_first
                    && (starts_term(after)
                        || after.iter().take(1).any(|it| self.name(it).is_some()))
            }
            Rule::Best | Rule::Worst => after.first().and_then(Part::dice).is_some(),
            Rule::Times => starts_term(after) && self.parts[index].is_spaced,
            Rule::Critical
            | Rule::Half
            | Rule::Twice
            | Rule::Repeats
            | Rule::Exploding
            | Rule::MaybeHalf => {
                is_last(after)
                    || is_first && after[0].dice().is_some()
                    || after[0].is_sign() && starts_term(&after[1..])
            }
            Rule::KeepHighest | Rule::KeepLowest | Rule::DropHighest | Rule::DropLowest => {
                // The 2 of `drop lowest 2 times` is the repeat's.
                LEXICON.length_of(Rule::Repeats, &self.parts[index + found.length - 1..]).is_none()
            }
            Rule::Reroll | Rule::RerollUpTo => true,
            Rule::Highest | Rule::Lowest => {
                is_plain_pool
                    && before[0].dice().is_some_and(|dice| dice.count > Some(1))
                    && (before.len() == 1 || is_last(after))
            }
            Rule::Difficulty => is_plain_pool && is_number(after),
            Rule::Under | Rule::Over => {
                is_number(after) && before.last().is_none_or(|last| last.kind != Kind::Word)
            }
            Rule::Unbuilt => {
                is_number(after) || matches!(after, [Part { kind: Kind::Check(_), .. }, ..])
            }
        }
    }

    /// Whether a number, dice or a name for a number comes first.
    pub fn sees_target(&self, parts: &[Part]) -> bool {
        let name = parts.first().and_then(|first| self.name(first));
        starts_term(parts) || name.is_some_and(|name| self.names.is_number(name))
    }

    /// The macro that a word names.
    pub fn name(&self, part: &Part) -> Option<&str> {
        let (name, length) = self.names.shortest(&part.text).filter(|_| part.kind == Kind::Word)?;
        (length == part.text.len()).then_some(name)
    }
}

pub fn edge_at(parts: &[Part]) -> Option<Keyword> {
    let edges =
        [(Rule::Advantage, Keyword::Advantage), (Rule::Disadvantage, Keyword::Disadvantage)];
    edges.into_iter().find_map(|(rule, edge)| LEXICON.length_of(rule, parts).map(|_| edge))
}

/// Whether the dice say so already, as in `2d20kh1[advantage]`.
pub fn has_edge(parts: &[Part], edge: Keyword) -> bool {
    let (kept, dropped) = match edge {
        Keyword::Advantage => (End::Highest, End::Lowest),
        _ => (End::Lowest, End::Highest),
    };
    let is_choice = |part: &Part| {
        [Meaning::Keep(kept), Meaning::Drop(dropped)].map(Kind::Modifier).contains(&part.kind)
    };
    parts.iter().any(is_choice)
        && parts.iter().find_map(Part::dice).is_some_and(|dice| dice.count > Some(1))
}

/// How many parts only add to a word that opens a check, as the `AC:` of `vs AC: 15` does.
pub fn fillers(parts: &[Part]) -> usize {
    let is_filler = |at: &usize| {
        [":", ".", "="].contains(&parts[*at].text.as_str())
            || LEXICON.length_of(Rule::Versus, &parts[*at..]).is_some()
    };
    (0..parts.len()).take_while(is_filler).count()
}

/// Whether nothing follows but marks, the comment, `damage` or another rule.
pub fn is_last(after: &[Part]) -> bool {
    let after = &after[after.iter().take_while(|part| part.kind == Kind::Stray).count()..];
    let Some(next) = after.first() else { return true };
    let is_rule = |found: &Found| {
        !matches!(found.rule, Rule::Opening | Rule::With | Rule::Without | Rule::Under | Rule::Over)
            || edge_at(&after[found.length..]).is_some()
    };
    matches!(
        next.kind,
        Kind::Comment | Kind::Comma | Kind::Then | Kind::Keyword(_) | Kind::Check(_) | Kind::Damage
    ) || LEXICON.find(after).iter().any(is_rule)
}
