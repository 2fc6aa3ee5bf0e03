//! Operators, brackets, functions and labels.

use super::{Parser, after_times, comment};
use crate::dice::cursor::Cursor;
use crate::dice::error::DiceError;
use crate::dice::limits::MAX_BRACKET_DEPTH;
use crate::dice::tree::{Count, Function, Node, Operator, Rounding, Step};
use crate::words::closest;

type Parsed = Result<Node, DiceError>;

impl<'a> Parser<'a> {
    pub(super) fn sum(&mut self) -> Parsed {
        self.chain(Self::product, |cursor, _| {
            cursor.eat_one_of(&[("+", Operator::Add), ("-", Operator::Subtract)])
        })
    }

    fn product(&mut self) -> Parsed {
        self.chain(Self::signed, |cursor, rounding| {
            if let Some(after) = after_times(*cursor) {
                *cursor = after;
                return Some(Operator::Multiply);
            }
            cursor.eat_one_of(&[("*", Operator::Multiply), ("/", Operator::Divide(rounding))])
        })
    }

    fn chain(
        &mut self,
        operand: fn(&mut Self) -> Parsed,
        operator: fn(&mut Cursor<'a>, Rounding) -> Option<Operator>,
    ) -> Parsed {
        let first = operand(self)?;
        let mut steps = Vec::new();
        loop {
            let mut ahead = self.cursor.after_spaces();
            let start = ahead.position();
            let Some(operator) = operator(&mut ahead, self.rounding) else { break };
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

    fn term(&mut self) -> Parsed {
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
            let (inner, _) = self.bracketed(None)?;
            let brackets = Node::Brackets(Box::new(inner));
            return if self.sees_die() {
                self.pool(Count::Rolled(Box::new(brackets)), start)
            } else {
                Ok(brackets)
            };
        }
        if self.sees_die() {
            return self.pool(Count::Fixed(1), start);
        }
        let mut ahead = self.cursor;
        match ahead.eat_one_of(&Function::NAMED) {
            Some(function) if ahead.after_spaces().peek() == Some('(') => {
                self.cursor = ahead.after_spaces();
                let (first, others) = self.bracketed(Some(function))?;
                Ok(Node::Call(function, Box::new(first), others))
            }
            _ => Err(self.no_term()),
        }
    }

    /// Reads brackets and what is in them, which is a list only for `min` and `max`.
    fn bracketed(&mut self, function: Option<Function>) -> Result<(Node, Vec<Node>), DiceError> {
        let opening = self.cursor;
        self.cursor.advance();
        let opening_span = opening.position()..self.cursor.position();
        self.depth += 1;
        if self.depth > MAX_BRACKET_DEPTH {
            let depth = self.depth + self.cursor.rest().chars().take_while(|&it| it == '(').count();
            return Err(
                DiceError::limit("brackets deep", MAX_BRACKET_DEPTH, depth).at(opening_span)
            );
        }
        let outer_rounding = self.rounding;
        self.rounding = match function {
            Some(Function::Round(rounding)) => rounding,
            _ => Rounding::Down,
        };
        let (first, mut others) = (self.sum()?, Vec::new());
        self.cursor.skip_spaces();
        while matches!(function, Some(Function::Min | Function::Max)) && self.cursor.eat(",") {
            others.push(self.sum()?);
            self.cursor.skip_spaces();
        }
        if self.cursor.is_at_end() {
            let error = DiceError::new("This bracket is never closed.").at(opening_span);
            return Err(error.fix(self.cursor.inserting(&")".repeat(self.depth))));
        }
        if !self.cursor.eat(")") {
            let error = DiceError::new("An operator or a closing bracket should come here.");
            let error = error.at(self.cursor.word_span()).example("(2d6+3)*2");
            return Err(error.fix(self.cursor.inserting(") ")));
        }
        (self.depth, self.rounding) = (self.depth - 1, outer_rounding);
        Ok((first, others))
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
        let functions = Function::NAMED.map(|(name, _)| name);
        match closest(&cursor.text()[span.clone()], functions) {
            Some(name) if word.peek() == Some('(') => error.fix(cursor.replacing(span, name)),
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
