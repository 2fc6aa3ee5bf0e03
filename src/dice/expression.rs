//! One roll with a number for its total: the library's way in to the dice.

use std::fmt;
use std::str::FromStr;

use super::eval::roller::Tray;
use super::macros::Macros;
use super::odds::outcome_counts::outcome_counts;
use super::odds::{Effort, Odds};
use super::read::{Body, Phrase, Reader, Source};
use super::syntax::bounds::ends;
use super::syntax::cursor::Cursor;
use super::syntax::dialect::Dialect;
use super::syntax::die::Die;
use super::syntax::error::DiceError;
use super::syntax::limits::{DiceBudget, check_length};
use super::syntax::lower::{Notation, at_number, lower, lower_text};
use super::syntax::surface::head::{Hidden, Sweep};
use super::syntax::surface::parser::{Setting, parse};
use super::syntax::surface::part::{Kind, Part};
use super::syntax::surface::printer::print;
use super::syntax::tree::{Count, Node};
use crate::base::random::Generator;

/// Dice notation with a whole number for its total, such as `4d6kh3` or `d20+5 adv`.
///
/// It reads every spelling that `/roll` does, such as `4d6 drop lowest`, and is refused where
/// `/roll` would ask. All of the text must be that one total, so there is no comment, repeat,
/// sweep or game, and a test, such as `(d8 > d6)`, is 1 or 0. It also refuses whatever could go on
/// for ever, divide by zero or overflow.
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
    /// `None` if a roll throws so many dice that even sampling it is too slow, or has a loop that
    /// can fail or never end.
    pub fn odds(&self, generator: &mut Generator) -> Option<Odds> {
        Odds::of(&self.tree, &mut Effort::thorough(), generator).ok()
    }

    /// Reads explicit notation, as tables store it. It may well be something else, and so is owed
    /// no advice.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let (None, notation) = explicit(text)? else { return None };
        Some(Self { tree: notation.tree, text: text.trim().to_owned() })
    }

    /// [`Self::read`] with a sweep allowed, for an expression at each of its numbers.
    pub(crate) fn read_all(text: &str) -> Option<Vec<Self>> {
        let with_tree = |tree| Self { tree, text: text.trim().to_owned() };
        Some(match explicit(text)? {
            (None, notation) => vec![with_tree(notation.tree)],
            (Some(sweep), Notation { tree, .. }) => sweep
                .numbers
                .clone()
                .map(|number| with_tree(at_number(&sweep, number, tree.clone())))
                .collect(),
        })
    }

    /// The explicit notation of typed text, for [`Self::read_all`]. A question is settled if only
    /// one of its answers is a single total.
    pub(crate) fn spelled_out(text: &str) -> Result<String, DiceError> {
        let spelled = |text: &str| {
            let (sweep, notation) = typed(text)?;
            Ok(sweep.map(|sweep| sweep.text).unwrap_or_default() + &notation.text)
        };
        spelled(text).or_else(|error: DiceError| {
            let error = error.checking_answers(|answer| spelled(answer).ok());
            match (error.literal(), error.answers()) {
                (Some(_), [only]) => Ok(only.dice.clone()),
                _ => Err(error),
            }
        })
    }

    /// The explicit notation of text that a table stored as it was typed, if that was dice.
    pub(crate) fn upgraded(text: &str) -> Option<String> {
        let macros = Macros::default();
        let notation = macros.as_once_read(text.trim());
        Self::read_all(&notation)?;
        let spelled_out = macros.at_its_word(notation.clone());
        Some(if Self::read_all(&spelled_out).is_some() { spelled_out } else { notation })
    }

    /// No start of the text that is longer than this can be an expression, but for spaces.
    pub(crate) fn longest_start(text: &str) -> usize {
        let parts = check_length(text)
            .and_then(|()| parse(Cursor::new(text), Setting::BARE))
            .unwrap_or_default();
        let Some(word) = parts.iter().position(|part| part.kind == Kind::Word) else {
            return text.len();
        };
        // Cutting a word short can make notation of it, as with "advx" or "kh1×gems".
        let words = print(&parts[..=word]).split_whitespace().count();
        let end = |word: Cursor<'_>| word.after_spaces().word_span().end;
        (0..words).fold(0, |start, _| end(Cursor::new(text).past(start)))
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
        Odds::exact(&self.tree, effort).ok()
    }

    /// A number that no total is below, or `None` if explosions or a loop leave that end open.
    pub fn least(&self) -> Option<i64> {
        ends(&self.tree).0
    }

    /// A number that no total is above, or `None` if explosions or a loop leave that end open.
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
        let single = |text: &str| match typed(text)? {
            (None, notation) => Ok(notation),
            _ => Err(DiceError::new("A sweep has several totals, and only one can go here.")),
        };
        let notation = single(text)
            .map_err(|error| error.checking_answers(|answer| Some(single(answer).ok()?.text)))?;
        Ok(Self { text: text.trim().to_owned(), tree: notation.tree })
    }
}

fn explicit(text: &str) -> Option<(Option<Sweep>, Notation)> {
    check_length(text).ok()?;
    let (sweep, notation) = lower_text(Cursor::new(text)).ok()?;
    is_total(&notation, sweep.as_ref()).then_some((sweep, notation))
}

fn typed(text: &str) -> Result<(Option<Sweep>, Notation), DiceError> {
    check_length(text)?;
    let macros = Macros::default();
    let mut phrases =
        Reader::new(&macros, Source::Typed).resolve(text, Dialect::default())?.phrases;
    let refusal = DiceError::new("Only dice and arithmetic can go here, with no check or comment.");
    let Some(Phrase { prefix, times, sweep, body: Body::Dice(mut parts), comment, .. }) =
        phrases.pop()
    else {
        return Err(refusal);
    };
    if prefix.dialect != Dialect::default() {
        parts = vec![Part::brackets(parts, Some(prefix.dialect))];
    }
    let notation = lower(&mut parts, Dialect::default(), sweep.as_ref())?;
    let is_all = times.is_none() && comment.is_none() && prefix.hidden == Hidden::default();
    if is_all && is_total(&notation, sweep.as_ref()) {
        return Ok((sweep, notation));
    }
    Err(refusal.fix(print(&parts[..notation.check.unwrap_or(parts.len())])))
}

/// A check has no total, but after a name or a sweep it is a test.
fn is_total(notation: &Notation, sweep: Option<&Sweep>) -> bool {
    notation.check.is_none()
        || sweep.is_some()
        || matches!(notation.tree, Node::Named(..) | Node::Loop(_))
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
