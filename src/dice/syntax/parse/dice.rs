//! A term of dice: the die, and which of the words after it are its modifiers.

use super::Parser;
use super::draft::Draft;
use super::modifiers::{Signs, read_run};
use super::signs::{after_times, check_sign, constant_end};
use crate::dice::syntax::condition::Comparison;
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::die::Die;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::limits::{MAX_LISTED_FACES, MAX_MODIFIER_NUMBER, MAX_SIDES};
use crate::dice::syntax::modifier::{Modifier, Selection};
use crate::dice::syntax::operator::Operator;
use crate::dice::syntax::tree::{Count, Node, Pool};

impl Parser<'_> {
    /// Whether a `d` comes next that is a die's and not the start of a word.
    pub(super) fn sees_die(&self) -> bool {
        // The `dc` of `4dc15` opens a check.
        let is_coin = |it: Cursor<'_>| {
            it.peek() == Some('c')
                && check_sign(&mut { self.cursor }).is_none()
                && it.after("c").is_some_and(|it| {
                    !it.sees(char::is_alphabetic) || it.after("c").is_some() || { it }
                        .meaning()
                        .is_some()
                })
        };
        self.cursor.after("d").is_some_and(|sides| {
            !sides.sees(|it| it.is_alphabetic() && it != 'f') || is_coin(sides)
        })
    }

    pub(super) fn pool(&mut self, count: Count, start: usize) -> Result<Node, DiceError> {
        self.cursor.advance();
        let (die, sides) = match self.cursor.peek() {
            _ if let Some(end) = constant_end(self.cursor) => {
                let sides = Self::constant(std::mem::replace(&mut self.cursor, end))?;
                self.is_borrowed = true;
                (self.with_sides(sides, start)?, None)
            }
            Some('(') => self.bracketed_die(start)?,
            Some('[') if self.cursor.after("[[").is_some() => {
                (Die::UNKNOWN, Some(self.inner_roll()?))
            }
            _ => (self.die(start)?, None),
        };
        let choices = self.cursor.choices();
        let mut draft =
            Draft::new(Pool { sides, span: start..start, ..Pool::plain(count, die) }, choices);
        if let Some(end) = self.edge.take() {
            draft.pool.change_count(Operator::Multiply, 2);
            draft.pool.modifiers.push(Modifier::Select(Selection::Keep(end, 1)));
        }
        if draft.pool.die == coin() {
            let side = self.cursor.eat_one_of(&[("c0", 0), ("c1", 1)]);
            draft.pool.scoring.success = side.map(|side| Comparison::Equal.to(side).into());
        }
        let signs = self.signs(Signs::Count);
        read_run(&mut self.cursor, &mut draft, signs)?;
        self.spaced_modifiers(&mut draft)?;
        draft.pool.span.end = self.cursor.position();
        let scoring = draft.pool.scoring;
        self.is_borrowed |= draft.is_borrowed || scoring.counts() && scoring.success.is_none();
        self.hint = self.hint.or(doubt(&draft.pool, self.cursor));
        draft.finish(choices)
    }

    /// `d(0,0,1)`, or `d(1d6)` with what gives its sides.
    fn bracketed_die(&mut self, start: usize) -> Result<(Die, Option<Node>), DiceError> {
        self.has_forms = true;
        let mut parts = self.enclosed(|parser| {
            let mut parts = vec![parser.item()?];
            while parser.eat_comma() {
                parts.push(parser.item()?);
            }
            Ok(parts)
        })?;
        if parts.len() == 1 && parts[0].has(|it| matches!(it, Node::Pool(_) | Node::Name { .. })) {
            return Ok((Die::UNKNOWN, Some(Node::Brackets(Box::new(parts.remove(0))))));
        }
        let face = |part: &Node| match part {
            Node::Number(face @ ..=MAX_MODIFIER_NUMBER) => Some(*face),
            Node::Negate(inner) if let Node::Number(face @ ..=MAX_MODIFIER_NUMBER) = **inner => {
                Some(-face)
            }
            _ => None,
        };
        let faces = parts.iter().map(face).collect::<Option<Vec<_>>>();
        let Some(mut faces) = faces.filter(|faces| (2..=MAX_LISTED_FACES).contains(&faces.len()))
        else {
            let message = format!(
                "A die lists 2 to {MAX_LISTED_FACES} whole numbers, each within a billion of 0."
            );
            return Err(DiceError::new(message)
                .at(start..self.cursor.position())
                .example("3d(0,0,1,2)"));
        };
        faces.sort_unstable();
        Ok((Die::Listed(faces.into()), None))
    }

    fn die(&mut self, start: usize) -> Result<Die, DiceError> {
        let choices = self.cursor.choices();
        if self.cursor.eat("%") {
            let tens = || Die::Listed((0..10).map(|ten| 10 * ten).collect());
            return Ok(if choices.percentile_is_tens { tens() } else { Die::Sides(100) });
        }
        if let Some(name) = self.cursor.eat_one_of(&["fate", "fudge", "f", "c"].map(|it| (it, it)))
        {
            self.is_borrowed |= name != "f";
            return Ok(if name == "c" { coin() } else { Die::Fate });
        }
        match self.cursor.number()? {
            // Character sheets write `0d0` for no dice.
            Some(0)
                if choices.allows_idle
                    && self.cursor.text()[start..].starts_with('0')
                    && self.cursor.position() == start + 3 =>
            {
                Ok(Die::Sides(1))
            }
            Some(66) if choices.reads_digits => Ok(Die::Digits(2)),
            Some(666) if choices.reads_digits => Ok(Die::Digits(3)),
            Some(sides) => self.with_sides(sides, start),
            None => {
                let here = self.cursor.position();
                let next = self.cursor.after_spaces();
                let closed_up = next.replacing(here..next.position(), "");
                let mended = if next.sees_digit() { closed_up } else { self.cursor.inserting("6") };
                let error = DiceError::new("The number of sides should come straight after the d.");
                Err(error.fix(mended).at(start..here))
            }
        }
    }

    fn with_sides(&self, sides: i64, start: usize) -> Result<Die, DiceError> {
        let error = match sides {
            1..=MAX_SIDES => return Ok(Die::Sides(sides)),
            ..=0 => DiceError::new("A die needs at least 1 side."),
            _ => DiceError::limit("sides on a die", MAX_SIDES, sides),
        };
        Err(error.at(start..self.cursor.position()))
    }
}

fn coin() -> Die {
    Die::Listed([0, 1].into())
}

/// Why a pool, or the `x` that comes next, is probably not what was meant.
fn doubt(pool: &Pool, next: Cursor<'_>) -> Option<&'static str> {
    let ends = [pool.die.lowest(), pool.die.highest()];
    let counts_all =
        pool.scoring.success.is_some_and(|success| ends.into_iter().all(|end| success.holds(end)));
    if counts_all
        && pool.counting_sign.is_some()
        && pool.scoring.failure.is_none()
        && pool.modifiers.is_empty()
    {
        return Some(
            "Touching the dice, that counts them, and every die meets it. To test the total, put spaces around it.",
        );
    }
    let times = after_times(next).and_then(|mut it| it.number().ok()?);
    (times == Some(ends[1])).then_some("Here x multiplies. To explode, as it does in Foundry, write ! or choose that dialect in /settings.")
}
