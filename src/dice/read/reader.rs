//! Takes a text roll by roll, and decides whether each is dice, a macro or a game.

use std::collections::HashMap;

use super::given_names::GivenNames;
use super::phrase::{Body, Phrase};
use crate::dice::macros::Macros;
use crate::dice::roll::Roll;
use crate::dice::script::{Script, segments, too_many_rolls};
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::dialect::Dialect;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::limits::{MAX_ROLLS, check_expanded_length, check_length};
use crate::dice::syntax::lower::lower;
use crate::dice::syntax::surface::head::{Prefix, Sweep, Times};
use crate::dice::syntax::surface::lexer;
use crate::dice::syntax::surface::parser::{Names, Setting, parse};
use crate::dice::syntax::surface::part::{Kind, Part};
use crate::dice::syntax::surface::printer::print;
use crate::dice::syntax::words::prose::{Remainder, Scope, settle};
use crate::dice::syntax::words::{marks, questions, rules};

pub type Read<T> = Result<T, DiceError>;

/// Where a text comes from, which decides the stages that it goes through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// A person, who may use rule words and can be asked.
    Typed,
    /// The same, as all that is to be rolled, where a lone `+5` more likely lacks its d20.
    TypedRoll,
    /// The printer, by way of the store or a button.
    Explicit,
}

pub struct Reader<'m> {
    pub(super) macros: &'m Macros,
    pub(super) source: Source,
    /// The macros that it is inside.
    pub(super) open: Vec<&'m str>,
    /// The macros that the text itself has named.
    pub(super) named: Vec<&'m str>,
    /// What those that stand inside a roll of this dialect have come to.
    pub(super) terms: HashMap<(&'m str, Dialect), Part>,
    pub(super) unmarked: Option<String>,
    /// Whether the text is what a game's short name stands for.
    pub(super) is_in_short_name: bool,
}

/// One roll of a text, read.
pub struct Resolved {
    /// What it stands for, with no macro left. A macro may be several rolls.
    pub phrases: Vec<Phrase>,
    /// With its names, in explicit notation.
    pub explicit: String,
    /// The same as a bonus to a d20, if it could be one.
    pub on_d20: Option<String>,
}

impl Names for Macros {
    fn shortest(&self, text: &str) -> Option<(&str, usize)> {
        self.shortest(text)
    }

    fn is_number(&self, name: &str) -> bool {
        let name = self.saved.get_key_value(name).map(|(name, _)| name.as_str());
        name.is_some_and(|name| Reader::new(self, Source::Explicit).number(name).is_some())
    }
}

impl<'m> Reader<'m> {
    pub fn new(macros: &'m Macros, source: Source) -> Self {
        Self {
            macros,
            source,
            open: Vec::new(),
            named: Vec::new(),
            terms: HashMap::new(),
            unmarked: None,
            is_in_short_name: false,
        }
    }

    /// Whether the text at hand was typed just now, and is no macro's.
    pub(super) fn is_typed(&self) -> bool {
        self.source != Source::Explicit && self.open.is_empty()
    }

    /// The rolls of a text, its explicit notation, and that with its macros written out.
    pub(super) fn script(
        &mut self,
        text: &str,
        dialect: Dialect,
    ) -> Read<(Script, String, String)> {
        let text = if self.is_typed() {
            check_length(text).map(|()| marks::unwrapped(text))?
        } else {
            text.into()
        };
        let mut rolls = Vec::new();
        let mut explicit = String::new();
        let mut expanded = Vec::new();
        for (index, segment) in segments(&text).enumerate() {
            let is_alone = || segments(&text).count() == 1;
            let resolved = self.rolls(segment, dialect, &mut rolls, is_alone).map_err(|error| {
                let mended = |answer: &str| {
                    let all = segments(&text)
                        .enumerate()
                        .map(|(at, other)| if at == index { answer } else { other });
                    Vec::from_iter(all).join("; ")
                };
                // An answer is of no use if a later roll has a mistake that has none.
                let is_hopeless = |other: &str| {
                    let read = Reader::new(self.macros, self.source).rolls(
                        other,
                        dialect,
                        &mut Vec::new(),
                        || false,
                    );
                    read.is_err_and(|error| error.answers().is_empty())
                };
                let is_of_use = !segments(&text).skip(index + 1).any(is_hopeless);
                self.advised(error, dialect)
                    .checking_answers(|answer| is_of_use.then(|| answer.into()))
                    .rewriting(mended)
            })?;
            if self.named.is_empty() {
                expanded.clear();
            } else {
                expanded.extend((expanded.is_empty() && index > 0).then(|| explicit.clone()));
                expanded.extend(resolved.phrases.iter().map(|phrase| phrase.print(dialect)));
            }
            explicit = if index == 0 {
                resolved.explicit
            } else {
                format!("{explicit}; {}", resolved.explicit)
            };
        }
        let expanded = expanded.join("; ");
        check_expanded_length(&expanded)?;
        Ok((Script::new(rolls)?, explicit, expanded))
    }

    /// Adds the rolls of one segment to `rolls`.
    pub(super) fn rolls(
        &mut self,
        text: &str,
        dialect: Dialect,
        rolls: &mut Vec<Roll>,
        is_alone: impl Fn() -> bool,
    ) -> Read<Resolved> {
        let mut resolved = self.resolve(text, dialect)?;
        for index in 0..resolved.phrases.len() {
            let lowered = self.lowered(&mut resolved.phrases[index], rolls);
            lowered.map_err(|error| {
                let phrases = &resolved.phrases;
                let error = error.after(&phrases[index].opening(dialect));
                let comment = phrases[index]
                    .comment
                    .as_ref()
                    .map(|words| format!(" # {words}"))
                    .unwrap_or_default();
                error.rewriting(|answer| {
                    let each = |(at, other): (usize, &Phrase)| {
                        if at == index {
                            format!("{answer}{comment}")
                        } else {
                            other.print(dialect)
                        }
                    };
                    Vec::from_iter(phrases.iter().enumerate().map(each)).join("; ")
                })
            })?;
        }
        let is_bare =
            || self.source == Source::TypedRoll && is_alone() && !rolls.iter().any(Roll::has_dice);
        match resolved.on_d20.take().filter(|_| is_bare()) {
            Some(on_d20) => Err(DiceError::new("That is only a number, with no dice to roll.")
                .answer("On a d20", on_d20)),
            None => Ok(resolved),
        }
    }

    /// Adds the roll, or one for each number of its sweep. An error is about its body alone.
    pub(super) fn lowered(&self, phrase: &mut Phrase, rolls: &mut Vec<Roll>) -> Read<()> {
        let times = match usize::try_from(phrase.count()).unwrap_or(usize::MAX) {
            0 => return Err(DiceError::new("A roll is repeated at least once.").example("6 4d6d1")),
            times @ 1..=MAX_ROLLS => times,
            times => return Err(too_many_rolls(times)),
        };
        let first = rolls.len();
        let dialect = phrase.prefix.dialect;
        let sweep = phrase.sweep.as_ref();
        match &mut phrase.body {
            Body::Dice(parts) => Roll::add_all(lower(parts, dialect, sweep)?, sweep, rolls),
            Body::Game(text) => rolls.extend(self.game_rolls(text, dialect, sweep)?),
        }
        for roll in &mut rolls[first..] {
            roll.times *= times;
            roll.comment.clone_from(&phrase.comment);
            roll.hidden = phrase.prefix.hidden;
            roll.hint = roll.hint.or(phrase.hint);
        }
        Ok(())
    }

    /// Reads one roll, which has no `;`.
    pub fn resolve(&mut self, text: &str, dialect: Dialect) -> Read<Resolved> {
        let text = if self.is_typed() { marks::unwrapped(text) } else { text.into() };
        let mut cursor = Cursor::in_dialect(&text, dialect).after_spaces();
        if self.is_typed() && !cursor.sees_digit() && self.name_at(cursor).is_none() {
            cursor = marks::after_opening(cursor).unwrap_or(cursor);
        }
        let mut prefix = Prefix::read(&mut cursor, |cursor| self.name_at(cursor).is_some());
        let label = prefix.label.take();
        let times = self.times(&mut cursor, prefix.is_game);
        let sweep = Sweep::read(&mut cursor).map_err(|error| error.within(&text))?;
        let head = Phrase { prefix, times, sweep, comment: label, ..Phrase::default() };

        let name = self.name_at(cursor).filter(|_| !head.prefix.is_game);
        // Inside a macro called `attack`, that word is the game.
        let is_game =
            |name| self.open.last() == Some(&name) && self.macros.games.read(cursor).is_some();
        if let Some((name, length)) = name.filter(|(name, _)| !is_game(*name)) {
            return self.call(head, name, cursor, length, dialect);
        }
        let bound = head.sweep.as_ref().map(|sweep| sweep.word.as_str());
        let parts =
            parse(cursor, Setting { names: self.macros, bound: bound.as_slice(), adds_to: None })?;
        match self.game(&head, cursor, &parts, dialect) {
            Some(resolved) => resolved,
            None => self.dice(head, parts, dialect),
        }
    }

    /// The macro whose name starts a roll. One may be called `max` or `a`, and `max(d6, d8)` and
    /// `a=15, a+d6` are still dice.
    pub(super) fn name_at(&self, cursor: Cursor<'_>) -> Option<(&'m str, usize)> {
        let found = self.macros.longest(cursor.rest())?;
        let mut value = cursor;
        let gives_name = lexer::binding(&mut value).is_some() && value.sees_comma_ahead();
        (!lexer::starts_roll(cursor) && !lexer::sees_form(cursor) && !gives_name).then_some(found)
    }

    /// Reads the count of a repeat. A name is one only before a `#`, or `dex save` would be saves.
    fn times(&mut self, cursor: &mut Cursor<'_>, is_game: bool) -> Option<Times> {
        let is_named = |roll: Cursor<'_>| {
            !is_game && self.name_at(roll).is_some() || self.is_repeated_game(roll)
        };
        let Some((name, length)) = self.name_at(*cursor) else {
            return Times::read(cursor, is_named);
        };
        let end = cursor.past(length);
        let roll = Times::roll_after_count(end, is_named)?;
        let count = end
            .after_spaces()
            .after("#")
            .filter(|_| !roll.follows_comment_mark())
            .and_then(|_| self.number(name))?;
        let text = roll.text()[cursor.position()..roll.position()].into();
        *cursor = roll;
        Some(Times { count, text })
    }

    fn dice(
        &mut self,
        mut phrase: Phrase,
        mut parts: Vec<Part>,
        around: Dialect,
    ) -> Read<Resolved> {
        let dialect = phrase.prefix.dialect;
        if self.is_typed() {
            phrase.hint = self
                .heed(&phrase, &mut parts, None)
                .map_err(|error| error.after(&phrase.opening(around)))?;
            if let Some(times) = &phrase.times {
                let before = || Phrase { times: None, ..phrase.clone() };
                questions::ask_about_count(times, &parts, dialect).map_err(|error| {
                    error.rewriting(|answer| before().print_with(answer.into(), around))
                })?;
            }
            self.check_no_game_option(&parts)
                .map_err(|error| error.after(&phrase.opening(around)))?;
        }
        phrase.take_in(self.settled(&mut parts, Scope::Roll));
        let explicit = phrase.print_with(print(&parts), around);
        let is_bonus = match &parts[..] {
            [sign, Part { kind: Kind::Number(_) | Kind::Macro(_), .. }, rest @ ..]
                if sign.is_sign() =>
            {
                sign.text == "+"
                    || !matches!(rest.first(), Some(Part { kind: Kind::Operator(_), .. }))
            }
            _ => false,
        };
        let on_d20 = (is_bonus && dialect == Dialect::default())
            .then(|| phrase.print_with(format!("d20{}", print(&parts)), around));
        let taken = GivenNames::of(&parts, phrase.sweep.as_ref());
        self.inline(&mut parts, Scope::Roll, dialect, &taken)?;
        phrase.times = phrase.times.map(Times::in_digits);
        phrase.body = Body::Dice(parts);
        Ok(Resolved { phrases: vec![phrase], explicit, on_d20 })
    }

    /// Reads the rule words of typed parts, and asks about what is left. Gives any warning.
    pub(super) fn heed(
        &self,
        head: &Phrase,
        parts: &mut Vec<Part>,
        adds_to: Option<&[Part]>,
    ) -> Read<Option<&'static str>> {
        let scope = if adds_to.is_some() { Scope::Addition } else { Scope::Roll };
        let dialect = head.prefix.dialect;
        if let Some(label) = &head.comment {
            let end =
                parts.iter().position(|part| part.kind == Kind::Comment).unwrap_or(parts.len());
            rules::heed_label(label, parts, end);
        }
        if scope == Scope::Roll && parts.iter().all(Part::is_bare_notation) {
            return Ok(None);
        }
        let bound = head.sweep.as_ref().map(|sweep| sweep.word.as_str());
        rules::apply(parts, scope, dialect, self.macros)?;
        questions::ask(
            parts,
            scope,
            dialect,
            Setting { names: self.macros, bound: bound.as_slice(), adds_to },
        )
    }

    pub(super) fn settled(&mut self, parts: &mut Vec<Part>, scope: Scope) -> Remainder {
        let remainder = settle(parts, scope);
        if self.open.is_empty() && self.unmarked.is_none() {
            self.unmarked.clone_from(&remainder.unmarked);
        }
        remainder
    }
}
