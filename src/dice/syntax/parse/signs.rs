//! Looks ahead that several parts of the notation share.

use super::keywords::Keyword;
use crate::dice::syntax::condition::Comparison;
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::operator::Function;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    If,
    High,
    Low,
    Count,
    Same,
    Run,
    Attack,
    Rounds,
}

pub const FORMS: [(&str, Form); 8] = [
    ("if", Form::If),
    ("high", Form::High),
    ("low", Form::Low),
    ("count", Form::Count),
    ("same", Form::Same),
    ("run", Form::Run),
    ("attack", Form::Attack),
    ("rounds", Form::Rounds),
];

/// The form whose name comes next, and its bracket. They touch, so that a macro may have that name.
pub fn form_at(mut cursor: Cursor<'_>) -> Option<(Form, Cursor<'_>)> {
    let form = cursor.eat_one_of(&FORMS)?;
    (cursor.peek() == Some('(')).then_some((form, cursor))
}

/// Whether the likes of `attack(` or `3d(` come next.
pub fn sees_form(cursor: Cursor<'_>) -> bool {
    let mut die = cursor;
    die.skip_while(|next| next.is_ascii_digit());
    form_at(cursor).is_some() || die.after("d(").is_some()
}

/// Whether dice, a bracket, a function or a keyword comes next.
pub fn starts_roll(cursor: Cursor<'_>) -> bool {
    let calls = |name| cursor.after(name).is_some_and(|it| it.after_spaces().peek() == Some('('));
    cursor.sees_dice()
        || cursor.peek() == Some('(')
        || Keyword::read(&mut { cursor }).is_some()
        || Function::NAMED.iter().any(|(name, _)| calls(name))
}

/// Reads what opens a check: a comparison, or `vs` or `dc` before a number.
pub fn check_sign(cursor: &mut Cursor<'_>) -> Option<Comparison> {
    if is_chat_tag(*cursor) {
        return None;
    }
    if let Some(comparison) = cursor.comparison() {
        return Some(comparison);
    }
    let mut ahead = *cursor;
    for word in ["vs", "dc", "ac"] {
        // "ac" alone would make a check of the comment in `d20 AC 15`, so it only follows "vs".
        if (word != "ac" || ahead.position() > cursor.position()) && ahead.eat_word(word) {
            ahead.eat(".");
            ahead.skip_spaces();
        }
    }
    let number = ahead.after("-").or(ahead.after("(")).unwrap_or(ahead);
    let opens = ahead.position() > cursor.position() && (number.sees_digit() || ahead.sees_dice());
    opens.then(|| {
        *cursor = ahead;
        Comparison::AtLeast
    })
}

/// Whether a `<` opens a pasted mention or emoji, such as `<@42>`, and not a check.
pub fn is_chat_tag(cursor: Cursor<'_>) -> bool {
    cursor.peek() == Some('<')
        && ["<@", "<#", "<:", "<a:"].iter().any(|it| cursor.after(it).is_some())
}

/// Where brackets that come next end, if they hold only arithmetic on plain numbers.
pub fn constant_end(mut cursor: Cursor<'_>) -> Option<Cursor<'_>> {
    cursor.after("(").or(cursor.after("[["))?;
    let mut depth = 0;
    let mut has_digit = false;
    loop {
        match cursor.peek()? {
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            '0'..='9' => has_digit = true,
            next if " +-*/".contains(next) => {}
            _ => return None,
        }
        cursor.advance();
        if depth == 0 {
            return has_digit.then_some(cursor);
        }
    }
}

/// Whether a term comes next that only other bots' notation starts so: `{`, `[[` or `3w20`.
pub fn starts_borrowed(mut cursor: Cursor<'_>) -> bool {
    let is_bracket = cursor.after("{").or(cursor.after("[[")).is_some();
    let has_count = cursor.sees_digit();
    cursor.skip_while(|next| next.is_ascii_digit());
    is_bracket || has_count && cursor.after("w").is_some_and(|it| it.sees_digit())
}

/// A copy that is past an `x` that multiplies, which is one before a number.
pub fn after_times(cursor: Cursor<'_>) -> Option<Cursor<'_>> {
    cursor.after("x").filter(|after| after.after_spaces().sees_digit())
}
