//! What the readers of characters' files share.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::budget;
use crate::dice::{Macros, Source};
use crate::party::character::{Character, CharacterError};

/// What a file came to.
#[derive(Debug, Serialize, Deserialize)]
pub struct Imported {
    pub character: Character,
    pub source: String,
    /// What no such file tells.
    pub left_out: String,
    /// What could not be worked out in this one.
    pub unknown: Vec<String>,
}

pub const ABILITIES: [&str; 6] = ["str", "dex", "con", "int", "wis", "cha"];

/// A number in a file, which may be written as text. One too large for a sheet is none.
pub fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|it| it.abs() < 1e6)
}

pub fn whole(value: &Value) -> Option<i64> {
    number(value).map(|it| it as i64)
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.trim().is_empty())
}

/// The dice and names among the terms, and then all their plain numbers as one.
pub fn sum(terms: impl IntoIterator<Item = String>) -> String {
    let mut parts = Vec::new();
    let mut flat = 0;
    for term in terms {
        match term.parse::<i32>() {
            Ok(number) => flat += i64::from(number),
            Err(_) => parts.push(term),
        }
    }
    parts.extend((flat != 0 || parts.is_empty()).then(|| flat.to_string()));
    parts.join("+").replace("++", "+").replace("+-", "-")
}

impl Imported {
    /// A character with the abilities' modifiers, given each one's score.
    pub fn new(
        source: &'static str,
        left_out: &'static str,
        name: &Value,
        score: impl Fn(&str) -> Option<i64>,
    ) -> Result<Self, CharacterError> {
        let mut character = Character::called(name.as_str().unwrap_or_default());
        for ability in ABILITIES {
            let score = score(ability)
                .ok_or_else(|| CharacterError::Lacks(source, format!("score for {ability}")))?;
            character.add_imported(ability, (score - 10).div_euclid(2).to_string());
        }
        Ok(Self {
            character,
            source: source.into(),
            left_out: left_out.into(),
            unknown: Vec::new(),
        })
    }

    pub fn modifier(&self, ability: &str) -> Option<i64> {
        self.character.dice(ability).filter(|_| ABILITIES.contains(&ability))?.parse().ok()
    }

    /// With no dice, or with some that cannot be rolled, it is noted as unknown.
    pub fn add(&mut self, name: &str, dice: Option<String>) {
        budget::spend(50_000);
        // Only the scores, the level and the proficiency bonus are ever named.
        let numbers = Macros::from_iter(self.character.macros().take(ABILITIES.len() + 2));
        let explicit = |dice: String| Some(numbers.read(&dice, Source::Typed).ok()?.explicit);
        let Some(dice) = dice.and_then(explicit) else { return self.unknown.push(name.to_owned()) };
        if !self.character.add_imported(name, dice) {
            self.unknown.push(name.to_owned());
        }
    }

    pub fn add_number(&mut self, name: &str, number: Option<i64>) {
        self.add(name, number.map(|number| number.to_string()));
    }

    /// `may_choose` is whether the weapon goes by the better of Strength and Dexterity.
    pub fn weapon_ability(&self, is_ranged: bool, may_choose: bool) -> &'static str {
        let is_nimble = self.modifier("dex") > self.modifier("str");
        if may_choose && is_nimble || !may_choose && is_ranged { "dex" } else { "str" }
    }

    /// Adds a warlock's slots, which are apart from the others.
    pub fn add_pact_slots(&mut self, count: i64) {
        if count > 0 {
            self.add_number("pactslots", Some(count));
        }
    }

    /// Adds `slots1` and so on, for those levels of spell that have any.
    pub fn add_slots(&mut self, counts: impl IntoIterator<Item = i64>) {
        for (level, count) in (1..).zip(counts).filter(|&(_, count)| count > 0) {
            self.add_number(&format!("slots{level}"), Some(count));
        }
    }
}
