//! Saved rolls. A macro is expanded as text, so that a reply can show what was really rolled.

use std::collections::BTreeMap;

use super::cursor::Cursor;
use super::error::DiceError;
use super::games::starts_game;
use super::limits::{MAX_ROLLS, check_length};
use super::parse::{Keyword, after_times, starts_roll};
use super::script::{Roll, Script, repeat_count, segments, too_many_rolls};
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
        } else if starts_roll(cursor) || starts_game(cursor) {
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

/// The macros that someone can roll, by name.
#[derive(Clone, Debug, Default)]
pub struct Macros(BTreeMap<String, String>);

/// Of two macros with one name, the later wins.
impl FromIterator<(String, String)> for Macros {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(macros: I) -> Self {
        Self(macros.into_iter().collect())
    }
}

impl Macros {
    /// Whether any macro could be named in this text. Most rolls need not look any up.
    pub fn may_be_in(text: &str) -> bool {
        let is_name = |it: Cursor<'_>| it.sees(char::is_alphabetic) && !starts_roll(it);
        segments(text).any(|segment| {
            let mut cursor = Cursor::new(segment).after_spaces();
            repeat_count(&mut cursor, is_name).is_ok() && is_name(cursor)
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
            return Ok((Script::parse(text).map_err(|error| self.hinted(error))?, None));
        }
        let expansion = rolls.join("; ");
        Ok((Script::parse(&expansion)?, Some(expansion)))
    }

    /// Checks that a macro could be rolled if it were saved among these. Returns how it would be
    /// read, and the text that rolls it, with numbers if it takes any.
    pub fn try_out(mut self, name: &MacroName, dice: &str) -> Result<(Script, String), DiceError> {
        check_length(dice)?;
        self.0.insert(name.0.clone(), dice.to_owned());
        let attempt = |number: u8| {
            let call = format!("{}{}", name.0, format!(" {number}").repeat(parameters(dice)));
            self.parse(&call).map(|(script, _)| (script, call))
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
            match (times, self.named_at(cursor.rest())) {
                (Ok(times), Some((name, added))) => {
                    rolls.extend(repeated(self.call(name, added, open)?, times));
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
        let (dice, added) = with_numbers(name, &self.0[name], added)?;
        open.push(name);
        let mut rolls = self.expand(&dice, open)?;
        open.pop();
        if rolls.is_empty() {
            return Err(DiceError::new("There is nothing to roll."));
        }
        extend(&mut rolls, added)?;
        Ok(rolls)
    }

    /// The longest name that the text starts with, and what follows it.
    fn named_at<'t>(&self, text: &'t str) -> Option<(&str, &'t str)> {
        let word_ends = text.char_indices().take(2 * MAX_NAME_CHARACTERS);
        let word_ends = word_ends.filter(|&(_, it)| !it.is_alphanumeric() && it != '_');
        let ends = word_ends.map(|(end, _)| end).chain([text.len()]);
        let named = |end| {
            let typed = text.get(..end)?.trim_end();
            let (name, _) = self.0.get_key_value(&MacroName::normalised(typed))?;
            Some((name.as_str(), &text[typed.len()..]))
        };
        // A macro may be called `max`, and `max(d6, d8)` is still dice.
        let may_be_name = !self.0.is_empty() && !starts_roll(Cursor::new(text));
        may_be_name.then(|| ends.filter_map(named).last())?
    }

    /// Offers a macro's name for a word that is nearly it.
    fn hinted(&self, error: DiceError) -> DiceError {
        let Some(["", word, rest]) = error.place() else { return error };
        let name = closest(word, self.0.keys().map(String::as_str));
        match name.filter(|_| word.starts_with(char::is_alphabetic)) {
            Some(name) => {
                let mended = format!("{name}{rest}");
                error.adding(&format!("Did you mean the macro {name}?")).fix(mended)
            }
            None => error,
        }
    }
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

/// Gives what was added after a macro's name to its first roll, and a `crit` to the others.
fn extend(rolls: &mut [String], added: &str) -> Result<(), DiceError> {
    let (added, is_critical) =
        if rolls.len() > 1 { without_crit(added) } else { (added.into(), false) };
    if !added.trim().is_empty() {
        rolls[0] = extended(&rolls[0], added.trim_end())?;
    }
    for roll in rolls.iter_mut().skip(1).filter(|_| is_critical) {
        if Roll::parse(roll)?.tree.has_dice() {
            *roll = extended(roll, " crit")?;
        }
    }
    Ok(())
}

/// Takes `crit` out of an addition, unless it is in the comment.
fn without_crit(added: &str) -> (String, bool) {
    const PROBE: &str = "d20";

    let notation_end = Roll::parse(&format!("{PROBE}{added}"))
        .map_or(0, |roll| roll.ends.1.saturating_sub(PROBE.len()));
    let (notation, comment) = added.split_at(notation_end);
    let is_crit = |word: &&str| {
        Keyword::read(&mut Cursor::new(word)) == Some(Keyword::Critical) && word.len() == 4
    };
    let (crits, others): (Vec<_>, Vec<_>) = notation.split(char::is_whitespace).partition(is_crit);
    (others.join(" ") + comment, !crits.is_empty())
}

/// Adds to a roll's sum, so that a bonus goes neither to its check's target nor into its comment.
///
/// The addition keeps its spacing, which decides what `!` and `>` mean.
fn extended(roll: &str, added: &str) -> Result<String, DiceError> {
    let saved = Roll::parse(roll)?;
    let (sum, check) = (&roll[..saved.ends.0], &roll[saved.ends.0..saved.ends.1]);
    let (repeat, dice) = sum.split_at(saved.ends.1 - saved.text.len());
    let joined = if scales(added) && !Cursor::new(dice).sees(|next| matches!(next, '+' | '-')) {
        format!("{repeat}({dice}){added}")
    } else {
        format!("{sum}{added}")
    };
    let both = Roll::parse(&joined)?;
    // A check of its own takes the place of the saved one.
    let check = if both.ends.0 < both.ends.1 { "" } else { check };
    let comments: Vec<_> = [saved.comment, both.comment].into_iter().flatten().collect();
    let mark = if comments.is_empty() { "" } else { " # " };
    Ok(format!("{}{check}{mark}{}", &joined[..both.ends.1], comments.join(", ")))
}

/// Whether an addition starts, after any keywords, by multiplying or dividing.
fn scales(added: &str) -> bool {
    let mut cursor = Cursor::new(added).after_spaces();
    while Keyword::read(&mut cursor).is_some() {
        cursor.skip_spaces();
    }
    cursor.sees(|next| matches!(next, '*' | '/')) || after_times(cursor).is_some()
}

fn repeated(rolls: Vec<String>, times: usize) -> Vec<String> {
    match rolls.as_slice() {
        _ if times == 1 => rolls,
        [roll] if Roll::parse(roll).is_ok_and(|it| it.times == 1 && it.tree.has_dice()) => {
            vec![format!("{times}#{roll}")]
        }
        _ => std::iter::repeat_n(rolls, times).flatten().collect(),
    }
}
