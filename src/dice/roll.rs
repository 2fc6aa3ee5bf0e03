//! One roll as it is typed: its repeat count, its notation or game, and its comment.

use std::sync::Arc;

use super::doubts::{check_no_form_follows, doubt_about_comment};
use super::repeat::{is_repeated_game, repeat_count};
use crate::games::{Games, Play};
use crate::language::condition::{Comparison, Condition};
use crate::language::cursor::Cursor;
use crate::language::error::DiceError;
use crate::language::parse::{
    Grammar, Keywords, Notation, Sweep, after_form, comment, notation, sees_form, without_check,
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
                starts_form(it) && after_form(it).is_some() || is_repeated_game(it, games)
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
            let (comment, ends, blank) =
                (comment.clone(), (sum_end, end), Self::blank(&text[start..end]));
            Self { times, comment, swept, hint, tree, keywords, judge, has_forms, ends, ..blank }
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
