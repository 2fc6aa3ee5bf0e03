//! Operators, terms and labels.

use super::grammar::Grammar;
use super::parser::{Parsed, Parser};
use super::rounding::round_fractions;
use super::signs::{FORMS, form_at, starts_borrowed};
use super::{after_times, comment};
use crate::base::words::closest;
use crate::dice::eval::fraction::Fraction;
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::die::End;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::limits::MAX_BRACKET_DEPTH;
use crate::dice::syntax::modifier::{Modifier, Selection};
use crate::dice::syntax::operator::{Function, Operator, Rounding};
use crate::dice::syntax::tree::{Count, Node, Step};

impl<'a> Parser<'a> {
    pub(super) fn sum(&mut self) -> Parsed {
        loop {
            let sum = if self.cursor.choices().is_left_to_right {
                self.chain(Self::signed, |_, cursor| adding(cursor).or_else(|| multiplying(cursor)))
            } else {
                self.chain(Self::product, |_, cursor| adding(cursor))
            }?;
            match self.trailing_modifiers(&sum)? {
                None => return self.check_terms(&sum).map(|()| sum),
                modified => self.first_term = modified,
            }
        }
    }

    fn product(&mut self) -> Parsed {
        self.chain(Self::signed, |_, cursor| multiplying(cursor))
    }

    /// Refuses sums whose last modifier looks as if it were meant for all of their dice.
    fn check_terms(&self, sum: &Node) -> Parsed<()> {
        let Node::Chain(first, steps) = sum else { return Ok(()) };
        let terms = [&**first].into_iter().chain(steps.iter().map(|step| &step.operand));
        let pools =
            terms.filter_map(|term| if let Node::Pool(it) = term { Some(&**it) } else { None });
        let (count, Some(last)) = (pools.clone().count(), pools.clone().next_back()) else {
            return Ok(());
        };
        let counted = pools.clone().filter(|pool| pool.scoring.counts()).count();
        if self.cursor.choices().is_left_to_right && (1..count).contains(&counted) {
            let message = "This adds a count of successes to a sum of dice. Give every pool a target, or put one in brackets.";
            return Err(DiceError::new(message).at(last.span.clone()).example("4d6 t4 + 2d8 t4"));
        }
        if let ([Modifier::Select(Selection::DropSpares(_, spares))], Some(d20)) =
            (&last.modifiers[..], pools.clone().next())
            && count > 1
            && d20.is_one_d20()
            && d20.modifiers.is_empty()
            && !last.may_be_idle
            && last.count == Count::Fixed(*spares as i64 + 1)
            && let Some((dice, edge)) =
                self.cursor.text()[d20.span.end..last.span.end].rsplit_once(' ')
            && edge.starts_with(['a', 'A', 'd', 'D'])
            && !Cursor::new(edge).sees_dice()
        {
            let mended =
                self.cursor.replacing(d20.span.end..last.span.end, &format!(" {edge}{dice}"));
            let error = DiceError::new(
                "This goes to the last die alone. For the d20, put it straight after that.",
            );
            return Err(error.at(last.span.clone()).fix(mended));
        }
        if let ([Modifier::Select(Selection::Keep(end, kept))], Count::Fixed(dice)) =
            (&last.modifiers[..], &last.count)
            && (*kept as i64 > *dice || *dice == 1)
            && count == steps.len() + 1
            && count > 1
            && steps.iter().all(|step| step.operator == Operator::Add)
            && self.grammar == Grammar::Typed
            && !last.may_be_idle
        {
            let text = self.cursor.text();
            let start = pools.clone().next().map_or(0, |it| it.span.start);
            let others = pools.take(count - 1).map(|it| format!("{},", &text[it.span.clone()]));
            let side = if *end == End::Highest { 'h' } else { 'l' };
            let pool = format!("({}{dice}{})k{side}{kept}", String::from_iter(others), last.die);
            let error = DiceError::new(
                "This keeps from the last dice alone. To keep among them all, make one pool.",
            );
            return Err(error
                .at(last.span.clone())
                .fix(self.cursor.replacing(start..last.span.end, &pool)));
        }
        Ok(())
    }

    /// Rounds what the dialect's divisions or a decimal have left as fractions.
    pub(super) fn round(&self, tree: &mut Node) -> Parsed<()> {
        let choices = self.cursor.choices();
        let may_have_any = self.is_borrowed || choices.division == Rounding::Later;
        if may_have_any { round_fractions(tree, choices) } else { Ok(()) }
    }

    pub(super) fn chain(
        &mut self,
        operand: fn(&mut Self) -> Parsed,
        operator: fn(&Self, &mut Cursor<'a>) -> Option<Operator>,
    ) -> Parsed {
        let mut first = operand(self)?;
        let mut steps = Vec::<Step>::new();
        let mut depth = self.depth;
        loop {
            let mut ahead = self.cursor.after_spaces();
            let start = ahead.position();
            let Some(operator) = operator(self, &mut ahead) else { break };
            self.cursor = ahead;
            self.is_borrowed |=
                operator.needs_wholes() || operator == Operator::Divide(Rounding::Floor);
            // Brackets show the order where it is not the usual one, and set a remainder apart.
            let is_sum = |it| matches!(it, Operator::Add | Operator::Subtract);
            let starts_anew = |last: &Step| {
                is_sum(last.operator) && !is_sum(operator)
                    || last.operator.needs_wholes()
                    || operator.needs_wholes()
            };
            if steps.last().is_some_and(starts_anew) {
                depth += 1;
                if depth > MAX_BRACKET_DEPTH {
                    return Err(DiceError::limit("brackets deep", MAX_BRACKET_DEPTH, depth));
                }
                first = Node::Brackets(Box::new(Node::Chain(
                    Box::new(first),
                    std::mem::take(&mut steps),
                )));
            }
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
        let mut term = self.labelled(term)?;
        if self.cursor.peek() == Some('[') && matches!(term, Node::Labelled(..)) {
            term = self.labelled(term)?;
        }
        if let Some(after) = self.cursor.after_spaces().after("**") {
            let start = std::mem::replace(&mut self.cursor, after.after_spaces()).position();
            let is_negative = self.cursor.eat("-");
            let power =
                if is_negative { Node::Negate(Box::new(self.term()?)) } else { self.term()? };
            self.is_borrowed = true;
            term = Node::Brackets(Box::new(term.then(
                Operator::Power,
                power,
                start..self.cursor.position(),
            )));
        }
        self.skip_options();
        self.keywords();
        Ok(if is_negative { Node::Negate(Box::new(term)) } else { term })
    }

    pub(super) fn term(&mut self) -> Parsed {
        let start = self.cursor.position();
        if let Some(decimal) = self.decimal()? {
            return Ok(decimal);
        }
        if let Some(number) = self.cursor.number()? {
            // German has W for a die.
            let is_german = self.cursor.after("w").is_some_and(|sides| sides.sees_digit());
            self.is_borrowed |= is_german;
            return if self.sees_die() || is_german {
                self.pool(Count::Fixed(number), start)
            } else {
                Ok(Node::Number(number))
            };
        }
        let is_borrowed = starts_borrowed(self.cursor);
        if is_borrowed || self.cursor.peek() == Some('(') {
            self.is_borrowed |= is_borrowed;
            let brackets = match self.cursor.peek() {
                Some('{') => return self.group(),
                Some('[') => self.inner_roll()?,
                _ => self.brackets()?,
            };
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
            let call = self.call(function, start)?;
            self.is_borrowed |= self.sees_die();
            return if self.sees_die() { self.pool(Count::Rolled(call), start) } else { Ok(call) };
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

    /// Reads the likes of `1.5`, as the division that it stands for.
    fn decimal(&mut self) -> Parsed<Option<Node>> {
        let start = self.cursor;
        let mut point = self.cursor;
        let whole = point.number()?.unwrap_or(0);
        let Some(mut end) = point.after(".").filter(Cursor::sees_digit) else { return Ok(None) };
        let mut value = Fraction::from(i128::from(whole));
        let mut place = Fraction::from(1);
        while let Some(digit) =
            end.peek().and_then(|next| next.to_digit(10)).filter(|_| *place.denom() < 1 << 56)
        {
            place /= 10;
            value += place * i128::from(digit);
            end.advance();
        }
        let span = start.position()..end.position();
        let [top, bottom] =
            [value.numer(), value.denom()].map(|&it| i64::try_from(it).ok().map(Node::Number));
        let (top, bottom) = top
            .zip(bottom)
            .filter(|_| !end.sees_digit())
            .ok_or_else(|| DiceError::overflow().at(span.clone()))?;
        (self.cursor, self.is_borrowed) = (end, true);
        Ok(Some(Node::Brackets(Box::new(top.then(
            Operator::Divide(Rounding::Later),
            bottom,
            span,
        )))))
    }

    /// Passes over Roll20's `&{tracker}`, which leaves the total alone.
    fn skip_options(&mut self) {
        while let Some(mut end) =
            self.cursor.after_spaces().after("&{").filter(|_| self.grammar == Grammar::Typed)
        {
            end.skip_while(|next| next != '}');
            let Some(end) = end.after("}") else { return };
            self.cursor = end;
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
        let cursor = self.cursor;
        let mut word = self.cursor;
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

fn adding(cursor: &mut Cursor<'_>) -> Option<Operator> {
    cursor.eat_one_of(&[("+", Operator::Add), ("-", Operator::Subtract)])
}

fn multiplying(cursor: &mut Cursor<'_>) -> Option<Operator> {
    if let Some(after) = after_times(*cursor) {
        *cursor = after;
        return Some(Operator::Multiply);
    }
    let choices = cursor.choices();
    cursor.eat_one_of(&[
        ("*", Operator::Multiply),
        ("//", Operator::Divide(Rounding::Floor)),
        ("/", Operator::Divide(choices.division)),
        ("%", Operator::Remainder(choices.remainder)),
    ])
}

/// Mends `attack d20+5`, and another bot's `/r d20+5`.
fn dice_first(mut cursor: Cursor<'_>) -> Option<String> {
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
