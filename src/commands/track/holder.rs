//! Whose counters a command means, and who may see and change them.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::stored;
use crate::app::reply::{Audience, Example};
use crate::app::{Call, Error, Result, Suggestion, Typing};
use crate::base::ids::UserId;
use crate::base::words::shortened;
use crate::commands::init::stored::{Held, read as read_fight, under_way};
use crate::commands::roll::visible::seat;
use crate::party::character::{Character, FirstPlayer};
use crate::party::counter::{Counters, HP, MAX_COUNTERS, MAX_VALUE, TEMP, Tracked};
use crate::party::fight::{Actor, Combatant, Fight, FightError};
use crate::store::characters::Seat;

/// Of the table's, so that no one player leaves the others without room.
const MAX_MADE_BY_PLAYER: usize = MAX_COUNTERS / 4;
/// Among all the creatures of a fight, which keeps them through every step of its history.
const MAX_IN_FIGHT: usize = 2 * MAX_COUNTERS;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    Table,
    /// A player's id, and their character's key or none.
    Player(u64, String),
    Creature(String),
}

/// A holder, with what to call it.
pub struct Whose {
    pub holder: Holder,
    pub title: String,
    /// The maximum that the entry `hp` gives, until there is a counter.
    first_hp: Option<i64>,
}

impl Whose {
    pub fn table() -> Self {
        Self::known(Holder::Table)
    }

    /// For a holder whose counters are stored, with its name.
    pub fn known(holder: Holder) -> Self {
        let title = if let Holder::Creature(name) = &holder { name } else { Tracked::TABLE };
        Self { title: title.to_owned(), holder, first_hp: None }
    }

    fn of_character(player: UserId, character: Option<&Character>, name: &str) -> Self {
        let maximums = character.map(stored::maximums).unwrap_or_default();
        Self {
            holder: Holder::Player(
                player.0,
                character.map(|it| Character::key(&it.name)).unwrap_or_default(),
            ),
            title: character.map_or(name, |it| &it.name).to_owned(),
            first_hp: maximums.into_iter().find(|(name, _)| name == HP).map(|(_, max)| max),
        }
    }

    /// `who` is the table, a combatant, or for a GM any character that is played here. None is the
    /// caller.
    pub async fn named(call: &Call, who: Option<&str>) -> Result<Self> {
        let Seat { character: own, acting, .. } = seat(call).await?;
        let own_key = own.as_ref().map(|it| Character::key(&it.name));
        let callers = || {
            Self::of_character(
                call.caller.user,
                own.as_ref(),
                call.caller.name.as_deref().unwrap_or("You"),
            )
        };
        let key = Character::key(who.unwrap_or("me"));
        if key == "me" {
            // A GM may still be playing the character that is the creature's sheet.
            let creature = acting.filter(|it| own_key.is_some() && it.character == own_key);
            return Ok(creature.map_or_else(callers, |it| Self::known(Holder::Creature(it.name))));
        }
        if key == Tracked::TABLE {
            return Ok(Self::table());
        }
        if let Some((encounter, actor)) = under_way(call).await? {
            let fight = actor.view_of(&encounter.fight);
            match fight.find(&key).as_deref() {
                Ok(&[place]) => return Self::of_combatant(call, &fight.order[place]).await,
                Err(error @ FightError::Unclear(..)) => return Err(Error::input(error)),
                _ => {}
            }
        }
        if own_key.as_ref() == Some(&key) {
            return Ok(callers());
        }
        let Some(first) = characters(call).await?.remove(&key) else {
            let cause = format!(
                "“{}” is not the table, a combatant, or a character that you can see.",
                shortened(&key, 50)
            );
            return Err(Error::input(cause)
                .or_example(Example::of("track name:Alarm change:0/6 who:table")));
        };
        let character = call.store().await?.character(first.player, Some(&key)).await?;
        Ok(Self::of_character(first.player, character.as_ref(), &key))
    }

    async fn of_combatant(call: &Call, combatant: &Combatant) -> Result<Self> {
        let Some(player) = combatant.player else {
            return Ok(Self::known(Holder::Creature(combatant.name.clone())));
        };
        let character =
            call.store().await?.character(player, combatant.character.as_deref()).await?;
        Ok(Self::of_character(player, character.as_ref(), &combatant.name))
    }

    /// A creature's counters are its GM's secret.
    pub fn audience(&self, call: &Call) -> Result<Audience> {
        match self.holder {
            Holder::Creature(_) if call.caller.is_overheard => Err(Error::overheard("track")),
            Holder::Creature(_) => Ok(Audience::Private),
            _ => Ok(Audience::Channel),
        }
    }

    /// Its name in the store, and its player. A creature's counters are in its fight.
    fn stored_as(&self) -> (String, Option<UserId>) {
        match &self.holder {
            Holder::Player(id, key) => (Tracked::name(UserId(*id), key), Some(UserId(*id))),
            _ => (Tracked::TABLE.to_owned(), None),
        }
    }

    fn with_first_hp(&self, mut tracked: Tracked) -> Result<Tracked> {
        if let Some(max) = self.first_hp.filter(|_| tracked.counters.get(HP).is_none()) {
            tracked.counters.set_max(HP, max.min(MAX_VALUE))?;
        }
        Ok(tracked)
    }

    fn unstored(&self, counters: Counters) -> Tracked {
        Tracked::new(self.stored_as().1, &self.title, counters)
    }

    pub async fn read(&self, call: &Call) -> Result<Tracked> {
        if let Holder::Creature(name) = &self.holder {
            let (mut encounter, actor) = read_fight(call).await?;
            let creature = creature(&mut encounter.fight, name, actor)?;
            let mut counters = creature.counters.clone();
            creature.write_hit_points(&mut counters)?;
            return Ok(self.unstored(counters));
        }
        let (name, player) = self.stored_as();
        self.with_first_hp(match call.read_campaign().await? {
            Some(mut read) => stored::read(&mut read, &name, player, &self.title).await?,
            None => self.unstored(Counters::default()),
        })
    }

    /// Gives the holder's name with what `edit` gives. That is told the caller, unless they are a
    /// GM.
    pub async fn change<T>(
        &self,
        call: &Call,
        edit: impl FnOnce(&mut Counters, Option<UserId>) -> Result<T>,
    ) -> Result<(String, T)> {
        if let Holder::Creature(name) = &self.holder {
            return Ok((
                name.clone(),
                change_creature(call, name, |counters| edit(counters, None)).await?,
            ));
        }
        let caller = (!call.runs_game().await?).then_some(call.caller.user);
        let (name, player) = self.stored_as();
        if player.zip(caller).is_some_and(|(player, caller)| player != caller) {
            return Err(Error::input(
                "Only their player and the GMs can change a character's counters.",
            )
            .or_example(Example::of("track")));
        }
        let mut change = call.change_campaign().await?;
        let mut tracked =
            self.with_first_hp(stored::read(&mut change, &name, player, &self.title).await?)?;
        if player == Some(call.caller.user) {
            tracked.is_gms = caller.is_none();
        }
        let result = edit(&mut tracked.counters, caller)?;
        let made =
            tracked.counters.all().iter().filter(|it| caller.is_some() && it.maker == caller);
        if made.count() > MAX_MADE_BY_PLAYER {
            return Err(Error::input(format!(
                "One player may make {MAX_MADE_BY_PLAYER} of the table's counters. Delete one \
                 first, with none."
            )));
        }
        stored::save(&mut change, &name, &tracked).await?;
        change.commit().await?;
        Ok((tracked.holder, result))
    }
}

/// Those that are played here, for a GM. To anyone else, one could be a monster that is yet to
/// come.
async fn characters(call: &Call) -> Result<HashMap<String, FirstPlayer>> {
    match call.read_campaign().await? {
        Some(mut read) if call.runs_game().await? => Ok(read.first_players().await?),
        _ => Ok(HashMap::new()),
    }
}

fn creature<'a>(fight: &'a mut Fight, name: &str, actor: Actor) -> Result<&'a mut Combatant> {
    let found = fight.order.iter_mut().find(|it| it.name == name && actor.knows_of(it));
    let creature = found.ok_or_else(|| FightError::Unknown(name.to_owned()))?;
    if !actor.sees_hit_points(creature) {
        return Err(Error::input(format!(
            "Only whoever added {name}, or a GM, can see its counters."
        )));
    }
    Ok(creature)
}

async fn change_creature<T>(
    call: &Call,
    name: &str,
    edit: impl FnOnce(&mut Counters) -> Result<T>,
) -> Result<T> {
    let change = Held::new(call).await?.change("a change to a counter", |fight, actor| {
        let creature = creature(fight, name, actor)?;
        // Its hit points are counters for as long as the edit takes.
        let mut counters = creature.counters.clone();
        creature.write_hit_points(&mut counters)?;
        let result = edit(&mut counters)?;
        creature.read_hit_points(&counters);
        counters.remove(&[HP, TEMP]);
        creature.counters = counters;
        if fight.order.iter().map(|it| it.counters.all().len()).sum::<usize>() > MAX_IN_FIGHT {
            return Err(Error::input(format!(
                "The limit is {MAX_IN_FIGHT} counters among a fight's creatures."
            )));
        }
        Ok(result)
    });
    Ok(change.await?.1)
}

/// The table, the combatants that the caller knows of, and the characters that are played here.
pub async fn suggest(Typing { call, typed, .. }: Typing<'_>) -> Result<Vec<Suggestion>> {
    let mut names = vec![Tracked::TABLE.to_owned()];
    if let Some((encounter, actor)) = under_way(call).await? {
        let theirs = encounter.fight.order.into_iter().filter(|it| actor.sees_hit_points(it));
        names.extend(theirs.map(|combatant| combatant.name));
    }
    for character in characters(call).await?.into_keys() {
        if names.iter().all(|name| Character::key(name) != character) {
            names.push(character);
        }
    }
    names.retain(|name| name.to_lowercase().contains(&Character::key(typed)));
    Ok(names.into_iter().map(|name| Suggestion::new(name.clone(), name)).collect())
}
