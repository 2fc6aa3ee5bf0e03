//! One roll as it is typed: its repeat count, its notation or game, and its comment.

use std::sync::Arc;

use super::aliases::{burning_wheel, game_first};
use super::games::{Games, Play};
use super::lints::{check_comment, check_no_form_follows, doubt_about_comment};
use super::prefix::{Hidden, Prefix};
use super::repeat::{is_marked, is_repeated_game, repeat_count};
use super::syntax::condition::{Comparison, Condition};
use super::syntax::cursor::Cursor;
use super::syntax::dialect::Dialect;
use super::syntax::error::DiceError;
use super::syntax::parse::{
    Grammar, Keywords, Notation, Sweep, after_form, comment, notation, sees_form, starts_borrowed,
    without_check,
};
use super::syntax::tree::Node;

#[derive(Clone, Debug)]
pub struct Roll {
    /// The notation as it was typed, without the repeat count and the comment.
    pub text: String,
    pub times: usize,
    pub comment: Option<String>,
    pub hidden: Hidden,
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
    /// The roll after its prefix, or one for each number of its sweep.
    pub(super) fn with_prefix(
        text: &str,
        dialect: Dialect,
        grammar: Grammar,
        games: &Games,
    ) -> Result<Vec<Self>, DiceError> {
        let prefix = Prefix::read(text, dialect);
        let rolls = prefix
            .check()
            .map_err(|error| error.within(prefix.roll.text()))
            .and_then(|()| Self::parse(prefix.roll, grammar, games));
        let mut rolls = rolls.map_err(|error| error.after(prefix.text))?;
        for roll in &mut rolls {
            let words = prefix.label.iter().chain(&roll.comment).map(String::as_str);
            roll.comment = Some(Vec::from_iter(words).join(", ")).filter(|it| !it.is_empty());
            roll.hidden = prefix.hidden;
        }
        Ok(rolls)
    }

    /// All of the cursor's text. Stored text is read as typed text if it can be.
    pub(super) fn parse(
        start: Cursor<'_>,
        grammar: Grammar,
        games: &Games,
    ) -> Result<Vec<Self>, DiceError> {
        let text = start.text();
        let dialect = start.dialect;
        Self::typed(start, games).or_else(|error| {
            let stored = || {
                Self::of_game(start, grammar, games)
                    .and_then(Result::ok)
                    .or_else(|| Self::read(start, grammar, |_| false).ok())
            };
            (grammar == Grammar::Stored).then(stored).flatten().ok_or_else(|| {
                let works = |text: &str, dialect| {
                    Self::typed(Cursor::in_dialect(text, dialect), games).is_ok()
                };
                let error = error.within(text).checking_fix(|fix| works(fix, dialect));
                // What this dialect reads in its own way is not mended by another's reading.
                let is_unknown = |[_, mistake, _]: [&str; 3]| {
                    let mut cursor = Cursor::in_dialect(mistake, dialect);
                    !cursor.sees_digit() && cursor.meaning().is_none()
                };
                let is_foreign = !error.has_fix() && error.place().is_some_and(is_unknown);
                let mut others = Dialect::ALL
                    .into_iter()
                    .filter(|&it| it != dialect && is_foreign && works(text, it));
                // Of two bots that both read it, either could be the one that was meant.
                match (others.next(), others.next()) {
                    (Some(other @ Dialect::Oddtome), _) | (Some(other), None) => {
                        let title = other.choices().title;
                        error
                            .adding(&format!("It is {title}'s notation."))
                            .fix(format!("{other}: {text}"))
                    }
                    _ => error,
                }
            })
        })
    }

    /// Dice come first, so that they never wait for the games' files to be read.
    fn typed(start: Cursor<'_>, games: &Games) -> Result<Vec<Self>, DiceError> {
        if let Some(rolls) = Self::of_alias(start, games) {
            return Ok(rolls);
        }
        let is_repeated = |cursor: Cursor<'_>| {
            starts_form(cursor) && after_form(cursor).is_some() || is_repeated_game(cursor, games)
        };
        match Self::read(start, Grammar::Typed, is_repeated) {
            Ok(rolls) => {
                check_comment(&rolls[0].tree, start, rolls[0].ends.1, games).map(|()| rolls)
            }
            Err(error) => Self::of_game(start, Grammar::Typed, games).unwrap_or_else(|| {
                // In `2 attack(d20+7, d8+)`, the mistake is the attack's and not a comment's.
                let error = Self::read(start, Grammar::Typed, starts_form).err().unwrap_or(error);
                Err(Self::with_likely_game(error.within(start.text()), games))
            }),
        }
    }

    /// A game as another bot writes it.
    fn of_alias(mut cursor: Cursor<'_>, games: &Games) -> Option<Vec<Self>> {
        repeat_count(&mut cursor, |it| !is_marked(it) && burning_wheel(it, games).is_some())
            .ok()?;
        let follows_dice =
            || cursor.choices().games_are_modifiers.then(|| game_first(cursor, games))?;
        let text = cursor.text();
        let mended = burning_wheel(cursor, games).or_else(follows_dice)?;
        let mut rolls =
            Self::of_game(Cursor::in_dialect(&mended, cursor.dialect), Grammar::Typed, games)?
                .ok()?;
        for roll in &mut rolls {
            let end = text.len().checked_sub(mended.len() - roll.ends.1)?;
            roll.ends = (end, end);
        }
        Some(rolls)
    }

    pub(super) fn first(
        start: Cursor<'_>,
        grammar: Grammar,
        games: &Games,
    ) -> Result<Self, DiceError> {
        Self::parse(start, grammar, games).map(|mut rolls| rolls.swap_remove(0))
    }

    /// A roll of this text that has nothing else yet.
    pub(super) fn blank(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            times: 1,
            comment: None,
            hidden: Default::default(),
            swept: None,
            hint: None,
            tree: Node::Number(0),
            keywords: Default::default(),
            judge: Judge::Nobody,
            has_forms: false,
            is_short_name: false,
            ends: Default::default(),
        }
    }

    pub(super) fn read(
        start: Cursor<'_>,
        grammar: Grammar,
        is_repeated: impl Fn(Cursor<'_>) -> bool,
    ) -> Result<Vec<Self>, DiceError> {
        let text = start.text();
        let mut cursor = start.after_spaces();
        let is_borrowed = |cursor: Cursor<'_>| {
            grammar == Grammar::Typed && starts_borrowed(cursor) && !is_marked(cursor)
        };
        let times = repeat_count(&mut cursor, |it| is_borrowed(it) || is_repeated(it))?;
        let start = cursor.position();
        let read = notation(&mut cursor, grammar)?;
        let Notation { keywords, has_forms, sum_end, .. } = read;
        if grammar == Grammar::Typed && !has_forms {
            check_no_form_follows(cursor)?;
        }
        let end = cursor.position();
        let comment = comment(cursor)?;
        let hint = read.hint.or(doubt_about_comment(cursor));
        let roll = |tree, judge, swept| {
            let comment = comment.clone();
            let ends = (sum_end, end);
            let blank = Self::blank(&text[start..end]);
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

    pub fn has_dice(&self) -> bool {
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

fn starts_form(cursor: Cursor<'_>) -> bool {
    sees_form(cursor) && !is_marked(cursor)
}
