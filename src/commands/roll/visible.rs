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
    /// The name of the caller's character, if the dice could not be read without looking for one.
    pub character: Option<Option<String>>,
}

/// Reads dice as this caller means them.
///
/// `example` makes the command that a refusal suggests, from dice that work.
pub async fn read(call: &Call, dice: &str, example: impl FnOnce(&str) -> Example) -> Result<Read> {
    let visible = match visible_to(call, dice).await? {
        Ok(script) => {
            return Ok(Read {
                script,
                expansion: None,
                dialect: Dialect::default(),
                character: None,
            });
        }
        Err(visible) => visible,
    };
    let text = dice.to_owned();
    let dialect = visible.dialect;
    let character = Some(visible.character_name.clone());
    match call.compute(move || visible.macros().parse(&text)).await? {
        Ok((script, expansion)) => Ok(Read { script, expansion, dialect, character }),
        // It may well name a macro.
        Err(_) if call.did_without_database() => {
            Err(call.settings().await.err().unwrap_or(StoreError::Silent.into()))
        }
        Err(error) => Err(tables::if_meant(call, dice)
            .await
            .unwrap_or_else(|| mistake::refusal(&error).or_example(example(error.suggestion())))),
    }
}

/// Reads dice that a button holds, which name no macro.
pub async fn read_stored(
    call: &Call,
    dice: &str,
    dialect: Dialect,
) -> Result<std::result::Result<Script, DiceError>> {
    let (visible, dice) = match visible_to(call, dice).await? {
        Ok(script) => return Ok(Ok(script)),
        Err(visible) => (visible, dice.to_owned()),
    };
    call.compute(move || Script::read(&dice, dialect, Grammar::Stored, &visible.games())).await
}

/// The rolls if they are the same for anyone, which spares the database, or else what they depend on.
async fn visible_to(call: &Call, dice: &str) -> Result<std::result::Result<Script, VisibleMacros>> {
    let text = dice.to_owned();
    Ok(match call.compute(move || Macros::for_anyone(&text)).await? {
        Some(script) => Ok(script),
        None => Err(match VisibleMacros::of(call).await {
            Err(Error::Store(error)) if error.is_outage() => {
                call.do_without_database();
                VisibleMacros::none(call)
            }
            visible => visible?,
        }),
    })
}
