//! Reads one roll.
//!
//! ```text
//! roll    = [name "=" number ".." number ","] names test
//! names   = (name "=" item ",")*
//! item    = test ["#" item]
//! test    = both ("or" both)*
//! both    = check ("and" check)*
//! check   = sum [comparison sum]         keywords may stand wherever an operator may
//! sum     = product (("+" | "-") product)*
//! product = signed (("*" | "x" | "/" | "//" | "%") signed)*
//! signed  = ("+" | "-")* term ["[" label "]"] ["**" term]
//! term    = number | name | [count] "d" sides modifier* | function "(" items ")"
//!         | "(" [dialect ":"] names items ")" keep* | "{" items "}" modifier* | "[[" item "]]"
//! ```
//!
//! Names, tests, repeats, mixed pools, listed or rolled sides and the functions in `forms.rs` are
//! *forms*. A roll with none is plain notation, as other dice bots have it, where words may follow
//! as a comment with no `#`. The cursor carries the dialect, whose choices each part consults.

mod arithmetic;
mod brackets;
mod checks;
mod comment;
mod dice;
mod draft;
mod forms;
mod grammar;
mod groups;
mod keywords;
mod modifiers;
mod names;
mod parser;
mod rounding;
mod signs;
mod spaced;

pub use comment::{comment, tidied};
pub use grammar::Grammar;
pub use keywords::{Keyword, Keywords};
pub use names::{Sweep, gives_a_name, is_reserved};
use parser::Parser;
pub use signs::{after_times, check_sign, sees_form, starts_borrowed, starts_roll};
pub use spaced::is_modifier_somewhere;

use super::bounds::{self, bounds};
use super::condition::Condition;
use super::cursor::Cursor;
use super::error::DiceError;
use super::operator::Operator;
use super::tree::{Node, Step};
use crate::base::budget;

/// The steps of parsing a byte.
const BYTE_COST: usize = 200;

/// A roll that has passed every check that can be made without rolling it.
#[derive(Clone, Debug)]
pub struct Notation {
    /// With the keywords already applied. Under a sweep, it needs [`Sweep::at`] to be rolled.
    pub tree: Node,
    pub sweep: Option<Sweep>,
    pub keywords: Keywords,
    pub has_forms: bool,
    /// Whether it has notation that came later than tables' rows did.
    pub is_borrowed: bool,
    /// Where the sum ends and the check, if any, is yet to come.
    pub sum_end: usize,
    pub hint: Option<&'static str>,
}

impl Notation {
    /// A tree for each number of the sweep, or else the only one.
    pub fn into_trees(self) -> Vec<Node> {
        let Some(sweep) = self.sweep else { return vec![self.tree] };
        sweep.numbers.clone().map(|number| sweep.at(number, self.tree.clone())).collect()
    }
}

/// Reads as far as the notation goes, and leaves the cursor at whatever follows.
pub fn notation(cursor: &mut Cursor<'_>, grammar: Grammar) -> Result<Notation, DiceError> {
    budget::spend(BYTE_COST * cursor.rest().len());
    let mut parser = Parser::new(*cursor, grammar);
    let sweep = parser.sweep()?;
    let bindings = parser.bindings()?;
    parser.prefix();
    let body = parser.test()?;
    let mut tree = if bindings.is_empty() { body } else { Node::Named(bindings, Box::new(body)) };
    parser.round(&mut tree)?;
    let Parser { keywords, cursor: end, has_forms, is_borrowed, sum_end, hint, .. } = parser;
    // A mistake in what follows explains more than a refusal of the part that was understood.
    if has_forms { parser.check_ending() } else { comment(end).map(drop) }?;
    keywords.apply(&mut tree, grammar, cursor.position()..end.position())?;
    if let Some(sweep) = &sweep {
        for number in sweep.numbers.clone() {
            let hint = |error: DiceError| {
                error.adding(&format!("That is when {} is {number}.", sweep.word))
            };
            bounds::check(&sweep.at(number, tree.clone()), true).map_err(hint)?;
        }
    } else {
        bounds::check(&tree, has_forms)?;
    }
    *cursor = end;
    Ok(Notation { tree, sweep, keywords, has_forms, is_borrowed, sum_end, hint })
}

/// Takes `vs 15` off the end of a tree, so that its total is that of the dice and not 1 or 0.
pub fn without_check(tree: Node) -> (Node, Option<Condition>) {
    let (bindings, body) = match tree {
        Node::Named(bindings, body) => (bindings, *body),
        body => (Vec::new(), body),
    };
    let named = |bindings: Vec<_>, body| {
        if bindings.is_empty() { body } else { Node::Named(bindings, Box::new(body)) }
    };
    let fixed = |step: &Step| {
        let Operator::Compare(comparison) = step.operator else { return None };
        let target = Some(&step.operand).filter(|target| !target.has_dice())?;
        let (least, most) = bounds(&named(bindings.clone(), target.clone())).ok()?;
        (least == most).then_some(comparison.to(least))
    };
    match body {
        Node::Chain(sum, steps) if let Some(check) = steps.first().and_then(fixed) => {
            (named(bindings, *sum), Some(check))
        }
        body => (named(bindings, body), None),
    }
}

/// Where a form that comes next ends, if all of it parses.
pub fn after_form(cursor: Cursor<'_>) -> Option<Cursor<'_>> {
    Parser::new(cursor, Grammar::Typed).after_form(cursor)
}

/// Where the arithmetic at the start of the text ends or goes wrong.
pub fn sum_reach(text: &str) -> usize {
    budget::spend(BYTE_COST * text.len());
    let mut parser = Parser::new(Cursor::new(text), Grammar::Typed);
    let _ = parser.bindings().and_then(|_| {
        parser.prefix();
        parser.test()
    });
    parser.cursor.after_spaces().position()
}

/// Reads the sweep that comes next, if one does.
pub fn sweep(cursor: &mut Cursor<'_>) -> Result<Option<Sweep>, DiceError> {
    let mut parser = Parser::new(*cursor, Grammar::Typed);
    let sweep = parser.sweep()?;
    *cursor = parser.cursor;
    Ok(sweep)
}

/// Reads all of a text among names that are given elsewhere, each with whether it is a pool's.
/// The tree is yet to be checked, since that takes their values.
pub fn among_names(text: &str, names: &mut Vec<(String, bool)>) -> Result<Node, DiceError> {
    budget::spend(BYTE_COST * text.len());
    let mut parser = Parser::new(Cursor::new(text), Grammar::Typed);
    (parser.names, parser.has_forms) = (std::mem::take(names), true);
    let tree = parser.scoped(Parser::item);
    *names = parser.names;
    match parser.cursor.after_spaces() {
        rest if tree.is_ok() && !rest.is_at_end() => {
            Err(DiceError::new("An operator should come here.").at(rest.word_span()))
        }
        _ => tree,
    }
}
