//! Reading dice as one caller means them, through their macros and the server's.

use super::mistake;
use crate::command::{Call, Result};
use crate::dice::{Macros, Script};
use crate::ids::Realm;
use crate::reply::Example;

/// The names and dice of the macros that a caller can roll.
#[derive(Default)]
pub struct VisibleMacros {
    pub own: Vec<(String, String)>,
    pub shared: Vec<(String, String)>,
}

impl VisibleMacros {
    pub async fn of(call: &Call) -> Result<Self> {
        let Some(store) = call.app.existing_store().await? else { return Ok(Self::default()) };
        let own = store.begin_read(own_realm(call)).await?.macros().await?;
        let shared = match shared_realm(call) {
            Some(realm) => store.begin_read(realm).await?.macros().await?,
            None => Vec::new(),
        };
        Ok(Self { own, shared })
    }

    /// A person's own macro hides a shared one of the same name.
    pub fn macros(&self) -> Macros {
        self.shared.iter().chain(&self.own).cloned().collect()
    }

    pub fn all(&self) -> impl Iterator<Item = &(String, String)> {
        self.own.iter().chain(&self.shared)
    }
}

pub fn own_realm(call: &Call) -> Realm {
    Realm::Person(call.caller.user)
}

pub fn shared_realm(call: &Call) -> Option<Realm> {
    Some(call.caller.realm).filter(|&realm| realm != own_realm(call))
}

/// Reads dice as this caller means them, and gives their expansion if they name a macro.
///
/// `example` makes the command that a refusal suggests, from dice that work.
pub async fn read(
    call: &Call,
    dice: &str,
    example: impl FnOnce(&str) -> Example,
) -> Result<(Script, Option<String>)> {
    let (macros, dice) = (macros_for(call, dice).await?, dice.to_owned());
    let parsed = call.compute(move || macros.parse(&dice)).await?;
    parsed.map_err(|error| mistake::refusal(&error).or_example(example(error.suggestion())))
}

/// The caller's macros, unless these dice could not name one and the database can be spared.
async fn macros_for(call: &Call, dice: &str) -> Result<Macros> {
    Ok(if Macros::may_be_in(dice) {
        VisibleMacros::of(call).await?.macros()
    } else {
        Macros::default()
    })
}
