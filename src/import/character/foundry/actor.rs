//! An actor's items, and the formulas in its fields.

use serde_json::Value;

use crate::dice::Expression;
use crate::import::character::file::{ABILITIES, Imported, items, sum, text, whole};

pub struct Actor<'a> {
    pub sheet: Imported,
    pub file: &'a Value,
    pub system: &'a Value,
    pub flags: &'a Value,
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

    pub fn has_flag(&self, name: &str) -> bool {
        let flag = &self.flags[name];
        *flag == true || *flag == "true" || whole(flag) == Some(1)
    }

    pub fn is_npc(&self) -> bool {
        self.file["type"] == "npc"
    }

    /// The formulas as one, with entries' names for their references. `@mod` is `ability`.
    pub fn sum(&self, formulas: impl Iterator<Item = String>, ability: &str) -> Option<String> {
        let named =
            formulas.map(|formula| self.resolved(&formula, ability, |name| Some(name.into())));
        Some(sum(named.collect::<Option<Vec<_>>>()?))
    }

    /// What a formula with no dice comes to.
    pub fn value_of(&self, formula: &str) -> Option<i64> {
        let number = |name: &str| Some(format!("({})", self.sheet.character.dice(name)?));
        let sum: Expression = format!("0+{}", self.resolved(formula, "", number)?).parse().ok()?;
        sum.least().filter(|least| !sum.has_dice() && least.abs() < 1_000_000)
    }

    /// The formula with each `@` reference as a number, or spelled from its entry's name.
    fn resolved(
        &self,
        formula: &str,
        ability: &str,
        spell: impl Fn(&str) -> Option<String>,
    ) -> Option<String> {
        let mut parts = formula.split('@');
        let mut all = parts.next()?.to_owned();
        for part in parts {
            let end = part.find(|letter: char| !letter.is_alphanumeric() && letter != '.');
            let (path, rest) = part.split_at(end.unwrap_or(part.len()));
            let value = match Vec::from_iter(path.split('.'))[..] {
                ["mod"] => spell(ability),
                ["prof"] | ["attributes", "prof"] => spell("prof"),
                ["details", "level"] => spell("level"),
                ["abilities", ability, "mod"] if ABILITIES.contains(&ability) => spell(ability),
                ["classes", name, "levels"] => {
                    self.levels_in(name).map(|levels| levels.to_string())
                }
                _ => None,
            };
            all.extend([&value?, rest]);
        }
        Some(all.replace(' ', "").trim_start_matches('+').into())
    }

    fn levels_in(&self, name: &str) -> Option<i64> {
        let is_it = |class: &&Value| {
            let own = text(&fields(class)["identifier"]).or(text(&class["name"]));
            own.is_some_and(|own| own.eq_ignore_ascii_case(name))
        };
        whole(&fields(self.items("class").find(is_it)?)["levels"])
    }
}
