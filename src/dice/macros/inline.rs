//! Macros that stand inside a roll, where a number could: `d20+dex`.

use std::ops::Range;

use super::addition::Written;
use super::{Expanding, MacroName, Macros};
use crate::dice::roll::{Judge, Roll};
use crate::dice::syntax::bounds::ends;
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::dialect::Dialect;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::limits::check_length;
use crate::dice::syntax::parse::{Grammar, Keywords};

impl Macros {
    /// Writes macros into the text from left to right, for as long as it is not a roll without them.
    /// So what was always a comment stays one. The text is read as if it followed `lead`.
    pub(super) fn inlined<'a>(
        &'a self,
        lead: &str,
        text: &str,
        dialect: Dialect,
        state: &mut Expanding<'a>,
    ) -> Result<String, DiceError> {
        let mut text = format!("{lead}{text}");
        let mut from = lead.len();
        while let Some((mut span, name)) = self.next_mention(&text, from) {
            let read =
                Roll::first(Cursor::in_dialect(&text, dialect), Grammar::Stored, &self.games);
            // Without a number after it, a `vs` starts a comment.
            let is_target = |end: usize| {
                text.get(end..span.start).is_some_and(|it| {
                    it.split_whitespace().all(opens_a_check) && !it.trim().is_empty()
                })
            };
            if read.is_ok_and(|roll| !is_target(roll.ends.1)) {
                let with_number = format!("{}1{}", &text[..span.start], &text[span.end..]);
                let read = Roll::first(
                    Cursor::in_dialect(&with_number, dialect),
                    Grammar::Typed,
                    &self.games,
                );
                if state.is_typed() && read.is_err() {
                    return Err(DiceError::new(format!(
                        "The macro {name} comes after words, where it would do nothing. Put the words in \
                         [square brackets] to go on with the roll, or put a # before them."
                    )).example("d8[slashing] + 2d6"));
                }
                break;
            }
            let mut term = self.term(name, dialect, state)?;
            let before = text[..span.start].trim_end();
            if let (Some(size), Some(sign)) =
                (term.strip_prefix('-'), before.chars().next_back().filter(|it| "+-".contains(*it)))
            {
                (term, span.start) =
                    (format!("{}{size}", if sign == '+' { '-' } else { '+' }), before.len() - 1);
            }
            from = span.start + term.len();
            text.replace_range(span, &term);
            check_length(&text[lead.len()..])?;
        }
        Ok(text.split_off(lead.len()))
    }

    /// The next word that is a macro's name and stands where a number could, with any `@` before it.
    fn next_mention(&self, text: &str, from: usize) -> Option<(Range<usize>, &str)> {
        let is_letter = |it: char| it.is_alphanumeric() || it == '_';
        let end = ["# ", " #", " ! "]
            .iter()
            .filter_map(|mark| text.find(mark))
            .min()
            .unwrap_or(text.len());
        let starts = text[..end].char_indices().filter(|&(at, it)| {
            at >= from && it.is_alphabetic() && !text[..at].ends_with(is_letter)
        });
        let word_at = |at: usize| {
            let hyphenated = text[at..].split(|it| !is_letter(it) && it != '-').next();
            let hyphenated =
                hyphenated.filter(|it| self.saved.contains_key(&MacroName::normalised(it)));
            hyphenated.or(text[at..].split(|it| !is_letter(it)).next()).unwrap_or_default()
        };
        let is_given = |word: &str| {
            let values = text
                .match_indices(word)
                .map(|(at, _)| (text[..at].trim_end(), text[at + word.len()..].trim_start()));
            values.into_iter().any(|(before, after)| {
                (before.is_empty() || before.ends_with([',', '(']))
                    && after.starts_with('=')
                    && !after.starts_with("==")
            })
        };
        starts.map(|(at, _)| (at, word_at(at))).find_map(|(at, word)| {
            let name = self.saved.get_key_value(&MacroName::normalised(word))?.0;
            let before = text[..at].trim_end();
            let is_marked = text[..at].ends_with('@');
            let last_word = before.rsplit(|it| !is_letter(it)).next().unwrap_or_default();
            let may_be_number = is_marked
                || before.ends_with(|it| "+-*/%×−({,<>=≤≥#".contains(it))
                || opens_a_check(last_word);
            let is_label = text[..at].rfind('[') > text[..at].rfind(']');
            let is_free = !is_label
                && !text[at + word.len()..].starts_with('(')
                && (is_marked || !is_given(word));
            (may_be_number && is_free)
                .then(|| (at - usize::from(is_marked)..at + word.len(), name.as_str()))
        })
    }

    /// A macro as a plain number if it is one, and otherwise in brackets.
    fn term<'a>(
        &'a self,
        name: &'a str,
        around: Dialect,
        state: &mut Expanding<'a>,
    ) -> Result<String, DiceError> {
        // Without this, macros of macros could take exponential time to come to one number.
        if let Some(term) = state.terms.get(&(name, around)) {
            return Ok(term.clone());
        }
        let rolls = self.call(name, "", state)?;
        let roll = rolls[0].read(Grammar::Stored, &self.games)?;
        if rolls.len() > 1
            || roll.times > 1
            || roll.swept.is_some()
            || roll.game().is_some()
            || roll.is_short_name
        {
            return Err(DiceError::new(format!(
                "The macro {name} is a game or several rolls, so it can only start a roll."
            ))
            .fix(name.to_owned()));
        }
        let Written { dialect, .. } = rolls[0];
        let term = match ends(&roll.tree) {
            (Some(least), Some(most))
                if least == most && !roll.has_dice() && matches!(roll.judge, Judge::Nobody) =>
            {
                least.to_string()
            }
            _ if dialect == around
                && roll.keywords == Keywords::default()
                && !roll.text.starts_with(['+', '-']) =>
            {
                format!("({})", roll.text)
            }
            _ => format!("({dialect}: {})", roll.text),
        };
        state.terms.insert((name, around), term.clone());
        Ok(term)
    }
}

fn opens_a_check(word: &str) -> bool {
    ["vs", "dc"].iter().any(|it| it.eq_ignore_ascii_case(word))
}
