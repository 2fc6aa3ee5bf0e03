//! What is wrong with a roll, where, and what to type instead.

use std::fmt::{self, Display};
use std::ops::Range;

use num_traits::PrimInt;

use crate::base::words::grouped;

/// Byte offsets into the text of one roll.
pub type Span = Range<usize>;

const ANY_ROLL: &str = "2d6+3";

/// Why dice could not be read or rolled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiceError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    span: Option<Span>,
    /// The roll that `span` points into.
    text: String,
    /// The user's own roll, mended.
    fix: Option<String>,
    example: &'static str,
}

impl DiceError {
    /// The cause, in whole sentences.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// A roll that works: the mistaken one put right if that can be guessed, or else an example.
    pub fn suggestion(&self) -> &str {
        self.0.fix.as_deref().unwrap_or(self.0.example)
    }

    /// The roll at fault, cut in three: before the mistake, the mistake, and after it.
    pub fn place(&self) -> Option<[&str; 3]> {
        let text = &self.0.text;
        let span = self.0.span.clone()?;
        Some([text.get(..span.start)?, text.get(span.clone())?, text.get(span.end..)?])
    }

    pub(crate) fn new(message: impl Into<String>) -> Self {
        let message = message.into();
        let text = String::new();
        Self(Box::new(Details { message, span: None, text, fix: None, example: ANY_ROLL }))
    }

    pub(crate) fn limit<N: PrimInt + Display>(what: &str, limit: N, value: N) -> Self {
        let limit = grouped(limit);
        let value = grouped(value);
        Self::new(format!("The limit is {limit} {what}, and this has {value}."))
    }

    pub(crate) fn overflow() -> Self {
        let limit = grouped(i64::MAX);
        Self::new(format!("This could overflow: the limit on a number or a total is {limit}."))
    }

    pub(crate) fn at(mut self, span: Span) -> Self {
        self.0.span = Some(span);
        self
    }

    pub(crate) fn fix(mut self, mended: String) -> Self {
        self.0.fix = Some(mended.trim().to_owned());
        self
    }

    pub(crate) fn example(mut self, example: &'static str) -> Self {
        self.0.example = example;
        self
    }

    /// [`Self::example`], unless it has a better one.
    pub(crate) fn or_example(self, example: &'static str) -> Self {
        if self.0.example == ANY_ROLL { self.example(example) } else { self }
    }

    pub(crate) fn adding(mut self, sentence: &str) -> Self {
        self.0.message = format!("{} {sentence}", self.0.message);
        self
    }

    /// Records the roll that the span points into.
    pub(crate) fn within(mut self, text: &str) -> Self {
        text.clone_into(&mut self.0.text);
        self
    }

    /// Puts back what stood before the text that was parsed.
    pub(crate) fn after(mut self, prefix: &str) -> Self {
        let Details { span, text, fix, .. } = &mut *self.0;
        span.iter_mut().for_each(|it| *it = it.start + prefix.len()..it.end + prefix.len());
        fix.iter_mut().chain([text]).for_each(|it| it.insert_str(0, prefix));
        self
    }

    pub(crate) fn has_fix(&self) -> bool {
        self.0.fix.is_some()
    }

    /// A fix is a guess. One that fails in its turn gives way to the example.
    pub(crate) fn checking_fix(mut self, works: impl FnOnce(&str) -> bool) -> Self {
        self.0.fix.take_if(|fix| !works(fix));
        self
    }
}

impl Display for DiceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} Try: {}", self.message(), self.suggestion())
    }
}

impl std::error::Error for DiceError {}
