//! Makes a tree that is safe to roll from a roll's notation, as its dialect means it.
//!
//! ```text
//! roll    = names test
//! names   = (name "=" item "," | loop ",")*    a loop may also end the roll, or its brackets
//! loop    = "repeat(" step (("," | "then") step)* ")" "until" test
//! step    = name ("=" | "+=" | "-=") item
//! item    = test ["#" item]
//! test    = both ("or" both)*
//! both    = check ("and" check)*
//! check   = sum [comparison sum]         keywords may stand wherever an operator may
//! sum     = product (("+" | "-") product)*
//! product = signed (("*" | "x" | "/" | "//" | "%") signed)*
//! signed  = ("+" | "-")* term label* ["**" term]
//! term    = number | name | [count] "d" sides modifier* | function "(" items ")"
//!         | "(" [dialect ":"] names items ")" keep* | "{" items "}" modifier* | "[[" item "]]"
//! ```
//!
//! Names, tests, repeats, mixed pools, listed or rolled sides and the functions in `forms.rs` are
//! *forms*. A roll with none is plain notation, as other dice bots have it.

mod advice;
mod arithmetic;
mod brackets;
mod checks;
mod dice;
mod draft;
mod each_die;
mod forms;
mod groups;
mod keywords;
mod loops;
mod modifiers;
mod names;
mod rounding;
mod state;

pub use keywords::Keywords;
pub use names::at_number;
use state::Lowerer;

use super::bounds::{self, bounds};
use super::condition::Condition;
use super::cursor::Cursor;
use super::dialect::Dialect;
use super::error::DiceError;
use super::operator::Operator;
use super::surface::head::Sweep;
use super::surface::lexer::starts_roll;
use super::surface::parser::{Setting, parse};
use super::surface::part::Part;
use super::surface::printer::print_placing;
use super::tree::{Node, Step};

/// A roll that has passed every check that can be made without rolling it.
#[derive(Clone, Debug)]
pub struct Notation {
    pub text: String,
    /// With the keywords already applied. Under a sweep, it needs [`at_number`] to be rolled.
    pub tree: Node,
    pub keywords: Keywords,
    /// Which part starts its check, if it ends in one.
    pub check: Option<usize>,
    pub hint: Option<&'static str>,
}

/// The parts are notation alone, with no word or macro left among them.
pub fn lower(
    parts: &mut [Part],
    dialect: Dialect,
    sweep: Option<&Sweep>,
) -> Result<Notation, DiceError> {
    let text = print_placing(parts);
    let mut lowerer = Lowerer::new(parts, &text, dialect);
    let tree = lowerer.roll(sweep).map_err(|error| error.within(&text))?;
    let Lowerer { keywords, hint, check, .. } = lowerer;
    let check = check.map(|parts_left| parts.len() - parts_left);
    Ok(Notation { text, tree, keywords, check, hint })
}

/// Lowers text that is explicit notation from end to end, after any sweep.
pub fn lower_text(mut cursor: Cursor<'_>) -> Result<(Option<Sweep>, Notation), DiceError> {
    cursor.skip_spaces();
    let sweep = Sweep::read(&mut cursor)?;
    let bound = sweep.as_ref().map(|sweep| sweep.word.as_str());
    let mut parts = parse(cursor, Setting { bound: bound.as_slice(), ..Setting::BARE })?;
    let notation = lower(&mut parts, cursor.dialect, sweep.as_ref())?;
    Ok((sweep, notation))
}

impl Lowerer<'_> {
    fn roll(&mut self, sweep: Option<&Sweep>) -> Result<Node, DiceError> {
        let parts = self.rest;
        self.names.extend(sweep.map(|sweep| (sweep.word.clone(), false)));
        self.has_forms = sweep.is_some();
        let mut tree = self.after_names(&mut |lowerer| {
            lowerer.prefix();
            lowerer.test()
        })?;
        self.expect_end(None)?;
        self.round(&mut tree)?;
        let applied = self.keywords.apply(&mut tree, 0..self.text.len());
        applied.map_err(|error| advice::with_edge_offers(error, parts))?;
        let Some(sweep) = sweep else { return bounds::check(&tree, self.has_forms).map(|_| tree) };
        let mut swept = at_number(sweep, 0, tree.clone());
        for number in sweep.numbers.clone() {
            if let Node::Named(bindings, _) = &mut swept {
                bindings[0].value = Node::Number(number);
            }
            bounds::check(&swept, true).map_err(|error| {
                error.adding(&format!("That is when {} is {number}.", sweep.word))
            })?;
        }
        Ok(tree)
    }
}

/// Takes `vs 15` off the end of a tree, so that its total is that of the dice and not 1 or 0.
pub fn without_check(mut tree: Node) -> (Node, Option<Condition>) {
    let check = fixed_check(&tree);
    let last = tree.last_mut();
    if let (Some(_), Node::Chain(sum, _)) = (check, &mut *last) {
        *last = std::mem::replace(sum, Node::Number(0));
    }
    (tree, check)
}

/// The comparison that a tree ends in, if its target is the same on every roll.
fn fixed_check(tree: &Node) -> Option<Condition> {
    let Node::Chain(_, steps) = tree.last() else { return None };
    let Step { operator: Operator::Compare(comparison), operand, .. } = steps.first()? else {
        return None;
    };
    let comparison = *comparison;
    let target = match operand {
        Node::Number(number) => return Some(comparison.to(*number)),
        _ if operand.has_dice() => return None,
        _ => operand.clone(),
    };
    let mut among_names = tree.clone();
    *among_names.last_mut() = target;
    let (least, most) = bounds(&among_names).ok()?;
    (least == most).then_some(comparison.to(least))
}

/// Reads all of a text among names that are given elsewhere, each with whether it is a pool's.
/// The tree is yet to be checked, since that takes their values.
pub fn among_names(text: &str, names: &mut Vec<(String, bool)>) -> Result<Node, DiceError> {
    let bound = Vec::from_iter(names.iter().map(|(name, _)| name.as_str()));
    let mut parts = parse(Cursor::new(text), Setting { bound: &bound, ..Setting::BARE })?;
    let text = print_placing(&mut parts);
    let mut lowerer = Lowerer::new(&parts, &text, Dialect::default());
    lowerer.names = std::mem::take(names);
    lowerer.has_forms = true;
    let tree =
        lowerer.scoped(Lowerer::item).and_then(|tree| lowerer.expect_end(None).map(|()| tree));
    *names = lowerer.names;
    tree.map_err(|error| error.within(&text))
}

/// Whether the first word of the text is notation by itself.
pub fn starts_with_dice(cursor: Cursor<'_>) -> bool {
    starts_roll(cursor) || lower_text(Cursor::new(&cursor.text()[cursor.word_span()])).is_ok()
}
