//! Reads one roll of plain notation: a sum, its keywords and its check.
//!
//! ```text
//! roll    = sum [check] [comment]        keywords may stand wherever an operator may
//! sum     = product (("+" | "-") product)*
//! product = signed (("*" | "x" | "/") signed)*
//! signed  = ("+" | "-")* term ["[" label "]"]
//! term    = number | [count] "d" sides modifier* | "(" sum ")" | function "(" sum ("," sum)* ")"
//! ```

mod arithmetic;
mod comment;
mod dice;
mod keywords;
mod modifiers;
mod parser;
mod signs;

pub use comment::comment;
pub use keywords::{Keyword, Keywords};
use parser::Parser;
pub use signs::{after_times, check_sign, starts_roll};

use super::bounds::bounds;
use super::condition::Condition;
use super::cursor::Cursor;
use super::error::DiceError;
use super::tree::Node;
use crate::budget;

/// The steps of parsing a byte.
const BYTE_COST: usize = 200;

/// A roll that has passed every check that can be made without rolling it.
#[derive(Clone, Debug)]
pub struct Notation {
    /// With the keywords already applied.
    pub tree: Node,
    pub keywords: Keywords,
    pub check: Option<Condition>,
    /// Where the sum ends and the check, if any, is yet to come.
    pub sum_end: usize,
}

/// Reads as far as the notation goes, and leaves the cursor at whatever follows.
pub fn notation(cursor: &mut Cursor<'_>) -> Result<Notation, DiceError> {
    budget::spend(BYTE_COST * cursor.rest().len());
    let mut parser = Parser::new(*cursor);
    parser.opening();
    let mut tree = parser.sum()?;
    let sum_end = parser.cursor.position();
    let check = parser.check()?;
    let (keywords, end) = (parser.keywords, parser.cursor);
    // A mistake in what follows explains more than a refusal of the part that was understood.
    comment(end)?;
    keywords.apply(&mut tree).map_err(|error| error.at(0..end.position()))?;
    bounds(&tree)?;
    *cursor = end;
    Ok(Notation { tree, keywords, check, sum_end })
}

/// Where a sum at the start of the text ends or goes wrong.
pub fn sum_reach(text: &str) -> usize {
    budget::spend(BYTE_COST * text.len());
    let mut parser = Parser::new(Cursor::new(text));
    parser.opening();
    let _ = parser.sum();
    parser.cursor.after_spaces().position()
}

impl Parser<'_> {
    fn check(&mut self) -> Result<Option<Condition>, DiceError> {
        let mut ahead = self.cursor.after_spaces();
        if let Some(after) = ahead.after(">>").or(ahead.after("<<")) {
            let error = DiceError::new("This counts dice, so it touches them and its number.");
            let mended = after.replacing(after.position()..after.after_spaces().position(), "");
            return Err(error
                .at(ahead.position()..after.position())
                .fix(mended)
                .example("5d10>>7"));
        }
        let Some(comparison) = check_sign(&mut ahead) else { return Ok(None) };
        self.cursor = ahead.after_spaces();
        let start = self.cursor.position();
        let target = self.sum().map_err(|error| error.example("d20+5 >= 15"))?;
        if target.has_dice() {
            let message = "A check is made against a number. To beat another roll, subtract it.";
            let span = start..self.cursor.position();
            return Err(DiceError::new(message).at(span).example("d20+5 - (d20+3) > 0"));
        }
        Ok(Some(comparison.to(bounds(&target)?.0)))
    }
}
