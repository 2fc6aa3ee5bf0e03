//! Brackets: plain ones, mixed pools, repeats, and the functions of arithmetic.

use super::parser::{Parsed, Parser};
use crate::language::die::End::{Highest, Lowest};
use crate::language::error::DiceError;
use crate::language::modifier::Selection;
use crate::language::operator::{Function, Operator, Rounding};
use crate::language::tree::Node;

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
        let opening = self.cursor.position();
        self.deeper(|parser| {
            let (start, inside) = (parser.cursor.position(), read(parser)?);
            parser.cursor.skip_spaces();
            let cursor = parser.cursor;
            if cursor.is_at_end() {
                let error = DiceError::new("This bracket is never closed.").at(opening..start);
                return Err(error.fix(cursor.inserting(&")".repeat(parser.depth))));
            }
            if !parser.cursor.eat(")") {
                let error = DiceError::new("An operator or a closing bracket should come here.");
                return Err(error
                    .at(cursor.word_span())
                    .example("(2d6+3)*2")
                    .fix(cursor.inserting(") ")));
            }
            Ok(inside)
        })
    }

    /// What stands between two commas: a sum, a test or a repeat.
    pub(super) fn item(&mut self) -> Parsed {
        self.repeatable(Self::test)
    }

    pub(super) fn repeatable(&mut self, read: fn(&mut Self) -> Parsed) -> Parsed {
        let (start, first) = (self.cursor.after_spaces().position(), read(self)?);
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
        let (start, names) = (self.cursor.position(), self.names.len());
        let (bindings, mut parts) = self.enclosed(|parser| {
            let (bindings, mut parts) = (parser.bindings()?, vec![parser.item()?]);
            while parser.eat_part_comma()? {
                parts.push(parser.item()?);
            }
            Ok((bindings, parts))
        })?;
        self.names.truncate(names);
        let span = start..self.cursor.position();
        let selections =
            self.selections(parts.len() > 1 || matches!(parts[0], Node::Repeat { .. }))?;
        let inside = match parts.as_slice() {
            [_] if selections.is_empty() => parts.remove(0),
            [part] if !part.is_pool() => return Err(needs_pool().at(span).example("(2d6,d8)kh2")),
            _ => {
                self.has_forms = true;
                Node::Mixed(parts, selections)
            }
        };
        Ok(match inside {
            Node::Mixed(..) if bindings.is_empty() => inside,
            _ if bindings.is_empty() => Node::Brackets(Box::new(inside)),
            _ => Node::Brackets(Box::new(Node::Named(bindings, Box::new(inside)))),
        })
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
            let (first, mut others) = (parser.item()?, Vec::new());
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

/// Leaves the divisions in a function's argument for the function to round.
fn put_off_rounding(argument: &mut Node, rounding: Rounding) -> Parsed<()> {
    const DOWN: Operator = Operator::Divide(Rounding::Down);
    const LATER: Operator = Operator::Divide(Rounding::Later);

    let (mut divisions, mut out_of_reach) = (0, None);
    argument.visit_mut(&mut |node| {
        if matches!(node, Node::Choice(..) | Node::Named(..)) {
            node.visit(&mut |inner| {
                if let Node::Chain(_, steps) = inner {
                    let division = steps.iter().find(|step| step.operator == DOWN);
                    out_of_reach = out_of_reach.take().or(division.map(|step| step.span.clone()));
                }
                !matches!(inner, Node::Call(Function::Round(_), ..))
            });
        } else if let Node::Chain(_, steps) = node {
            for step in steps.iter_mut().filter(|step| step.operator == DOWN) {
                (step.operator, divisions) = (LATER, divisions + 1);
            }
        }
        node.passes_fractions()
    });
    if let Some(span) = out_of_reach {
        let message =
            "Rounding does not reach into an if or past a name. Put it around this division.";
        return Err(DiceError::new(message).at(span).example("f=8d6, if(d20 vs 13, ceil(f/2), f)"));
    }
    // Where the only division comes last, it can do the rounding and no fraction is needed.
    if let (Node::Chain(_, steps), 1) = (argument, divisions)
        && let Some(last) = steps.last_mut().filter(|last| last.operator == LATER)
    {
        last.operator = Operator::Divide(rounding);
    }
    Ok(())
}
