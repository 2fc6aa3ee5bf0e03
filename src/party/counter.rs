//! Counters: spell slots, Sanity, clocks, ammunition and hit points, as one thing.

use serde::{Deserialize, Serialize};

use crate::base::ids::UserId;
use crate::base::words::{closest, shortened};
use crate::dice::MacroName;

pub const MAX_COUNTERS: usize = 100;
pub const MAX_VALUE: i64 = 1_000_000;
const MAX_NAME: usize = 40;

/// The names of the counters that a fight changes.
pub const HP: &str = "hp";
pub const TEMP: &str = "temp";

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CounterError {
    #[error(
        "A counter's name has up to {MAX_NAME} characters, starts with a letter, and cannot look \
         like dice."
    )]
    Name,
    #[error("The limit is {MAX_COUNTERS} counters for one holder. Delete one first, with none.")]
    TooMany,
    #[error("A counter goes from 0 to 1,000,000, and its maximum is at least 1.")]
    Range,
    #[error("There is no counter called “{0}”.{1} A change such as 3/3 or =40 makes one.")]
    Unknown(String, String),
    #[error("{0} is at 0, so there is nothing to spend.")]
    Spent(String),
    #[error("{0} has no maximum to be filled to. Give it one with a change such as 3/3.")]
    NoMaximum(String),
}

/// The shortest rest that fills a counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Refill {
    Short,
    Long,
    Never,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counter {
    pub name: String,
    pub value: i64,
    pub max: Option<i64>,
    pub refill: Refill,
    /// The player whose share of the table's counters it takes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub maker: Option<UserId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adjustment {
    Gain(i64),
    Spend(i64),
    Set(i64),
    SetWithMax(i64, i64),
    Fill,
    Delete,
}

/// One holder's, in the order in which they were made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counters(Vec<Counter>);

/// The counters of a player's character, or with no player those of the table, as they are stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tracked {
    pub player: Option<UserId>,
    pub holder: String,
    pub counters: Counters,
    /// Whether its player was a GM when they last changed it, so that it may be a monster's sheet.
    #[serde(default)]
    pub is_gms: bool,
}

impl Tracked {
    /// The name under which the table's are stored.
    pub const TABLE: &str = "table";

    pub fn new(player: Option<UserId>, holder: &str, counters: Counters) -> Self {
        Self { player, holder: holder.to_owned(), counters, is_gms: false }
    }

    /// The name under which a character's are stored. With no key they are the player's own.
    pub fn name(player: UserId, character_key: &str) -> String {
        format!("{}:{character_key}", player.0)
    }
}

impl Counter {
    /// The name by which a roll knows it.
    pub fn key(&self) -> String {
        MacroName::normalised(&self.name)
    }
}

impl Counters {
    pub fn all(&self) -> &[Counter] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        let bare = |name: &str| MacroName::normalised(name).replace(' ', "");
        let wanted = bare(name);
        self.0.iter().position(|counter| bare(&counter.name) == wanted)
    }

    pub fn get(&self, name: &str) -> Option<&Counter> {
        self.0.get(self.place_of(name)?)
    }

    pub fn named(&mut self, name: &str) -> Result<&mut Counter, CounterError> {
        let Some(place) = self.place_of(name) else {
            let guess = closest(name, self.0.iter().map(|counter| counter.name.as_str()));
            let guess = guess.map(|it| format!(" Did you mean “{it}”?")).unwrap_or_default();
            return Err(CounterError::Unknown(shortened(name, 50).into_owned(), guess));
        };
        Ok(&mut self.0[place])
    }

    /// Gives the counter as it then is, or as it was if it is deleted.
    ///
    /// `if_made_full` is the refill of one that this makes with its maximum.
    pub fn adjust(
        &mut self,
        name: &str,
        adjustment: Adjustment,
        if_made_full: Refill,
    ) -> Result<Counter, CounterError> {
        let adjustment = match adjustment {
            // Hit points always have a maximum.
            Adjustment::Set(value) if is_hp(name) && self.get(name).is_none() => {
                Adjustment::SetWithMax(value, value.max(1))
            }
            Adjustment::Spend(damage)
                if is_hp(name) && self.get(name).is_some_and(|it| it.value > 0) =>
            {
                Adjustment::Spend(self.after_temp(damage))
            }
            other => other,
        };
        match adjustment {
            Adjustment::SetWithMax(value, max) if value >= max => self.make(name, if_made_full)?,
            Adjustment::Set(_) | Adjustment::SetWithMax(..) => self.make(name, Refill::Never)?,
            _ => {}
        }
        let counter = self.named(name)?;
        let value = match adjustment {
            Adjustment::Spend(_) if counter.value == 0 => {
                return Err(CounterError::Spent(counter.name.clone()));
            }
            Adjustment::Spend(amount) => counter.value - amount,
            Adjustment::Gain(amount) => counter.value.saturating_add(amount),
            Adjustment::Set(value) => value,
            Adjustment::SetWithMax(value, max @ 1..=MAX_VALUE) => {
                counter.max = Some(max);
                value
            }
            Adjustment::SetWithMax(..) => return Err(CounterError::Range),
            Adjustment::Fill => {
                counter.max.ok_or_else(|| CounterError::NoMaximum(counter.name.clone()))?
            }
            Adjustment::Delete => {
                let deleted = counter.clone();
                self.0.retain(|other| *other != deleted);
                return Ok(deleted);
            }
        };
        if counter.max.is_none() && value > MAX_VALUE {
            return Err(CounterError::Range);
        }
        counter.value = value.clamp(0, counter.max.unwrap_or(MAX_VALUE));
        Ok(counter.clone())
    }

    /// Adds a counter at 0, unless it is there.
    fn make(&mut self, name: &str, refill: Refill) -> Result<(), CounterError> {
        if self.get(name).is_some() {
            return Ok(());
        }
        let name = Vec::from_iter(name.split_whitespace()).join(" ");
        if MacroName::new(&name).is_err() || name.chars().count() > MAX_NAME {
            return Err(CounterError::Name);
        }
        // A wound must never be refused for want of room.
        if self.0.len() >= MAX_COUNTERS && ![HP, TEMP].contains(&name.as_str()) {
            return Err(CounterError::TooMany);
        }
        self.0.push(Counter { name, value: 0, max: None, refill, maker: None });
        Ok(())
    }

    /// Takes what it can of the damage from the temporary hit points, and gives the rest.
    fn after_temp(&mut self, damage: i64) -> i64 {
        let Ok(temp) = self.named(TEMP) else { return damage };
        let taken = temp.value.min(damage);
        temp.value -= taken;
        damage - taken
    }

    /// Gives a counter a new maximum and keeps its present value. One that is new is full.
    pub fn set_max(&mut self, name: &str, max: i64) -> Result<Counter, CounterError> {
        let value = self.get(name).map_or(max, |counter| counter.value);
        self.adjust(name, Adjustment::SetWithMax(value, max), Refill::Long)
    }

    pub fn remove(&mut self, keys: &[&str]) {
        self.0.retain(|counter| !keys.contains(&counter.key().as_str()));
    }

    /// Gives those that it fills. A long one also ends any temporary hit points.
    pub fn rest(&mut self, length: Refill) -> Vec<Counter> {
        if length == Refill::Long {
            self.remove(&[TEMP]);
        }
        let rested = self.0.iter_mut().filter(|counter| counter.refill <= length);
        let filled = |counter: &mut Counter| {
            counter.value = counter.max.filter(|&max| counter.value < max)?;
            Some(counter.clone())
        };
        rested.filter_map(filled).collect()
    }
}

fn is_hp(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case(HP)
}

#[cfg(test)]
mod tests {
    use super::Adjustment::{Delete, Fill, Gain, Set, SetWithMax, Spend};
    use super::*;

    #[test]
    fn a_counter_stays_in_its_range_and_refuses_what_it_cannot_do() {
        let mut counters = Counters::default();
        for (name, adjustment, expected) in [
            ("Slots 3", SetWithMax(2, 2), Ok(2)),
            ("slots3", Gain(i64::MAX), Ok(2)),
            ("slots3", Spend(5), Ok(0)),
            ("slots3", Spend(1), Err(CounterError::Spent("Slots 3".into()))),
            ("slots3", Fill, Ok(2)),
            ("slots3", SetWithMax(1, 0), Err(CounterError::Range)),
            ("san", Set(40), Ok(40)),
            ("san", Fill, Err(CounterError::NoMaximum("san".into()))),
            ("d6", Set(1), Err(CounterError::Name)),
            ("hp", Set(20), Ok(20)),
            ("temp", Set(8), Ok(8)),
            ("hp", Spend(11), Ok(17)),
            ("temp", Delete, Ok(0)),
        ] {
            let value = counters.adjust(name, adjustment, Refill::Long).map(|it| it.value);
            assert_eq!(value, expected, "{name} {adjustment:?}");
        }
        assert_eq!(counters.rest(Refill::Short), []);
        assert_eq!(Vec::from_iter(counters.rest(Refill::Long).iter().map(Counter::key)), ["hp"]);
    }
}
