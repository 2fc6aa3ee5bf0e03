//! What follows the notation. Text that might have been meant to change the roll is an error,
//! because as a comment it would leave a wrong total that looks right.

use super::signs::is_chat_tag;
use super::spaced::is_modifier_somewhere;
use super::{Keyword, check_sign, starts_roll};
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::dialect::{Dialect, Spacing};
use crate::dice::syntax::error::{DiceError, Span};
use crate::dice::syntax::spelling::FIRST;

/// Reads the rest of a roll as its comment.
pub fn comment(cursor: Cursor<'_>) -> Result<Option<String>, DiceError> {
    let start = cursor.after_spaces();
    if start.is_at_end() {
        return Ok(None);
    }
    if let Some(text) =
        start.after("#").or(start.after("\\").filter(|_| start.choices().signs_are_inclusive))
    {
        return Ok(tidied(text.rest()));
    }
    // Where words may be modifiers, a `!` is what marks a comment.
    let is_marked = start.choices().spacing == Spacing::Any && start.peek() == Some('!');
    if !start.follows_space() && !is_marked {
        return Err(stray(start));
    }
    if let Some(text) = start.after("!") {
        let is_explosion = text.after_spaces().is_at_end() && !is_marked
            || text.sees(|next| next.is_ascii_digit() || "!<>=".contains(next))
            || { text }.eat_word("p");
        return if is_explosion { Err(ambiguous(start)) } else { Ok(tidied(text.rest())) };
    }
    if spells_out_a_modifier(start) {
        let message = "Modifiers are written in short, such as kh3, d1 or r1. If this is a comment, \
                       put a # before it.";
        return Err(DiceError::new(message).at(start.word_span()).example("4d6r1kh3"));
    }
    if let Some((word, sign)) = spelled_operator(start) {
        let message = "An operator is written as a sign. If this is a comment, put a # before it.";
        return Err(DiceError::new(message).at(word.clone()).fix(start.replacing(word, sign)));
    }
    if opens_like_notation(start) {
        return Err(ambiguous(start));
    }
    match notation_among_words(start) {
        Some(notation) => Err(after_words(start, notation)),
        None => Ok(tidied(start.rest())),
    }
}

/// The text on one line with single spaces, unless there is none.
pub fn tidied(text: &str) -> Option<String> {
    let words = text.split(|it: char| it.is_whitespace() || it.is_control());
    let text = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    (!text.is_empty()).then_some(text)
}

/// Such as `drop lowest` or `reroll 1s`, but not `drop kick`.
fn spells_out_a_modifier(mut cursor: Cursor<'_>) -> bool {
    ["keep", "drop", "reroll", "explode"].iter().any(|verb| cursor.eat_word(verb)) && {
        let mut object = cursor.after_spaces();
        object.eat("the ");
        object.sees_digit() || ["lowest", "highest"].iter().any(|end| object.eat_word(end))
    }
}

/// The place of the word in `plus 3` or `x d4`, and the sign that it stands for.
fn spelled_operator(start: Cursor<'_>) -> Option<(Span, &'static str)> {
    let mut end = start;
    let sign = end.eat_one_of(&[("plus", "+"), ("minus", "-"), ("times", "*"), ("x", "*")])?;
    let operand = end.after_spaces();
    let is_operand = operand.sees_digit() || operand.sees_dice() || operand.peek() == Some('(');
    is_operand.then(|| (start.position()..end.position(), sign))
}

fn opens_like_notation(start: Cursor<'_>) -> bool {
    let mut ahead = start;
    ahead.skip_while(|next| matches!(next, '(' | ' '));
    if starts_roll(ahead) {
        return true;
    }
    if ahead.sees_digit() {
        // "2nd attack" is words.
        ahead.skip_while(|next| next.is_ascii_digit());
        return !["st", "nd", "rd", "th"].iter().any(|ending| ahead.eat_word(ending));
    }
    if ahead.sees(|next| "+-*/^%)<>=≤≥".contains(next)) {
        return !is_chat_tag(ahead);
    }
    let is_keep = ["kh", "kl"].iter().any(|keep| { ahead }.eat_word(keep));
    let stands_alone = |word| ahead.after(word).is_some_and(|it| it.after_spaces().is_at_end());
    is_keep
        || ["x", "dl", "dh"].into_iter().any(stands_alone)
        || FIRST.iter().filter_map(|it| ahead.after(it.0)).max_by_key(Cursor::position).is_some_and(
            |mut ahead| {
                ahead.comparison();
                let next = ahead.after_spaces();
                next.sees_digit() || next.sees_dice()
            },
        )
}

/// Finds the likes of `+ 2d6`, `vs 15` or a closing `adv` further into a comment that has no `#`.
fn notation_among_words(mut cursor: Cursor<'_>) -> Option<Cursor<'_>> {
    // Only damage is doubled, so `d20 please crit` is a wish.
    let is_attack = cursor.text()[..cursor.position()].to_ascii_lowercase().contains("d20");
    while !cursor.is_at_end() {
        let starts_word = cursor.follows_space();
        let mut ahead = cursor;
        let operates = ahead.eat("+")
            || starts_word
                && (ahead.eat("-") || ahead.eat("*") || check_sign(&mut ahead).is_some());
        let operand = ahead.after_spaces();
        let mut keyword = cursor;
        let closes = Keyword::read(&mut keyword)
            .is_some_and(|it| it != Keyword::Critical || !is_attack)
            && keyword.after_spaces().is_at_end();
        if operates && (operand.sees_digit() || operand.sees_dice())
            || starts_word && (closes || cursor.sees_dice() && !is_mentioned(cursor))
        {
            return Some(cursor);
        }
        cursor.advance();
    }
    None
}

/// Other bots take `I rolled a d20` for a comment. So do their dialects, with a warning.
fn is_mentioned(dice: Cursor<'_>) -> bool {
    let before = dice.text()[..dice.position()].to_lowercase();
    let mut words = before.split_whitespace().rev();
    dice.dialect != Dialect::default()
        && words.next().is_some_and(|word| ["a", "the", "my"].contains(&word))
        && !words.any(|word| ["plus", "minus", "add", "and", "with"].contains(&word))
}

fn stray(start: Cursor<'_>) -> DiceError {
    let error = |message| DiceError::new(message).at(start.word_span());
    let mut next = start;
    next.advance();
    let without = start.replacing(start.position()..next.position(), "");
    match start.peek() {
        Some(')') => error("This bracket was never opened.").fix(without),
        Some('(') if start.text()[..start.position()].ends_with(char::is_alphabetic) => error(
            "An operator is missing before this bracket, and a modifier takes only a plain number, or arithmetic on them.",
        )
        .example("4d6kh3"),
        Some('(') => error("An operator is missing before this bracket.").fix(start.inserting("*")),
        Some(',') => error("Numbers take no commas, and rolls are separated by a semicolon.")
            .example("d20+5; 2d6+3"),
        _ if is_modifier_somewhere(start) && (start.dialect != Dialect::default() || start.rest().contains(char::is_numeric)) => {
            error("This modifier is not read here.")
        }
        _ => error("This is not notation that can come here. A comment needs a # before it.")
            .fix(start.inserting(" # ")),
    }
}

fn ambiguous(start: Cursor<'_>) -> DiceError {
    let error = |message| DiceError::new(message).at(start.word_span());
    if start.sees_digit() || starts_roll(start) {
        let message = "An operator is missing before this. If it is a comment, put a # before it.";
        return error(message).fix(start.inserting("+ "));
    }
    let message = "This looks like notation, but does not fit here: a modifier goes straight \
                   after its dice. If it is a comment, put a # before it.";
    let before = start.text()[..start.position()].trim_end();
    error(message)
        .fix(format!("{before}{}", start.rest().replacen(' ', "", 1)))
        .example("4d6kh3 # Strength")
}

fn after_words(words: Cursor<'_>, notation: Cursor<'_>) -> DiceError {
    let text = words.text();
    let start = words.position();
    let label = text[start..notation.position()].trim_end();
    let message = "This looks like notation, but it comes after words. Put the words in [square \
                   brackets] to go on with the roll, or put a # before them to make it all a comment.";
    let mended = format!("{}[{label}] {}", text[..start].trim_end(), notation.rest());
    DiceError::new(message)
        .at(notation.position()..text.len())
        .fix(mended)
        .example("d20+5 # with my +1 sword")
}
