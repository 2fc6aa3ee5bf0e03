//! Giving buttons ids that outlast the process, and running them when they are pressed.

use super::action::{Action, Button, Pressers};
use super::reply::Reply;
use super::{Call, Error, Result};
use crate::random::Seed;
use crate::store::Timestamp;
use crate::store::buttons::LIFE_IN_DAYS;

/// The longest id that Discord carries.
const MAX_ID: usize = 100;
/// Starts the id of a stored button. Any other id is a position, a colon and the action's JSON.
const STORED: char = '#';

/// An id for each button of one reply. Those that need it are stored first.
pub async fn issue(call: &Call, buttons: &[Button]) -> Result<Vec<String>> {
    let (mut ids, mut stored) = (Vec::new(), Vec::new());
    for (position, button) in buttons.iter().enumerate() {
        ids.push(match self_contained_id(position, button) {
            Some(id) => id,
            None => {
                let id = format!("{STORED}{}{}", Seed::fresh(), Seed::fresh());
                stored.push((id.clone(), serde_json::to_string(button).map_err(Error::internal)?));
                id
            }
        });
    }
    if !stored.is_empty() {
        let (realm, owner) = (call.caller.realm, call.caller.user);
        call.store().await?.save_buttons(realm, owner, Timestamp::now(), &stored).await?;
    }
    Ok(ids)
}

fn self_contained_id(position: usize, button: &Button) -> Option<String> {
    if button.pressers != Pressers::Anyone || button.once {
        return None;
    }
    let id = format!("{position}:{}", serde_json::to_string(&button.action).ok()?);
    (id.len() <= MAX_ID).then_some(id)
}

/// Runs the button or form with this id. `typed` is a form's text.
pub async fn press(call: &Call, id: &str, typed: String) -> Result<Reply> {
    if !id.starts_with(STORED) {
        let action =
            id.split_once(':').and_then(|(_, json)| serde_json::from_str::<Action>(json).ok());
        return action.ok_or_else(expired)?.run(call, typed).await;
    }

    let store = call.store().await?;
    let saved = store.button(id, call.caller.realm, Timestamp::now()).await?.ok_or_else(expired)?;
    // serde's own message would quote the payload.
    let button: Button = serde_json::from_str(&saved.payload)
        .map_err(|_| Error::internal("a stored button cannot be read"))?;
    let is_owner = saved.owner == call.caller.user;
    match button.pressers {
        Pressers::Owner if !is_owner => {
            return Err(Error::input("That button is only for the person who ran the command."));
        }
        // Everyone is a GM of their own realm, which must not open another's button.
        Pressers::OwnerAndGms if !(is_owner || saved.is_in_realm && call.is_gm().await?) => {
            return Err(Error::input("That is only for the person who made it and for the GMs."));
        }
        _ => {}
    }

    if button.once && !store.mark_button(id, true).await? {
        return Err(Error::input(format!("“{}” works once, and has been used.", button.label)));
    }
    let outcome = button.action.run(call, typed).await;
    if button.once && outcome.is_err() {
        store.mark_button(id, false).await?;
    }
    outcome
}

fn expired() -> Error {
    Error::input(format!(
        "That has expired: buttons and forms work for {LIFE_IN_DAYS} days. Run the command again."
    ))
}
