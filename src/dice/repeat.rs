//! The count before a roll that is made several times.

use super::games::Games;
use super::syntax::cursor::Cursor;
use super::syntax::dialect::LeadingSign;
use super::syntax::error::DiceError;
use super::syntax::limits::MAX_ROLLS;
use super::syntax::parse::starts_roll;

pub fn too_many_rolls(count: usize) -> DiceError {
    DiceError::limit("rolls in one command", MAX_ROLLS, count).example("6 4d6d1")
}

/// Reads the `6` of `6 4d6`, `6#4d6` or `6x4d6`, or else gives 1.
pub fn repeat_count(
    cursor: &mut Cursor<'_>,
    starts_other: impl Fn(Cursor<'_>) -> bool,
) -> Result<usize, DiceError> {
    let mut ahead = *cursor;
    let Some(count) = ahead.number()? else { return Ok(1) };
    let span = cursor.position()..ahead.position();
    let starts = |cursor: Cursor<'_>| starts_roll(cursor) || starts_other(cursor);
    // `3 10+d6` is three rolls, `3#+d20` too; `3 10` is a slip, and `3x10+d6` a product.
    let leads_to_dice = |mut it: Cursor<'_>| {
        it.skip_while(|next| next.is_ascii_digit() || " +-*/".contains(next));
        starts(it) || it.sees_dice()
    };
    // In Dice Maiden, `3 +d20` is three rolls with advantage.
    let has_edge = |it: Cursor<'_>| {
        let die = it.after("+d").or(it.after("-d"));
        it.choices().leading_sign == LeadingSign::AnyDie
            && die.is_some_and(|it| it.sees(|next| next.is_ascii_digit() || next == '%'))
    };
    let next = ahead.after_spaces();
    let roll = if let Some(roll) = next.after("#").map(Cursor::after_spaces) {
        Some(roll).filter(|&roll| starts(roll) || leads_to_dice(roll))
    } else if next.follows_space()
        && (starts(next) || next.sees_digit() && leads_to_dice(next) || has_edge(next))
    {
        Some(next)
    } else {
        next.after("x").map(Cursor::after_spaces).filter(|&roll| {
            starts(roll) || roll.after("+").or(roll.after("-")).is_some_and(Cursor::sees_dice)
        })
    };
    let Some(roll) = roll else { return Ok(1) };
    *cursor = roll;
    match usize::try_from(count).unwrap_or(usize::MAX) {
        0 => Err(DiceError::new("A roll is repeated at least once.").at(span).example("6 4d6d1")),
        count @ 1..=MAX_ROLLS => Ok(count),
        count => Err(too_many_rolls(count).at(span)),
    }
}

/// Whether it follows a `#` and a space, which start a comment.
pub fn is_marked(cursor: Cursor<'_>) -> bool {
    cursor.follows_space() && cursor.text()[..cursor.position()].trim_end().ends_with(['#', '＃'])
}

/// Whether a game comes straight after a count. Many games' words are ordinary ones, so the
/// `save` of `15 # save` is a comment; `pbta` alone has always been a roll there.
pub fn is_repeated_game(cursor: Cursor<'_>, games: &Games) -> bool {
    let before = cursor.text()[..cursor.position()].trim();
    let count = before.trim_end_matches(['#', '＃', 'x', 'X']).trim_end();
    count.chars().all(char::is_numeric)
        && games.read(cursor).is_some_and(|(game, typed)| {
            let is_bare = cursor.text()[cursor.position()..typed.end.position()]
                .chars()
                .all(char::is_alphabetic);
            !(is_marked(cursor) && is_bare) || game.word() == "pbta"
        })
}
