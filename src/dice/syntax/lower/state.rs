//! How far the lowering of a roll has come, and the words that set it before or between terms.

use super::advice;
use super::keywords::Keywords;
use crate::dice::syntax::dialect::{Choices, Dialect, LeadingSign};
use crate::dice::syntax::die::{Die, End};
use crate::dice::syntax::error::{DiceError, Span};
use crate::dice::syntax::limits::MAX_BRACKET_DEPTH;
use crate::dice::syntax::loops;
use crate::dice::syntax::operator::Operator;
use crate::dice::syntax::surface::part::{Dice, Group, Keyword, Kind, Part, Sides};
use crate::dice::syntax::tree::{Count, Node, Pool};

pub type Lowered<T = Node> = Result<T, DiceError>;

pub struct Lowerer<'a> {
    /// What is left of the roll, or of the brackets that it is in.
    pub rest: &'a [Part],
    /// The whole roll, into which spans point.
    pub text: &'a str,
    /// Where the latest part that was taken ends.
    pub end: usize,
    pub dialect: Dialect,
    pub depth: usize,
    pub keywords: Keywords,
    /// The first term, when that has been settled already.
    pub first_term: Option<Node>,
    /// Which of two is kept, if the first die has a sign that says so.
    pub edge: Option<End>,
    /// Those that have been given and still last, and whether each is a pool's.
    pub names: Vec<(String, bool)>,
    /// Those that a loop first gives after a `then`, and that so may have no value once it ends.
    pub late_names: Vec<String>,
    pub has_loop: bool,
    pub has_forms: bool,
    pub has_decimals: bool,
    /// The depth at which a comparison that touches dice is left for `count`.
    pub tally_depth: Option<usize>,
    /// How many parts were left at the comparison that makes the roll a check.
    pub check: Option<usize>,
    /// Why the reading may not be what was meant.
    pub hint: Option<&'static str>,
}

impl<'a> Lowerer<'a> {
    pub fn new(parts: &'a [Part], text: &'a str, dialect: Dialect) -> Self {
        Self {
            rest: parts,
            text,
            end: 0,
            dialect,
            depth: 0,
            keywords: Keywords::default(),
            first_term: None,
            edge: None,
            names: Vec::new(),
            late_names: Vec::new(),
            has_loop: false,
            has_forms: false,
            has_decimals: false,
            tally_depth: None,
            check: None,
            hint: None,
        }
    }

    pub fn choices(&self) -> &'static Choices {
        self.dialect.choices()
    }

    pub fn peek(&self) -> Option<&'a Kind> {
        self.rest.first().map(|part| &part.kind)
    }

    /// The next part, if no space comes before it.
    pub fn touching(&self) -> Option<&'a Part> {
        self.rest.first().filter(|part| !part.is_spaced)
    }

    pub fn advance(&mut self) {
        if let Some(part) = self.rest.split_off_first() {
            self.end = part.span.end;
        }
    }

    pub fn eat(&mut self, kind: &Kind) -> bool {
        let is_next = self.peek() == Some(kind);
        if is_next {
            self.advance();
        }
        is_next
    }

    /// Of the next part, or else of the place where one would be.
    pub fn next_span(&self) -> Span {
        self.rest.first().map_or(self.end..self.end, |part| part.span.clone())
    }

    /// The whole roll with one stretch replaced, to offer as a fix.
    pub fn replacing(&self, span: Span, replacement: &str) -> String {
        format!("{}{replacement}{}", &self.text[..span.start], &self.text[span.end..])
    }

    /// Reads one level further in, inside a bracket or after a `#`.
    pub fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        self.depth += 1;
        if self.depth > MAX_BRACKET_DEPTH {
            return Err(DiceError::limit("brackets deep", MAX_BRACKET_DEPTH, self.depth));
        }
        let inside = read(self)?;
        self.depth -= 1;
        Ok(inside)
    }

    /// Reads all that is in the group that comes next.
    pub fn enclosed<T>(
        &mut self,
        group: &'a Group,
        read: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<T> {
        let outer = self.rest;
        let dialect = self.dialect;
        let opening = outer[0].span.start..outer[0].span.start + outer[0].text.len();
        self.rest = &group.parts;
        self.end = opening.end;
        self.dialect = group.dialect.unwrap_or(dialect);
        let inside = self.deeper(read)?;
        self.expect_end(Some(group))?;
        if group.closing.is_empty() && outer[0].is_loop() {
            let message = "This bracket is never closed. A loop's steps are separated by commas.";
            return Err(DiceError::new(message).at(opening).example(loops::EXAMPLE));
        } else if group.closing.is_empty() {
            let closed = format!("{}{}", self.text, group.shape.closing().repeat(self.depth + 1));
            return Err(DiceError::new("This bracket is never closed.").at(opening).fix(closed));
        }
        self.rest = outer;
        self.dialect = dialect;
        self.advance();
        Ok(inside)
    }

    /// Refuses whatever is left of the roll, or of the group that it is in.
    pub fn expect_end(&self, group: Option<&Group>) -> Lowered<()> {
        if self.rest.is_empty() {
            Ok(())
        } else {
            Err(advice::left_over(self.rest, self.text, self.end, group))
        }
    }

    /// Reads something whose keywords apply to it alone.
    pub fn scoped(&mut self, read: impl FnOnce(&mut Self) -> Lowered) -> Lowered {
        let outer = std::mem::take(&mut self.keywords);
        let start = self.next_span().start;
        self.keywords();
        let mut node = read(self)?;
        self.round(&mut node)?;
        std::mem::replace(&mut self.keywords, outer).apply(&mut node, start..self.end)?;
        Ok(node)
    }

    /// Reads any keywords that come next, and says whether there were some.
    pub fn keywords(&mut self) -> bool {
        let before = self.rest.len();
        while let Some(&Kind::Keyword(keyword)) = self.peek() {
            self.keywords.add(keyword);
            self.advance();
        }
        self.rest.len() < before
    }

    /// Reads what only the start of a roll may have: `adv +5`, `+d20`, `-d%`.
    pub fn prefix(&mut self) {
        let has_keywords = self.keywords();
        let lacks_term =
            matches!(self.peek(), None | Some(Kind::Operator(_) | Kind::Check(_) | Kind::Label));
        if self.has_forms {
            return;
        }
        if !has_keywords || !lacks_term {
            self.leading_sign();
        } else if self.keywords.advantage || self.keywords.disadvantage {
            self.first_term = Some(Pool::plain(Count::Fixed(1), Die::Sides(20)).into());
        }
    }

    /// Reads the sign of `+d20` or `-d%`, where the dialect takes it for advantage.
    pub fn leading_sign(&mut self) {
        let rule = self.choices().leading_sign;
        let [sign, die, ..] = self.rest else { return };
        let Kind::Dice(Dice { count: None, sides }) = die.kind else { return };
        if !sign.is_sign() || die.is_spaced || rule == LeadingSign::None {
            return;
        }
        let (keyword, better, worse) = match sign.kind {
            Kind::Operator(Operator::Add) => (Keyword::Advantage, End::Highest, End::Lowest),
            _ => (Keyword::Disadvantage, End::Lowest, End::Highest),
        };
        match sides {
            Sides::Number(20) => self.keywords.add(keyword),
            Sides::Percent => {
                // Percentile games roll under, so the plus that helps keeps the lower result.
                let pool = Pool::plain(Count::Fixed(1), Die::SpareTens { spares: 1, keep: worse });
                self.first_term = Some(Pool { span: sign.span.start..die.span.end, ..pool }.into());
                self.advance();
            }
            Sides::Number(_) if rule == LeadingSign::AnyDie => self.edge = Some(better),
            Sides::Number(_) => {
                self.hint = Some(
                    "A sign is advantage only on a d20 or d%. For the better of two, write 2d10kh1.",
                );
                return;
            }
            _ => return,
        }
        self.advance();
    }
}
