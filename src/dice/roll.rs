//! One roll as it is typed: its repeat count, its notation or game, and its comment.

use std::sync::Arc;

use crate::games::{Games, Play};
use crate::language::condition::{Comparison, Condition};
use crate::language::cursor::Cursor;
use crate::language::error::DiceError;
use crate::language::limits::MAX_ROLLS;
use crate::language::parse::{
    Grammar, Keywords, Notation, Sweep, after_form, comment, notation, sees_form, starts_roll,
    without_check,
};
use crate::language::tree::Node;

#[derive(Clone, Debug)]
pub struct Roll {
    /// The notation as it was typed, without the repeat count and the comment.
    pub text: String,
    pub times: usize,
    pub comment: Option<String>,
    pub swept: Option<Swept>,
    /// Why the reading may not be what was meant.
    pub hint: Option<&'static str>,
    pub(super) tree: Node,
    pub(super) keywords: Keywords,
    pub(super) judge: Judge,
    pub(super) has_forms: bool,
    /// Whether a game's file gave these dice for a word that was typed.
    pub(super) is_short_name: bool,
    /// Where the sum, and then all of the notation, ends in the text that was parsed.
    pub(super) ends: (usize, usize),
}

/// Which of a sweep's rolls this is.
#[derive(Clone, Debug)]
pub struct Swept {
    pub number: i64,
    pub sweep: Sweep,
    /// What follows the sweep, with its check, unless that is a game.
    pub(super) body: Option<Arc<Node>>,
}

/// What is made of a roll's total.
#[derive(Clone, Debug)]
pub enum Judge {
    Nobody,
    Check(Condition),
    /// The total is itself 1 for a pass and 0 for a failure.
    Test,
    /// Its rules say what is rolled, and the roll's own tree is empty.
    Game(Arc<Play>),
}

impl Roll {
    /// The roll, or one for each number of its sweep. Stored text is read as typed text if it can be.
    pub(super) fn parse(
        text: &str,
        grammar: Grammar,
        games: &Games,
    ) -> Result<Vec<Self>, DiceError> {
        // Dice come first, so that they never wait for the games' files to be read.
        let typed = |text: &str| {
            let is_repeated = |it: Cursor<'_>| {
                starts_form(it) && after_form(it).is_some() || games.read(it).is_some()
            };
            Self::read(text, Grammar::Typed, is_repeated).or_else(|error| {
                Self::of_game(text, Grammar::Typed, games).unwrap_or_else(|| {
                    // In `2 attack(d20+7, d8+)`, the mistake is the attack's and not a comment's.
                    let error =
                        Self::read(text, Grammar::Typed, starts_form).err().unwrap_or(error);
                    Err(Self::with_likely_game(error.within(text), games))
                })
            })
        };
        typed(text).or_else(|error| {
            let stored = || {
                Self::of_game(text, grammar, games)
                    .and_then(Result::ok)
                    .or_else(|| Self::read(text, grammar, |_| false).ok())
            };
            let stored = (grammar == Grammar::Stored).then(stored).flatten();
            stored.ok_or_else(|| error.within(text).checking_fix(|fix| typed(fix).is_ok()))
        })
    }

    pub(super) fn first(text: &str, grammar: Grammar, games: &Games) -> Result<Self, DiceError> {
        Self::parse(text, grammar, games).map(|mut rolls| rolls.swap_remove(0))
    }

    /// A roll of this text that has nothing else yet.
    pub(super) fn blank(text: &str) -> Self {
        let (comment, swept, hint, keywords, has_forms, ends) = Default::default();
        let (text, tree, judge) = (text.to_owned(), Node::Number(0), Judge::Nobody);
        Self {
            text,
            times: 1,
            comment,
            swept,
            hint,
            tree,
            keywords,
            judge,
            has_forms,
            is_short_name: false,
            ends,
        }
    }

    pub(super) fn read(
        text: &str,
        grammar: Grammar,
        is_repeated: impl Fn(Cursor<'_>) -> bool,
    ) -> Result<Vec<Self>, DiceError> {
        let mut cursor = Cursor::new(text).after_spaces();
        let times = repeat_count(&mut cursor, is_repeated)?;
        let (start, read) = (cursor.position(), notation(&mut cursor, grammar)?);
        let Notation { keywords, has_forms, sum_end, .. } = read;
        if grammar == Grammar::Typed && !has_forms {
            check_no_form_follows(cursor)?;
        }
        let (end, comment) = (cursor.position(), comment(cursor)?);
        let hint = read.hint.or(doubt_about_comment(&read.tree, cursor));
        let roll = |tree, judge, swept| {
            let (text, comment, ends) =
                (text[start..end].to_owned(), comment.clone(), (sum_end, end));
            Self {
                text,
                times,
                comment,
                swept,
                hint,
                tree,
                keywords,
                judge,
                has_forms,
                is_short_name: false,
                ends,
            }
        };
        let judged = |tree, swept| match without_check(tree) {
            (tree, Some(check)) => roll(tree, Judge::Check(check), swept),
            (tree, None) if tree.is_test() => roll(tree, Judge::Test, swept),
            (tree, None) => roll(tree, Judge::Nobody, swept),
        };
        let Some(sweep) = read.sweep else { return Ok(vec![judged(read.tree, None)]) };
        let body = Arc::new(read.tree);
        let at = |number| {
            let swept = Swept { number, sweep: sweep.clone(), body: Some(Arc::clone(&body)) };
            judged(sweep.at(number, Node::clone(&body)), Some(swept))
        };
        Ok(sweep.numbers.clone().map(at).collect())
    }

    /// What the total must meet, if the roll is a check.
    pub fn check(&self) -> Option<Condition> {
        match self.judge {
            Judge::Check(condition) => Some(condition),
            Judge::Test => Some(Comparison::AtLeast.to(1)),
            Judge::Nobody | Judge::Game(_) => None,
        }
    }

    pub fn game(&self) -> Option<&Arc<Play>> {
        if let Judge::Game(play) = &self.judge { Some(play) } else { None }
    }

    /// Whether its text has an attack that a macro's additions can go into.
    pub(super) fn has_attack(&self) -> bool {
        !self.is_short_name && self.tree.has_attack()
    }

    pub(super) fn has_dice(&self) -> bool {
        self.game().is_some() || self.tree.has_dice()
    }

    /// Whether it is a check with no total to speak of.
    pub fn is_test(&self) -> bool {
        matches!(self.judge, Judge::Test)
    }

    /// Whether its total is what attacks deal.
    pub fn is_damage(&self) -> bool {
        matches!(self.judge, Judge::Nobody) && self.tree.is_damage()
    }

    /// Whether low totals are the good ones.
    pub fn rolls_under(&self) -> bool {
        match &self.judge {
            Judge::Nobody | Judge::Test => false,
            Judge::Check(condition) => condition.favours_low(),
            Judge::Game(game) => game.rolls_under(),
        }
    }
}

/// Whatever follows a `#` and a space is a comment.
fn starts_form(cursor: Cursor<'_>) -> bool {
    let follows_mark = cursor.text()[..cursor.position()].trim_end().ends_with(['#', '＃']);
    sees_form(cursor) && !(follows_mark && cursor.follows_space())
}

/// Such text has always been a comment, and must stay one.
fn doubt_about_comment(tree: &Node, end: Cursor<'_>) -> Option<&'static str> {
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
pub(super) fn check_no_form_follows(end: Cursor<'_>) -> Result<(), DiceError> {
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

pub(super) fn too_many_rolls(count: usize) -> DiceError {
    DiceError::limit("rolls in one command", MAX_ROLLS, count).example("6 4d6d1")
}

/// Reads the `6` of `6 4d6`, `6#4d6` or `6x4d6`, or else gives 1.
pub(super) fn repeat_count(
    cursor: &mut Cursor<'_>,
    starts_other: impl Fn(Cursor<'_>) -> bool,
) -> Result<usize, DiceError> {
    let mut ahead = *cursor;
    let Some(count) = ahead.number()? else { return Ok(1) };
    let span = cursor.position()..ahead.position();
    let starts = |it: Cursor<'_>| starts_roll(it) || starts_other(it);
    // `3 10+d6` is three rolls, `3#+d20` too; `3 10` is a slip, and `3x10+d6` a product.
    let leads_to_dice = |mut it: Cursor<'_>| {
        it.skip_while(|next| next.is_ascii_digit() || " +-*/".contains(next));
        starts(it) || it.sees_dice()
    };
    let next = ahead.after_spaces();
    let roll = if let Some(roll) = next.after("#").map(Cursor::after_spaces) {
        Some(roll).filter(|&roll| leads_to_dice(roll))
    } else if next.follows_space() && (starts(next) || next.sees_digit() && leads_to_dice(next)) {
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
