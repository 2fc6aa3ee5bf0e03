//! The tokens that are the same wherever they stand, and the looks ahead that others share.

use compact_str::CompactString;

use super::part::{Dice, Form, Keyword, Kind, Shape, Sides};
use crate::dice::eval::fraction::Fraction;
use crate::dice::syntax::condition::Comparison;
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::dialect::Dialect;
use crate::dice::syntax::lexicon::LEXICON;
use crate::dice::syntax::operator::{Function, Operator, Rounding};

/// Reads a number, a decimal or dice with their count. Digits that overflow are a stray mark.
pub fn numeric(cursor: &mut Cursor<'_>, follows_die: bool) -> Kind {
    let Ok(whole) = cursor.number() else { return Kind::Stray };
    if let Some(places) = cursor.after(".").filter(Cursor::sees_digit) {
        *cursor = places;
        return decimal(cursor, whole.unwrap_or(0)).unwrap_or(Kind::Stray);
    }
    if !cursor.sees(char::is_alphabetic) {
        return Kind::Number(whole.unwrap_or(0));
    }
    if let Some(kind) = dice(cursor, whole).or_else(|| foreign_dice(cursor, whole, follows_die)) {
        return kind;
    }
    let is_ordinal = ["st", "nd", "rd", "th"].iter().any(|ending| cursor.eat_word(ending));
    if is_ordinal { Kind::Word } else { Kind::Number(whole.unwrap_or(0)) }
}

fn decimal(cursor: &mut Cursor<'_>, whole: i64) -> Option<Kind> {
    let mut value = Fraction::from(i128::from(whole));
    let mut place = Fraction::from(1);
    while let Some(digit) = cursor.peek().and_then(|next| next.to_digit(10)) {
        cursor.advance();
        if *place.denom() >= 1 << 56 {
            cursor.skip_while(|next| next.is_ascii_digit());
            return None;
        }
        place /= 10;
        value += place * i128::from(digit);
    }
    Some(Kind::Decimal((*value.numer()).try_into().ok()?, (*value.denom()).try_into().ok()?))
}

/// Reads a `d` that is a die's and not the start of a word, with its sides.
pub fn dice(cursor: &mut Cursor<'_>, count: Option<i64>) -> Option<Kind> {
    let mut end = cursor.after("d")?;
    let sides = if end.sees_digit() {
        let digits = end;
        match end.number() {
            Ok(Some(0)) if digits.after("00").is_some() => Sides::Number(100),
            // The limit on sides refuses what overflows.
            sides => Sides::Number(sides.ok().flatten().unwrap_or(i64::MAX)),
        }
    } else if end.eat("%") {
        Sides::Percent
    } else if end.eat("fate") || end.eat("fudge") || end.eat("f") {
        Sides::Fate
    } else if is_coin(*cursor) && end.eat("c") {
        Sides::Coin(end.eat_one_of(&[("c0", 0), ("c1", 1)]))
    } else if end.sees(char::is_alphabetic) {
        return None;
    } else {
        Sides::Next
    };
    *cursor = end;
    Some(Kind::Dice(Dice { count, sides }))
}

/// The `dc` of `4dc15` opens a check, and that of `4dcold` a word.
fn is_coin(cursor: Cursor<'_>) -> bool {
    let Some(mut after) = cursor.after("dc") else { return false };
    check_sign(&mut { cursor }).is_none()
        && (!after.sees(char::is_alphabetic)
            || after.peek() == Some('c')
            || after.meaning().is_some())
}

/// Reads the likes of `W20`, after any count. Once a roll has had a `d`, the `t` of `4d6+1t5` is a
/// modifier's.
pub fn foreign_dice(
    cursor: &mut Cursor<'_>,
    count: Option<i64>,
    follows_die: bool,
) -> Option<Kind> {
    let letter =
        cursor.peek().filter(|&letter| !follows_die || !Dialect::default().spells(letter))?;
    let mut end = *cursor;
    end.advance();
    let sides = end.number().ok()??;
    LEXICON.is_die_letter(letter).then(|| {
        *cursor = end;
        Kind::ForeignDice(Dice { count, sides: Sides::Number(sides) })
    })
}

/// Reads a sign of arithmetic. Each `/` rounds down until a dialect says otherwise.
pub fn operator(cursor: &mut Cursor<'_>) -> Option<Operator> {
    cursor.eat_one_of(&[
        ("+", Operator::Add),
        ("-", Operator::Subtract),
        ("**", Operator::Power),
        ("*", Operator::Multiply),
        ("//", Operator::Divide(Rounding::Floor)),
        ("/", Operator::Divide(Rounding::Down)),
        ("%", Operator::Remainder(Rounding::Down)),
    ])
}

/// Reads the name and the bracket of a function. A form's touch, so that a macro may have its name.
pub fn call(cursor: &mut Cursor<'_>) -> Option<Shape> {
    let mut end = *cursor;
    let shape = match end.eat_one_of(&Form::NAMED).filter(|_| end.peek() == Some('(')) {
        Some(form) => Shape::Form(form),
        None => {
            end = *cursor;
            let function = end.eat_one_of(&Function::NAMED)?;
            end.skip_spaces();
            Shape::Call(function)
        }
    };
    *cursor = end.after("(")?;
    Some(shape)
}

pub fn keyword(cursor: &mut Cursor<'_>) -> Option<Keyword> {
    let mut end = *cursor;
    let keyword = end.eat_one_of(&[
        ("advantage", Keyword::Advantage),
        ("adv", Keyword::Advantage),
        ("disadvantage", Keyword::Disadvantage),
        ("disadv", Keyword::Disadvantage),
        ("dis", Keyword::Disadvantage),
        ("crit", Keyword::Critical),
    ])?;
    (!end.sees(char::is_alphanumeric) && !joins_words(end)).then(|| {
        *cursor = end;
        keyword
    })
}

/// Reads letters, with the hyphens and apostrophes between them: `half-orc` is one word.
pub fn word(cursor: &mut Cursor<'_>) {
    let is_letter = |next: char| next.is_alphabetic() || ('\u{300}'..='\u{36f}').contains(&next);
    cursor.skip_while(is_letter);
    while joins_words(*cursor) {
        cursor.advance();
        cursor.skip_while(is_letter);
    }
    if cursor.after("://").is_some() {
        cursor.skip_while(|next| next != ' ');
    }
}

fn joins_words(mut cursor: Cursor<'_>) -> bool {
    cursor.sees(|next| "-'’_".contains(next)) && {
        cursor.advance();
        cursor.sees(char::is_alphabetic) && !cursor.sees_dice()
    }
}

/// Reads letters as a name that a roll gives, which is in lower case.
pub fn name(cursor: &mut Cursor<'_>) -> CompactString {
    let mut name = CompactString::default();
    while let Some(letter) = cursor.peek().filter(|next| next.is_alphabetic()) {
        // The cursor gives ASCII in lower case already.
        if letter.is_ascii() {
            name.push(letter)
        } else {
            name.extend(letter.to_lowercase())
        }
        cursor.advance();
    }
    name
}

/// Reads `a=`.
pub fn binding(cursor: &mut Cursor<'_>) -> Option<CompactString> {
    let mut end = *cursor;
    end.skip_while(char::is_alphabetic);
    let value = end.after_spaces().after("=").filter(|it| !it.sees(|next| "=<>".contains(next)))?;
    let name = name(cursor);
    (!name.is_empty()).then(|| {
        *cursor = value;
        name
    })
}

/// Reads what starts a step of a loop: `a=`, `a+=` or `a-=`.
pub fn assignment(cursor: &mut Cursor<'_>) -> Option<(CompactString, Option<Operator>)> {
    if let Some(name) = binding(cursor) {
        return Some((name, None));
    }
    let mut end = *cursor;
    let name = Some(name(&mut end)).filter(|name| !name.is_empty())?;
    end.skip_spaces();
    let change = end.eat_one_of(&[("+=", Operator::Add), ("-=", Operator::Subtract)])?;
    *cursor = end;
    Some((name, Some(change)))
}

/// The names that the steps of a loop set. The cursor is just inside its bracket.
pub fn assigned(mut cursor: Cursor<'_>) -> Vec<CompactString> {
    let mut names = Vec::new();
    let mut depth = 0;
    let mut starts_step = true;
    loop {
        cursor.skip_spaces();
        if starts_step {
            names.extend(assignment(&mut cursor).map(|(name, _)| name));
        }
        let Some(next) = cursor.peek().filter(|&next| next != ')' || depth > 0) else {
            return names;
        };
        if next.is_alphabetic() {
            starts_step = name(&mut cursor) == "then" && depth == 0;
        } else {
            depth += i32::from(next == '(') - i32::from(next == ')');
            starts_step = next == ',' && depth == 0;
            cursor.advance();
        }
    }
}

/// Whether the word is one of the notation's own, and so cannot be a name.
pub fn is_reserved(word: &str) -> bool {
    ["d", "df", "and", "or"].contains(&word) || keyword(&mut Cursor::new(word)).is_some()
}

/// Whether the likes of `attack(` or `3d(` come next.
pub fn sees_form(cursor: Cursor<'_>) -> bool {
    let mut die = cursor;
    die.skip_while(|next| next.is_ascii_digit());
    matches!(call(&mut { cursor }), Some(Shape::Form(_))) || die.after("d(").is_some()
}

/// Whether dice, a bracket, a function of arithmetic or a keyword comes next.
pub fn starts_roll(cursor: Cursor<'_>) -> bool {
    cursor.sees_dice()
        || cursor.peek() == Some('(')
        || keyword(&mut { cursor }).is_some()
        || matches!(call(&mut { cursor }), Some(Shape::Call(_)))
}

/// Reads `vs`, `dc`, `vs dc` or `vs ac`, but only as many of the words as `is_filler` allows.
pub fn versus<'a>(cursor: &mut Cursor<'a>, is_filler: impl Fn(Cursor<'a>) -> bool) -> bool {
    let start = cursor.position();
    for word in ["vs", "dc", "ac"] {
        let has_begun = cursor.position() > start;
        let may_come = if has_begun { is_filler(*cursor) } else { word != "ac" };
        let mut end = if has_begun { cursor.after_spaces() } else { *cursor };
        if may_come && end.eat_word(word) {
            end.eat(".");
            // The hyphen of `DC-15` is no sign.
            *cursor = end.after("-").filter(|it| word != "vs" && it.sees_digit()).unwrap_or(end);
        }
    }
    cursor.position() > start
}

/// Reads what opens a check: a comparison, or `vs` or `dc` before a number.
pub fn check_sign(cursor: &mut Cursor<'_>) -> Option<Comparison> {
    if is_chat_tag(*cursor) {
        return None;
    }
    if let Some(comparison) = cursor.comparison() {
        return Some(comparison);
    }
    let mut target = *cursor;
    let has_words = versus(&mut target, |_| true);
    target.skip_spaces();
    let number = target.after("-").or(target.after("(")).unwrap_or(target);
    (has_words && (number.sees_digit() || target.sees_dice())).then(|| {
        *cursor = target;
        Comparison::AtLeast
    })
}

/// Whether a `<` opens a pasted mention or emoji, such as `<@42>`, and not a check.
pub fn is_chat_tag(cursor: Cursor<'_>) -> bool {
    cursor.peek() == Some('<')
        && ["<@", "<#", "<:", "<a:"].iter().any(|tag| cursor.after(tag).is_some())
}

/// Whether an `x` that multiplies comes next, which is one before a number.
pub fn sees_times(cursor: Cursor<'_>) -> bool {
    cursor.after("x").is_some_and(|after| after.after_spaces().sees_digit())
}
