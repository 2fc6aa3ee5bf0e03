//! Reading dice as one caller means them, through their macros and the server's.

use super::mistake;
use crate::app::reply::Example;
use crate::app::{Call, Error, Result};
use crate::base::ids::Realm;
use crate::commands::tables;
use crate::dice::games::{Game, Games};
use crate::dice::{Dialect, DiceError, Expansion, Grammar, Macros, Script};
use crate::party::character::Character;
use crate::store::StoreError;
use crate::store::macros::Names;

/// The names and dice of the macros that a caller can roll.
#[derive(Default)]
pub struct VisibleMacros {
    /// The entries of the character that they play here.
    pub character: Vec<(String, String)>,
    pub character_name: Option<String>,
    pub own: Vec<(String, String)>,
    pub shared: Vec<(String, String)>,
    /// The words and files of the realm's own games.
    pub games: Vec<(String, String)>,
    pub dialect: Dialect,
}

impl VisibleMacros {
    pub async fn of(call: &Call) -> Result<Self> {
        match Self::stored(call).await {
            // DATABASE_URL is often some other project's.
            Err(Error::Store(StoreError::BadUrl | StoreError::Foreign)) => Ok(Self::none(call)),
            outcome => outcome,
        }
    }

    async fn or_none_in_an_outage(call: &Call) -> Result<Self> {
        match Self::of(call).await {
            Err(Error::Store(error)) if error.is_outage() => {
                call.do_without_database();
                Ok(Self::none(call))
            }
            visible => visible,
        }
    }

    fn none(call: &Call) -> Self {
        Self { dialect: call.caller.dialect.unwrap_or_default(), ..Self::default() }
    }

    async fn stored(call: &Call) -> Result<Self> {
        let dialect = call.caller.dialect.unwrap_or(call.settings().await?.dialect);
        let playing = playing(call).await?;
        let character = playing.iter().flat_map(Character::macros).collect();
        let Some(store) = call.app.existing_store().await? else { return Ok(Self::none(call)) };
        let Names { own_macros: own, shared_macros: shared, games } =
            store.read(call.caller.realm).names(own_realm(call)).await?;
        Ok(Self {
            character_name: playing.map(|it| it.name),
            character,
            own,
            shared,
            games,
            dialect,
        })
    }

    /// Of those with one name, a character's comes first and the server's last.
    pub fn macros(&self) -> Macros {
        let mut macros: Macros =
            self.shared.iter().chain(&self.own).chain(&self.character).cloned().collect();
        (macros.games, macros.dialect) = (self.games(), self.dialect);
        macros
    }

    /// [`Self::macros`], for reading text that is stored as they are.
    pub fn macros_as_saved(&self) -> Macros {
        let mut macros = self.macros();
        macros.dialect = Dialect::default();
        macros
    }

    /// One whose stored file is damaged is left out, and can still be removed.
    pub fn games(&self) -> Games {
        self.games.iter().filter_map(|(_, source)| Game::parse(source).ok()).collect()
    }

    /// Whether the caller can roll a macro or an entry of this name.
    pub fn has(&self, name: &str) -> bool {
        self.character.iter().chain(self.all()).any(|(saved, _)| saved == name)
    }

    pub fn all(&self) -> impl Iterator<Item = &(String, String)> {
        self.own.iter().chain(&self.shared)
    }
}

/// The character that the caller plays here, if any.
pub async fn playing(call: &Call) -> Result<Option<Character>> {
    // If they could not be read, the database is not waited for again.
    call.settings().await?;
    let Some(store) = call.app.existing_store().await? else { return Ok(None) };
    Ok(store.read(call.caller.realm).character_of(call.caller.user).await?)
}

pub fn own_realm(call: &Call) -> Realm {
    Realm::Person(call.caller.user)
}

pub fn shared_realm(call: &Call) -> Option<Realm> {
    Some(call.caller.realm).filter(|&realm| realm != own_realm(call))
}

/// Dice that have been read.
pub struct Read {
    pub script: Script,
    /// What they stand for, if they name a macro.
    pub expansion: Option<Expansion>,
    pub dialect: Dialect,
    pub roller: Roller,
}

/// Whom the caller plays, as far as reading their dice has shown.
pub enum Roller {
    NotLookedUp,
    Character(String),
    Themselves,
}

/// Reads dice as this caller means them.
///
/// `example` makes the command that a refusal suggests, from dice that work.
pub async fn read(call: &Call, dice: &str, example: impl FnOnce(&str) -> Example) -> Result<Read> {
    if let Some(script) = same_for_anyone(call, dice).await? {
        let roller = Roller::NotLookedUp;
        return Ok(Read { script, expansion: None, dialect: Dialect::default(), roller });
    }
    let visible = VisibleMacros::or_none_in_an_outage(call).await?;
    let text = dice.to_owned();
    let dialect = visible.dialect;
    let roller = visible.character_name.clone().map_or(Roller::Themselves, Roller::Character);
    match call.compute(move || visible.macros().parse(&text)).await? {
        Ok((script, expansion)) => Ok(Read { script, expansion, dialect, roller }),
        // It may well name a macro.
        Err(_) if call.did_without_database() => {
            Err(call.settings().await.err().unwrap_or(StoreError::Silent.into()))
        }
        Err(error) => Err(tables::if_meant(call, dice)
            .await
            .unwrap_or_else(|| mistake::refusal(&error).or_example(example(error.suggestion())))),
    }
}

/// Reads dice that a button holds, which name no macro. `refusal` words a failure to.
pub async fn read_stored(
    call: &Call,
    dice: &str,
    dialect: Dialect,
    refusal: impl FnOnce(DiceError) -> Error,
) -> Result<Script> {
    if let Some(script) = same_for_anyone(call, dice).await? {
        return Ok(script);
    }
    let visible = VisibleMacros::or_none_in_an_outage(call).await?;
    let dice = dice.to_owned();
    let read = move || Script::read(&dice, dialect, Grammar::Stored, &visible.games());
    call.compute(read).await?.map_err(refusal)
}

/// The rolls, if no macro, game or dialect could change them. That spares the database.
async fn same_for_anyone(call: &Call, dice: &str) -> Result<Option<Script>> {
    let text = dice.to_owned();
    call.compute(move || Macros::for_anyone(&text)).await
}
