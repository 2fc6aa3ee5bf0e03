//! An actor's hit points and armour class, which current versions do not store.

use serde_json::Value;

use super::actor::{Actor, fields, formula, is_attuned};
use crate::import::character::file::{items, text, whole};

/// The modes of an active effect's change.
const ADD: i64 = 2;
const OVERRIDE: i64 = 5;

impl Actor<'_> {
    pub fn hit_points(&self, level: i64) -> Option<i64> {
        let stated = &self.system["attributes"]["hp"];
        let added = self.added("hp.max");
        if let Some(most) = whole(&stated["max"]).filter(|&most| most > 0) {
            return Some(most + added);
        }
        let constitution = self.sheet.modifier("con")?;
        let bonus = |kind: &str| {
            let own = formula(&stated["bonuses"][kind]).and_then(|bonus| self.value_of(&bonus));
            own.unwrap_or(0) + self.added(&format!("hp.bonuses.{kind}"))
        };
        let gains = self.items("class").map(|class| gains(fields(class)));
        let gains = gains.collect::<Option<Vec<_>>>()?.concat();
        let gained =
            gains.iter().map(|gain| (gain + constitution).max(1)).reduce(|all, gain| all + gain)?;
        Some(gained + level * bonus("level") + bonus("overall") + added)
    }

    pub fn armour_class(&self) -> Option<i64> {
        let stated = &self.system["attributes"]["ac"];
        let modifier = |ability| self.sheet.modifier(ability);
        let unarmoured = 10 + modifier("dex")?;
        let method = match (text(&stated["calc"]), whole(&stated["value"])) {
            (None, Some(entered)) => return Some(entered),
            (method, _) => method.unwrap_or("default"),
        };
        let overridden = self.changes("ac.calc", OVERRIDE).last().and_then(text);
        let base = match overridden.unwrap_or(method) {
            "flat" => return whole(&stated["flat"]),
            "natural" => whole(&stated["flat"])?,
            "default" => self.worn(&["light", "medium", "heavy", "natural"]).unwrap_or(unarmoured),
            "mage" | "draconic" => unarmoured + 3,
            "unarmoredMonk" => unarmoured + modifier("wis")?,
            "unarmoredBarb" => unarmoured + modifier("con")?,
            "unarmoredBard" => unarmoured + modifier("cha")?,
            _ => self.value_of(text(&stated["formula"])?)?,
        };
        Some(base + self.worn(&["shield"]).unwrap_or(0) + self.added("ac.bonus"))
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

    fn added(&self, attribute: &str) -> i64 {
        self.changes(attribute, ADD).filter_map(|value| self.value_of(&formula(value)?)).sum()
    }

    /// The values that active effects apply to an attribute.
    fn changes(&self, attribute: &str, mode: i64) -> impl Iterator<Item = &Value> {
        let own = items(&self.file["effects"]);
        let name =
            |effect: &Value| text(&effect["name"]).or(text(&effect["label"])).map(String::from);
        let own_names = std::collections::HashSet::<_>::from_iter(own.iter().filter_map(name));
        let is_in_use =
            |item: &&Value| fields(item)["equipped"] != false && is_attuned(fields(item));
        let of_items = items(&self.file["items"]).iter().filter(is_in_use);
        // Older versions copy an item's effects to the actor.
        let of_items = of_items.flat_map(|item| items(&item["effects"])).filter(move |effect| {
            effect["transfer"] == true && name(effect).is_none_or(|name| !own_names.contains(&name))
        });
        let key = format!(".attributes.{attribute}");
        let effects = own.iter().chain(of_items).filter(|effect| effect["disabled"] != true);
        effects
            .flat_map(|effect| items(&effect["changes"]))
            .filter(move |change| {
                change["mode"] == mode
                    && text(&change["key"]).is_some_and(|own| own.ends_with(&key))
            })
            .map(|change| &change["value"])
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
