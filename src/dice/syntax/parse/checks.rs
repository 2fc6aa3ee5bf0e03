//! Comparisons, `and` and `or`.

use super::parser::{Parsed, Parser};
use super::signs::check_sign;
use crate::dice::syntax::condition::Comparison;
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::operator::Operator;
use crate::dice::syntax::tree::Node;

impl<'a> Parser<'a> {
    pub(super) fn test(&mut self) -> Parsed {
        let test =
            self.chain(Self::both, |it, cursor| it.joint(cursor, "or").then_some(Operator::Or))?;
        self.joined(test)
    }

    fn both(&mut self) -> Parsed {
        let test =
            self.chain(Self::check, |it, cursor| it.joint(cursor, "and").then_some(Operator::And))?;
        self.joined(test)
    }

    /// After plain notation, these words start a comment.
    fn joint(&self, cursor: &mut Cursor<'a>, word: &str) -> bool {
        self.takes_no_comment() && cursor.eat_word(word)
    }

    fn takes_no_comment(&self) -> bool {
        self.has_forms || self.depth > 0
    }

    fn joined(&mut self, test: Node) -> Parsed {
        if let Node::Chain(first, steps) = &test
            && matches!(steps.first().map(|it| it.operator), Some(Operator::And | Operator::Or))
        {
            (self.has_forms, self.sum_end) = (true, self.cursor.position());
            let mut sides = steps.iter().map(|step| &step.operand).chain([&**first]);
            if sides.clone().any(|side| matches!(side, Node::Number(2..))) {
                self.hint = Some(
                    "A number by itself always holds. Repeat the comparison, as in a=19 or a=20.",
                );
            }
            sides.try_for_each(|side| self.check_is_no_count(side))?;
        }
        Ok(test)
    }

    /// Refuses `2d6>4` where a test is wanted.
    pub(super) fn check_is_no_count(&self, test: &Node) -> Parsed<()> {
        let Node::Pool(pool) = test.bare() else { return Ok(()) };
        let Some(sign) = pool.counting_sign.clone() else { return Ok(()) };
        let text = self.cursor.text();
        let dice = &text[pool.span.start..sign.start];
        let rest = &text[sign.end..pool.span.end];
        let spaced = format!("{dice} {} {}", &text[sign], rest.trim_start());
        let message = format!(
            "Touching the dice, this counts them. To test their total write {spaced}, and to ask \
             whether any die does write count({}) > 0.",
            &text[pool.span.clone()]
        );
        let mended = self.cursor.replacing(pool.span.clone(), &spaced);
        Err(DiceError::new(message).at(pool.span.clone()).fix(mended))
    }

    fn check(&mut self) -> Parsed {
        let sum = self.sum()?;
        let sum_end = self.cursor.position();
        self.sum_end = sum_end;
        let start = self.cursor.after_spaces();
        let Some(comparison) = self.comparison()? else { return Ok(sum) };
        if matches!(&sum, Node::Attack(it) if it.target.is_none())
            && start.sees(char::is_alphabetic)
        {
            let error = DiceError::new("An attack's target goes inside its brackets.");
            return Err(error.at(start.word_span()).example("attack(d20+7 vs 15, d8+4)"));
        }
        let operand = self.sum().map_err(|error| error.or_example("d20+5 >= 15"))?;
        let is_pool =
            matches!(&sum, Node::Pool(pool) if sum.is_pool() && pool.dice_kept() != Some(1));
        if is_pool && !start.follows_space() && matches!(operand, Node::Name { .. }) {
            self.hint =
                Some("That compares the total. To count the dice, write count(…) around it.");
        }
        self.has_forms |= self.depth > 0 || operand.has_dice();
        let span = start.position()..self.cursor.position();
        let next = self.cursor.after_spaces();
        if self.has_forms && self.comparison()?.is_some() {
            let message = "A test has one comparison. Name the dice, and join two tests with and.";
            return Err(DiceError::new(message)
                .at(next.word_span())
                .example("a=d6, 1 < a and a < 5"));
        }
        self.sum_end = sum_end;
        self.hint = self.hint.or(doubt(&sum, comparison, &operand));
        let check = sum.then(Operator::Compare(comparison), operand, span);
        let is_number = start.choices().checks_are_numbers && !start.sees(char::is_alphabetic);
        Ok(if is_number && self.depth == 0 { Node::Brackets(Box::new(check)) } else { check })
    }

    /// Reads a sign, or `vs` with its filler.
    pub(super) fn comparison(&mut self) -> Parsed<Option<Comparison>> {
        let start = self.cursor.after_spaces();
        if start.peek().is_none_or(|next| matches!(next, ',' | ')')) {
            return Ok(None);
        }
        if let Some(after) = start.after("!=").or(start.after("≠")) {
            (self.cursor, self.is_borrowed) = (after.after_spaces(), true);
            return Ok(Some(Comparison::Unequal));
        }
        if let Some(after) = start.after(">>").or(start.after("<<")) {
            let error = DiceError::new("This counts dice, so it follows one pool of them.");
            return Err(error
                .at(start.position()..after.position())
                .example("count((2d6,d8) >= 5)"));
        }
        let mut ahead = start;
        for word in ["vs", "dc", "ac"] {
            let has_begun = ahead.position() > start.position();
            let is_filler = if has_begun { self.name_at(ahead).is_none() } else { word != "ac" };
            if is_filler && ahead.eat_word(word) {
                ahead.eat(".");
                ahead.skip_spaces();
            }
        }
        let has_words = ahead.position() > start.position();
        let comparison =
            if has_words && (self.takes_no_comment() || self.after_form(ahead).is_some()) {
                Comparison::AtLeast
            } else {
                ahead = start;
                let Some(comparison) = check_sign(&mut ahead) else { return Ok(None) };
                comparison
            };
        self.cursor = ahead.after_spaces();
        Ok(Some(comparison))
    }
}

/// A face of the dice that their total always or never meets was probably meant to count them.
fn doubt(sum: &Node, comparison: Comparison, target: &Node) -> Option<&'static str> {
    let (Node::Pool(pool), &Node::Number(number)) = (sum, target) else { return None };
    let dice =
        pool.dice_kept().filter(|&it| it > 1 && pool.is_sum() && pool.die.has_face(number))?;
    (pool.die.lowest().checked_mul(dice as i64)? > number && comparison != Comparison::Equal).then_some(
        "That tests the total, so it always ends the same way. To count the dice, write t for that or more, or tl for that or less.",
    )
}
