//! Operators, terms and labels.

use super::advice;
use super::rounding::round_fractions;
use super::state::{Lowered, Lowerer};
use crate::dice::syntax::die::End;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::limits::MAX_BRACKET_DEPTH;
use crate::dice::syntax::loops;
use crate::dice::syntax::modifier::{Modifier, Selection};
use crate::dice::syntax::operator::{Operator, Rounding};
use crate::dice::syntax::surface::part::{Dice, Kind, Part, Shape};
use crate::dice::syntax::surface::printer::tidied;
use crate::dice::syntax::tree::{Count, Node, Step};

impl Lowerer<'_> {
    pub(super) fn sum(&mut self) -> Lowered {
        loop {
            let sum = if self.choices().is_left_to_right {
                self.chain(Self::signed, |operator| is_adding(operator) || is_multiplying(operator))
            } else {
                self.chain(|lowerer| lowerer.chain(Self::signed, is_multiplying), is_adding)
            }?;
            match self.trailing_modifiers(&sum)? {
                None => return self.check_terms(&sum).map(|()| sum),
                modified => self.first_term = modified,
            }
        }
    }

    /// Refuses sums whose last modifier looks as if it were meant for all of their dice.
    fn check_terms(&self, sum: &Node) -> Lowered<()> {
        let Node::Chain(first, steps) = sum else { return Ok(()) };
        let terms = [&**first].into_iter().chain(steps.iter().map(|step| &step.operand));
        let pools =
            terms.filter_map(|term| if let Node::Pool(pool) = term { Some(&**pool) } else { None });
        let count = pools.clone().count();
        let (Some(first), Some(last), 2..) =
            (pools.clone().next(), pools.clone().next_back(), count)
        else {
            return Ok(());
        };
        let error = |message| DiceError::new(message).at(last.span.clone());
        let counted = pools.clone().filter(|pool| pool.scoring.counts()).count();
        if self.choices().is_left_to_right && (1..count).contains(&counted) {
            let message = "This adds a count of successes to a sum of dice. Give every pool a target, or put one in brackets.";
            return Err(error(message).example("4d6 t4 + 2d8 t4"));
        }
        let ([Modifier::Select(selection)], Count::Fixed(dice), false) =
            (&last.modifiers[..], &last.count, last.may_be_idle)
        else {
            return Ok(());
        };
        let between = first.span.end..last.span.end;
        if let Selection::DropSpares(_, spares) = selection
            && first.is_one_d20()
            && first.modifiers.is_empty()
            && *dice == *spares as i64 + 1
            && let Some((others, edge)) = self.text[between.clone()].rsplit_once(' ')
            && edge.get(1..).is_some_and(|rest| rest.starts_with(['d', 'D', 'i', 'I']))
        {
            return Err(error(
                "This goes to the last die alone. For the d20, put it straight after that.",
            )
            .answer("On the d20", self.replacing(between.clone(), &format!(" {edge}{others}")))
            .answer("On the last die", self.replacing(between, &format!("{others}{edge}"))));
        }
        if let Selection::Keep(end, kept) = selection
            && (*kept as i64 > *dice || *dice == 1)
            && count == steps.len() + 1
            && steps.iter().all(|step| step.operator == Operator::Add)
        {
            let others =
                pools.take(count - 1).map(|pool| format!("{},", &self.text[pool.span.clone()]));
            let side = if *end == End::Highest { 'h' } else { 'l' };
            let pool = format!("({}{dice}{})k{side}{kept}", String::from_iter(others), last.die);
            return Err(error(
                "This keeps from the last dice alone. To keep among them all, make one pool.",
            )
            .fix(self.replacing(first.span.start..last.span.end, &pool)));
        }
        Ok(())
    }

    /// Rounds what the dialect's divisions or a decimal have left as fractions.
    pub(super) fn round(&self, tree: &mut Node) -> Lowered<()> {
        let may_have_any = self.has_decimals || self.choices().division == Rounding::Later;
        if may_have_any { round_fractions(tree, self.choices()) } else { Ok(()) }
    }

    /// Operands with the operators that are `wanted` between them.
    pub(super) fn chain(
        &mut self,
        operand: impl Fn(&mut Self) -> Lowered,
        wanted: impl Fn(Operator) -> bool,
    ) -> Lowered {
        let mut first = operand(self)?;
        let mut steps = Vec::<Step>::new();
        let mut depth = self.depth;
        while let Some(&Kind::Operator(written)) = self.peek()
            && wanted(written)
        {
            let start = self.next_span().start;
            self.advance();
            let operator = match written {
                Operator::Divide(Rounding::Down) => Operator::Divide(self.choices().division),
                Operator::Remainder(_) => Operator::Remainder(self.choices().remainder),
                _ => written,
            };
            // Brackets show the order where it is not the usual one, and set a remainder apart.
            let starts_anew = |last: &Step| {
                is_adding(last.operator) && !is_adding(operator)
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
            steps.push(Step { operator, operand, span: start..self.end });
        }
        Ok(if steps.is_empty() { first } else { Node::Chain(Box::new(first), steps) })
    }

    fn signed(&mut self) -> Lowered {
        let mut is_negative = false;
        let term = match self.first_term.take() {
            Some(term) => term,
            None => {
                while let Some(sign) = self.rest.first().filter(|part| part.is_sign()) {
                    is_negative ^= sign.kind == Kind::Operator(Operator::Subtract);
                    self.advance();
                }
                self.term()?
            }
        };
        let mut term = self.labelled(term);
        if self.eat(&Kind::Operator(Operator::Power)) {
            let start = self.next_span().start;
            let is_negative = self.eat(&Kind::Operator(Operator::Subtract));
            let power =
                if is_negative { Node::Negate(Box::new(self.term()?)) } else { self.term()? };
            term = self.labelled(Node::Brackets(Box::new(term.then(
                Operator::Power,
                power,
                start..self.end,
            ))));
        }
        Ok(if is_negative { Node::Negate(Box::new(term)) } else { term })
    }

    fn term(&mut self) -> Lowered {
        let span = self.next_span();
        let node = match self.peek() {
            Some(Kind::Dice(dice)) => {
                return self.pool(Count::Fixed(dice.count.unwrap_or(1)), *dice, span.start);
            }
            Some(Kind::Group(group)) => {
                let inside = match group.shape {
                    Shape::Curly => return self.group(group),
                    Shape::Form(form) => return self.form(group, form),
                    Shape::Round => self.brackets(group)?,
                    Shape::Square => Node::Brackets(Box::new(self.enclosed(group, Self::item)?)),
                    Shape::Call(function) => self.call(group, function)?,
                };
                return match self.touching().map(|next| &next.kind) {
                    Some(Kind::Dice(dice @ Dice { count: None, .. })) => {
                        self.pool(Count::Rolled(inside), *dice, span.start)
                    }
                    _ => Ok(inside),
                };
            }
            Some(&Kind::Number(number)) => Node::Number(number),
            Some(&Kind::Decimal(top, bottom)) => {
                self.has_decimals = true;
                let division = Node::Number(top).then(
                    Operator::Divide(Rounding::Later),
                    Node::Number(bottom),
                    span,
                );
                Node::Brackets(Box::new(division))
            }
            Some(Kind::Bound(word))
                if let Some((word, is_pool)) = self.names.iter().rfind(|name| name.0 == *word) =>
            {
                Node::Name { word: word.clone(), is_pool: *is_pool }
            }
            Some(Kind::Bound(word)) if self.late_names.iter().any(|late| late == word) => {
                let message = format!(
                    "{word} is first given after a then, so the loop may end before it has a value. Give it one before the loop."
                );
                return Err(DiceError::new(message).at(span).example(loops::EXAMPLE));
            }
            _ => return Err(advice::no_term(self.rest, self.text, self.end, &self.names)),
        };
        self.advance();
        Ok(node)
    }

    /// Reads the labels and keywords after a term. Roll20's `&{tracker}` is passed over.
    fn labelled(&mut self, mut term: Node) -> Node {
        let mut labels = 0;
        self.keywords();
        while let Some(Part { kind: Kind::Label, text, .. }) = self.rest.first() {
            let inside =
                text.get(text.ceil_char_boundary(1)..text.floor_char_boundary(text.len() - 1));
            // Each makes the tree deeper, and Foundry writes no more than two.
            if let Some(label) =
                inside.filter(|_| labels < 2 && !text.starts_with('&')).and_then(tidied)
            {
                term = Node::Labelled(Box::new(term), label);
                labels += 1;
            }
            self.advance();
            self.keywords();
        }
        term
    }
}

fn is_adding(operator: Operator) -> bool {
    matches!(operator, Operator::Add | Operator::Subtract)
}

fn is_multiplying(operator: Operator) -> bool {
    matches!(operator, Operator::Multiply | Operator::Divide(_) | Operator::Remainder(_))
}
