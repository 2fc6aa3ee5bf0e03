//! Autocomplete for holders and their things.

use super::ledger::Ledger;
use crate::app::{Result, Suggestion, Typing};
use crate::party::hoard::{Listed, PARTY};

/// What has been listed already, with a space to follow it, and what is being typed.
fn split(typed: &str) -> (&str, &str) {
    typed.split_at(typed.rfind(", ").map_or(0, |at| at + 2))
}

pub async fn holder(Typing { call, typed, .. }: Typing<'_>) -> Result<Vec<Suggestion>> {
    let hoard = Ledger::read(call).await?.hoard;
    let (listed, last) = split(typed);
    let names =
        hoard.holders().filter(|it| it.name.to_lowercase().contains(&last.trim().to_lowercase()));
    Ok(names
        .map(|it| format!("{listed}{}", it.name))
        .map(|it| Suggestion::new(it.clone(), it))
        .collect())
}

pub async fn holder_or_new(typing: Typing<'_>) -> Result<Vec<Suggestion>> {
    Ok(Suggestion::led_by(typing.typed, holder(typing).await?))
}

/// What was typed, and then the holder's things that it may be the start of.
pub async fn items(Typing { call, typed, others }: Typing<'_>) -> Result<Vec<Suggestion>> {
    let name = ["holder", "from"].iter().find_map(|it| others.get(*it)?.as_str());
    let Ok(holder) = Ledger::read(call).await?.hoard.holder(name.unwrap_or(PARTY)) else {
        return Ok(Vec::new());
    };
    let (listed, last) = split(typed);
    let begun = Listed::parse(last.trim()).ok().map(|it| it.lot);
    let matching = holder
        .lots()
        .into_iter()
        .filter(|lot| begun.as_ref().is_none_or(|begun| lot.key().contains(&begun.key())));
    let suggestions = matching.take(Suggestion::MAX_SHOWN).map(|held| {
        let value = format!("{listed}{}", held.times(begun.as_ref().map_or(1, |it| it.quantity)));
        Suggestion::new(
            format!("{value} (of {})", crate::base::words::grouped(held.quantity)),
            value,
        )
    });
    let mut all = Vec::from_iter(suggestions);
    if !typed.trim().is_empty() && all.first().is_none_or(|it| it.value != typed.trim()) {
        all.insert(0, Suggestion::echo(typed.trim().to_owned(), typed.trim()));
    }
    Ok(all)
}
