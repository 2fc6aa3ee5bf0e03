//! Reading dice whose total goes into a fight, where a word that did nothing would go unnoticed.

use crate::app::reply::{Example, Line};
use crate::app::{Call, Error, Result};
use crate::base::words::shortened;
use crate::commands::roll::mistake;
use crate::commands::roll::visible::{VisibleMacros, read};
use crate::dice::{Expansion, Macros, Roll, Script, check_length};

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
    check_words(dice, &read.script, read.expansion.as_ref(), words)?;
    Ok(read.script)
}

fn check_words(
    typed: &str,
    script: &Script,
    expansion: Option<&Expansion>,
    words: Words,
) -> Result<()> {
    if script.rolls().iter().any(|roll| roll.check().is_some()) {
        return Err(Error::input(
            "Only a total counts here, so a check would do nothing. Leave it out.",
        ));
    }
    // Such as `3#+2 orc`, which is 3 and a comment.
    let is_signed =
        |roll: &Roll| roll.comment.as_ref().is_some_and(|comment| comment.starts_with(['+', '-']));
    match (words, stray_word(typed, script, expansion)) {
        (Words::Refused(understood), Some(word)) => Err(unknown_word(word, understood)),
        (Words::Name, _) if script.rolls().iter().any(is_signed) => Err(Error::input(
            "A creature's name cannot start with a sign. A bonus follows its die, as in 3#d20+2 orc.",
        )),
        _ => Ok(()),
    }
}

pub fn unknown_word(word: &str, understood: &str) -> Error {
    Error::input(format!(
        "I do not know what “{}” should do here, so nothing was changed. {understood}To keep it as a \
         comment, put a # before it.",
        shortened(word, 40)
    ))
}

/// The first typed word that has become a comment with no mark before it.
fn stray_word<'a>(
    typed: &'a str,
    script: &Script,
    expansion: Option<&Expansion>,
) -> Option<&'a str> {
    let has_word = |text: &str, word: &str| {
        text.split_whitespace().any(|it| it.trim_end_matches(',').eq_ignore_ascii_case(word))
    };
    let comments = || script.rolls().iter().filter_map(|roll| roll.comment.as_ref());
    // A macro's own comment often repeats its name.
    let names = || expansion.iter().flat_map(|expansion| &expansion.names);
    let unmarked = typed.split(';').filter_map(|roll| roll.split(" #").next()?.split(" ! ").next());
    let words = unmarked.flat_map(str::split_whitespace).map(|word| word.trim_end_matches(','));
    words.filter(|word| !word.is_empty()).find(|word| {
        // A label in brackets before a roll is a comment too.
        let bare = word.trim_matches(['(', ')']);
        comments().any(|comment| has_word(comment, word) || has_word(comment, bare))
            && !names().any(|name| has_word(name, word))
    })
}

/// The text with a d20 added to each roll that names a macro and has no dice: that is a bonus.
pub async fn with_bonuses_rolled(call: &Call, dice: &str, words: Words) -> Result<String> {
    check_length(dice).map_err(|error| mistake::refusal(&error))?;
    let visible = VisibleMacros::of(call).await?;
    let dice = dice.to_owned();
    let work = move || {
        let macros = visible.macros();
        let rolls = dice.split(';').map(|roll| with_bonus_rolled(&macros, roll.trim(), words));
        Ok(rolls.collect::<Result<Vec<_>>>()?.join("; "))
    };
    call.compute(work).await?
}

fn with_bonus_rolled(macros: &Macros, typed: &str, words: Words) -> Result<String> {
    let bonus = |text: &str| match macros.parse(text) {
        Ok((script, Some(expansion))) if !script.rolls().iter().any(Roll::has_dice) => {
            Some((script, expansion))
        }
        _ => None,
    };
    let Some((script, expansion)) = bonus(typed) else {
        // Without its d20, `dex adv` cannot be read at all.
        let has_edge = typed.rsplit_once(' ').is_some_and(|(start, _)| bonus(start).is_some());
        let is_bonus = has_edge && macros.parse(typed).is_err();
        return Ok(if is_bonus { format!("d20+{typed}") } else { typed.to_owned() });
    };
    check_words(typed, &script, Some(&expansion), words)?;
    let rolled = |alike: &[Roll]| {
        let times: usize = alike.iter().map(|roll| roll.times).sum();
        let Roll { text, comment, .. } = &alike[0];
        let sign = if text.starts_with(['+', '-']) { "" } else { "+" };
        let comment = comment.as_ref().map(|it| format!(" # {it}")).unwrap_or_default();
        format!("{times}#d20{sign}{text}{comment}")
    };
    let kinds = script.rolls().chunk_by(|a, b| (&a.text, &a.comment) == (&b.text, &b.comment));
    Ok(kinds.map(rolled).collect::<Vec<_>>().join("; "))
}

/// Where a total came from: the dice, with any name written out, or `entered`.
pub fn origin(roll: &Roll) -> Line {
    if roll.has_dice() { Line::new().code(shortened(&roll.text, 200)) } else { "entered".into() }
}
