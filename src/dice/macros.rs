//! Saved rolls. A macro is expanded as text, so that a reply can show what was really rolled.

use std::collections::BTreeMap;

use super::addition::extend;
use super::repeat::{repeat_count, too_many_rolls};
use super::roll::Roll;
use super::script::{Script, segments};
use crate::games::Games;
use crate::language::cursor::Cursor;
use crate::language::error::DiceError;
use crate::language::limits::{MAX_ROLLS, check_length};
use crate::language::parse::{Grammar, gives_a_name, sees_form, starts_roll};
use crate::words::{closest, counted};

const MAX_NAME_CHARACTERS: usize = 100;

/// A name that a macro may have: in lower case, with single spaces, and not itself a roll.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MacroName(String);

impl MacroName {
    pub fn new(typed: &str) -> Result<Self, DiceError> {
        let name = Self::normalised(typed);
        let length = name.chars().count();
        let is_allowed = |it: char| it.is_alphanumeric() || " _-'".contains(it);
        let cursor = Cursor::new(&name);
        let error = if length > MAX_NAME_CHARACTERS {
            DiceError::limit("characters in a macro's name", MAX_NAME_CHARACTERS, length)
        } else if !name.starts_with(char::is_alphabetic) || !name.chars().all(is_allowed) {
            DiceError::new("A macro's name starts with a letter, and goes on in words and numbers.")
        } else if starts_roll(cursor) {
            DiceError::new("That name reads as a roll, so it could not be told from one.")
        } else {
            return Ok(Self(name));
        };
        Err(error.example("sword"))
    }

    /// The form in which names are stored and compared.
    pub fn normalised(typed: &str) -> String {
        typed.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// The macros that someone can roll, by name, and the games. A macro wins over a game.
#[derive(Clone, Debug, Default)]
pub struct Macros {
    saved: BTreeMap<String, String>,
    pub games: Games,
}

/// Of two macros with one name, the later wins.
impl FromIterator<(String, String)> for Macros {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(macros: I) -> Self {
        Self { saved: macros.into_iter().collect(), games: Games::default() }
    }
}

impl Macros {
    /// Whether any macro or game could be named in this text. Most rolls need not look any up.
    pub fn may_be_in(text: &str) -> bool {
        let is_name = |it: Cursor<'_>| it.sees(char::is_alphabetic) && !is_notation(it);
        check_length(text).is_ok()
            && segments(text).any(|segment| {
                let mut cursor = Cursor::new(segment).after_spaces();
                if repeat_count(&mut cursor, is_name).is_err() {
                    return false;
                }
                // A game may start with a number or a sign, and follow a sweep.
                is_name(cursor) || Roll::read(segment, Grammar::Typed, sees_form).is_err()
            })
    }

    /// The rolls that the text stands for, and their text if any macro was in it.
    pub fn parse(&self, text: &str) -> Result<(Script, Option<String>), DiceError> {
        self.read(text).map_err(|error| error.checking_fix(|fix| self.read(fix).is_ok()))
    }

    fn read(&self, text: &str) -> Result<(Script, Option<String>), DiceError> {
        check_length(text)?;
        let rolls = self.expand(text, &mut Vec::new())?;
        if rolls.iter().map(String::as_str).eq(segments(text)) {
            return Ok((
                Script::read(text, Grammar::Typed, &self.games)
                    .map_err(|error| self.hinted(error))?,
                None,
            ));
        }
        for typed in segments(text).filter(|&typed| rolls.iter().any(|roll| roll == typed)) {
            Roll::parse(typed, Grammar::Typed, &self.games)?;
        }
        let expansion = rolls.join("; ");
        Ok((Script::read(&expansion, Grammar::Stored, &self.games)?, Some(expansion)))
    }

    /// Checks that a macro could be rolled if it were saved among these. Returns how it would be
    /// read, and the text that rolls it, with numbers if it takes any.
    pub fn try_out(mut self, name: &MacroName, dice: &str) -> Result<(Script, String), DiceError> {
        check_length(dice)?;
        self.saved.remove(&name.0);
        let others = self.clone();
        self.saved.insert(name.0.clone(), dice.to_owned());
        let attempt = |number: u8| {
            let call = format!("{}{}", name.0, format!(" {number}").repeat(parameters(dice)));
            let (script, _) = self.parse(&call)?;
            // Once stored it would be let off what may no longer be typed.
            others.parse(&with_numbers(&name.0, dice, &call[name.0.len()..])?.0)?;
            Ok::<_, DiceError>((script, call))
        };
        // No one number suits every place: `sw{1}`, `4d6kh{1}`, `coc 45 b{1}`, `d20!{1}`.
        [4, 2, 1, 8, 20, 100].into_iter().fold(attempt(5), |result, number| {
            result.or_else(|first_error| attempt(number).map_err(|_| first_error))
        })
    }

    /// `open` holds the macros that are being expanded.
    fn expand<'a>(&'a self, text: &str, open: &mut Vec<&'a str>) -> Result<Vec<String>, DiceError> {
        let mut rolls = Vec::new();
        for segment in segments(text) {
            let mut cursor = Cursor::new(segment).after_spaces();
            let times = repeat_count(&mut cursor, |it| self.named_at(it.rest()).is_some());
            // Inside a macro called `attack`, that word is the game.
            let is_game = |name| open.last() == Some(&name) && self.games.read(cursor).is_some();
            match (times, self.named_at(cursor.rest()).filter(|it| !is_game(it.0))) {
                (Ok(times), Some((name, added))) => {
                    rolls.extend(repeated(self.call(name, added, open)?, times, &self.games));
                }
                (Err(error), Some(_)) => return Err(error.within(segment)),
                (_, None) => rolls.push(segment.to_owned()),
            }
            // Checked at every level, so that macros of macros cannot multiply out of hand.
            if rolls.len() > MAX_ROLLS {
                return Err(too_many_rolls(rolls.len()));
            }
        }
        if !open.is_empty() {
            check_length(&rolls.join(";"))?;
        }
        Ok(rolls)
    }

    fn call<'a>(
        &'a self,
        name: &'a str,
        added: &str,
        open: &mut Vec<&'a str>,
    ) -> Result<Vec<String>, DiceError> {
        if open.contains(&name) {
            let message = format!("Macros cannot loop: {} → {name}.", open.join(" → "));
            return Err(DiceError::new(message));
        }
        let (dice, added) = with_numbers(name, &self.saved[name], added)?;
        open.push(name);
        let mut rolls = self.expand(&dice, open)?;
        open.pop();
        if rolls.is_empty() {
            return Err(DiceError::new("There is nothing to roll."));
        }
        extend(
            &mut rolls,
            added,
            if open.is_empty() { Grammar::Typed } else { Grammar::Stored },
            &self.games,
        )?;
        Ok(rolls)
    }

    /// The longest name that the text starts with, and what follows it.
    fn named_at<'t>(&self, text: &'t str) -> Option<(&str, &'t str)> {
        let word_ends = text.char_indices().take(2 * MAX_NAME_CHARACTERS);
        let word_ends = word_ends.filter(|&(_, it)| !it.is_alphanumeric() && it != '_');
        let ends = word_ends.map(|(end, _)| end).chain([text.len()]);
        let named = |end| {
            let typed = text.get(..end)?.trim_end();
            let (name, _) = self.saved.get_key_value(&MacroName::normalised(typed))?;
            Some((name.as_str(), &text[typed.len()..]))
        };
        ends.filter_map(named).last().filter(|_| !is_notation(Cursor::new(text)))
    }

    /// Offers a macro's name for a word that is nearly it.
    fn hinted(&self, error: DiceError) -> DiceError {
        let Some([before, word, rest]) = error.place() else { return error };
        if !before.is_empty() {
            let is_macro = self.saved.contains_key(&MacroName::normalised(word));
            return if is_macro {
                error.adding("A macro's name can only start a roll.")
            } else {
                error
            };
        }
        let name = closest(word, self.saved.keys().map(String::as_str));
        match name.filter(|_| word.starts_with(char::is_alphabetic)) {
            Some(name) => {
                let mended = format!("{name}{rest}");
                error.adding(&format!("Did you mean the macro {name}?")).fix(mended)
            }
            None => error,
        }
    }
}

/// A macro may be called `max` or `a`, and `max(d6, d8)` and `a=15, a+d6` are still dice.
fn is_notation(cursor: Cursor<'_>) -> bool {
    starts_roll(cursor) || sees_form(cursor) || gives_a_name(cursor)
}

/// How many numbers a macro takes: the highest of `{1}` to `{9}` in it.
fn parameters(dice: &str) -> usize {
    (1..=9).rfind(|index| dice.contains(&format!("{{{index}}}"))).unwrap_or(0)
}

/// The macro's text with its numbers filled in, and what is left of the text after its name.
fn with_numbers<'a>(
    name: &str,
    dice: &str,
    added: &'a str,
) -> Result<(String, &'a str), DiceError> {
    let (wanted, mut dice, mut cursor) = (parameters(dice), dice.to_owned(), Cursor::new(added));
    for index in 1..=wanted {
        cursor.skip_spaces();
        cursor.eat("+");
        let number = cursor.signed_number().map_err(|error| error.within(added))?;
        let Some(number) = number.filter(|_| !cursor.sees(char::is_alphabetic)) else {
            let numbers = counted(wanted, "number");
            let error = DiceError::new(format!("The macro {name} takes {numbers} after its name."));
            return Err(error.fix(format!("{name}{}", " 5".repeat(wanted))));
        };
        dice = dice.replace(&format!("{{{index}}}"), &number.to_string());
        check_length(&dice)?;
    }
    Ok((dice, cursor.rest()))
}

fn repeated(rolls: Vec<String>, times: usize, games: &Games) -> Vec<String> {
    let read = |roll: &str| Roll::first(roll, Grammar::Stored, games);
    let is_once = |roll: &str| read(roll).is_ok_and(|it| it.times == 1 && it.has_dice());
    let repeats = |roll: &str| read(roll).is_ok_and(|it| it.times == times);
    match rolls.as_slice() {
        _ if times == 1 => rolls,
        [roll] if is_once(roll) && repeats(&format!("{times}#{roll}")) => {
            vec![format!("{times}#{roll}")]
        }
        _ => std::iter::repeat_n(rolls, times).flatten().collect(),
    }
}
