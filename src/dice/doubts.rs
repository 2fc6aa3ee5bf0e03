//! Comments that were probably meant to be rolled.

use crate::language::cursor::Cursor;
use crate::language::error::DiceError;
use crate::language::parse::{after_form, sees_form};
use crate::language::tree::Node;

/// Such text has always been a comment, and must stay one.
pub fn doubt_about_comment(tree: &Node, end: Cursor<'_>) -> Option<&'static str> {
    let (mut cursor, mut has_form) = (end.after_spaces(), false);
    let is_marked = cursor.after("# ").or(cursor.after("!")).is_some();
    while !cursor.is_at_end() && !is_marked {
        has_form |= sees_form(cursor);
        if cursor.sees_dice() && (has_form || !tree.has_dice()) {
            return Some(
                "The dice in the comment were not rolled. If they should be, put that part in brackets.",
            );
        }
        cursor.advance();
    }
    None
}

/// Taken for a comment, a form would leave a wrong total that looks right.
pub fn check_no_form_follows(end: Cursor<'_>) -> Result<(), DiceError> {
    let (mut cursor, mut starts_word) = (end.after_spaces(), true);
    if cursor.peek() == Some('!') {
        return Ok(());
    }
    let is_marked = cursor.eat("#");
    while !cursor.is_at_end() && cursor.after("# ").is_none() {
        if starts_word && let Some(after) = after_form(cursor) {
            let (text, span) = (end.text(), cursor.position()..after.position());
            let (message, mended) = match is_marked {
                true => ("A repeat like this goes inside brackets.", format!("({text})")),
                false => ("An operator is missing before this.", cursor.inserting("+ ")),
            };
            let error = DiceError::new(message)
                .adding("If it is a comment, put a # and a space before it.");
            return Err(error.at(span).fix(mended));
        }
        if is_marked {
            break;
        }
        starts_word = !cursor.sees(char::is_alphanumeric);
        cursor.advance();
    }
    Ok(())
}
