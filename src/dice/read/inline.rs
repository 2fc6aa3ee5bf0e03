//! Macros that stand inside a roll, where a number could: `d20+dex`.

use super::addition::{add_to_attacks, has_attack};
use super::given_names::GivenNames;
use super::phrase::{Body, Phrase};
use super::reader::{Read, Reader};
use crate::dice::syntax::bounds::ends;
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::dialect::Dialect;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::limits::check_expanded_length;
use crate::dice::syntax::lower::lower;
use crate::dice::syntax::operator::Operator;
use crate::dice::syntax::surface::part::{Keyword, Kind, Part};
use crate::dice::syntax::surface::printer::print;
use crate::dice::syntax::words::prose::Scope;

impl<'m> Reader<'m> {
    /// Puts each macro's value in the place of its name. `taken` are the names that the roll gives.
    pub(super) fn inline(
        &mut self,
        parts: &mut Vec<Part>,
        scope: Scope,
        dialect: Dialect,
        taken: &GivenNames,
    ) -> Read<()> {
        let mut has_grown = false;
        for index in 0.. {
            let Some(part) = parts.get_mut(index) else { break };
            match &mut part.kind {
                Kind::Group(group) => {
                    let dialect = group.dialect.unwrap_or(dialect);
                    self.inline(&mut group.parts, Scope::Brackets, dialect, taken)?;
                    has_grown |= !self.terms.is_empty();
                }
                Kind::Macro(name)
                    if let Some((name, _)) = self.macros.saved.get_key_value(name.as_str()) =>
                {
                    let mut value = [self.term(name, dialect)?];
                    taken.keep_apart(&mut value);
                    // After a leading macro, such words are that one's.
                    if scope != Scope::Addition && has_attack(&value[0]) {
                        let edge = take_edge(parts, index + 1);
                        let mut target = take_target(parts, index + 1);
                        self.inline(&mut target, Scope::Addition, dialect, taken)?;
                        add_to_attacks(&mut value, [&edge, &target, &[]], dialect);
                    }
                    let [value] = value;
                    parts[index] = Part { is_spaced: parts[index].is_spaced, ..value };
                    fold_sign(&mut parts[..=index]);
                    has_grown = true;
                }
                _ => continue,
            }
            if has_grown {
                check_expanded_length(&print(parts))?;
            }
        }
        Ok(())
    }

    /// The value of a macro that holds only a number.
    pub(super) fn number(&mut self, name: &'m str) -> Option<i64> {
        let named = self.named.len();
        let Ok(Part { kind: Kind::Number(number), .. }) = self.term(name, Dialect::default())
        else {
            self.named.truncate(named);
            return None;
        };
        Some(number)
    }

    /// A macro as a plain number if it is one, and otherwise in brackets.
    pub(super) fn term(&mut self, name: &'m str, around: Dialect) -> Read<Part> {
        // Without this, macros of macros could take exponential time to come to one number.
        if let Some(term) = self.terms.get(&(name, around)) {
            if self.open.is_empty() && !self.named.contains(&name) {
                self.named.push(name);
            }
            return Ok(term.clone());
        }
        let dice = self.with_numbers(name, &mut Cursor::new(""))?;
        let mut phrases = self.expand(name, &dice)?;
        let [Phrase { prefix, times: None, sweep: None, body: Body::Dice(parts), .. }] =
            &mut phrases[..]
        else {
            let message = format!(
                "The macro {name} is a game or several rolls, so it can only start a roll."
            );
            return Err(DiceError::new(message).example(name.to_owned()));
        };
        let notation =
            lower(parts, prefix.dialect, None).map_err(|error| error.checking_answers(|_| None))?;
        let is_plain = !notation.tree.has_dice() && notation.check.is_none();
        let term = match is_plain.then(|| ends(&notation.tree)) {
            Some((Some(least), Some(most))) if least == most => Part::number(least),
            _ => {
                // After a dialect's name, keywords and a leading sign reach no further than the bracket.
                let stands_apart = prefix.dialect != around
                    || notation.keywords != Default::default()
                    || parts[0].is_sign();
                Part::brackets(std::mem::take(parts), stands_apart.then_some(prefix.dialect))
            }
        };
        self.terms.insert((name, around), term.clone());
        Ok(term)
    }
}

/// Takes out any `adv` or `dis` that stands at `start`.
fn take_edge(parts: &mut Vec<Part>, start: usize) -> Vec<Part> {
    let is_edge = |part: &&Part| {
        matches!(part.kind, Kind::Keyword(Keyword::Advantage | Keyword::Disadvantage))
    };
    let length = parts[start..].iter().take_while(is_edge).count();
    parts.drain(start..start + length).collect()
}

/// Takes out any `vs 15` or `vs ac+2` that stands at `start`.
fn take_target(parts: &mut Vec<Part>, start: usize) -> Vec<Part> {
    let [check @ Part { kind: Kind::Check(_), .. }, _, rest @ ..] = &parts[start..] else {
        return Vec::new();
    };
    let is_added = |pair: &&[Part]| matches!(pair, [sign, Part { kind: Kind::Number(_), .. }] if sign.is_sign() && !sign.is_spaced);
    let added = 2 * rest.chunks(2).take_while(is_added).count();
    let length = if check.is_worded() { 2 + added } else { 0 };
    parts.drain(start..start + length).collect()
}

/// Makes `d20-1` of `d20+-1`.
fn fold_sign(parts: &mut [Part]) {
    let [.., sign, value @ Part { kind: Kind::Number(..0), .. }] = parts else { return };
    let (Kind::Number(number), true) = (&value.kind, sign.is_sign()) else { return };
    let Some(size) = number.checked_neg() else { return };
    *value = Part::number(size);
    (sign.kind, sign.text) = match sign.kind {
        Kind::Operator(Operator::Add) => (Kind::Operator(Operator::Subtract), "-".into()),
        _ => (Kind::Operator(Operator::Add), "+".into()),
    };
}
