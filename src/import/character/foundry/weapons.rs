//! An actor's weapons, as attacks.

use serde_json::Value;

use super::actor::{Actor, fields, formula, is_attuned};
use crate::import::character::file::{items, text, whole};

impl Actor<'_> {
    pub fn add_weapons(&mut self) {
        let mut weapons = Vec::from_iter(self.items("weapon"));
        weapons.sort_by_key(|weapon| (fields(weapon)["equipped"] != true, weapon["sort"].as_i64()));
        let mut first = None;
        for weapon in weapons {
            let attack = self.attack(fields(weapon));
            first = first.or(attack.clone());
            self.sheet.add(weapon["name"].as_str().unwrap_or("a weapon"), attack);
        }
        if self.is_npc() {
            self.sheet.add("attack", first);
        }
    }

    fn attack(&self, weapon: &Value) -> Option<String> {
        let activities = Vec::from_iter(
            weapon["activities"].as_object().into_iter().flat_map(|all| all.values()),
        );
        let attacks = activities.iter().copied().filter(|activity| activity["type"] == "attack");
        let first = attacks.min_by_key(|activity| activity["sort"].as_i64());
        let activity =
            first.or((activities.is_empty() && weapon["actionType"] != "save").then_some(weapon))?;
        let attack = &activity["attack"];
        let kind = text(&weapon["type"]["value"]).or(text(&weapon["weaponType"])).unwrap_or("");
        let action = text(&weapon["actionType"]).unwrap_or("");
        let is_ranged =
            action == "rwak" || attack["type"]["value"] == "ranged" || kind.ends_with('R');
        let properties = &weapon["properties"];
        let is_finesse = properties["fin"] == true || items(properties).contains(&"fin".into());
        let is_spell = attack["type"]["classification"] == "spell" || action.ends_with("sak");
        let stated = text(&attack["ability"]).or(text(&weapon["ability"]));
        let ability = match stated.or(is_spell.then_some("spellcasting")) {
            Some("none") => "0",
            Some("spellcasting") => text(&self.system["attributes"]["spellcasting"])?,
            Some(ability) => ability,
            // A melee weapon goes by Strength even when it is thrown.
            None => self
                .sheet
                .weapon_ability(is_ranged && !kind.ends_with('M'), is_finesse || kind == "natural"),
        };
        let general = &self.system["bonuses"][if is_ranged { "rwak" } else { "mwak" }];
        let magic = formula(&weapon["magicalBonus"]).filter(|_| is_attuned(weapon));

        let proficiency = self.is_proficient(weapon, kind).then(|| "prof".into());
        let usual = [Some(ability.into()), proficiency, magic.clone(), formula(&general["attack"])];
        let usual = usual.into_iter().filter(|_| attack["flat"] != true);
        let own = [&attack["bonus"], &weapon["attackBonus"]].map(formula);
        let to_hit =
            self.sum([Some("d20".into())].into_iter().chain(usual).chain(own).flatten(), ability)?;

        let listed = items(&weapon["damage"]["parts"]).iter().filter_map(|part| formula(&part[0]));
        let base = damage(&weapon["damage"]["base"])
            .filter(|_| activity["damage"]["includeBase"] != false);
        let base = base.map(|base| {
            if base.contains("@mod") || !base.contains('d') { base } else { base + "+@mod" }
        });
        let extra = items(&activity["damage"]["parts"]).iter().filter_map(damage);
        let parts = Some(Vec::from_iter(listed.chain(base).chain(extra)))
            .filter(|parts| !parts.is_empty())?;
        let damage =
            self.sum(parts.into_iter().chain(magic).chain(formula(&general["damage"])), ability)?;

        let critical =
            whole(&attack["critical"]["threshold"]).or(whole(&weapon["critical"]["threshold"]));
        let critical =
            critical.into_iter().chain(whole(&self.flags["weaponCriticalThreshold"])).min();
        let critical = critical.filter(|&least| least < 20).map(|least| format!(", {least}"));
        Some(format!("attack({to_hit}, {damage}{})", critical.unwrap_or_default()))
    }

    fn is_proficient(&self, weapon: &Value, kind: &str) -> bool {
        let stated =
            weapon["proficient"].as_bool().or(whole(&weapon["proficient"]).map(|times| times > 0));
        let covers = |trained: &Value| {
            trained.as_str().is_some_and(|trained| {
                Some(trained) == kind.get(..3) || weapon["type"]["baseItem"] == trained
            })
        };
        let is_trained = items(&self.system["traits"]["weaponProf"]["value"]).iter().any(covers);
        self.is_npc() || stated.unwrap_or(kind == "natural" || is_trained)
    }
}

/// Damage as version 4 and later have it.
fn damage(part: &Value) -> Option<String> {
    if part["custom"]["enabled"] == true {
        return formula(&part["custom"]["formula"]);
    }
    let sides = whole(&part["denomination"]).filter(|&sides| sides > 0);
    let dice = sides.map(|sides| format!("{}d{sides}", whole(&part["number"]).unwrap_or(1)));
    dice.into_iter().chain(formula(&part["bonus"])).reduce(|dice, bonus| format!("{dice}+{bonus}"))
}
