//! Autocomplete for `readings`: what was typed, and how it will be understood.

use std::error::Error;

use crate::app::{Result, Suggestion, Typing};
use crate::base::words::counted;
use crate::book::{Book, BookMode, Readings, game_time};

/// Stands between the text and its meaning in a suggestion's label.
pub(super) const ARROW: &str = " → ";

/// What was typed, without the meaning that a suggestion's label put after it.
pub(super) fn before_arrow(text: &str) -> &str {
    text.split(ARROW).next().unwrap_or_default()
}

pub async fn suggest(typing: Typing<'_>) -> Result<Vec<Suggestion>> {
    Ok(previews(typing.typed))
}

fn previews(typed: &str) -> Vec<Suggestion> {
    let typed = before_arrow(typed).trim();
    let texts: Vec<_> = match typed {
        "" => ["50 bulk", "50", "1 hour", "10 with 3 shields"].map(String::from).into(),
        _ => [typed.to_owned()].into_iter().chain(in_bulk(typed)).collect(),
    };
    let suggestion = |value: String| {
        let meaning = meaning(&value).unwrap_or_else(|error| error.to_string());
        Suggestion::echo(format!("{value}{ARROW}{meaning}"), value)
    };
    texts.into_iter().map(suggestion).collect()
}

/// The text with `bulk` added, or finished if it was begun, where that would work.
fn in_bulk(typed: &str) -> Option<String> {
    let rest = match typed.rsplit_once(' ') {
        Some((rest, last)) if "bul".starts_with(&last.to_lowercase()) => rest,
        _ => typed,
    };
    let has_no_mode = Readings::parse(rest).ok()?.mode.is_none();
    Some(format!("{rest} bulk")).filter(|text| has_no_mode && meaning(text).is_ok())
}

/// What the text asks for, or why it would be refused.
fn meaning(text: &str) -> std::result::Result<String, Box<dyn Error>> {
    let Readings { count, mode, start, object } = Readings::parse(text)?;
    Book::new(count).mode(mode.unwrap_or_default()).start(start.unwrap_or(1)).plan()?;
    let mode = if mode == Some(BookMode::Bulk) { ", each to every object" } else { "" };
    let start = start.map(|start| format!(", from {}", object.unwrap_or_default().counted(start)));
    let length = counted(count, "reading");
    Ok(format!("{length} ({}){mode}{}", game_time(count), start.unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(typed: &str) -> Vec<String> {
        previews(typed).into_iter().map(|it| it.value).collect()
    }

    #[test]
    fn bulk_is_offered_while_it_is_being_typed() {
        for typed in ["50", "50 b", "50 Bu", "50 bul"] {
            assert_eq!(values(typed), [typed, "50 bulk"]);
        }
        assert_eq!(values("50 bulk"), ["50 bulk"]);
    }

    #[test]
    fn what_would_be_refused_is_not_promised() {
        assert!(previews("1e9 bulk")[0].label.contains("in bulk is 10,000,000,"));
        assert!(previews("0")[0].label.contains("at least 1"));
        assert_eq!(values("1e9"), ["1e9"]);
    }
}
