//! The `readings` text: `50`, `50 bulk`, `10k`, `3 days`, `10 with 3 shields`.
//!
//! A Discord client may put everything that a player types into this one option.

mod error;
mod noun;
mod number;
#[cfg(test)]
mod tests;
mod time;

pub use error::TextError;
use error::quoted;
pub use noun::Noun;
use number::Amount;
pub use number::parse_count;
pub use time::game_time;

use super::plan::BookMode;
use crate::base::words::{closest, grouped};

/// What the text says. Whatever it leaves out may come from an option.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Readings {
    pub count: u64,
    pub mode: Option<BookMode>,
    pub start: Option<u64>,
    pub object: Option<Noun>,
}

impl Readings {
    pub fn parse(text: &str) -> Result<Self, TextError> {
        let mut readings = Self::default();
        let mut words: Vec<_> = text.split_whitespace().collect();
        let with = words.iter().position(|word| word.eq_ignore_ascii_case("with"));
        let objects = with.map(|with| words.split_off(with));

        let mut length = Vec::new();
        for word in words.into_iter().flat_map(number::split_from_unit) {
            match mode_named(word) {
                Some(mode) => readings.set_mode(mode)?,
                None => length.push(word),
            }
        }
        readings.count = count_of(&length)?;
        if let Some(objects) = objects {
            readings.read_objects(&objects[1..])?;
        }
        Ok(readings)
    }

    pub fn set_mode(&mut self, mode: BookMode) -> Result<(), TextError> {
        agree("mode", &mut self.mode, mode, BookMode::to_string)
    }

    pub fn set_start(&mut self, start: u64) -> Result<(), TextError> {
        agree("start", &mut self.start, start, |&start| grouped(start))
    }

    pub fn set_object(&mut self, name: &str) -> Result<(), TextError> {
        let Some(noun) = Noun::new(name)? else { return Ok(()) };
        agree("object", &mut self.object, noun, |noun| format!("“{}”", noun.form(1)))
    }

    /// Reads what follows `with`: a count, then perhaps a name, then perhaps the mode.
    fn read_objects(&mut self, mut words: &[&str]) -> Result<(), TextError> {
        if let [before @ .., last] = words
            && let Some(mode) = mode_named(last)
        {
            self.set_mode(mode)?;
            words = before.strip_suffix(&["in"]).unwrap_or(before);
        }
        let amount = Amount::take(&mut words)?.ok_or(TextError::NoStart)?;
        self.start = Some(amount.whole()?);
        self.set_object(&words.join(" "))
    }
}

/// Fills a setting, unless it already holds something else.
fn agree<T>(
    what: &'static str,
    setting: &mut Option<T>,
    value: T,
    show: impl Fn(&T) -> String,
) -> Result<(), TextError> {
    let second = show(&value);
    let first = show(setting.get_or_insert(value));
    if first.to_lowercase() == second.to_lowercase() {
        Ok(())
    } else {
        Err(TextError::Disagreement { what, first, second })
    }
}

fn mode_named(word: &str) -> Option<BookMode> {
    let name = word.to_lowercase();
    let name = name.trim_start_matches("mode:").trim_end_matches(',');
    [BookMode::Standard, BookMode::Bulk].into_iter().find(|mode| mode.to_string() == name)
}

/// One number of readings, or the whole readings that fit in a sum of times.
fn count_of(words: &[&str]) -> Result<u64, TextError> {
    const FILLERS: [&str; 8] = ["reading", "readings", "time", "times", "in", "for", "and", "mode"];
    let is_filler = |word: &&str| FILLERS.iter().any(|filler| filler.eq_ignore_ascii_case(word));
    let words: Vec<_> = words.iter().copied().filter(|word| !is_filler(word)).collect();

    let mut rest = &words[..];
    let mut seconds = None;
    while let [first, ..] = *rest {
        let amount = Amount::take(&mut rest)?.ok_or_else(|| unknown(first))?;
        let Some(unit) = rest.first().and_then(|word| time::seconds_in(word)) else {
            return match *rest {
                [next, ..] if next.eq_ignore_ascii_case("m") => {
                    Err(TextError::MinutesOrMillions(quoted(first)))
                }
                [next, ..] if !number::begins_one(next) => Err(unknown(next)),
                [second, ..] => Err(TextError::SecondNumber(quoted(second))),
                [] if seconds.is_some() => Err(TextError::SecondNumber(quoted(first))),
                [] => amount.whole(),
            };
        };
        rest = &rest[1..];
        seconds = Some(amount.times(unit)?.saturating_add(seconds.unwrap_or(0)));
    }
    match seconds.ok_or(TextError::NoNumber)? / time::SECONDS_PER_READING {
        0 => Err(TextError::TooBrief),
        count => Ok(count),
    }
}

fn unknown(word: &str) -> TextError {
    if time::seconds_in(word).is_some() {
        return TextError::NoNumber;
    }
    let known = ["bulk", "standard", "with", "readings"].into_iter().chain(time::unit_names());
    let hint = match closest(word, known) {
        Some(meant) => format!("Did you mean “{meant}”?"),
        None => "To name the object, write it like 10 with 3 shields.".into(),
    };
    TextError::UnknownWord { word: quoted(word), hint }
}
