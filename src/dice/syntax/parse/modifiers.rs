//! Reads a run of modifiers.

use super::draft::{Doubled, Draft};
use super::keywords::Keyword;
use super::parser::{Parsed, Parser};
use super::signs::{after_times, check_sign, constant_end};
use crate::dice::syntax::condition::Comparison::{self, AtLeast, AtMost, Equal};
use crate::dice::syntax::condition::Condition;
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::dialect::TouchingSign;
use crate::dice::syntax::die::End;
use crate::dice::syntax::error::{DiceError, Span};
use crate::dice::syntax::limits::{MAX_DICE_IN_A_TERM, MAX_MODIFIER_NUMBER};
use crate::dice::syntax::modifier::{Clamp, Explosion, Modifier, Repeat, Selection};
use crate::dice::syntax::spelling::{FIRST, Meaning};
use crate::dice::syntax::trigger::Trigger;

/// What a bare comparison does in a run of modifiers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signs {
    Count,
    /// The run stands apart from its dice.
    CountAfterAModifier,
    NeverCount,
}

/// Reads modifiers into the draft for as long as one touches the last.
pub fn read_run(cursor: &mut Cursor<'_>, draft: &mut Draft, signs: Signs) -> Parsed<()> {
    let run_start = cursor.position();
    while cursor.sees(|next| next != ' ') && !ends_modifiers(*cursor) {
        let start = cursor.position();
        let mut after = *cursor;
        if let Some(meaning) = after.meaning() {
            let is_borrowed = FIRST.iter().all(|it| it.1 != meaning);
            if is_borrowed && only_starts_a_word(after) {
                break;
            }
            (*cursor, draft.is_borrowed) = (after, draft.is_borrowed || is_borrowed);
            let mut reader = Reader { cursor, draft, start };
            reader.modifier(meaning)?;
        } else if signs == Signs::NeverCount
            || signs == Signs::CountAfterAModifier && start == run_start
            || !attached_count(cursor, draft)?
        {
            break;
        }
    }
    Ok(())
}

/// Whether letters and no number follow a spelling, as they do the `s` of `2d6slashing`.
fn only_starts_a_word(after: Cursor<'_>) -> bool {
    let mut end = after;
    end.skip_while(char::is_alphabetic);
    let is_keep = ["kh", "kl"].iter().any(|keep| { after }.eat_word(keep));
    end.position() > after.position() + 1
        && !is_keep
        && !end.sees(|next| next.is_ascii_digit() || "<>=".contains(next))
}

/// Whether something comes next that starts like a modifier but is longer.
fn ends_modifiers(mut cursor: Cursor<'_>) -> bool {
    let is_comment =
        |cursor: Cursor<'_>| cursor.sees(char::is_alphabetic) && !{ cursor }.eat_word("p");
    match cursor.peek() {
        Some('x') => cursor.choices().x_multiplies && after_times(cursor).is_some(),
        Some('!') => {
            cursor.choices().games_are_modifiers && cursor.after("!").is_some_and(is_comment)
        }
        Some('a' | 'c' | 'd') => {
            Keyword::read(&mut cursor).is_some() || check_sign(&mut cursor).is_some()
        }
        _ => false,
    }
}

/// Reads a comparison that counts dice, as in `5d10>7`, and leaves any other for the check.
fn attached_count(cursor: &mut Cursor<'_>, Draft { pool, .. }: &mut Draft) -> Parsed<bool> {
    let mut ahead = *cursor;
    let rule = cursor.choices().touching_sign;
    let Some(comparison) = ahead.comparison() else { return Ok(false) };
    let sign = &cursor.text()[cursor.position()..ahead.position()];
    let sign_span = cursor.position()..ahead.position();
    ahead.skip_spaces();
    let number = match rule {
        TouchingSign::TestsTotal => None,
        TouchingSign::Counts => {
            ahead.signed_number()?.map_or_else(|| constant(&mut ahead), |it| Ok(Some(it)))?
        }
        TouchingSign::MayCount => ahead.signed_number()?.filter(|&number| {
            pool.die.has_face(number) && pool.dice_kept().is_none_or(|kept| kept > 1)
        }),
    };
    let counts = pool.scoring.success.is_none() && !ahead.sees_dice();
    let Some(number) = number.filter(|it| counts && it.abs() <= MAX_MODIFIER_NUMBER) else {
        return Ok(false);
    };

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
    (pool.scoring.success, pool.counting_sign) = (Some(condition.into()), Some(sign_span));
    *cursor = ahead;
    Ok(true)
}

/// Reads arithmetic on plain numbers in brackets, if that comes next.
fn constant(cursor: &mut Cursor<'_>) -> Parsed<Option<i64>> {
    let Some(end) = constant_end(*cursor) else { return Ok(None) };
    let number = Parser::constant(*cursor)?;
    *cursor = end;
    Ok(Some(number))
}

/// Reads what follows the spelling of one modifier.
struct Reader<'r, 'a> {
    cursor: &'r mut Cursor<'a>,
    draft: &'r mut Draft,
    start: usize,
}

impl Reader<'_, '_> {
    fn modifier(&mut self, meaning: Meaning) -> Parsed<()> {
        let die = &self.draft.pool.die;
        let lowest = Equal.to(die.lowest());
        let highest = AtLeast.to(die.highest());
        let select = Modifier::Select;
        let modifier = match meaning {
            Meaning::Keep(end) => select(Selection::Keep(end, self.how_many()?)),
            Meaning::Drop(end) => select(Selection::Drop(end, self.how_many_dropped()?)),
            Meaning::KeepMiddle => select(Selection::KeepMiddle(self.how_many()?)),
            Meaning::KeepShowing => {
                select(Selection::KeepShowing(self.required(Equal, "4d6kh3")?.into()))
            }
            Meaning::DropShowing => {
                select(Selection::DropShowing(self.required(Equal, "4d6p1")?.into()))
            }
            Meaning::Reroll(repeat, bare) => {
                let unsaid = if bare == AtLeast { highest } else { lowest };
                Modifier::Reroll(self.uncapped(bare)?.unwrap_or(unsaid).into(), repeat)
            }
            Meaning::RerollCapped => match self.capped()? {
                (Some(most), on) => Modifier::RerollAtMost(on.unwrap_or(lowest).into(), most),
                (None, on) => Modifier::Reroll(on.unwrap_or(lowest).into(), Repeat::Once),
            },
            Meaning::RerollRanked(end) => Modifier::RerollRanked(end, self.how_many()?),
            Meaning::Explode(explosion, bare) => {
                Modifier::Explode(self.uncapped(bare)?.unwrap_or(highest).into(), explosion)
            }
            Meaning::ExplodeFrom => {
                let from = self.number()?.map_or(highest, |it| AtLeast.to(it));
                Modifier::Explode(from.into(), Explosion::Chain)
            }
            Meaning::ExplodeCapped => match self.capped()? {
                (Some(most), on) => Modifier::ExplodeAtMost(on.unwrap_or(highest).into(), most),
                (None, on) => Modifier::Explode(on.unwrap_or(highest).into(), Explosion::Chain),
            },
            Meaning::AddOne => Modifier::ExplodeAtMost(self.required(Equal, "3d6ra6")?.into(), 1),
            Meaning::AddOneAlways => {
                Modifier::ExplodeAtMost(AtLeast.to(lowest.number).into(), self.how_many()?.min(1))
            }
            Meaning::Implode => Modifier::Implode(self.condition(AtMost)?.unwrap_or(lowest).into()),
            Meaning::Minimum => Modifier::Clamp(Clamp::AtLeast(self.required_number("8d6mi2")?)),
            Meaning::Maximum => Modifier::Clamp(Clamp::AtMost(self.required_number("8d6ma5")?)),
            _ => return self.rule(meaning, [AtMost.to(lowest.number), highest]),
        };
        self.draft.push(modifier, self.cursor.choices()).map_err(|error| error.at(self.span()))
    }

    /// Reads what says something of the whole pool, wherever it stands among the modifiers.
    fn rule(&mut self, meaning: Meaning, [lowest, highest]: [Condition; 2]) -> Parsed<()> {
        let is_repeated = match meaning {
            Meaning::Success(bare) => {
                if !self.cursor.text()[..self.cursor.position()].ends_with(char::is_alphabetic) {
                    self.cursor.skip_spaces();
                }
                let success = self.required(bare, "5d10t7")?;
                self.draft.pool.scoring.success.replace(success.into()).is_some()
            }
            Meaning::Tally(end) => {
                let success = self.condition(Equal)?;
                self.draft.is_borrowed |= success.is_none();
                let unsaid = if end == End::Lowest { lowest } else { highest };
                self.draft.pool.scoring.success.replace(success.unwrap_or(unsaid).into()).is_some()
            }
            Meaning::Parity(parity) => {
                let pool = &self.draft.pool;
                if lowest.number < 0
                    || highest.number > Trigger::MAX_LISTED
                    || pool.modifiers.iter().any(Modifier::leaves_the_faces)
                {
                    return Err(self.refusal(
                        "Only plain dice of up to 127 sides can be counted as even or odd.",
                    ));
                }
                self.draft.pool.scoring.success.replace(parity).is_some()
            }
            Meaning::Failure(bare) => {
                let failure = self.condition(bare)?;
                self.draft.needs_target |= failure.is_none();
                let failure = failure.unwrap_or(lowest);
                let is_deducted = self.cursor.text()[self.start..].starts_with(['d', 'D']);
                if is_deducted && bare == Equal && self.draft.pool.scoring.success.is_none() {
                    return Err(
                        self.refusal("Failures are deducted from a count, so cs comes first.")
                    );
                }
                self.draft.pool.scoring.failure.replace(failure).is_some()
            }
            Meaning::Negative => {
                let negative = self.condition(Equal)?.unwrap_or(lowest);
                self.draft.pool.scoring.negative.replace(negative).is_some()
            }
            Meaning::Double | Meaning::DoubleAll => match self.signed()? {
                Some(double) => self.draft.pool.scoring.double.replace(double).is_some(),
                None => {
                    let unsaid =
                        if meaning == Meaning::Double { Doubled::Best } else { Doubled::All };
                    let double = self.number()?.map_or(unsaid, Doubled::From);
                    self.draft.double.replace(double).is_some()
                }
            },
            Meaning::Excuse if !self.cursor.sees_digit() => {
                std::mem::replace(&mut self.draft.pool.scoring.excuses, true)
            }
            Meaning::Margin => {
                let margin = self.required(AtLeast, "3d6ms10")?;
                self.draft.margin.replace(margin).is_some()
            }
            _ => return self.aside(meaning, lowest),
        };
        if is_repeated {
            let error = self.refusal("These dice already have a rule of this kind for counting.");
            return Err(error.fix(self.cursor.replacing(self.span(), "")));
        }
        Ok(())
    }

    /// Reads what may be said any number of times.
    fn aside(&mut self, meaning: Meaning, lowest: Condition) -> Parsed<()> {
        match meaning {
            Meaning::Spares(end) => {
                let spares = self.required_number("2d6 adv1")?;
                self.draft.spares += if end == End::Lowest { spares } else { -spares };
            }
            Meaning::Shift(sign) => {
                let is_dice = self.cursor.sees_dice();
                let by = sign
                    * self.number()?.filter(|_| !is_dice).ok_or_else(|| {
                        self.refusal("This adds a plain number to each die.")
                            .example("rollem: 4d6++2")
                    })?;
                let message = "This is built for plain dice of up to 100 sides.";
                self.draft.shift(by).ok_or_else(|| self.refusal(message))?;
            }
            Meaning::Botch => {
                self.draft.pool.look.botch = Some(self.condition(AtMost)?.unwrap_or(lowest))
            }
            Meaning::Sort(first) => self.draft.pool.look.first = first,
            Meaning::Refused(reason) => return Err(self.refusal(reason)),
            bold => {
                let bare = if let Meaning::Bold(bare) = bold { bare } else { AtLeast };
                let bold = self.required(bare, "4d6c5")?;
                self.draft.pool.look.bold.push(bold);
            }
        }
        Ok(())
    }

    fn how_many(&mut self) -> Parsed<usize> {
        Ok(self.number()?.map_or(1, |number| number as usize))
    }

    fn how_many_dropped(&mut self) -> Parsed<usize> {
        let is_said = self.cursor.sees_digit();
        let dropped = self.how_many()?;
        let Draft { pool, spares, .. } = &*self.draft;
        // Other bots let a lone die be dropped.
        let is_allowed =
            *spares != 0 || is_said && pool.may_be_idle && self.draft.is_one_die() && dropped == 1;
        if dropped > 0 && !is_allowed && pool.dice_kept().is_some_and(|dice| dropped >= dice) {
            let error =
                self.refusal("This would drop every die. To add more dice, put a + between them.");
            return Err(error
                .fix(self.cursor.replacing(self.start..self.start, "+"))
                .example("4d6d1"));
        }
        Ok(dropped)
    }

    /// The most dice and the condition, where the 2 of `x2>8` is the one and that of `x2` the other.
    fn capped(&mut self) -> Parsed<(Option<usize>, Option<Condition>)> {
        Ok(match (self.number()?, self.signed()?) {
            (most, Some(on)) => (most.map(|it| it.min(MAX_DICE_IN_A_TERM) as usize), Some(on)),
            (bare, None) => (None, bare.map(|it| Equal.to(it))),
        })
    }

    /// [`Self::condition`], where Foundry would take the 2 of `rr2<3` for the most dice.
    fn uncapped(&mut self, bare: Comparison) -> Parsed<Option<Condition>> {
        let is_bare = self.cursor.sees_digit();
        let condition = self.condition(bare)?;
        if is_bare && !self.cursor.choices().x_multiplies && self.signed()?.is_some() {
            return Err(self.refusal("A limit on how many dice do this is built only for r and x."));
        }
        Ok(condition)
    }

    fn required(&mut self, bare: Comparison, example: &'static str) -> Parsed<Condition> {
        self.condition(bare)?.ok_or_else(|| self.needs_number(example))
    }

    fn condition(&mut self, bare: Comparison) -> Parsed<Option<Condition>> {
        Ok(match self.signed()? {
            None => self.number()?.map(|number| bare.to(number)),
            condition => condition,
        })
    }

    /// A comparison and its number.
    fn signed(&mut self) -> Parsed<Option<Condition>> {
        let Some(comparison) = self.cursor.comparison() else { return Ok(None) };
        let is_negative = self.cursor.eat("-");
        let number = self.required_number("3d6!>4")?;
        Ok(Some(comparison.to(if is_negative { -number } else { number })))
    }

    fn required_number(&mut self, example: &'static str) -> Parsed<i64> {
        self.number()?.ok_or_else(|| self.needs_number(example))
    }

    fn number(&mut self) -> Parsed<Option<i64>> {
        let worked_out = constant(self.cursor)?;
        self.draft.is_borrowed |= worked_out.is_some();
        match worked_out.map_or_else(|| self.cursor.number(), |it| Ok(Some(it)))? {
            Some(..0) => Err(self.refusal("A modifier's number cannot be below 0.")),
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
        let mended = next.replacing(self.cursor.position()..next.position(), "");
        self.refusal("This modifier needs a number straight after it.").fix(mended).example(example)
    }

    fn refusal(&self, message: &str) -> DiceError {
        DiceError::new(message).at(self.span())
    }

    fn span(&self) -> Span {
        self.start..self.cursor.position()
    }
}
