//! Modifiers that stand apart from their dice, after a space or after arithmetic.

use super::draft::Draft;
use super::grammar::Grammar;
use super::keywords::Keyword;
use super::modifiers::{Signs, read_run};
use super::parser::{Parsed, Parser};
use super::signs::{after_times, check_sign, constant_end};
use crate::dice::eval::fraction::{self, Operation};
use crate::dice::syntax::condition::{Comparison, Condition};
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::dialect::{Dialect, Spacing};
use crate::dice::syntax::die::Die;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::limits::MAX_MODIFIER_NUMBER;
use crate::dice::syntax::modifier::Modifier;
use crate::dice::syntax::operator::Operator;
use crate::dice::syntax::tree::{Count, Node, Pool, Step};
use crate::dice::syntax::trigger::Trigger;

/// Whether the word that comes next is modifiers from end to end, in any dialect.
pub fn is_modifier_somewhere(start: Cursor<'_>) -> bool {
    Dialect::ALL.into_iter().any(|dialect| {
        let mut end = start;
        let pool = Pool::plain(Count::Fixed(100), Die::Sides(100));
        end.dialect = dialect;
        read_run(&mut end, &mut Draft::new(pool, dialect.choices()), Signs::NeverCount).is_ok()
            && end.position() > start.position()
            && opens_with_one_spelling(start, dialect)
            && ends_word(end)
    })
}

/// Several spellings in a row with no number between them are a word, as in `fire2`.
fn opens_with_one_spelling(mut word: Cursor<'_>, dialect: Dialect) -> bool {
    word.dialect = dialect;
    word.meaning().is_some() && !word.sees(char::is_alphabetic)
}

/// Whether this is the end, a space, or an operator before its number or dice.
fn ends_word(end: Cursor<'_>) -> bool {
    let mut operand = end;
    operand.advance();
    operand.skip_spaces();
    !end.sees(|next| !" #),".contains(next))
        || end.sees(|next| "+-*/".contains(next)) && (operand.sees_digit() || operand.sees_dice())
}

impl<'a> Parser<'a> {
    /// Reads as many of the next words as are modifiers.
    pub(super) fn spaced_modifiers(&mut self, draft: &mut Draft) -> Parsed<()> {
        while let Some(after) = self.spaced_word(draft)? {
            self.cursor = after;
        }
        Ok(())
    }

    pub(super) fn signs(&self, otherwise: Signs) -> Signs {
        if self.tally_depth == Some(self.depth) { Signs::NeverCount } else { otherwise }
    }

    /// The next word is modifiers if it has a number and all of it parses, or is one of a few.
    fn spaced_word(&self, draft: &mut Draft) -> Parsed<Option<Cursor<'a>>> {
        let start = self.cursor.after_spaces();
        let spacing = self.cursor.choices().spacing;
        if start.position() == self.cursor.position() {
            return Ok(None);
        }
        let mut word = start;
        word.skip_while(|next| next.is_alphabetic() || "!<>=≤≥".contains(next));
        let is_sign = start.after(">>").or(start.after("<<")).is_some();
        let is_keep = ["kh", "kl"].iter().any(|keep| { start }.eat_word(keep));
        let is_lone = is_lone_modifier(start, word, draft);
        let is_computed = !start.sees(|it| it == '!')
            && word.position() > start.position()
            && constant_end(word).is_some();
        let has_number = word.after("-").unwrap_or(word).sees_digit() || is_computed;
        if !is_sign && (spacing == Spacing::Signs || !is_keep && !is_lone && !has_number) {
            return Ok(None);
        }
        let mut end = start;
        let mut changed = Draft { is_borrowed: is_lone, ..draft.clone() };
        if let Err(error) = read_run(&mut end, &mut changed, self.signs(Signs::CountAfterAModifier))
        {
            // A word such as "troll2" only starts like a modifier.
            let is_word = end.sees(char::is_alphabetic) || end.peek() == Some('-');
            return if is_word || changed.is_borrowed && self.grammar == Grammar::Stored {
                Ok(None)
            } else {
                Err(error)
            };
        }
        changed.is_borrowed |= changed.needs_target && changed.pool.scoring.success.is_none();
        let has_digit = start.text()[start.position()..end.position()].contains(char::is_numeric);
        let is_whole = !end.sees(char::is_alphanumeric) || after_times(end).is_some();
        // The likes of `p1`, and of `b2` on one die, are more often a player or a game's option.
        let by_value = |it: &Draft| {
            it.pool
                .modifiers
                .iter()
                .filter(|modifier| matches!(modifier, Modifier::Select(modifier) if modifier.by_value().is_some()))
                .count()
        };
        let is_doubtful = self.grammar == Grammar::Stored
            || !opens_with_one_spelling(start, start.dialect)
            || by_value(&changed) > by_value(draft)
            || draft.is_one_die() && changed.pool.look != draft.pool.look;
        if !is_whole
            || !(has_digit || is_keep || is_lone)
            || changed.is_borrowed && is_doubtful && spacing != Spacing::Any
        {
            return Ok(None);
        }
        *draft = Draft { is_borrowed: draft.is_borrowed || changed.is_borrowed, ..changed };
        Ok(Some(end))
    }

    /// Reads modifiers that follow arithmetic on one pool, as in `4d6+1 t5`, and gives the sum with them.
    pub(super) fn trailing_modifiers(&mut self, sum: &Node) -> Parsed<Option<Node>> {
        let next = self.cursor.after_spaces();
        // After a sum, `d8` is a die with no + before it.
        let is_die = next.sees_dice() && next.choices().spacing != Spacing::Any;
        if !next.sees(|it| it.is_alphabetic() || "<>".contains(it))
            || is_die
            || self.grammar == Grammar::Stored
            || !matches!(sum, Node::Chain(..))
        {
            return Ok(None);
        }
        let Some((pool, steps)) = pool_and_arithmetic(sum).filter(|it| !it.0.scoring.counts())
        else {
            return Ok(None);
        };
        let start = self.cursor.position();
        let mut draft = Draft::new(pool.clone(), next.choices());
        if next.choices().spacing == Spacing::Any || next.after(">>").or(next.after("<<")).is_some()
        {
            read_run(&mut self.cursor, &mut draft, Signs::NeverCount)?;
        }
        self.spaced_modifiers(&mut draft)?;
        if self.cursor.position() == start {
            return Ok(None);
        }
        (self.is_borrowed, draft.pool.span.end) = (true, self.cursor.position());
        let dice = draft.finish(next.choices())?;
        Ok(Some(match dice {
            Node::Pool(pool) if pool.scoring.counts() => on_each_die(*pool, &steps)?.into(),
            dice => Node::Brackets(Box::new(with_first(sum.clone(), dice))),
        }))
    }
}

/// Whether a word of one or two letters, which could as well start a comment, is a modifier.
fn is_lone_modifier(start: Cursor<'_>, end: Cursor<'_>, draft: &Draft) -> bool {
    let is = |word| start.after(word).is_some_and(|it| it.position() == end.position());
    if !["e", "ie", "i", "b", "c", "ds"].into_iter().any(is) || !ends_word(end) {
        return false;
    }
    let next = end.after_spaces();
    let mut number = end.after_spaces();
    number.skip_while(char::is_alphabetic);
    let goes_on = number.sees_digit() && is_modifier_somewhere(next);
    let is_last = !next.sees(char::is_alphabetic)
        || Keyword::read(&mut { next }).is_some()
        || check_sign(&mut { next }).is_some();
    let is_clear = match start.peek() {
        Some('b' | 'c' | 'd') => draft.pool.scoring.counts(),
        _ => is_last && !(is("i") && draft.is_one_die()),
    };
    is_clear || goes_on || start.choices().spacing == Spacing::Any
}

/// The pool that a sum starts with, if all that is done to it is done with plain numbers.
pub fn pool_and_arithmetic(sum: &Node) -> Option<(&Pool, Vec<(&Step, i64)>)> {
    match sum.bare() {
        Node::Pool(pool) => Some((pool, Vec::new())),
        Node::Chain(first, steps) if !sum.is_test() => {
            let (pool, mut all) = pool_and_arithmetic(first)?;
            for step in steps {
                let Node::Number(number) = *step.operand.bare() else { return None };
                all.push((step, number));
            }
            Some((pool, all))
        }
        _ => None,
    }
}

fn with_first(mut sum: Node, dice: Node) -> Node {
    let mut dice = Some(dice);
    sum.visit_mut(&mut |node| {
        if let Some(dice) = dice.take_if(|_| matches!(node, Node::Pool(_))) {
            *node = dice;
        }
        dice.is_some()
    });
    sum
}

/// Dice that are counted after arithmetic on each, as the same count of their own faces.
pub fn on_each_die(mut pool: Pool, steps: &[(&Step, i64)]) -> Parsed<Pool> {
    let rises = |&(step, number): &(&Step, i64)| match step.operator {
        Operator::Add | Operator::Subtract => true,
        Operator::Multiply | Operator::Divide(_) => number > 0,
        _ => false,
    };
    let changed = |face| {
        steps.iter().try_fold(fraction::whole(face), |it, &(step, number)| {
            Operation::Step(step).apply(it, fraction::whole(number))
        })
    };
    // The lowest face that the arithmetic takes to this number or, if `past`, beyond it.
    let reaching = |number, past: bool| {
        let mut low = -2 * MAX_MODIFIER_NUMBER;
        let mut high = 2 * MAX_MODIFIER_NUMBER;
        let number = fraction::whole(number);
        while low < high {
            let middle = (low + high).div_euclid(2);
            let value = changed(middle)?;
            (low, high) = if value > number || !past && value == number {
                (low, middle)
            } else {
                (middle + 1, high)
            };
        }
        Some(low)
    };
    let on_faces = |condition: &mut Condition| {
        let at = reaching(condition.number, false)?;
        let past = reaching(condition.number, true)?;
        *condition = match condition.comparison {
            Comparison::AtLeast => Comparison::AtLeast.to(at),
            Comparison::More => Comparison::AtLeast.to(past),
            Comparison::Less => Comparison::Less.to(at),
            Comparison::AtMost => Comparison::Less.to(past),
            sign => (past == at + 1).then(|| sign.to(at))?,
        };
        Some(())
    };
    let scoring = &mut pool.scoring;
    let (success, is_plain) = match &mut scoring.success {
        Some(Trigger::When(success)) => (Some(success), true),
        other => (None, other.is_none()),
    };
    let mut conditions = success
        .into_iter()
        .chain(&mut scoring.failure)
        .chain(&mut scoring.double)
        .chain(&mut pool.look.botch);
    if is_plain
        && !scoring.excuses
        && steps.iter().all(rises)
        && conditions.try_for_each(on_faces).is_some()
    {
        return Ok(pool);
    }
    let message =
        "Before a target, arithmetic changes each die, and this is more than can be done so.";
    Err(DiceError::new(message).at(pool.span).example("4d6+1 t5"))
}
