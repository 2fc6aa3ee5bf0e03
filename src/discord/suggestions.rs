//! Autocomplete choices as Discord shows them, and as it sends them back.

use std::collections::BTreeSet;

use serenity::all::AutocompleteChoice;

use crate::app::reply::on_one_line;
use crate::app::{Opt, Suggestion, Typing};
use crate::base::words::shortened;

/// What stands between a value and the rest of its label.
const JOINTS: [&str; 3] = [" → ", " (", ": "];
const MAX_GUESSES: usize = 4;

pub fn choices(suggestions: Vec<Suggestion>) -> Vec<AutocompleteChoice> {
    // A value that was cut short would run a different command from the one shown.
    let fits = |suggestion: &Suggestion| {
        (1..=Suggestion::MAX_LENGTH).contains(&suggestion.value.chars().count())
            && !suggestion.label.trim().is_empty()
    };
    let choice =
        |suggestion: Suggestion| AutocompleteChoice::new(label(&suggestion), suggestion.value);
    suggestions.into_iter().filter(fits).take(Suggestion::MAX_SHOWN).map(choice).collect()
}

/// A label is cut only where its value can still be told from it.
fn label(Suggestion { label, value, .. }: &Suggestion) -> String {
    let cut = shortened(label, Suggestion::MAX_LENGTH);
    let is_telling = |rest: &str| JOINTS.iter().any(|joint| rest.starts_with(joint));
    let is_lost = label.starts_with(value) && !cut.strip_prefix(value).is_some_and(is_telling);
    on_one_line(if is_lost { value } else { &cut })
}

/// What an option's text stands for. After a paste or a change of channel, Discord's client sends
/// the label of a choice in place of its value.
pub async fn meant(option: &Opt, typing @ Typing { typed, .. }: Typing<'_>) -> String {
    let offered = async |typed| match option.suggester {
        Some(suggester) => suggester.suggest(Typing { typed, ..typing }).await.unwrap_or_default(),
        None => Vec::new(),
    };
    for start in starts(typed) {
        if let Some(found) = offered(start).await.into_iter().find(|it| is_label_of(typed, it)) {
            // Something may really have that name.
            let is_real = offered(typed).await.iter().any(|it| it.value == typed && !it.is_echo);
            return if is_real { typed.to_owned() } else { found.value };
        }
    }
    typed.to_owned()
}

/// What may have been typed to be offered this label, the longest first.
fn starts(label: &str) -> Vec<&str> {
    if label.chars().count() > Suggestion::MAX_LENGTH {
        return Vec::new();
    }
    let number = label.find(' ').filter(|_| label.starts_with('#'));
    let ends = JOINTS.iter().flat_map(|joint| {
        let ends = || label.match_indices(joint).map(|(at, _)| at);
        ends().take(MAX_GUESSES).chain(ends().last())
    });
    let ends: BTreeSet<_> = ends.chain(number).collect();
    let starts = ends.iter().rev().map(|&end| &label[..end]);
    // A whole name may be offered otherwise than it was before its last letter.
    let shorter = starts.clone().filter_map(|start| Some(&start[..start.char_indices().last()?.0]));
    starts.chain(shorter).collect()
}

fn is_label_of(text: &str, suggestion: &Suggestion) -> bool {
    // A count in brackets, as in `loot (2 rows)`, may have changed since.
    let uncounted = |label: &str| {
        let note = label.strip_prefix(&suggestion.value)?.strip_prefix(" (")?;
        Some(
            note.trim_start_matches(|it: char| it.is_ascii_digit() || it == ',').replace("s)", ")"),
        )
    };
    let label = label(suggestion);
    label.trim() == text.trim()
        || uncounted(text).is_some_and(|note| uncounted(&label) == Some(note))
}
