//! Reading dice whose total goes into a fight, where a word that did nothing would go unnoticed.

use crate::command::{Call, Error, Result};
use crate::dice::{Roll, Script, check_length};
use crate::features::roll::mistake;
use crate::features::roll::visible::{Read, VisibleMacros, read};
use crate::reply::{Example, Line};
use crate::words::{is_digits, shortened};

/// What the words after dice are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Words {
    /// A creature's name.
    Name,
    /// Refused, unless a `#` makes them a comment. The text lists those that would be understood.
    Refused(&'static str),
}

/// Reads dice for their totals alone. `example` is as for [`read`].
pub async fn read_totals(
    call: &Call,
    dice: &str,
    words: Words,
    example: impl Fn(&str) -> Example,
) -> Result<Script> {
    let read = read(call, dice, &example).await?;
    if read.script.rolls().iter().any(|roll| roll.check().is_some()) {
        return Err(Error::input(
            "Only a total counts here, so a check would do nothing. Leave it out.",
        ));
    }
    if let (Words::Refused(understood), Some(word)) = (words, stray_word(dice, &read)) {
        return Err(Error::input(format!(
            "I do not know what “{}” should do here, so nothing was changed. {understood}To keep it \
             as a comment, put a # before it.",
            shortened(word, 40)
        )));
    }
    Ok(read.script)
}

/// The first typed word that has become a comment with no mark before it.
fn stray_word<'a>(typed: &'a str, read: &Read) -> Option<&'a str> {
    let has_word = |text: &str, word: &str| {
        text.split_whitespace().any(|it| it.trim_end_matches(',').eq_ignore_ascii_case(word))
    };
    let comments = || read.script.rolls().iter().filter_map(|roll| roll.comment.as_ref());
    // A macro's own comment often repeats its name.
    let names = || read.expansion.iter().flat_map(|expansion| &expansion.names);
    let unmarked = typed.split(';').filter_map(|roll| roll.split(" #").next()?.split(" ! ").next());
    let mut words = unmarked.flat_map(str::split_whitespace).map(|word| word.trim_end_matches(','));
    words.find(|word| {
        // A label in brackets before a roll is a comment too.
        let bare = word.trim_matches(['(', ')']);
        comments().any(|comment| has_word(comment, word) || has_word(comment, bare))
            && !names().any(|name| has_word(name, word))
    })
}

/// The text with `d20+` before each roll that starts by naming a plain number, which is a bonus.
pub async fn with_bonuses_rolled(call: &Call, dice: &str) -> Result<String> {
    check_length(dice).map_err(|error| mistake::refusal(&error))?;
    let visible = VisibleMacros::of(call).await?;
    let dice = dice.to_owned();
    call.compute(move || {
        let macros = visible.macros();
        let is_number = |name: &str| {
            matches!(macros.parse(name), Ok((script, Some(_))) if !script.rolls().iter().any(Roll::has_dice))
        };
        let rolled = |roll: &str| {
            let roll = roll.trim();
            let repeat = roll.split_once('#').filter(|(times, _)| is_digits(times));
            let (times, rest) = roll.split_at(repeat.map_or(0, |(times, _)| times.len() + 1));
            let name = rest.trim_start_matches('@').split([' ', '+', '-']).next();
            if name.is_some_and(is_number) { format!("{times}d20+{rest}") } else { roll.to_owned() }
        };
        dice.split(';').map(rolled).collect::<Vec<_>>().join("; ")
    })
    .await
}

/// Where a total came from: the dice, with any name written out, or `entered`.
pub fn origin(roll: &Roll) -> Line {
    if roll.has_dice() { Line::new().code(shortened(&roll.text, 200)) } else { "entered".into() }
}
