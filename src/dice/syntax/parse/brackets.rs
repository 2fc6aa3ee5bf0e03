//! Brackets: plain ones, mixed pools, repeats, and the functions of arithmetic.

use super::grammar::Grammar;
use super::parser::{Parsed, Parser};
use super::rounding::{put_off_rounding, round_fractions};
use crate::dice::syntax::bounds;
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::die::End::{Highest, Lowest};
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::modifier::Selection;
use crate::dice::syntax::operator::Function;
use crate::dice::syntax::tree::Node;

type Select = fn(usize) -> Selection;

const SELECTIONS: [(&str, Select); 4] = [
    ("kh", |count| Selection::Keep(Highest, count)),
    ("kl", |count| Selection::Keep(Lowest, count)),
    ("dh", |count| Selection::Drop(Highest, count)),
    ("dl", |count| Selection::Drop(Lowest, count)),
];

impl Parser<'_> {
    /// Reads the bracket that comes next, what is in it, and the one that closes it.
    pub(super) fn enclosed<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.enclosed_by(")", read)
    }

    pub(super) fn enclosed_by<T>(
        &mut self,
        closing: &str,
        read: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let opening = self.cursor.position();
        self.deeper(|parser| {
            let start = parser.cursor.position();
            let inside = read(parser)?;
            parser.cursor.skip_spaces();
            let cursor = parser.cursor;
            if cursor.is_at_end() {
                let error = DiceError::new("This bracket is never closed.").at(opening..start);
                return Err(error.fix(cursor.inserting(&closing.repeat(parser.depth))));
            }
            if !parser.cursor.eat(closing) {
                let error = DiceError::new("An operator or a closing bracket should come here.");
                return Err(error
                    .at(cursor.word_span())
                    .example("(2d6+3)*2")
                    .fix(cursor.inserting(&format!("{closing} "))));
            }
            Ok(inside)
        })
    }

    /// What stands between two commas: a sum, a test or a repeat.
    pub(super) fn item(&mut self) -> Parsed {
        self.repeatable(Self::test)
    }

    pub(super) fn repeatable(&mut self, read: fn(&mut Self) -> Parsed) -> Parsed {
        let start = self.cursor.after_spaces().position();
        let first = read(self)?;
        if self.cursor.after_spaces().peek() != Some('#') {
            return Ok(first);
        }
        (self.cursor, self.has_forms) = (self.cursor.after_spaces(), true);
        let span = start..self.cursor.position();
        self.tally_depth = self.tally_depth.map(|it| it + usize::from(it == self.depth));
        let each = self.deeper(|parser| parser.scoped(|parser| parser.repeatable(read)))?;
        Ok(Node::Repeat { times: Box::new(first), each: Box::new(each), span })
    }

    pub(super) fn brackets(&mut self) -> Parsed {
        let start = self.cursor.position();
        let names = self.names.len();
        let outer = self.cursor.dialect;
        let (bindings, mut parts) = self.enclosed(|parser| {
            let is_marked = parser.cursor.eat_dialect();
            let bindings = parser.bindings()?;
            let mut parts = vec![if is_marked { parser.marked()? } else { parser.item()? }];
            while parser.eat_part_comma()? {
                // Avrae writes a set of one as `(d6,)`.
                if !parser.cursor.choices().brackets_hold_totals
                    || parser.cursor.after_spaces().peek() != Some(')')
                {
                    parts.push(parser.item()?);
                }
            }
            Ok((bindings, parts))
        })?;
        self.names.truncate(names);
        self.cursor.dialect = outer;
        let span = start..self.cursor.position();
        let holds_totals = self.cursor.choices().brackets_hold_totals;
        let selections = if holds_totals {
            self.group_modifiers(false)?.0
        } else {
            self.selections(parts.len() > 1 || matches!(parts[0], Node::Repeat { .. }))?
        };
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
        Ok(match inside {
            Node::Mixed(..) if bindings.is_empty() => inside,
            _ if bindings.is_empty() => Node::Brackets(Box::new(inside)),
            _ => Node::Brackets(Box::new(Node::Named(bindings, Box::new(inside)))),
        })
    }

    /// What follows a dialect's name is a roll of its own, with its own keywords and rounding.
    fn marked(&mut self) -> Parsed {
        self.is_borrowed = true;
        self.scoped(|parser| {
            parser.leading_sign();
            parser.item()
        })
    }

    /// Roll20's inner roll, `[[2d6]]`.
    pub(super) fn inner_roll(&mut self) -> Parsed {
        self.cursor.advance();
        Ok(Node::Brackets(Box::new(self.enclosed_by("]]", Self::item)?)))
    }

    /// The value of the brackets that come next, which hold only arithmetic on plain numbers.
    pub(super) fn constant(cursor: Cursor<'_>) -> Parsed<i64> {
        let mut parser = Parser::new(cursor, Grammar::Typed);
        let mut tree = match cursor.peek() {
            Some('[') => parser.inner_roll()?,
            _ => parser.enclosed(Parser::sum)?,
        };
        round_fractions(&mut tree, cursor.choices())?;
        Ok(bounds::check(&tree, true)?.0)
    }

    /// Taken for a pool of 1 and 500, `(1,500)` would be 501.
    fn eat_part_comma(&mut self) -> Parsed<bool> {
        let comma = self.cursor;
        let Some(start) = comma.after(",") else { return Ok(self.eat_comma()) };
        let mut end = start;
        end.skip_while(|next| next.is_ascii_digit());
        let follows_digit = comma.text()[..comma.position()].ends_with(char::is_numeric);
        if follows_digit && end.position() == start.position() + 3 && !start.sees_dice() {
            let message =
                "Numbers take no commas. Between the parts of a pool, put a space after it.";
            let span = comma.position()..start.position();
            return Err(DiceError::new(message).at(span.clone()).fix(comma.replacing(span, "")));
        }
        Ok(self.eat_comma())
    }

    fn selections(&mut self, is_pool: bool) -> Parsed<Vec<Selection>> {
        let mut selections = Vec::new();
        while let Some(select) = self.cursor.eat_one_of(&SELECTIONS) {
            selections.push(select(self.cursor.number()?.map_or(1, |count| count as usize)));
        }
        // That would be so many one-sided dice.
        if let Some(after) = self.cursor.after("d1").filter(|after| is_pool && !after.sees_digit())
        {
            let span = self.cursor.position()..after.position();
            let error = DiceError::new("After a bracket, dropping the lowest is written dl.");
            return Err(error.at(span.clone()).fix(after.replacing(span, "dl1")));
        }
        Ok(selections)
    }

    pub(super) fn call(&mut self, function: Function, start: usize) -> Parsed {
        let name = start..self.cursor.position();
        let (mut first, others) = self.enclosed(|parser| {
            let first = parser.item()?;
            let mut others = Vec::new();
            while matches!(function, Function::Min | Function::Max) && parser.eat_comma() {
                others.push(parser.item()?);
            }
            Ok((first, others))
        })?;
        // Of one argument these give its total. For plain dice they always have.
        if let (Function::Min | Function::Max, []) = (function, &others[..])
            && first.is_pool()
            && !matches!(first.bare(), Node::Pool(_))
        {
            let error = DiceError::new(
                "This compares totals. A pool's own dice are asked for with high and low.",
            );
            let mended = self
                .cursor
                .replacing(name.clone(), if function == Function::Max { "high" } else { "low" });
            return Err(error.at(name).fix(mended));
        }
        if let Function::Round(rounding) = function {
            put_off_rounding(&mut first, rounding)?;
        }
        Ok(Node::Call(function, Box::new(first), others))
    }
}

pub fn needs_pool() -> DiceError {
    DiceError::new("This needs a pool: dice, a repeat, a mixed pool, or a name for one of them.")
}
