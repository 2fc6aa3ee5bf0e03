//! A channel's fight as it is stored, who may change it, and changing it.

use serde::{Deserialize, Serialize};

use crate::command::{Call, Error, Result, Suggestion, Typing};
use crate::fight::{Combatant, Fight, FightError};
use crate::ids::{Timestamp, UserId};
use crate::reply::Example;
use crate::store::{Document, Transaction};

const MAX_UNDO_STEPS: usize = 20;
/// For each realm.
const MAX_FIGHTS: usize = 200;

/// Its name is its channel's id.
#[derive(Clone, Serialize, Deserialize)]
pub struct Encounter {
    pub runner: UserId,
    pub pings: bool,
    /// Rises whenever the turn moves, so that a Next button works for its own turn alone.
    pub moves: i64,
    pub fight: Fight,
    history: Vec<Step>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Step {
    author: UserId,
    /// Such as `a turn`, with no number of hit points.
    what: String,
    before: Fight,
}

impl Document for Encounter {
    const KIND: &str = "fight";
    const DAYS: Option<i64> = Some(30);
}

impl From<FightError> for Error {
    fn from(error: FightError) -> Self {
        Self::input(error)
    }
}

/// The caller, in one fight.
#[derive(Clone, Copy)]
pub struct Actor {
    pub user: UserId,
    pub is_runner: bool,
}

impl Actor {
    pub fn must_run(self, deed: &str) -> Result<()> {
        let refusal = || {
            Error::input(format!("Only whoever started the fight, or a GM, can {deed}."))
                .or_example(Example::of("init show"))
        };
        self.is_runner.then_some(()).ok_or_else(refusal)
    }

    pub fn may_change(self, combatant: &Combatant) -> bool {
        self.is_runner || combatant.player == Some(self.user)
    }

    /// The places of those named, if they are all theirs to change.
    pub fn targets(self, fight: &Fight, names: &str) -> Result<Vec<usize>> {
        let places = fight.find(names)?;
        if !places.iter().all(|&at| self.may_change(&fight.order[at])) {
            self.must_run("change another's combatant")?;
        }
        Ok(places)
    }
}

/// A fight that no one else can change until this is saved or dropped.
pub struct Held {
    change: Transaction,
    name: String,
    pub encounter: Encounter,
    pub actor: Actor,
}

fn no_fight() -> Error {
    Error::input("There is no fight in this channel.").or_example(Example::of("init start"))
}

impl Encounter {
    /// The channel's fight, unless it is over.
    pub async fn read(call: &Call) -> Result<(Self, Actor)> {
        let store = call.app.existing_store().await?.ok_or_else(no_fight)?;
        let found: Option<Self> =
            store.read(call.caller.realm).document(&call.caller.channel.0.to_string()).await?;
        let encounter = found.filter(|it| !it.fight.is_over).ok_or_else(no_fight)?;
        let actor = encounter.actor(call.caller.user, call.is_gm().await?);
        Ok((encounter, actor))
    }

    fn actor(&self, user: UserId, is_gm: bool) -> Actor {
        Actor { user, is_runner: is_gm || user == self.runner }
    }

    pub async fn start(call: &Call, pings: bool) -> Result<Self> {
        let (mut change, name) = (
            call.store().await?.begin_change(call.caller.realm).await?,
            call.caller.channel.0.to_string(),
        );
        let old: Option<Self> = change.document(&name).await?;
        if old.as_ref().is_some_and(|it| !it.fight.is_over) {
            return Err(Error::input("This channel has a fight already. End it first.")
                .or_example(Example::of("init show")));
        }
        if old.is_none() && change.document_names::<Self>().await?.len() >= MAX_FIGHTS {
            return Err(Error::input(format!(
                "The limit is {MAX_FIGHTS} channels with a fight in the last 30 days. Use one of those."
            )));
        }
        // The buttons of an earlier fight must not move this one.
        let moves = old.map_or(Timestamp::now().0, |old| old.moves + 1);
        let encounter = Self {
            runner: call.caller.user,
            pings,
            moves,
            fight: Fight::default(),
            history: Vec::new(),
        };
        change.save_document(&name, &encounter).await?;
        change.commit().await?;
        Ok(encounter)
    }
}

impl Held {
    /// The channel's fight, even if it is over.
    pub async fn latest(call: &Call) -> Result<Self> {
        let (is_gm, store) =
            (call.is_gm().await?, call.app.existing_store().await?.ok_or_else(no_fight)?);
        let (mut change, name) =
            (store.begin_change(call.caller.realm).await?, call.caller.channel.0.to_string());
        let encounter: Encounter = change.document(&name).await?.ok_or_else(no_fight)?;
        Ok(Self { change, name, actor: encounter.actor(call.caller.user, is_gm), encounter })
    }

    pub async fn new(call: &Call) -> Result<Self> {
        Some(Self::latest(call).await?)
            .filter(|it| !it.encounter.fight.is_over)
            .ok_or_else(no_fight)
    }

    /// Makes a change that can be undone. `what` finishes the sentence "Undid …".
    pub async fn change<T>(
        mut self,
        what: &str,
        edit: impl FnOnce(&mut Fight, Actor) -> Result<T>,
    ) -> Result<(Encounter, T)> {
        let (mut fight, history) = (self.encounter.fight.clone(), &mut self.encounter.history);
        let result = edit(&mut fight, self.actor)?;
        history.drain(..history.len().saturating_sub(MAX_UNDO_STEPS - 1));
        history.push(Step {
            author: self.actor.user,
            what: what.to_owned(),
            before: self.encounter.fight.clone(),
        });
        Ok((self.save(fight).await?, result))
    }

    /// Takes back the last change, and says what that was.
    pub async fn undo(mut self) -> Result<(Encounter, String)> {
        let step = self.encounter.history.pop().ok_or_else(|| {
            Error::input("There is nothing to undo.").or_example(Example::of("init show"))
        })?;
        if step.author != self.actor.user {
            self.actor.must_run("undo another's change")?;
        }
        Ok((self.save(step.before).await?, step.what))
    }

    async fn save(mut self, fight: Fight) -> Result<Encounter> {
        let turn = |it: &Fight| (it.round, it.current().map(|it| it.name.clone()));
        self.encounter.moves += i64::from(turn(&fight) != turn(&self.encounter.fight));
        self.encounter.fight = fight;
        self.change.save_document(&self.name, &self.encounter).await?;
        self.change.commit().await?;
        Ok(self.encounter)
    }
}

/// The names that the caller may change, to follow any that they have listed already.
pub async fn suggest(Typing { call, typed, .. }: Typing<'_>) -> Result<Vec<Suggestion>> {
    let Ok((Encounter { fight, .. }, actor)) = Encounter::read(call).await else {
        return Ok(Vec::new());
    };
    let (listed, last) = typed.split_at(typed.rfind(',').map_or(0, |at| at + 1));
    let (done, last) = (fight.find(listed).unwrap_or_default(), last.trim().to_lowercase());
    let offered = fight.order.iter().enumerate().filter(|(at, it)| {
        !done.contains(at) && actor.may_change(it) && it.name.to_lowercase().contains(&last)
    });
    let mut names = Vec::from_iter(offered.map(|(_, it)| &it.name));
    names.sort_by_key(|name| (name.to_lowercase() != last, name.len(), name.to_lowercase()));
    let values = names.into_iter().map(|name| format!("{listed} {name}").trim().to_owned());
    Ok(values.map(|value| Suggestion::new(value.clone(), value)).collect())
}
