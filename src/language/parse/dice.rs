//! A term of dice: the die, and which of the words after it are its modifiers.

use super::modifiers::{Signs, read_run};
use super::{Parser, after_times};
use crate::language::cursor::Cursor;
use crate::language::die::Die;
use crate::language::error::DiceError;
use crate::language::limits::{MAX_LISTED_FACES, MAX_MODIFIER_NUMBER, MAX_SIDES};
use crate::language::tree::{Count, Node, Pool};

impl Parser<'_> {
    /// Whether a `d` comes next that is a die's and not the start of a word.
    pub(super) fn sees_die(&self) -> bool {
        self.cursor
            .after("d")
            .is_some_and(|sides| !sides.sees(|it| it.is_alphabetic() && it != 'f'))
    }

    pub(super) fn pool(&mut self, count: Count, start: usize) -> Result<Node, DiceError> {
        self.cursor.advance();
        let (die, sides) = match self.cursor.peek() {
            Some('(') => self.bracketed_die(start)?,
            _ => (self.die(start)?, None),
        };
        let mut pool = Pool { sides, span: start..start, ..Pool::plain(count, die) };
        let signs =
            if self.tally_depth == Some(self.depth) { Signs::NeverCount } else { Signs::Count };
        read_run(&mut self.cursor, &mut pool, signs)?;
        while let Some(after) = spaced_modifiers(self.cursor, &mut pool, signs)? {
            self.cursor = after;
        }
        pool.span.end = self.cursor.position();
        let scoring = pool.scoring;
        if scoring.success.is_none() && (scoring.failure.is_some() || scoring.double.is_some()) {
            let message = "Failures and doubles need a target that says what a success is.";
            return Err(DiceError::new(message).at(pool.span).example("6d10t7f1"));
        }
        Ok(pool.into())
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
        if let Some(die) = self.cursor.eat_one_of(&[("%", &Die::Sides(100)), ("f", &Die::Fate)]) {
            return Ok(die.clone());
        }
        let error = match self.cursor.number()? {
            Some(66) => return Ok(Die::Digits(2)),
            Some(666) => return Ok(Die::Digits(3)),
            Some(sides @ 1..=MAX_SIDES) => return Ok(Die::Sides(sides)),
            Some(0) => DiceError::new("A die needs at least 1 side."),
            Some(sides) => DiceError::limit("sides on a die", MAX_SIDES, sides),
            None => {
                let (here, next) = (self.cursor.position(), self.cursor.after_spaces());
                let closed_up = next.replacing(here..next.position(), "");
                let mended = if next.sees_digit() { closed_up } else { self.cursor.inserting("6") };
                DiceError::new("The number of sides should come straight after the d.").fix(mended)
            }
        };
        Err(error.at(start..self.cursor.position()))
    }
}

/// Reads the next word as modifiers, if it is `kh` or `kl`, or has a digit and all of it parses.
fn spaced_modifiers<'a>(
    cursor: Cursor<'a>,
    pool: &mut Pool,
    signs: Signs,
) -> Result<Option<Cursor<'a>>, DiceError> {
    let start = cursor.after_spaces();
    if start.position() == cursor.position() {
        return Ok(None);
    }
    let mut word = start;
    word.skip_while(|next| next.is_alphabetic() || "!<>=≤≥".contains(next));
    let is_keep = ["kh", "kl"].iter().any(|keep| { start }.eat_word(keep));
    if !is_keep && !word.sees_digit() && !word.after("-").is_some_and(|it| it.sees_digit()) {
        return Ok(None);
    }
    let (mut end, mut changed) = (start, pool.clone());
    let signs = if signs == Signs::Count { Signs::CountAfterAModifier } else { signs };
    if let Err(error) = read_run(&mut end, &mut changed, signs) {
        // A word such as "troll2" only starts like a modifier.
        return if end.sees(char::is_alphabetic) || end.peek() == Some('-') {
            Ok(None)
        } else {
            Err(error)
        };
    }
    let has_digit = start.text()[start.position()..end.position()].contains(char::is_numeric);
    if end.sees(char::is_alphanumeric) && after_times(end).is_none() || !(has_digit || is_keep) {
        return Ok(None);
    }
    *pool = changed;
    Ok(Some(end))
}
