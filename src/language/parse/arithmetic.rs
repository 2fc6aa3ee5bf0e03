//! Operators, terms and labels.

use super::parser::{Parsed, Parser};
use super::signs::{FORMS, form_at};
use super::{after_times, comment};
use crate::language::cursor::Cursor;
use crate::language::error::DiceError;
use crate::language::operator::{Function, Operator, Rounding};
use crate::language::tree::{Count, Node, Step};
use crate::words::closest;

impl<'a> Parser<'a> {
    pub(super) fn sum(&mut self) -> Parsed {
        self.chain(Self::product, |_, cursor| {
            cursor.eat_one_of(&[("+", Operator::Add), ("-", Operator::Subtract)])
        })
    }

    fn product(&mut self) -> Parsed {
        self.chain(Self::signed, |_, cursor| {
            if let Some(after) = after_times(*cursor) {
                *cursor = after;
                return Some(Operator::Multiply);
            }
            cursor.eat_one_of(&[("*", Operator::Multiply), ("/", Operator::Divide(Rounding::Down))])
        })
    }

    pub(super) fn chain(
        &mut self,
        operand: fn(&mut Self) -> Parsed,
        operator: fn(&Self, &mut Cursor<'a>) -> Option<Operator>,
    ) -> Parsed {
        let first = operand(self)?;
        let mut steps = Vec::new();
        loop {
            let mut ahead = self.cursor.after_spaces();
            let start = ahead.position();
            let Some(operator) = operator(self, &mut ahead) else { break };
            self.cursor = ahead;
            let operand = operand(self)?;
            steps.push(Step { operator, operand, span: start..self.cursor.position() });
        }
        Ok(if steps.is_empty() { first } else { Node::Chain(Box::new(first), steps) })
    }

    fn signed(&mut self) -> Parsed {
        let mut is_negative = false;
        let term = match self.first_term.take() {
            Some(term) => term,
            None => {
                self.cursor.skip_spaces();
                while let Some(flips) = self.cursor.eat_one_of(&[("-", true), ("+", false)]) {
                    is_negative ^= flips;
                    self.cursor.skip_spaces();
                }
                self.term()?
            }
        };
        let term = self.labelled(term)?;
        self.keywords();
        Ok(if is_negative { Node::Negate(Box::new(term)) } else { term })
    }

    pub(super) fn term(&mut self) -> Parsed {
        let start = self.cursor.position();
        if let Some(number) = self.cursor.number()? {
            if self.cursor.after(".").is_some_and(|after| after.sees_digit()) {
                let message = "Only whole numbers work here. For a fraction, multiply and divide.";
                let span = start..self.cursor.word_span().end;
                return Err(DiceError::new(message).at(span).example("2d6*3/2"));
            }
            return if self.sees_die() {
                self.pool(Count::Fixed(number), start)
            } else {
                Ok(Node::Number(number))
            };
        }
        if self.cursor.peek() == Some('(') {
            let brackets = self.brackets()?;
            return if self.sees_die() {
                self.pool(Count::Rolled(brackets), start)
            } else {
                Ok(brackets)
            };
        }
        if let Some((form, bracket)) = form_at(self.cursor) {
            self.cursor = bracket;
            return self.form(form, start);
        }
        let mut ahead = self.cursor;
        if let Some(function) =
            ahead.eat_one_of(&Function::NAMED).filter(|_| ahead.after_spaces().peek() == Some('('))
        {
            self.cursor = ahead.after_spaces();
            return self.call(function, start);
        }
        match self.name_at(self.cursor) {
            Some((name, after)) => {
                self.cursor = after;
                Ok(name)
            }
            None if self.sees_die() => self.pool(Count::Fixed(1), start),
            None => Err(self.no_term()),
        }
    }

    fn labelled(&mut self, term: Node) -> Parsed {
        let opening = self.cursor.after_spaces();
        let Some(mut ahead) = opening.after("[") else { return Ok(term) };
        let start = ahead.position();
        ahead.skip_while(|next| next != ']');
        let label = comment::tidied(&ahead.text()[start..ahead.position()]);
        if !ahead.eat("]") {
            let error = DiceError::new("This label is never closed.").at(opening.position()..start);
            return Err(error.fix(ahead.inserting("]")).example("2d6[fire]"));
        }
        // A pasted link, `[text](address)`, is a comment.
        if opening.follows_space() && ahead.peek() == Some('(') {
            return Ok(term);
        }
        self.cursor = ahead;
        Ok(match label {
            Some(label) => Node::Labelled(Box::new(term), label),
            None => term,
        })
    }

    fn no_term(&self) -> DiceError {
        let (cursor, mut word) = (self.cursor, self.cursor);
        word.skip_while(char::is_alphanumeric);
        let span = cursor.position()..word.position();
        let before = cursor.text()[..span.start].trim_end_matches(|it: char| {
            !it.is_alphanumeric() && !matches!(it, ')' | ']' | '%' | '!')
        });
        if cursor.is_at_end() {
            let error = DiceError::new("A number or dice should come here, but the roll ends.");
            return error.at(span).fix(before.to_owned());
        }
        if let Some(error) = self.unknown_name() {
            return error;
        }
        if let Some(mended) =
            dice_first(cursor).filter(|_| before.is_empty() && word.peek() != Some('('))
        {
            let error = DiceError::new("A roll starts with its dice, or with a macro's name.");
            return error.at(if span.is_empty() { cursor.word_span() } else { span }).fix(mended);
        }
        if span.is_empty() {
            let error = DiceError::new("A number or dice should come here.").at(cursor.word_span());
            return error.fix(format!("{before}{}", cursor.rest()));
        }
        let error =
            DiceError::new("This is not dice, a number, or a name that I know.").at(span.clone());
        let functions = Function::NAMED.map(|it| it.0).into_iter().chain(FORMS.map(|it| it.0));
        match closest(&cursor.text()[span.clone()], functions) {
            Some(name) if word.peek() == Some('(') => error.fix(cursor.replacing(span, name)),
            Some(_) if word.after_spaces().peek() == Some('(') => {
                let error = error.adding("A function's bracket touches its name.");
                error.fix(cursor.replacing(span.end..word.after_spaces().position(), ""))
            }
            _ if before.is_empty() => error.fix(format!("d20 # {}", cursor.rest())),
            _ => error.fix(format!("{before} # {}", cursor.rest())),
        }
    }
}

/// Mends `attack d20+5`, and another bot's `/r d20+5` or `[[d20+5]]`.
fn dice_first(mut cursor: Cursor<'_>) -> Option<String> {
    if let Some(inline) = cursor.after("[[") {
        return Some(inline.rest().replacen("]]", "", 1));
    }
    cursor.skip_while(|next| matches!(next, '/' | '!'));
    if cursor.eat_word("roll") || cursor.eat_word("r") {
        return Some(cursor.rest().to_owned());
    }
    let words = cursor;
    while !(cursor.follows_space() && cursor.sees_dice()) {
        cursor.peek()?;
        cursor.advance();
    }
    Some(format!("{} # {}", cursor.rest(), &words.text()[words.position()..cursor.position()]))
}
