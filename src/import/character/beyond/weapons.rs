//! A weapon in the inventory, as an attack.

use serde_json::Value;

use super::modifiers::{Edit, Modifiers, always_holds, is_attuned};
use crate::dice::Expression;
use crate::import::character::file::{Imported, items, sum, text, whole};

/// The `attackType` of a ranged weapon, and the `categoryId` of a simple one.
const RANGED: i64 = 2;
const SIMPLE: i64 = 1;

pub fn attack(
    item: &Value,
    file: &Value,
    modifiers: &Modifiers,
    sheet: &Imported,
) -> Option<String> {
    let weapon = &item["definition"];
    let edited = |edit| modifiers.edited(edit, Some(item["id"].as_i64()?));
    let monk = items(&file["classes"]).iter().find(|class| class["definition"]["name"] == "Monk");
    let monk = monk.filter(|_| weapon["isMonkWeapon"] == true);
    let is_ranged = whole(&weapon["attackType"]) == Some(RANGED);
    let is_finesse =
        items(&weapon["properties"]).iter().any(|property| property["name"] == "Finesse");
    let usual = sheet.weapon_ability(is_ranged, is_finesse || monk.is_some());
    let is_hexed =
        edited(Edit::HexWeapon) == Some(1) && sheet.modifier("cha") > sheet.modifier(usual);
    let ability = if is_hexed { "cha" } else { usual };

    let granted = items(&weapon["grantedModifiers"]).iter();
    let granted =
        Vec::from_iter(granted.filter(|modifier| always_holds(modifier) && is_attuned(item)));
    let magic = granted.iter().filter(|bonus| bonus["subType"] == "magic");
    let magic: i64 = magic.filter_map(|bonus| whole(&bonus["value"])).sum();

    let kind =
        text(&weapon["type"]).unwrap_or("").to_lowercase().replace(',', "").replace(' ', "-");
    let category = if whole(&weapon["categoryId"]) == Some(SIMPLE) {
        "simple-weapons"
    } else {
        "martial-weapons"
    };
    let training = modifiers.training(&[&kind, category]);
    let reach = if is_ranged { "ranged-weapon-attacks" } else { "melee-weapon-attacks" };
    let bonus = (magic + edited(Edit::HitBonus).unwrap_or(0)).to_string();
    let to_hit = ["d20", ability, training.term(), &bonus].map(String::from);
    let to_hit = sum(to_hit.into_iter().chain(modifiers.terms(&[reach, "weapon-attacks"])));
    let to_hit = edited(Edit::Hit).map_or(to_hit, |stated| format!("d20{stated:+}"));

    let own =
        dice(&weapon["damage"]).or(whole(&weapon["fixedDamage"]).map(|fixed| fixed.to_string()))?;
    let greatest = |dice: &String| dice.parse::<Expression>().ok()?.greatest();
    let base = monk.and_then(martial_arts_die).into_iter().chain([own]).max_by_key(greatest)?;
    let extra = granted
        .iter()
        .filter(|extra| extra["type"] == "damage")
        .filter_map(|extra| dice(&extra["dice"]));
    let bonus = (magic + edited(Edit::DamageBonus).unwrap_or(0)).to_string();
    Some(format!(
        "attack({to_hit}, {})",
        sum([base, ability.into(), bonus].into_iter().chain(extra))
    ))
}

fn dice(roll: &Value) -> Option<String> {
    text(&roll["diceString"]).map(|dice| dice.replace(' ', ""))
}

fn martial_arts_die(monk: &Value) -> Option<String> {
    let is_it = |feature: &&Value| feature["definition"]["name"] == "Martial Arts";
    dice(&items(&monk["classFeatures"]).iter().find(is_it)?["levelScale"]["dice"])
}
