//! The parser's state, and the words that set it before or between terms.

use super::keywords::{Keyword, Keywords};
use super::signs::starts_roll;
use crate::dice::cursor::Cursor;
use crate::dice::die::{Die, End};
use crate::dice::tree::{Count, Node, Pool, Rounding};

pub struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub depth: usize,
    /// How a division rounds in the innermost brackets.
    pub rounding: Rounding,
    pub keywords: Keywords,
    /// The first term, when the opening has already settled it.
    pub first_term: Option<Node>,
}

impl<'a> Parser<'a> {
    pub fn new(cursor: Cursor<'a>) -> Self {
        let keywords = Keywords::default();
        Self { cursor, depth: 0, rounding: Rounding::Down, keywords, first_term: None }
    }

    /// Reads any keywords that come next, and says whether there were some.
    pub fn keywords(&mut self) -> bool {
        let start = self.cursor.position();
        let mut ahead = self.cursor.after_spaces();
        while let Some(keyword) = Keyword::read(&mut ahead) {
            self.keywords.add(keyword);
            self.cursor = ahead;
            ahead.skip_spaces();
        }
        self.cursor.position() > start
    }

    /// Reads what only the start of a roll may have: `adv +5`, `+d20`, `-d%`.
    pub fn opening(&mut self) {
        let has_keywords = self.keywords();
        let next = self.cursor.after_spaces();
        if has_keywords && !starts_roll(next) && !next.sees_digit() {
            if self.keywords.advantage || self.keywords.disadvantage {
                self.first_term = Some(Node::Pool(Pool::plain(Count::Fixed(1), Die::Sides(20))));
            }
            return;
        }
        let (mut die, is_plus) = match (next.after("+"), next.after("-")) {
            (Some(die), _) => (die, true),
            (_, Some(die)) => (die, false),
            _ => return,
        };
        if die.after("d20").is_some_and(|after| !after.sees_digit()) {
            self.keywords.add(if is_plus { Keyword::Advantage } else { Keyword::Disadvantage });
            self.cursor = die;
        } else if die.eat("d%") {
            // Percentile games roll under, so the plus that helps keeps the lower result.
            let keep = if is_plus { End::Lowest } else { End::Highest };
            let pool = Pool::plain(Count::Fixed(1), Die::SpareTens { spares: 1, keep });
            self.first_term =
                Some(Node::Pool(Pool { span: next.position()..die.position(), ..pool }));
            self.cursor = die;
        }
    }
}
