//! Saved rolls. A macro is expanded as text, so that a reply can show what was really rolled.

mod addition;
mod inline;
mod lookalike;

use std::collections::{BTreeMap, HashMap};

use super::games::Games;
use super::prefix::Prefix;
use super::repeat::{repeat_count, too_many_rolls};
use super::roll::Roll;
use super::script::{Script, check_unmarked_length, segments};
use super::syntax::cursor::Cursor;
use super::syntax::dialect::Dialect;
use super::syntax::error::DiceError;
use super::syntax::limits::{MAX_ROLLS, check_length};
use super::syntax::parse::{Grammar, gives_a_name, sees_form, starts_roll};
use crate::base::words::{closest, counted};
use addition::{PROBE, Written, extend};
use lookalike::{is_blank_letter, looks_like_dice};

const MAX_NAME_CHARACTERS: usize = 100;
/// Macros inside one another. Each takes some of the stack.
const MAX_DEPTH: usize = 50;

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
        } else if looks_like_dice(&name) {
            DiceError::new("That name looks like dice, so it could be mistaken for them.")
        } else if name.contains(is_blank_letter) {
            DiceError::new("That name has a letter that cannot be seen. Type it again.")
        } else {
            return Ok(Self(name));
        };
        Err(error.example("sword"))
    }

    /// One that is in use already, whether or not it could be given now.
    pub fn in_use(name: &str) -> Self {
        Self(Self::normalised(name))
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
    pub(super) saved: BTreeMap<String, String>,
    pub games: Games,
    /// That of what is typed. A macro in any but the default starts with its name.
    pub dialect: Dialect,
}

/// What a text that names macros stands for.
#[derive(Clone, Debug)]
pub struct Expansion {
    pub text: String,
    /// The macros that were typed, without those that they name in turn.
    pub names: Vec<String>,
}

/// How far the expanding of one text has come.
#[derive(Default)]
pub(super) struct Expanding<'a> {
    /// The macros that it is inside.
    open: Vec<&'a str>,
    /// The macros that the typed text itself has named.
    typed_names: Vec<&'a str>,
    /// What those that stand inside a roll of this dialect have come to.
    pub terms: HashMap<(&'a str, Dialect), String>,
}

impl Expanding<'_> {
    /// Whether the text at hand was typed just now, and is no macro's.
    pub fn is_typed(&self) -> bool {
        self.open.is_empty()
    }
}

/// Of two macros with one name, the later wins.
impl FromIterator<(String, String)> for Macros {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(macros: I) -> Self {
        Self { saved: macros.into_iter().collect(), ..Self::default() }
    }
}

impl Macros {
    /// The rolls, if they are the same whatever someone's macros, games and dialect. Most are.
    pub fn for_anyone(text: &str) -> Option<Script> {
        let is_name = |cursor: Cursor<'_>| cursor.sees(char::is_alphabetic) && !is_notation(cursor);
        let is_universal = |segment: &str| {
            let reading = |dialect| {
                let rolls =
                    Roll::read(Cursor::in_dialect(segment, dialect), Grammar::Typed, sees_form)
                        .ok()?;
                let Roll { times, comment, .. } = &rolls[0];
                let is_labelled = !Prefix::read(segment, dialect).text.is_empty();
                // A comment could be a game's word or option.
                let is_plain = comment.is_none()
                    || Cursor::new(&segment[rolls[0].ends.1..]).after_spaces().peek() == Some('#');
                (is_plain && !is_labelled).then(|| (*times, rolls[0].reading()))
            };
            let mut cursor = Cursor::new(segment);
            let own = reading(Dialect::default());
            repeat_count(&mut cursor, is_name).is_ok()
                && !is_name(cursor)
                && own.is_some()
                && Dialect::ALL[1..].iter().all(|&dialect| reading(dialect) == own)
        };
        (check_length(text).is_ok() && segments(text).all(is_universal))
            .then(|| Script::parse(text).ok())?
    }

    /// The text as it is saved, with the name of its dialect before each roll that needs it.
    pub fn to_save(dice: &str, dialect: Dialect) -> String {
        if dialect == Dialect::default() {
            return dice.to_owned();
        }
        let marked = |roll| {
            if Cursor::new(roll).eat_dialect() {
                roll.to_owned()
            } else {
                format!("{dialect}: {roll}")
            }
        };
        Vec::from_iter(segments(dice).map(marked)).join("; ")
    }

    /// The rolls that the text stands for, and its expansion if any macro was in it.
    pub fn parse(&self, text: &str) -> Result<(Script, Option<Expansion>), DiceError> {
        self.read(text).map_err(|error| error.checking_fix(|fix| self.read(fix).is_ok()))
    }

    fn read(&self, text: &str) -> Result<(Script, Option<Expansion>), DiceError> {
        check_length(text)?;
        let mut state = Expanding::default();
        let rolls = self.expand(text, self.dialect, &mut state)?;
        let rolls = Vec::from_iter(rolls.into_iter().map(|roll| roll.prefix + &roll.text));
        let script = |text, grammar| Script::read(text, self.dialect, grammar, &self.games);
        if rolls.iter().map(String::as_str).eq(segments(text)) {
            return Ok((script(text, Grammar::Typed).map_err(|error| self.hinted(error))?, None));
        }
        for typed in segments(text).filter(|&typed| rolls.iter().any(|roll| roll == typed)) {
            script(typed, Grammar::Typed)?;
        }
        let text = rolls.join("; ");
        let script = Script::read(&text, self.dialect, Grammar::Stored, &self.games)?;
        let names = state.typed_names.into_iter().map(str::to_owned).collect();
        Ok((script, Some(Expansion { text, names })))
    }

    /// Checks that a macro could be rolled if it were saved among these. Returns how it would be
    /// read, and the text that rolls it, with numbers if it takes any.
    pub fn try_out(mut self, name: &MacroName, dice: &str) -> Result<(Script, String), DiceError> {
        check_length(dice)?;
        self.saved.remove(&name.0);
        let others = self.clone();
        self.saved.insert(name.0.clone(), Self::to_save(dice, self.dialect));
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

    fn expand<'a>(
        &'a self,
        text: &str,
        dialect: Dialect,
        state: &mut Expanding<'a>,
    ) -> Result<Vec<Written>, DiceError> {
        let mut rolls = Vec::new();
        let is_named = |cursor: Cursor<'_>| self.named_at(cursor.rest()).is_some();
        for segment in segments(text) {
            let Prefix { text: prefix, roll, .. } = Prefix::until(segment, dialect, is_named);
            let mut cursor = roll;
            let times = repeat_count(&mut cursor, is_named);
            // Inside a macro called `attack`, that word is the game.
            let is_game =
                |name| state.open.last() == Some(&name) && self.games.read(cursor).is_some();
            match (times, self.named_at(cursor.rest()).filter(|it| !is_game(it.0))) {
                (Ok(times), Some((name, added))) => {
                    let mut called = repeated(self.call(name, added, state)?, times, &self.games);
                    for it in &mut called {
                        let needs_mark = roll.dialect != Dialect::default()
                            && !Cursor::new(&it.prefix).eat_dialect();
                        it.prefix = format!(
                            "{prefix}{}{}",
                            if needs_mark { "oddtome: " } else { "" },
                            it.prefix
                        );
                    }
                    rolls.extend(called);
                }
                (Err(error), Some(_)) => return Err(error.within(roll.text())),
                (_, None) => {
                    let text = self.inlined("", roll.text(), roll.dialect, state)?;
                    let written =
                        Written { prefix: prefix.to_owned(), dialect: roll.dialect, text };
                    if state.open.is_empty() && written.text != roll.text() {
                        written.read(Grammar::Typed, &self.games)?;
                    }
                    rolls.push(written);
                }
            }
            // Checked at every level, so that macros of macros cannot multiply out of hand.
            if rolls.len() > MAX_ROLLS {
                return Err(too_many_rolls(rolls.len()));
            }
        }
        if !state.open.is_empty() {
            check_unmarked_length(
                &Vec::from_iter(rolls.iter().map(|roll| roll.prefix.clone() + &roll.text))
                    .join(";"),
            )?;
        }
        Ok(rolls)
    }

    pub(super) fn call<'a>(
        &'a self,
        name: &'a str,
        added: &str,
        state: &mut Expanding<'a>,
    ) -> Result<Vec<Written>, DiceError> {
        if state.open.contains(&name) {
            let message = format!("Macros cannot loop: {} → {name}.", state.open.join(" → "));
            return Err(DiceError::new(message));
        }
        if state.open.len() == MAX_DEPTH {
            return Err(DiceError::limit("macros inside one another", MAX_DEPTH, MAX_DEPTH + 1));
        }
        if state.is_typed() && !state.typed_names.contains(&name) {
            state.typed_names.push(name);
        }
        let added = if added.trim().is_empty() {
            String::new()
        } else {
            self.inlined(PROBE, added, Dialect::default(), state)?
        };
        let (dice, added) = with_numbers(name, &self.saved[name], &added)?;
        state.open.push(name);
        let mut rolls = self.expand(&dice, Dialect::default(), state)?;
        state.open.pop();
        if rolls.is_empty() {
            return Err(DiceError::new("There is nothing to roll."));
        }
        extend(
            &mut rolls,
            added,
            if state.open.is_empty() { Grammar::Typed } else { Grammar::Stored },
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
                error.adding("Inside a roll, a macro follows an operator or an @.")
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
    let wanted = parameters(dice);
    let mut dice = dice.to_owned();
    let mut cursor = Cursor::new(added);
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
        check_unmarked_length(&dice)?;
    }
    Ok((dice, cursor.rest()))
}

fn repeated(rolls: Vec<Written>, times: usize, games: &Games) -> Vec<Written> {
    let read = |roll: &Written| roll.read(Grammar::Stored, games);
    if let [roll] = &rolls[..]
        && times > 1
        && read(roll).is_ok_and(|it| it.times == 1 && it.has_dice())
        && let all = roll.with_text(format!("{times}#{}", roll.text))
        && read(&all).is_ok_and(|it| it.times == times)
    {
        return vec![all];
    }
    std::iter::repeat_n(rolls, times).flatten().collect()
}
