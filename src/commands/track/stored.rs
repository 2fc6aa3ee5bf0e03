//! Reading and saving the counters of a character or of the table.

use crate::app::reply::Example;
use crate::app::{Call, Error, Result};
use crate::base::ids::UserId;
use crate::base::words::is_digits;
use crate::party::character::{Character, MAX_CHARACTERS};
use crate::party::counter::{CounterError, Counters, HP, Tracked};
use crate::store::Transaction;

impl From<CounterError> for Error {
    fn from(error: CounterError) -> Self {
        Self::input(error)
    }
}

/// Those that are stored under this name, or else none, for this holder.
pub async fn read(
    transaction: &mut Transaction,
    name: &str,
    player: Option<UserId>,
    holder: &str,
) -> Result<Tracked> {
    let none = || Tracked::new(player, holder, Counters::default());
    Ok(transaction.document(name).await?.unwrap_or_else(none))
}

pub async fn save(change: &mut Transaction, name: &str, tracked: &Tracked) -> Result<()> {
    if let Some(player) = tracked.player
        && change.document_revision::<Tracked>(name).await?.is_none()
        && change.documents_under::<Tracked>(&player.0.to_string()).await?.len() > MAX_CHARACTERS
    {
        let cause = format!(
            "The limit is {MAX_CHARACTERS} characters with counters, for one player in one \
             campaign. Delete one here first."
        );
        return Err(Error::input(cause).or_example(Example::of("character list")));
    }
    Ok(change.save_counters(name, tracked).await?)
}

/// The maximums that a character's entries give: those of `hp` and of spell slots.
pub fn maximums(character: &Character) -> Vec<(String, i64)> {
    let is_counted = |name: &str| {
        [HP, "pactslots"].contains(&name) || name.strip_prefix("slots").is_some_and(is_digits)
    };
    let numbers = character.macros().filter(|(name, _)| is_counted(name));
    numbers
        .filter_map(|(name, dice)| Some((name, dice.parse().ok().filter(|&max| max > 0)?)))
        .collect()
}

/// Gives the counters of the caller's character those maximums, and keeps their present values.
pub async fn take_maximums(call: &Call, character: &Character) -> Result<()> {
    let name = Tracked::name(call.caller.user, &Character::key(&character.name));
    let mut change = call.change_campaign().await?;
    let mut tracked = read(&mut change, &name, Some(call.caller.user), &character.name).await?;
    for (counter, max) in maximums(character) {
        // The character is saved already, and must not be refused for a counter that has no room.
        let mut counters = tracked.counters.clone();
        if counters.set_max(&counter, max).is_ok() {
            tracked.counters = counters;
        }
    }
    save(&mut change, &name, &tracked).await?;
    Ok(change.commit().await?)
}

/// Deletes the counters that one of the caller's characters has in this campaign.
pub async fn forget_character(call: &Call, key: &str) -> Result<()> {
    let mut change = call.change_campaign().await?;
    change.delete_document::<Tracked>(&Tracked::name(call.caller.user, key)).await?;
    Ok(change.commit().await?)
}
