//! An actor's hit points and armour class, which current versions do not store.

use serde_json::Value;

use super::actor::{Actor, fields, formula, is_attuned};
use crate::import::character::file::{items, text, whole};

impl Actor<'_> {
    pub fn hit_points(&self, level: i64) -> Option<i64> {
        let stated = &self.system["attributes"]["hp"];
        if formula(&stated["max"]).is_some_and(|most| most != "0") {
            return self.amount(&stated["max"]);
        }
        let constitution = self.sheet.modifier("con")?;
        let gains = self.items("class").map(|class| gains(fields(class)));
        let gains =
            Some(gains.collect::<Option<Vec<_>>>()?.concat()).filter(|all| !all.is_empty())?;
        let gained: i64 = gains.iter().map(|gain| (gain + constitution).max(1)).sum();
        let bonuses = &stated["bonuses"];
        Some(gained + level * self.amount(&bonuses["level"])? + self.amount(&bonuses["overall"])?)
    }

    pub fn armour_class(&self) -> Option<i64> {
        let stated = &self.system["attributes"]["ac"];
        let listed = items(&stated["calcs"]).iter().filter_map(text);
        let mut methods = Vec::from_iter(text(&stated["calc"]).into_iter().chain(listed));
        let fixed = match methods[..] {
            [] => &stated["value"],
            ["flat"] => &stated["flat"],
            _ => &stated["override"],
        };
        if let Some(fixed) = whole(fixed) {
            return Some(fixed);
        }
        methods.extend(methods.is_empty().then_some("default"));
        let modifier = |ability| self.sheet.modifier(ability);
        let unarmoured = 10 + modifier("dex")?;
        let base = |method| match method {
            "natural" | "flat" => whole(&stated["flat"]),
            "default" | "armored" => {
                self.worn(&["light", "medium", "heavy", "natural"]).or(Some(unarmoured))
            }
            "unarmored" => Some(unarmoured),
            "mage" | "draconic" => Some(unarmoured + 3),
            "unarmoredMonk" => Some(unarmoured + modifier("wis")?),
            "unarmoredBarb" => Some(unarmoured + modifier("con")?),
            "unarmoredBard" => Some(unarmoured + modifier("cha")?),
            _ => self.value_of(text(&stated["formula"])?),
        };
        let best = methods.into_iter().map(base).collect::<Option<Vec<_>>>()?.into_iter().max()?;
        let total = best + self.worn(&["shield"]).unwrap_or(0) + self.amount(&stated["bonus"])?;
        Some(total.max(self.amount(&stated["min"])?))
    }

    /// What a field comes to, which is 0 if it is empty.
    fn amount(&self, field: &Value) -> Option<i64> {
        formula(field).map_or(Some(0), |formula| self.value_of(&formula))
    }

    /// What the first equipped piece of one of these kinds gives, with as much Dexterity as it allows.
    fn worn(&self, kinds: &[&str]) -> Option<i64> {
        self.items("equipment").map(fields).filter(|item| item["equipped"] == true).find_map(
            |item| {
                let armour = &item["armor"];
                let kind = text(&item["type"]["value"]).or(text(&armour["type"]))?;
                let value = whole(&armour["value"]).filter(|_| kinds.contains(&kind))?;
                let magic =
                    whole(&armour["magicalBonus"]).filter(|_| is_attuned(item)).unwrap_or(0);
                let dexterity = match kind {
                    "heavy" | "shield" => 0,
                    _ => self.sheet.modifier("dex")?.min(whole(&armour["dex"]).unwrap_or(i64::MAX)),
                };
                Some(value + magic + dexterity)
            },
        )
    }
}

/// What the hit die gave at each of a class's levels.
fn gains(class: &Value) -> Option<Vec<i64>> {
    let die = text(&class["hd"]["denomination"]).or(text(&class["hitDice"]))?;
    let sides: u8 = die.strip_prefix('d')?.parse().ok()?;
    let steps = &class["advancement"];
    let mut steps =
        items(steps).iter().chain(steps.as_object().into_iter().flat_map(|steps| steps.values()));
    let chosen = &steps.find(|step| step["type"] == "HitPoints")?["value"];
    let gain = |level: i64| match &chosen[level.to_string()] {
        most if most == "max" => Some(sides.into()),
        mean if mean == "avg" => Some(i64::from(sides) / 2 + 1),
        rolled => whole(rolled),
    };
    (1..=whole(&class["levels"])?).map(gain).collect()
}
