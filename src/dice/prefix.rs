//! What may stand before a roll: its dialect, Dice Maiden's flags, and a label in brackets.

use super::syntax::cursor::Cursor;
use super::syntax::dialect::Dialect;
use super::syntax::error::DiceError;
use super::syntax::parse::{gives_a_name, starts_roll, tidied};

/// What of a roll is not to be shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hidden {
    pub from_the_channel: bool,
    pub dice: bool,
    pub total: bool,
}

pub struct Prefix<'a> {
    pub text: &'a str,
    pub hidden: Hidden,
    pub label: Option<String>,
    /// At the start of a text of its own, in its dialect.
    pub roll: Cursor<'a>,
}

impl<'a> Prefix<'a> {
    pub fn read(text: &'a str, dialect: Dialect) -> Self {
        Self::until(text, dialect, |_| false)
    }

    /// Reads no further than where `is_roll` says that the roll starts.
    pub fn until(text: &'a str, dialect: Dialect, is_roll: impl Fn(Cursor<'a>) -> bool) -> Self {
        let mut cursor = Cursor::in_dialect(text, dialect).after_spaces();
        let mut hidden = Hidden::default();
        let mut label = None;
        while cursor.eat_dialect()
            || !is_roll(cursor)
                && (flag(&mut cursor, &mut hidden)
                    || label.is_none() && bracketed(&mut cursor, &mut label))
        {
            cursor.skip_spaces();
        }
        let (text, roll) = text.split_at(cursor.position());
        Self {
            text,
            hidden,
            label: label.flatten(),
            roll: Cursor::in_dialect(roll, cursor.dialect),
        }
    }

    /// Refuses those of Rollem's repeats that have a name in place of a number.
    pub fn check(&self) -> Result<(), DiceError> {
        let mut end = self.roll;
        end.skip_while(char::is_alphabetic);
        let name = self.roll.text()[..end.position()].to_lowercase();
        match end.after("#").filter(|it| {
            it.sees_dice() && (["ore", "fortune"].contains(&&*name) || name.starts_with("group"))
        }) {
            None => Ok(()),
            Some(dice) => {
                let message = format!(
                    "Rollem's {name}#, which lists the matching dice in sets, is not built. This gives the size of the largest set."
                );
                Err(DiceError::new(message)
                    .at(0..dice.position())
                    .fix(format!("same({})", dice.rest())))
            }
        }
    }
}

fn flag(cursor: &mut Cursor<'_>, hidden: &mut Hidden) -> bool {
    let mut end = *cursor;
    let Some(flag) =
        end.eat_one_of(&["p ", "s ", "s#", "nr ", "ul "].map(|it| (it, it.trim_end())))
    else {
        return false;
    };
    if end.after_spaces().is_at_end() || end.after_spaces().peek() == Some('=') {
        return false;
    }
    // Rollem's `s#` is a spoiler, which a Reveal button stands in for. Dice are never sorted unasked.
    hidden.from_the_channel |= matches!(flag, "p" | "s#");
    hidden.dice |= flag == "s";
    hidden.total |= flag == "nr";
    *cursor = end;
    true
}

fn bracketed(cursor: &mut Cursor<'_>, label: &mut Option<Option<String>>) -> bool {
    let Some(start) = cursor.after("(").map(Cursor::after_spaces) else { return false };
    let mut end = start;
    let mut has_dice = false;
    while end.sees(|next| !"()".contains(next)) {
        has_dice |= end.starts_dice();
        end.advance();
    }
    let Some(roll) = end.after(")").map(Cursor::after_spaces) else { return false };
    let mut signed = roll;
    let is_edge = (signed.eat("+") || signed.eat("-"))
        && roll.follows_space()
        && signed.sees(char::is_alphabetic);
    let goes_on = roll.sees(|next| next.is_alphanumeric() || "({[".contains(next)) || is_edge;
    let is_notation = has_dice
        || start.sees(|next| next.is_ascii_digit() || "+-.".contains(next))
        || starts_roll(start)
        || gives_a_name(start);
    let is_label = if cursor.choices().any_brackets_label {
        !(is_edge && is_notation)
    } else {
        !is_notation && (roll.follows_space() || roll.sees_digit())
    };
    if goes_on && is_label && !{ start }.eat_dialect() {
        (*label, *cursor) = (Some(tidied(&end.text()[start.position()..end.position()])), roll);
    }
    label.is_some()
}
