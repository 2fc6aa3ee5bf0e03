//! The names that a roll gives.

use super::state::{Lowered, Lowerer};
use crate::dice::syntax::error::{DiceError, Span};
use crate::dice::syntax::surface::head::Sweep;
use crate::dice::syntax::surface::lexer::is_reserved;
use crate::dice::syntax::surface::part::{Kind, Part};
use crate::dice::syntax::tree::{Binding, Node};

const EXAMPLE: &str = "a=d20, b=d6, a+b";

/// The tree of a sweep's roll at one of its numbers.
pub fn at_number(sweep: &Sweep, number: i64, tree: Node) -> Node {
    let swept = Binding { word: sweep.word.clone(), value: Node::Number(number) };
    match tree {
        Node::Named(others, body) => Node::Named([swept].into_iter().chain(others).collect(), body),
        body => Node::Named(vec![swept], Box::new(body)),
    }
}

impl Lowerer<'_> {
    /// Reads the names and loops that come next, and then what `body` reads.
    pub(super) fn after_names(&mut self, body: &mut dyn FnMut(&mut Self) -> Lowered) -> Lowered {
        let bindings = self.bindings()?;
        let is_loop = self.rest.first().is_some_and(Part::is_loop);
        let rest = if is_loop { self.looped(body)? } else { body(self)? };
        Ok(if bindings.is_empty() { rest } else { Node::Named(bindings, Box::new(rest)) })
    }

    /// Where the name of a binding stands. It is refused if it is a word of the notation.
    pub(super) fn name_span(&self, word: &str, binding: &Span) -> Lowered<Span> {
        let name = self.text[binding.clone()].trim_end_matches(|last: char| !last.is_alphabetic());
        let span = binding.start..binding.start + name.len();
        if !is_reserved(word) {
            return Ok(span);
        }
        let message = "The words d, dF, adv, dis, crit, and and or cannot be names.";
        Err(DiceError::new(message).at(span).example(EXAMPLE))
    }

    fn bindings(&mut self) -> Lowered<Vec<Binding>> {
        let mut bindings = Vec::new();
        while let Some(Part { kind: Kind::Binding(word, _), span, .. }) = self.rest.first() {
            let name = self.name_span(word, span)?;
            if self.names.iter().any(|(given, _)| given == word) {
                let message = "A name is given once. To test it here, write == for =.";
                return Err(DiceError::new(message).at(name).example(EXAMPLE));
            }
            self.advance();
            self.has_forms = true;
            let value = self.scoped(Self::item)?;
            let has_comma = self.eat(&Kind::Comma);
            if self.rest.is_empty() {
                let mended = self.replacing(
                    self.end..self.end,
                    &format!("{} {word}", if has_comma { "" } else { "," }),
                );
                let error = DiceError::new("A comma and a roll should follow a name's value.");
                return Err(error.at(self.next_span()).fix(mended).example("a=d20, a+a"));
            }
            if !has_comma {
                self.expect_end(None)?;
            }
            self.names.push((word.to_string(), value.is_pool()));
            bindings.push(Binding { word: word.to_string(), value });
        }
        Ok(bindings)
    }
}
