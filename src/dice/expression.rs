//! One roll with a number for its total: the library's way in to the dice.

use std::fmt;
use std::str::FromStr;

use super::eval::roller::Tray;
use super::odds::outcome_counts::outcome_counts;
use super::odds::{Effort, Odds};
use super::syntax::bounds::{ends, has_open_count};
use super::syntax::cursor::Cursor;
use super::syntax::die::Die;
use super::syntax::error::DiceError;
use super::syntax::limits::{DiceBudget, check_length};
use super::syntax::parse::{Grammar, Notation, notation, sum_reach};
use super::syntax::tree::{Count, Node};
use crate::base::random::Generator;

/// Dice notation with a whole number for its total, such as `4d6kh3` or `d20+5 adv`.
///
/// Parsing is strict: all of the text must be notation, so there is no comment, sweep or game, and
/// a test, such as `(d8 > d6)`, is 1 or 0. It also refuses whatever could go on for ever, divide by zero or overflow.
///
/// ```
/// use oddtome::{Expression, Seed};
///
/// let strength: Expression = "4d6kh3".parse()?;
/// assert_eq!((strength.least(), strength.greatest()), (Some(3), Some(18)));
/// assert!((3..=18).contains(&strength.roll(&mut Seed::fresh().generator())?));
/// # Ok::<(), oddtome::DiceError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression {
    text: String,
    tree: Node,
}

impl Expression {
    /// Rolls for a total. It fails only if that takes more than 10,000 dice.
    pub fn roll(&self, generator: &mut Generator) -> Result<i64, DiceError> {
        self.roll_within(generator, &mut DiceBudget::new())
    }

    /// The chance of each total. It is estimated from sample rolls, drawn from `generator`, only
    /// where exact odds would take more than a fixed budget of work, which is a few seconds at most.
    ///
    /// `None` if a roll throws so many dice that even sampling it is too slow.
    pub fn odds(&self, generator: &mut Generator) -> Option<Odds> {
        Odds::of(&self.tree, &mut Effort::thorough(), generator)
    }

    /// [`FromStr`], for text that may well be something else and so is owed no advice.
    pub(crate) fn read(text: &str) -> Option<Self> {
        check_length(text).ok()?;
        Some(Self { tree: single(text.trim()).ok()?, text: text.trim().to_owned() })
    }

    /// [`Self::read`] with a sweep allowed, for an expression at each of its numbers. With them
    /// comes whether the text is plain notation, and so could never have been anything else.
    pub(crate) fn read_all(text: &str) -> Option<(Vec<Self>, bool)> {
        check_length(text).ok()?;
        let read = strict(text.trim()).ok()?;
        let is_plain = !read.has_forms && !read.is_borrowed && !has_open_count(&read.tree);
        let all =
            read.into_trees().into_iter().map(|tree| Self { tree, text: text.trim().to_owned() });
        Some((all.collect(), is_plain))
    }

    /// No start of the text that is longer than this can be an expression, but for spaces.
    pub(crate) fn longest_start(text: &str) -> usize {
        if check_length(text).is_err() {
            return text.len();
        }
        // Cutting a word short can make notation of it, as with "advx" or "kh1×gems".
        let reach = sum_reach(text);
        text[reach..].find(char::is_whitespace).map_or(text.len(), |word| reach + word)
    }

    /// The sides, if this is one plain die.
    pub(crate) fn sides(&self) -> Option<i64> {
        let Node::Pool(pool) = &self.tree else { return None };
        let is_one = pool.count == Count::Fixed(1) && pool.sides.is_none();
        let is_plain = pool.modifiers.is_empty() && pool.is_sum();
        if let Die::Sides(sides) = pool.die { (is_one && is_plain).then_some(sides) } else { None }
    }

    /// The exact odds, if they can be had within `effort`.
    pub(crate) fn exact_odds(&self, effort: &mut Effort) -> Option<Odds> {
        Odds::exact(&self.tree, effort)
    }

    /// A number that no total is below, or `None` if explosions leave that end open.
    pub fn least(&self) -> Option<i64> {
        ends(&self.tree).0
    }

    /// A number that no total is above, or `None` if explosions leave that end open.
    pub fn greatest(&self) -> Option<i64> {
        ends(&self.tree).1
    }

    /// Rolls for a total, as one of several rolls that share a budget.
    pub(crate) fn roll_within(
        &self,
        generator: &mut Generator,
        budget: &mut DiceBudget,
    ) -> Result<i64, DiceError> {
        Tray::default().roll(&self.tree, generator, budget)
    }

    /// Whether there are dice in it, and not only numbers.
    pub(crate) fn has_dice(&self) -> bool {
        self.tree.has_dice()
    }

    /// Each possible total in rising order, with the ways in which it comes up. Their sum fits in
    /// a `u128`. `None` if the dice thrown have no bound or the count is too large or too slow.
    pub(crate) fn outcome_counts(&self) -> Option<Vec<(i64, u128)>> {
        outcome_counts(&self.tree, 2_000_000)
    }
}

impl FromStr for Expression {
    type Err = DiceError;

    fn from_str(text: &str) -> Result<Self, DiceError> {
        check_length(text)?;
        let text = text.trim();
        let tree = single(text)
            .map_err(|error| error.within(text).checking_fix(|fix| single(fix).is_ok()))?;
        Ok(Self { text: text.to_owned(), tree })
    }
}

fn single(text: &str) -> Result<Node, DiceError> {
    match strict(text)? {
        Notation { sweep: None, tree, .. } => Ok(tree),
        _ => Err(DiceError::new("A sweep has several totals, and only one can go here.")),
    }
}

/// Tables keep their dice as text, so what could once be stored is still read.
fn strict(text: &str) -> Result<Notation, DiceError> {
    all_of(text, Grammar::Stored).or_else(|error| all_of(text, Grammar::Typed).map_err(|_| error))
}

fn all_of(text: &str, grammar: Grammar) -> Result<Notation, DiceError> {
    let mut cursor = Cursor::new(text);
    let notation = notation(&mut cursor, grammar)?;
    let end = if matches!(notation.tree, Node::Named(..)) || notation.sweep.is_some() {
        cursor.position()
    } else {
        notation.sum_end
    };
    let (sum, rest) = text.split_at(end);
    if !Cursor::new(rest).after_spaces().is_at_end() {
        let error =
            DiceError::new("Only dice and arithmetic can go here, with no check or comment.");
        return Err(error.at(text.len() - rest.trim_start().len()..text.len()).fix(sum.to_owned()));
    }
    Ok(notation)
}

/// The text that it was parsed from.
impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Expression {
        text.parse().unwrap()
    }

    #[test]
    fn nothing_but_notation_is_an_expression() {
        for text in ["gems", "2 swords", "d20 loot", "d20 # x", "d20 > 3", "2 d6", "1d4 x gems", ""]
        {
            assert!(text.parse::<Expression>().is_err(), "{text}");
        }
    }

    #[test]
    fn ends_are_open_only_where_explosions_reach() {
        let ends = |text| (parsed(text).least(), parsed(text).greatest());
        assert_eq!(ends("2d6*10"), (Some(20), Some(120)));
        assert_eq!(ends("d66"), (Some(11), Some(66)));
        assert_eq!(ends("3d6e"), (Some(3), Some(36)));
        assert_eq!(ends("1d6!p"), (Some(1), None));
        assert_eq!(ends("10-d6!!"), (None, Some(9)));
        assert_eq!(ends("min(d6!, 10)"), (Some(1), Some(10)));
    }

    #[test]
    fn ways_are_whole_counts() {
        let counts =
            |text| parsed(text).outcome_counts().unwrap().iter().map(|it| it.1).collect::<Vec<_>>();
        assert_eq!(counts("2d6"), [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]);
        assert_eq!(counts("2d6kh1"), [1, 3, 5, 7, 9, 11]);
        assert_eq!(counts("d4r1"), [1, 5, 5, 5]);
        assert_eq!(counts("d66"), [1; 36]);
        assert_eq!(counts("d10000+3"), [1; 10_000]);
        for text in ["d6!", "d6rr1", "50d6", "100d1000"] {
            assert_eq!(parsed(text).outcome_counts(), None, "{text}");
        }
    }
}
