//! The parser's state, and the words that set it before or between terms.

use super::grammar::Grammar;
use super::keywords::{Keyword, Keywords};
use super::signs::starts_roll;
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::dialect::LeadingSign;
use crate::dice::syntax::die::{Die, End};
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::limits::MAX_BRACKET_DEPTH;
use crate::dice::syntax::tree::{Count, Node, Pool};

pub type Parsed<T = Node> = Result<T, DiceError>;

pub struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub grammar: Grammar,
    pub depth: usize,
    pub keywords: Keywords,
    /// The first term, when the prefix has already settled it.
    pub first_term: Option<Node>,
    /// Which of two is kept, if the first die has a sign that says so.
    pub edge: Option<End>,
    /// Those that have been given and still last, and whether each is a pool's.
    pub names: Vec<(String, bool)>,
    pub has_forms: bool,
    /// Whether it has met notation that came later than tables' rows did.
    pub is_borrowed: bool,
    /// The depth at which a comparison that touches dice is left for `count`.
    pub tally_depth: Option<usize>,
    /// Where the latest sum that no comparison has yet followed ends.
    pub sum_end: usize,
    /// Why the reading may not be what was meant.
    pub hint: Option<&'static str>,
}

impl<'a> Parser<'a> {
    pub fn new(cursor: Cursor<'a>, grammar: Grammar) -> Self {
        Self {
            cursor,
            grammar,
            depth: 0,
            keywords: Default::default(),
            first_term: None,
            edge: None,
            names: Default::default(),
            has_forms: false,
            is_borrowed: false,
            tally_depth: Default::default(),
            sum_end: 0,
            hint: None,
        }
    }

    /// Reads one level further in, past the bracket or `#` that comes next.
    pub fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let start = self.cursor.position();
        self.cursor.advance();
        self.depth += 1;
        if self.depth > MAX_BRACKET_DEPTH {
            let depth = self.depth + self.cursor.rest().chars().take_while(|&it| it == '(').count();
            let error = DiceError::limit("brackets deep", MAX_BRACKET_DEPTH, depth);
            return Err(error.at(start..self.cursor.position()));
        }
        let inside = read(self)?;
        self.depth -= 1;
        Ok(inside)
    }

    /// Reads something whose keywords apply to it alone.
    pub fn scoped(&mut self, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let outer = std::mem::take(&mut self.keywords);
        let start = self.cursor.after_spaces();
        self.keywords();
        let mut node = read(self)?;
        let span = start.position()..self.cursor.position();
        self.round(&mut node)?;
        std::mem::replace(&mut self.keywords, outer).apply(&mut node, Grammar::Typed, span)?;
        Ok(node)
    }

    pub fn eat_comma(&mut self) -> bool {
        self.cursor.after_spaces().after(",").map(|after| self.cursor = after).is_some()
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
    pub fn prefix(&mut self) {
        let has_keywords = self.keywords();
        let next = self.cursor.after_spaces();
        if self.has_forms {
            return;
        }
        if has_keywords
            && !starts_roll(next)
            && !next.sees_digit()
            && self.after_form(next).is_none()
        {
            if self.keywords.advantage || self.keywords.disadvantage {
                self.first_term = Some(Pool::plain(Count::Fixed(1), Die::Sides(20)).into());
            }
            return;
        }
        self.leading_sign();
    }

    /// Reads the sign of `+d20` or `-d%`, where the dialect takes it for advantage.
    pub fn leading_sign(&mut self) {
        let next = self.cursor.after_spaces();
        let rule = self.cursor.choices().leading_sign;
        let (mut die, is_plus) = match (next.after("+"), next.after("-")) {
            _ if rule == LeadingSign::None => return,
            (Some(die), _) => (die, true),
            (_, Some(die)) => (die, false),
            _ => return,
        };
        let [better, worse] =
            if is_plus { [End::Highest, End::Lowest] } else { [End::Lowest, End::Highest] };
        if die.after("d20").is_some_and(|after| !after.sees_digit()) {
            self.keywords.add(if is_plus { Keyword::Advantage } else { Keyword::Disadvantage });
            self.cursor = die;
        } else if die.eat("d%") {
            // Percentile games roll under, so the plus that helps keeps the lower result.
            let pool = Pool::plain(Count::Fixed(1), Die::SpareTens { spares: 1, keep: worse });
            self.first_term = Some(Pool { span: next.position()..die.position(), ..pool }.into());
            self.cursor = die;
        } else if die.after("d").is_some_and(|sides| sides.sees_digit()) {
            if rule == LeadingSign::AnyDie {
                (self.cursor, self.edge) = (die, Some(better));
            } else {
                self.hint = Some(
                    "A sign is advantage only on a d20 or d%. For the better of two, write 2d10kh1.",
                );
            }
        }
    }
}
