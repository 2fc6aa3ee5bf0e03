//! An actor's items, and the formulas in its fields.

use serde_json::Value;

use crate::dice::Expression;
use crate::import::character::file::{ABILITIES, Imported, items, sum, text, whole};

pub struct Actor<'a> {
    pub sheet: Imported,
    pub file: &'a Value,
    pub system: &'a Value,
}

/// Older versions have `data` for `system`.
pub fn fields(item: &Value) -> &Value {
    if item["system"].is_object() { &item["system"] } else { &item["data"] }
}

/// A bonus, which may be a number, a formula or empty.
pub fn formula(value: &Value) -> Option<String> {
    text(value).map(String::from).or(whole(value).map(|number| number.to_string()))
}

/// Whether an item's magic works: it needs no attunement, or has it.
pub fn is_attuned(item: &Value) -> bool {
    let needs_it = item["attunement"] == "required" || item["attunement"] == 1;
    !needs_it || item["attuned"] == true
}

impl<'a> Actor<'a> {
    pub fn items(&self, kind: &'static str) -> impl Iterator<Item = &'a Value> + use<'a> {
        items(&self.file["items"]).iter().filter(move |item| item["type"] == kind)
    }

    pub fn is_npc(&self) -> bool {
        self.file["type"] == "npc"
    }

    /// The formulas as one, with entries' names for their references. `@mod` is `ability`.
    pub fn sum(&self, formulas: impl Iterator<Item = String>, ability: &str) -> Option<String> {
        let named = formulas.map(|formula| resolved(&formula, ability, |name| Some(name.into())));
        Some(sum(named.collect::<Option<Vec<_>>>()?))
    }

    /// What a formula with no dice comes to.
    pub fn value_of(&self, formula: &str) -> Option<i64> {
        let number = |name: &str| Some(format!("({})", self.sheet.character.dice(name)?));
        let sum: Expression = format!("0+{}", resolved(formula, "", number)?).parse().ok()?;
        sum.least().filter(|least| !sum.has_dice() && least.abs() < 1_000_000)
    }
}

/// The formula with each `@` reference spelled from its entry's name, if they all have one.
fn resolved(
    formula: &str,
    ability: &str,
    spell: impl Fn(&str) -> Option<String>,
) -> Option<String> {
    let mut parts = formula.split('@');
    let mut all = parts.next()?.to_owned();
    for part in parts {
        let end = part.find(|letter: char| !letter.is_alphanumeric() && letter != '.');
        let (path, rest) = part.split_at(end.unwrap_or(part.len()));
        let name = match path {
            "mod" => ability,
            "prof" | "attributes.prof" => "prof",
            "details.level" => "level",
            _ => {
                ABILITIES.into_iter().find(|ability| path == format!("abilities.{ability}.mod"))?
            }
        };
        all.extend([&spell(name)?, rest]);
    }
    Some(all.replace(' ', "").trim_start_matches('+').into())
}
