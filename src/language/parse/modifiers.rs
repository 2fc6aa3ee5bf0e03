//! The spellings of modifiers, and what each means by a bare number or by none.

use super::{Keyword, after_times, check_sign};
use crate::language::condition::Comparison::{self, AtLeast, AtMost, Equal};
use crate::language::condition::Condition;
use crate::language::cursor::Cursor;
use crate::language::die::End::{self, Highest, Lowest};
use crate::language::error::{DiceError, Span};
use crate::language::limits::MAX_MODIFIER_NUMBER;
use crate::language::modifier::{Clamp, Explosion, Modifier, Repeat, Selection};
use crate::language::tree::Pool;

#[derive(Clone, Copy)]
pub enum Meaning {
    Keep(End),
    Drop(End),
    Reroll(Repeat, Comparison),
    Explode(Explosion),
    Minimum,
    Maximum,
    Success(Comparison),
    Failure,
    Double,
}

/// The longest come first, so that they win.
pub const SPELLINGS: [(&str, Meaning); 31] = [
    ("min", Meaning::Minimum),
    ("max", Meaning::Maximum),
    ("kh", Meaning::Keep(Highest)),
    ("kl", Meaning::Keep(Lowest)),
    ("dl", Meaning::Drop(Lowest)),
    ("pl", Meaning::Drop(Lowest)),
    ("dh", Meaning::Drop(Highest)),
    ("ph", Meaning::Drop(Highest)),
    ("ro", Meaning::Reroll(Repeat::Once, Equal)),
    ("ir", Meaning::Reroll(Repeat::UntilItStops, AtMost)),
    ("rr", Meaning::Reroll(Repeat::UntilItStops, Equal)),
    ("ie", Meaning::Explode(Explosion::Chain)),
    ("xo", Meaning::Explode(Explosion::Once)),
    ("!!", Meaning::Explode(Explosion::Compound)),
    ("!p", Meaning::Explode(Explosion::Penetrate)),
    ("mi", Meaning::Minimum),
    ("ma", Meaning::Maximum),
    ("cs", Meaning::Success(Equal)),
    (">>", Meaning::Success(AtLeast)),
    ("tl", Meaning::Success(AtMost)),
    ("<<", Meaning::Success(AtMost)),
    ("ds", Meaning::Double),
    ("df", Meaning::Failure),
    ("k", Meaning::Keep(Highest)),
    ("d", Meaning::Drop(Lowest)),
    ("r", Meaning::Reroll(Repeat::Once, AtMost)),
    ("!", Meaning::Explode(Explosion::Chain)),
    ("x", Meaning::Explode(Explosion::Chain)),
    ("e", Meaning::Explode(Explosion::Once)),
    ("t", Meaning::Success(AtLeast)),
    ("f", Meaning::Failure),
];

/// What a bare comparison does in a run of modifiers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signs {
    Count,
    /// The run stands apart from its dice.
    CountAfterAModifier,
    NeverCount,
}

/// Reads modifiers into the pool for as long as one touches the last.
pub fn read_run(cursor: &mut Cursor<'_>, pool: &mut Pool, signs: Signs) -> Result<(), DiceError> {
    let run_start = cursor.position();
    while cursor.sees(|next| !matches!(next, ' ' | '+' | '-')) && !ends_modifiers(*cursor) {
        let start = cursor.position();
        if let Some(meaning) = cursor.eat_one_of(&SPELLINGS) {
            Reader { cursor, pool, start }.modifier(meaning)?;
        } else if signs == Signs::NeverCount
            || signs == Signs::CountAfterAModifier && start == run_start
            || !attached_count(cursor, pool)?
        {
            break;
        }
    }
    Ok(())
}

/// Whether something comes next that starts like a modifier but is longer.
fn ends_modifiers(mut cursor: Cursor<'_>) -> bool {
    after_times(cursor).is_some()
        || Keyword::read(&mut cursor).is_some()
        || cursor.peek() == Some('d') && check_sign(&mut cursor).is_some()
}

/// Reads a comparison that counts dice, as in `5d10>7`, and leaves any other for the check.
fn attached_count(cursor: &mut Cursor<'_>, pool: &mut Pool) -> Result<bool, DiceError> {
    let mut ahead = *cursor;
    let Some(comparison) = ahead.comparison() else { return Ok(false) };
    let sign = &cursor.text()[cursor.position()..ahead.position()];
    let sign_span = cursor.position()..ahead.position();
    ahead.skip_spaces();
    let number = ahead.signed_number()?.filter(|&number| pool.die.has_face(number));
    let counts = pool.scoring.success.is_none() && pool.dice_kept().is_none_or(|kept| kept > 1);
    let Some(number) = number.filter(|_| counts && !ahead.sees_dice()) else { return Ok(false) };

    let condition = comparison.to(number);
    let faces = [pool.die.lowest(), number, pool.die.highest()];
    if !pool.modifiers.iter().any(Modifier::leaves_the_faces)
        && !faces.into_iter().any(|face| condition.holds(face))
    {
        let span = cursor.position()..ahead.position();
        let mended = cursor.replacing(span.clone(), &format!(" {sign} {number}"));
        let message = format!(
            "Touching the dice, this counts each die that shows {condition}, and none can. \
             To check the total, put spaces around it."
        );
        return Err(DiceError::new(message).at(span).fix(mended));
    }
    (pool.scoring.success, pool.counting_sign) = (Some(condition), Some(sign_span));
    *cursor = ahead;
    Ok(true)
}

/// Reads what follows the spelling of one modifier.
struct Reader<'r, 'a> {
    cursor: &'r mut Cursor<'a>,
    pool: &'r mut Pool,
    start: usize,
}

impl Reader<'_, '_> {
    fn modifier(&mut self, meaning: Meaning) -> Result<(), DiceError> {
        let (lowest, highest) = (self.pool.die.lowest(), self.pool.die.highest());
        let modifier = match meaning {
            Meaning::Keep(end) => Modifier::Select(Selection::Keep(end, self.how_many()?)),
            Meaning::Drop(end) => Modifier::Select(Selection::Drop(end, self.how_many_dropped()?)),
            Meaning::Reroll(repeat, bare) => {
                Modifier::Reroll(self.condition(bare)?.unwrap_or(Equal.to(lowest)), repeat)
            }
            Meaning::Explode(explosion) => Modifier::Explode(
                self.condition(AtLeast)?.unwrap_or(AtLeast.to(highest)),
                explosion,
            ),
            Meaning::Minimum => Modifier::Clamp(Clamp::AtLeast(self.required_number("8d6mi2")?)),
            Meaning::Maximum => Modifier::Clamp(Clamp::AtMost(self.required_number("8d6ma5")?)),
            Meaning::Success(bare) => {
                let success = self.condition(bare)?.ok_or_else(|| self.needs_number("5d10t7"))?;
                return self.score(success, |pool| &mut pool.scoring.success);
            }
            Meaning::Failure => {
                let failure = self.condition(AtMost)?.unwrap_or(AtMost.to(lowest));
                return self.score(failure, |pool| &mut pool.scoring.failure);
            }
            Meaning::Double => {
                let double = self.condition(AtLeast)?.unwrap_or(AtLeast.to(highest));
                return self.score(double, |pool| &mut pool.scoring.double);
            }
        };
        self.pool.modifiers.push(modifier);
        Ok(())
    }

    fn score(
        &mut self,
        condition: Condition,
        slot: fn(&mut Pool) -> &mut Option<Condition>,
    ) -> Result<(), DiceError> {
        if slot(self.pool).replace(condition).is_some() {
            let error = DiceError::new("These dice already have a rule of this kind for counting.");
            return Err(error.at(self.span()).fix(self.cursor.replacing(self.span(), "")));
        }
        Ok(())
    }

    fn how_many(&mut self) -> Result<usize, DiceError> {
        Ok(self.number()?.map_or(1, |number| number as usize))
    }

    fn how_many_dropped(&mut self) -> Result<usize, DiceError> {
        let dropped = self.how_many()?;
        if dropped > 0 && self.pool.dice_kept().is_some_and(|dice| dropped >= dice) {
            let message = "This would drop every die. To add more dice, put a + between them.";
            let mended = self.cursor.replacing(self.start..self.start, "+");
            return Err(DiceError::new(message).at(self.span()).fix(mended).example("4d6d1"));
        }
        Ok(dropped)
    }

    fn condition(&mut self, bare: Comparison) -> Result<Option<Condition>, DiceError> {
        let Some(comparison) = self.cursor.comparison() else {
            return Ok(self.number()?.map(|number| bare.to(number)));
        };
        let is_negative = self.cursor.eat("-");
        let number = self.required_number("3d6!>4")?;
        Ok(Some(comparison.to(if is_negative { -number } else { number })))
    }

    fn required_number(&mut self, example: &'static str) -> Result<i64, DiceError> {
        self.number()?.ok_or_else(|| self.needs_number(example))
    }

    fn number(&mut self) -> Result<Option<i64>, DiceError> {
        match self.cursor.number()? {
            Some(number) if number > MAX_MODIFIER_NUMBER => {
                let error =
                    DiceError::limit("for a modifier's number", MAX_MODIFIER_NUMBER, number);
                Err(error.at(self.span()))
            }
            number => Ok(number),
        }
    }

    fn needs_number(&self, example: &'static str) -> DiceError {
        let next = self.cursor.after_spaces();
        let error = DiceError::new("This modifier needs a number straight after it.");
        let mended = next.replacing(self.cursor.position()..next.position(), "");
        error.at(self.span()).fix(mended).example(example)
    }

    fn span(&self) -> Span {
        self.start..self.cursor.position()
    }
}
