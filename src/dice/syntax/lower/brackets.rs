//! Brackets: plain ones, mixed pools, repeats, and the functions of arithmetic.

use super::rounding::{put_off_rounding, round_fractions};
use super::state::{Lowered, Lowerer};
use crate::dice::syntax::bounds;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::operator::Function;
use crate::dice::syntax::surface::part::{Group, Kind, Part, Shape};
use crate::dice::syntax::tree::Node;

impl<'a> Lowerer<'a> {
    /// What stands between two commas: a sum, a test or a repeat.
    pub(super) fn item(&mut self) -> Lowered {
        self.repeatable(Self::test)
    }

    pub(super) fn items(&mut self) -> Lowered<Vec<Node>> {
        let mut items = vec![self.item()?];
        while self.eat(&Kind::Comma) {
            items.push(self.item()?);
        }
        Ok(items)
    }

    pub(super) fn repeatable(&mut self, read: fn(&mut Self) -> Lowered) -> Lowered {
        let start = self.next_span().start;
        let first = read(self)?;
        let span = start..self.end;
        if !self.eat(&Kind::Hash) {
            return Ok(first);
        }
        self.has_forms = true;
        self.tally_depth = self.tally_depth.map(|depth| depth + usize::from(depth == self.depth));
        let each = self.deeper(|lowerer| lowerer.scoped(|lowerer| lowerer.repeatable(read)))?;
        Ok(Node::Repeat { times: Box::new(first), each: Box::new(each), span })
    }

    pub(super) fn brackets(&mut self, group: &'a Group) -> Lowered {
        let span = self.next_span();
        let names = self.names.len();
        // What follows the names is put together once any keep after the bracket has been read.
        let mut parts = Vec::new();
        let mut named = self.enclosed(group, |lowerer| {
            lowerer.after_names(&mut |lowerer| {
                parts.push(if group.dialect.is_some() {
                    lowerer.marked()?
                } else {
                    lowerer.item()?
                });
                while lowerer.eat_part_comma()? {
                    // Avrae writes a set of one as `(d6,)`.
                    if !lowerer.choices().brackets_hold_totals || !lowerer.rest.is_empty() {
                        parts.push(lowerer.item()?);
                    }
                }
                Ok(Node::Number(0))
            })
        })?;
        self.names.truncate(names);
        let has_names = matches!(named, Node::Named(..) | Node::Loop(_));
        if parts.is_empty() {
            parts.push(named.last().clone());
        }
        let holds_totals = self.choices().brackets_hold_totals;
        let selections = self.group_modifiers(false)?.0;
        // That would be so many one-sided dice.
        if let Some(die) = self.touching().filter(|next| next.text.eq_ignore_ascii_case("d1"))
            && (parts.len() > 1 || matches!(parts[0], Node::Repeat { .. }))
            && !holds_totals
        {
            let error = DiceError::new("After a bracket, dropping the lowest is written dl.");
            return Err(error.at(die.span.clone()).fix(self.replacing(die.span.clone(), "dl1")));
        }
        if holds_totals && parts.len() > 1 {
            parts = parts.into_iter().map(Node::into_total).collect();
        }
        let inside = match parts.as_slice() {
            [_] if selections.is_empty() => parts.remove(0),
            [part] if !part.is_pool() && !holds_totals => {
                return Err(needs_pool().at(span).example("(2d6,d8)kh2"));
            }
            _ => {
                self.has_forms |= !holds_totals;
                Node::Mixed(parts, selections)
            }
        };
        if matches!(inside, Node::Mixed(..)) && !has_names {
            return Ok(inside);
        }
        *named.last_mut() = inside;

        Ok(Node::Brackets(Box::new(named)))
    }

    /// What follows a dialect's name is a roll of its own, with its own keywords and rounding.
    fn marked(&mut self) -> Lowered {
        self.scoped(|lowerer| {
            lowerer.leading_sign();
            lowerer.item()
        })
    }

    /// Reads a number, or arithmetic on plain numbers in brackets, if that comes next.
    pub(super) fn constant(&mut self) -> Lowered<Option<i64>> {
        let number = match self.rest.first() {
            Some(&Part { kind: Kind::Number(number), .. }) => number,
            Some(part @ Part { kind: Kind::Group(group), .. }) if is_constant(part) => {
                let mut tree = self.enclosed(group, Self::sum)?;
                round_fractions(&mut tree, self.choices())?;
                return Ok(Some(bounds::check(&tree, true)?.0));
            }
            _ => return Ok(None),
        };
        self.advance();
        Ok(Some(number))
    }

    /// Taken for a pool of 1 and 500, `(1,500)` would be 501.
    fn eat_part_comma(&mut self) -> Lowered<bool> {
        if let [
            comma @ Part { kind: Kind::Comma, is_spaced: false, .. },
            number @ Part { kind: Kind::Number(_), .. },
            ..,
        ] = self.rest
            && self.text[..comma.span.start].ends_with(char::is_numeric)
            && number.span.end == comma.span.end + 3
            && !number.is_spaced
        {
            let message =
                "Numbers take no commas. Between the parts of a pool, put a space after it.";
            return Err(DiceError::new(message)
                .at(comma.span.clone())
                .answer("One number", self.replacing(comma.span.clone(), ""))
                .answer("A pool", self.replacing(comma.span.clone(), ", ")));
        }
        Ok(self.eat(&Kind::Comma))
    }

    pub(super) fn call(&mut self, group: &'a Group, function: Function) -> Lowered {
        let start = self.next_span().start;
        let name =
            start..start + self.rest[0].text.trim_end_matches(|it: char| !it.is_alphabetic()).len();
        let compares = matches!(function, Function::Min | Function::Max);
        let mut others = self.enclosed(group, |lowerer| {
            if compares { lowerer.items() } else { Ok(vec![lowerer.item()?]) }
        })?;
        let mut first = others.remove(0);
        // Of one argument these give its total, as other bots have it for plain dice.
        if compares
            && others.is_empty()
            && first.is_pool()
            && !matches!(first.bare(), Node::Pool(_))
        {
            let error = DiceError::new(
                "This compares totals. A pool's own dice are asked for with high and low.",
            );
            let mended = self
                .replacing(name.clone(), if function == Function::Max { "high" } else { "low" });
            return Err(error.at(name).fix(mended));
        }
        if let Function::Round(rounding) = function {
            put_off_rounding(&mut first, rounding)?;
        }
        Ok(Node::Call(function, Box::new(first), others))
    }
}

/// Whether it is only arithmetic on plain numbers.
pub fn is_constant(part: &Part) -> bool {
    match &part.kind {
        Kind::Number(_) => true,
        Kind::Operator(operator) => !operator.is_test() && !part.is_worded() && part.text != "%",
        Kind::Group(group) => {
            matches!(group.shape, Shape::Round | Shape::Square)
                && group.parts.iter().all(is_constant)
        }
        _ => false,
    }
}

pub fn needs_pool() -> DiceError {
    DiceError::new("This needs a pool: dice, a repeat, a mixed pool, or a name for one of them.")
}
