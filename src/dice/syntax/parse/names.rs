//! Names and sweeps.

use std::ops::RangeInclusive;

use super::grammar::Grammar;
use super::keywords::Keyword;
use super::parser::{Parsed, Parser};
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::limits::MAX_SWEPT_NUMBERS;
use crate::dice::syntax::tree::{Binding, Node};

const SWEEP: &str = "ac=10..20, d20+5 vs ac";

/// `ac=10..20,`
#[derive(Clone, Debug)]
pub struct Sweep {
    pub word: String,
    pub numbers: RangeInclusive<i64>,
}

impl Sweep {
    pub fn at(&self, number: i64, tree: Node) -> Node {
        let swept = Binding { word: self.word.clone(), value: Node::Number(number) };
        match tree {
            Node::Named(others, body) => {
                Node::Named([swept].into_iter().chain(others).collect(), body)
            }
            body => Node::Named(vec![swept], Box::new(body)),
        }
    }
}

/// Whether a name or a sweep comes next, and is sound as far as its comma.
pub fn gives_a_name(cursor: Cursor<'_>) -> bool {
    let mut parser = Parser::new(cursor, Grammar::Typed);
    assignment(cursor).is_some()
        && !matches!(parser.sweep(), Ok(None) if !matches!(parser.binding(), Ok(Some(_))))
}

fn word_at(start: Cursor<'_>) -> (String, Cursor<'_>) {
    let mut word = String::new();
    let mut end = start;
    while let Some(letter) = end.peek().filter(|next| next.is_alphabetic()) {
        word.extend(letter.to_lowercase());
        end.advance();
    }
    (word, end)
}

/// The word before an `=`, and where its value starts.
fn assignment(cursor: Cursor<'_>) -> Option<(String, Cursor<'_>)> {
    let mut end = cursor.after_spaces();
    end.skip_while(char::is_alphabetic);
    let value = end.after_spaces().after("=").filter(|it| !it.sees(|next| "=<>".contains(next)))?;
    let (word, _) = word_at(cursor.after_spaces());
    (!word.is_empty()).then_some((word, value.after_spaces()))
}

/// Whether a comma comes before any closing bracket, comment or further word.
fn comma_follows(mut cursor: Cursor<'_>) -> bool {
    let mut depth = 0;
    while let Some(next) = cursor.peek() {
        let starts_words =
            next == ' ' && cursor.after_spaces().sees(|it| it.is_alphabetic() || "#!".contains(it));
        match next {
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            ',' if depth == 0 => return true,
            _ if depth == 0 && (starts_words || matches!(next, ')' | '#')) => return false,
            _ => {}
        }
        cursor.advance();
    }
    false
}

pub fn is_reserved(word: &str) -> bool {
    ["d", "df", "and", "or"].contains(&word) || Keyword::read(&mut Cursor::new(word)).is_some()
}

impl<'a> Parser<'a> {
    pub(super) fn name_at(&self, cursor: Cursor<'a>) -> Option<(Node, Cursor<'a>)> {
        let (word, end) = self.names.first().map(|_| word_at(cursor))?;
        let &(_, is_pool) = self.names.iter().find(|it| it.0 == word)?;
        Some((Node::Name { word, is_pool }, end))
    }

    pub(super) fn sweep(&mut self) -> Parsed<Option<Sweep>> {
        let Some((word, start)) = self.new_name()? else { return Ok(None) };
        let mut end = start;
        let (Some(first), Some(dots)) = (end.signed_number()?, end.after_spaces().after(".."))
        else {
            return Ok(None);
        };
        end = dots.after_spaces();
        let last = end.signed_number()?;
        let span = start.position()..end.position();
        let count = last.map(|it| i128::from(it) - i128::from(first) + 1);
        let error = match (last, count.unwrap_or_default()) {
            (None, _) => DiceError::new("A sweep runs from one whole number to another."),
            (Some(last), ..=0) => DiceError::new("A sweep runs upward.")
                .fix(start.replacing(span.clone(), &format!("{last}..{first}"))),
            (_, count) if count > MAX_SWEPT_NUMBERS as i128 => {
                DiceError::limit("numbers in a sweep", MAX_SWEPT_NUMBERS as i128, count)
            }
            (Some(last), _) => {
                self.cursor = end;
                self.give(word.clone(), false)?;
                return Ok(Some(Sweep { word, numbers: first..=last }));
            }
        };
        Err(error.at(span).example(SWEEP))
    }

    pub(super) fn bindings(&mut self) -> Parsed<Vec<Binding>> {
        std::iter::from_fn(|| self.binding().transpose()).collect()
    }

    fn binding(&mut self) -> Parsed<Option<Binding>> {
        let Some((word, start)) = self.new_name()? else { return Ok(None) };
        (self.cursor, self.has_forms) = (start, true);
        let value = self.scoped(Self::item)?;
        if self.cursor.after_spaces().after("..").is_some() {
            let message = "A roll has one sweep, at its start, between two whole numbers.";
            return Err(DiceError::new(message).at(start.word_span()).example(SWEEP));
        }
        self.give(word.clone(), value.is_pool())?;
        Ok(Some(Binding { word, value }))
    }

    /// A name that is about to be given, and where its value starts.
    fn new_name(&self) -> Parsed<Option<(String, Cursor<'a>)>> {
        let Some((word, value)) = assignment(self.cursor) else { return Ok(None) };
        let start = self.cursor.after_spaces();
        let message = if is_reserved(&word) {
            "The words d, dF, adv, dis, crit, and and or cannot be names."
        } else if self.names.iter().any(|it| it.0 == word) {
            "A name is given once. To test it here, write == for =."
        } else {
            return Ok(Some((word, value)));
        };
        let error = DiceError::new(message).at(start.position()..word_at(start).1.position());
        if comma_follows(value) { Err(error.example("a=d20, b=d6, a+b")) } else { Ok(None) }
    }

    /// Reads the comma after a name's value, from which on the name is known.
    fn give(&mut self, word: String, is_pool: bool) -> Parsed<()> {
        let has_comma = self.eat_comma();
        let next = self.cursor.after_spaces();
        if !has_comma || next.is_at_end() || next.sees(|next| matches!(next, ')' | '#')) {
            let error = DiceError::new("A comma and a roll should follow a name's value.");
            let rest = format!("{} {word} ", if has_comma { "" } else { "," });
            return Err(error
                .at(next.word_span())
                .fix(self.cursor.inserting(&rest))
                .example("a=d20, a+a"));
        }
        self.has_forms = true;
        self.names.push((word, is_pool));
        Ok(())
    }

    /// The error for a word that comes next, if it was probably meant for a name.
    pub(super) fn unknown_name(&self) -> Option<DiceError> {
        let (word, end) = word_at(self.cursor);
        let likeness = |it: &&String| strsim::jaro_winkler(&word, it);
        let names = self.names.iter().map(|it| &it.0);
        let nearest = names.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
        let span = self.cursor.position()..end.position();
        let (message, mended) = match word.strip_suffix('d') {
            _ if word.is_empty() || end.peek() == Some('(') => return None,
            Some(name) if name == nearest && end.sees_digit() => {
                ("As a number of dice, a name needs brackets.".into(), format!("({name})d"))
            }
            _ => (format!("Nothing is called {word}. Did you mean {nearest}?"), nearest.clone()),
        };
        Some(DiceError::new(message).at(span.clone()).fix(end.replacing(span, &mended)))
    }
}
