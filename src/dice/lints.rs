//! Comments that were probably meant to be rolled.

use super::aliases::{game_first, game_of_option};
use super::games::Games;
use super::syntax::cursor::Cursor;
use super::syntax::error::DiceError;
use super::syntax::parse::{after_form, is_modifier_somewhere, sees_form};
use super::syntax::tree::{Count, Node};

/// Such text has always been a comment, and must stay one.
pub fn doubt_about_comment(end: Cursor<'_>) -> Option<&'static str> {
    let mut cursor = unmarked(end)?;
    let mut has_form = false;
    if { cursor }.eat_word("ac") && cursor.after("ac ").is_some_and(|it| it.sees_digit()) {
        return Some(
            "That armour class is only a comment. To roll against it, write vs before it.",
        );
    }
    while !cursor.is_at_end() {
        has_form |= sees_form(cursor);
        if cursor.starts_dice()
            && (has_form || cursor.follows_space() && end.after_spaces().peek() != Some('#'))
        {
            return Some(
                "The dice in the comment were not rolled. If they should be, put that part in brackets.",
            );
        }
        cursor.advance();
    }
    None
}

/// The start of a comment that was not plainly marked as one.
fn unmarked(end: Cursor<'_>) -> Option<Cursor<'_>> {
    let start = end.after_spaces();
    (!start.is_at_end() && start.after("# ").or(start.after("!")).is_none()).then_some(start)
}

/// Refuses a comment or label that is notation in some dialect or game. The notation ends at `length`.
pub fn check_comment(
    tree: &Node,
    start: Cursor<'_>,
    length: usize,
    games: &Games,
) -> Result<(), DiceError> {
    check_no_edge_label(tree, start)?;
    let mut end = start;
    while end.position() < length {
        end.advance();
    }
    let Some(word) = unmarked(end) else { return Ok(()) };
    let refusal = |message: &str| {
        DiceError::new(message)
            .adding("If it is a comment, put a # and a space before it.")
            .at(word.word_span())
    };
    if !tree.has_dice() {
        let mut dice = word;
        while !dice.is_at_end() && !dice.starts_dice() {
            dice.advance();
        }
        if !dice.is_at_end() {
            let mended = if word.peek() == Some('#') {
                format!("{})", start.text().replacen('#', "#(", 1))
            } else {
                dice.rest().to_owned()
            };
            return Err(refusal("This rolls no dice, and those in its comment would be left out.")
                .fix(mended));
        }
    }
    let mut number = word;
    if let Some(sign) = number.eat_one_of(&[("under", "<="), ("over", ">"), ("ac", "vs")])
        && (number.sees_digit() || sign != "vs" && number.after_spaces().sees_digit())
    {
        let message =
            "A check is written with vs or a sign: <= and >= let a tie pass, and < and > do not.";
        let replaced = word.position()..number.after_spaces().position();
        return Err(refusal(message).fix(word.replacing(replaced, &format!("{sign} "))));
    }
    let text = &word.text()[word.word_span()];
    let has_digit = text.contains(|it: char| it.is_ascii_digit());
    if !has_digit && !["e", "ie"].iter().any(|it| it.eq_ignore_ascii_case(text)) {
        return Ok(());
    }
    let is_game = has_digit
        && word.sees(char::is_alphabetic)
        && games.all().any(|game| {
            game.sees_options(word) || game.read(word).is_some_and(|it| it.numbers.is_some())
        });
    let as_game = is_game
        .then(|| game_first(start, games).or_else(|| game_of_option(start, games)))
        .flatten();
    if as_game.is_none()
        && is_modifier_somewhere(word)
        && (!is_game || tree.has(|it| matches!(it, Node::Pool(it) if it.count != Count::Fixed(1))))
    {
        let error =
            refusal("This is a modifier in some bot's notation, and is not read as one here.");
        return Err(error.fix(moved_to_the_dice(tree, end, text)));
    }
    let message = "This belongs to a game, whose roll starts with its word.";
    if is_game {
        Err(refusal(message).fix(as_game.unwrap_or_else(|| word.inserting("# "))))
    } else {
        Ok(())
    }
}

/// The text with the word that comes next straight after its last dice, or as a comment where it is
/// more likely a name: `p1`, or anything with a number after one die.
fn moved_to_the_dice(tree: &Node, end: Cursor<'_>, word: &str) -> String {
    let text = end.text();
    let mut last = None;
    tree.visit(&mut |node| {
        if let Node::Pool(pool) = node {
            last = Some(pool);
        }
        node.is_arithmetic()
    });
    match last.filter(|pool| {
        !word.contains(char::is_numeric)
            || pool.count != Count::Fixed(1) && !word.starts_with(['p', 'P'])
    }) {
        Some(pool) if pool.span.end <= end.position() => {
            let rest = &text[end.after_spaces().word_span().end..];
            format!(
                "{}{word}{}{rest}",
                &text[..pool.span.end],
                &text[pool.span.end..end.position()]
            )
        }
        _ => end.after_spaces().inserting("# "),
    }
}

/// Mothership writes advantage as `[+]`, which as a label would change nothing.
fn check_no_edge_label(tree: &Node, start: Cursor<'_>) -> Result<(), DiceError> {
    let text = start.text();
    let Some((sign, at)) =
        ["+", "-"].into_iter().find_map(|sign| Some((sign, text.find(&format!("[{sign}]"))?)))
    else {
        return Ok(());
    };
    if text[..at].contains('#') || text[..at].contains(" ! ") {
        return Ok(());
    }
    let error = DiceError::new("As a label, this would change nothing. For the better of two rolls, throw both and keep one.").at(at..at + 3);
    let pool = tree.find(|node| if let Node::Pool(pool) = node { Some(pool) } else { None });
    Err(match pool.filter(|pool| pool.count == Count::Fixed(1) && pool.span.end <= at) {
        Some(pool) => {
            let keeps = if (sign == "+") == (text.contains(['<', '≤']) || pool.die.highest() == 100)
            {
                "kl1"
            } else {
                "kh1"
            };
            let rest = format!("{}{}", text[pool.span.end..at].trim_end(), &text[at + 3..]);
            error.fix(format!("{}2{}{keeps}{rest}", &text[..pool.span.start], pool.die))
        }
        None => error.example("(2#2d6)kh1"),
    })
}

/// Taken for a comment, a form would leave a wrong total that looks right.
pub fn check_no_form_follows(end: Cursor<'_>) -> Result<(), DiceError> {
    let mut cursor = end.after_spaces();
    let mut starts_word = true;
    if cursor.peek() == Some('!') {
        return Ok(());
    }
    let is_marked = cursor.eat("#");
    while !cursor.is_at_end() && cursor.after("# ").is_none() {
        if starts_word && let Some(after) = after_form(cursor) {
            let text = end.text();
            let span = cursor.position()..after.position();
            let (message, mended) = if is_marked {
                ("A repeat like this goes inside brackets.", format!("({text})"))
            } else {
                ("An operator is missing before this.", cursor.inserting("+ "))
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
