//! Reading dice as one caller means them, through their macros and the server's.

use super::mistake;
use crate::command::{Call, Result};
use crate::dice::{DiceError, Grammar, Macros, Script};
use crate::games::{Game, Games};
use crate::ids::Realm;
use crate::reply::Example;

/// The names and dice of the macros that a caller can roll.
#[derive(Default)]
pub struct VisibleMacros {
    pub own: Vec<(String, String)>,
    pub shared: Vec<(String, String)>,
    /// The words and files of the realm's own games.
    pub games: Vec<(String, String)>,
}

impl VisibleMacros {
    pub async fn of(call: &Call) -> Result<Self> {
        let Some(store) = call.app.existing_store().await? else { return Ok(Self::default()) };
        let own = store.begin_read(own_realm(call)).await?.macros().await?;
        let shared = match shared_realm(call) {
            Some(realm) => store.begin_read(realm).await?.macros().await?,
            None => Vec::new(),
        };
        let games = store.begin_read(call.caller.realm).await?.games().await?;
        Ok(Self { own, shared, games })
    }

    /// A person's own macro hides a shared one of the same name.
    pub fn macros(&self) -> Macros {
        let mut macros: Macros = self.shared.iter().chain(&self.own).cloned().collect();
        macros.games = self.games();
        macros
    }

    /// One whose stored file is damaged is left out, and can still be removed.
    pub fn games(&self) -> Games {
        self.games.iter().filter_map(|(_, source)| Game::parse(source).ok()).collect()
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
    let (visible, dice) = (visible_to(call, dice).await?, dice.to_owned());
    let parsed = call.compute(move || visible.macros().parse(&dice)).await?;
    parsed.map_err(|error| mistake::refusal(&error).or_example(example(error.suggestion())))
}

/// Reads dice that a button holds, which name no macro.
pub async fn read_stored(
    call: &Call,
    dice: &str,
) -> Result<std::result::Result<Script, DiceError>> {
    let (visible, dice) = (visible_to(call, dice).await?, dice.to_owned());
    call.compute(move || Script::read(&dice, Grammar::Stored, &visible.games())).await
}

/// The caller's macros and games, unless these dice could name none and the database can be spared.
async fn visible_to(call: &Call, dice: &str) -> Result<VisibleMacros> {
    let text = dice.to_owned();
    match call.compute(move || Macros::may_be_in(&text)).await? {
        true => VisibleMacros::of(call).await,
        false => Ok(VisibleMacros::default()),
    }
}
