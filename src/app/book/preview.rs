//! Autocomplete for `readings`: what was typed, and how it will be understood.

use crate::app::Suggestion;
use crate::book::{BookMode, Readings, game_time};
use crate::words::{counted, shortened};

/// Stands between the text and its meaning in a suggestion's label.
pub(super) const ARROW: &str = " → ";

pub fn suggest_readings(typed: &str) -> Vec<Suggestion> {
    let typed = typed.split(ARROW).next().unwrap_or_default().trim();
    let texts = match Readings::parse(typed) {
        _ if typed.is_empty() => {
            ["50 bulk", "50", "1 hour", "10 with 3 shields"].map(String::from).into()
        }
        Ok(Readings { mode: None, .. }) => vec![typed.to_owned(), format!("{typed} bulk")],
        _ => vec![typed.to_owned()],
    };
    let suggestion = |value: String| {
        let meaning = Readings::parse(&value).map_or_else(|error| error.to_string(), meaning);
        Suggestion { label: format!("{}{ARROW}{meaning}", shortened(&value, 60)), value }
    };
    texts.into_iter().map(suggestion).collect()
}

fn meaning(readings: Readings) -> String {
    let mode = match readings.mode {
        Some(BookMode::Bulk) => ", each to every object",
        _ => "",
    };
    let object = readings.object.unwrap_or_default();
    let start = readings.start.map(|start| format!(", from {}", object.counted(start)));
    let length = counted(readings.count, "reading");
    format!("{length} ({}){mode}{}", game_time(readings.count), start.unwrap_or_default())
}
