//! Autocomplete for dice and macros. It shows how text would be read, and never rolls.

use super::macros::Shelves;
use crate::app::{Call, Result, Suggestion};
use crate::dice::MacroName;

const STARTERS: [&str; 4] = ["d20+5", "d20+5 adv vs 15", "4d6kh3", "2d6+3 # damage"];

/// What was typed with a preview of its reading, then the macros that it may be the start of.
pub async fn dice(call: &Call, typed: &str) -> Result<Vec<Suggestion>> {
    let (typed, shelves) = (typed.trim().to_owned(), Shelves::of(call).await?);
    call.quick(move || previews(&typed, shelves)).await
}

fn previews(typed: &str, shelves: Shelves) -> Vec<Suggestion> {
    /// With the preview, as many as Discord shows.
    const MAX_NAMES: usize = Suggestion::MOST - 1;

    let whole_name = MacroName::normalised(typed);
    let names = matching(&shelves, typed).into_iter().filter(|name| name.value != whole_name);
    let (names, macros) = (names.take(MAX_NAMES), shelves.macros());
    let choice = |text: &str, preview| Suggestion {
        label: format!("{text} → {preview}"),
        value: text.to_owned(),
    };
    let reading = |text| macros.parse(text).map(|(script, _)| choice(text, script.reading()));
    match reading(typed) {
        _ if typed.is_empty() => names.chain(STARTERS.into_iter().flat_map(reading)).collect(),
        Ok(preview) => std::iter::once(preview).chain(names).collect(),
        // Enter takes the first choice, and half a name is no use as a roll.
        Err(error) => names.chain([choice(typed, format!("⚠ {}", error.message()))]).collect(),
    }
}

/// [`dice`] for a macro that is being saved, whose numbers are yet to be filled in.
pub async fn dice_to_save(call: &Call, typed: &str) -> Result<Vec<Suggestion>> {
    if !typed.contains('{') {
        return dice(call, typed).await;
    }
    let label = format!("{typed} → takes numbers after its name when it is rolled");
    Ok(vec![Suggestion { label, value: typed.to_owned() }])
}

/// What was typed comes first, so that Enter cannot overwrite a macro with a longer name.
pub async fn names_to_save(call: &Call, typed: &str) -> Result<Vec<Suggestion>> {
    let (name, mut names) = (MacroName::normalised(typed), macro_names(call, typed).await?);
    if names.first().is_none_or(|first| first.value != name) {
        names.insert(0, Suggestion { label: format!("{name} (new)"), value: name });
    }
    Ok(names)
}

pub async fn macro_names(call: &Call, typed: &str) -> Result<Vec<Suggestion>> {
    Ok(matching(&Shelves::of(call).await?, typed))
}

fn matching(shelves: &Shelves, typed: &str) -> Vec<Suggestion> {
    let typed = MacroName::normalised(typed);
    let mut found: Vec<_> = shelves.all().filter(|(name, _)| name.contains(&typed)).collect();
    found.sort_by_key(|(name, _)| (!name.starts_with(&typed), name));
    found.dedup_by_key(|(name, _)| name);
    let suggestion = |(name, dice): &(String, String)| Suggestion {
        label: format!("{name} → {dice}"),
        value: name.clone(),
    };
    found.into_iter().map(suggestion).collect()
}
