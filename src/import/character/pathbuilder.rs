//! A Pathbuilder 2e export. It has each proficiency as 0, 2, 4, 6 or 8, and its feats only by name.

use serde_json::Value;

use super::file::{Imported, items, sum, whole};
use crate::party::character::CharacterError;

const SOURCE: &str = "Pathbuilder";
const LEFT_OUT: &str = "It comes from the file's numbers alone, so feats that add to a roll are not counted. \
    An attack is a critical hit on a 20 only, and then doubles its dice.";

/// Each ability, and the checks that it is added to.
const CHECKS: [(&str, &[&str]); 6] = [
    ("str", &["athletics"]),
    ("dex", &["reflex", "acrobatics", "stealth", "thievery"]),
    ("con", &["fortitude"]),
    ("int", &["arcana", "crafting", "occultism", "society"]),
    ("wis", &["will", "perception", "medicine", "nature", "religion", "survival"]),
    ("cha", &["deception", "diplomacy", "intimidation", "performance"]),
];

pub fn read(build: &Value) -> Result<Imported, CharacterError> {
    let mut sheet =
        Imported::new(SOURCE, LEFT_OUT, &build["name"], |it| whole(&build["abilities"][it]))?;
    let level =
        whole(&build["level"]).ok_or_else(|| CharacterError::Lacks(SOURCE, "level".into()))?;
    sheet.add("level", Some(level.to_string()));
    sheet.add("prof", Some((level + 2).to_string()));
    sheet.add_number("ac", whole(&build["acTotal"]["acTotal"]));
    // `prof` is what the trained add. The untrained add no level.
    let trained = |rank: &Value| match whole(rank) {
        Some(rank @ 1..) => vec!["prof".to_owned(), (rank - 2).to_string()],
        _ => Vec::new(),
    };
    let extra = |check: &str| -> i64 {
        let mods = build["mods"].as_object().into_iter().flatten();
        let own = mods.filter(|(name, _)| name.eq_ignore_ascii_case(check));
        own.filter_map(|(_, kinds)| kinds.as_object()).flatten().filter_map(|it| whole(it.1)).sum()
    };
    let named = CHECKS.iter().flat_map(|(ability, checks)| {
        checks.iter().map(|&check| (check.to_owned(), *ability, &build["proficiencies"][check]))
    });
    let lores = items(&build["lores"])
        .iter()
        .filter_map(|it| Some((format!("{} lore", it[0].as_str()?), "int", &it[1])));
    for (check, ability, rank) in named.chain(lores) {
        let roll = |bonus: i64| {
            let terms = [ability.into(), bonus.to_string()].into_iter().chain(trained(rank));
            Some(format!("pf2 {}", sum(terms)))
        };
        sheet.add(&check, roll(extra(&check)));
        if check == "perception" {
            sheet.add("init", roll(extra(&check) + extra("initiative")));
        }
    }
    let health = &build["attributes"];
    let strength = sheet.modifier("str").unwrap_or(0);
    if let Some(ancestry) = whole(&health["ancestryhp"]) {
        let [class, each, once] =
            ["classhp", "bonushpPerLevel", "bonushp"].map(|it| whole(&health[it]).unwrap_or(0));
        sheet.add(
            "hp",
            Some(
                (ancestry + once + level * (class + each + sheet.modifier("con").unwrap_or(0)))
                    .to_string(),
            ),
        );
    }
    // An older export does not mark an innate spell, whose caster has no cantrips.
    let has_slots =
        |caster: &&Value| caster["innate"] != true && whole(&caster["perDay"][0]) > Some(0);
    let casters = Vec::from_iter(items(&build["spellCasters"]).iter().filter(has_slots));
    let of_rank = |rank: usize| casters.iter().filter_map(|it| whole(&it["perDay"][rank])).sum();
    sheet.add_slots((1..=10).map(of_rank));
    for weapon in items(&build["weapons"]) {
        let name = weapon["name"].as_str().unwrap_or("a weapon");
        let rank = &build["proficiencies"][weapon["prof"].as_str().unwrap_or_default()];
        let potency = whole(&weapon["pot"]).unwrap_or(0);
        let training = whole(rank).filter(|&rank| rank > 0).map_or(0, |rank| rank + level);
        let dexterity = sheet.modifier("dex").unwrap_or(0);
        // The file does not say which ability a weapon goes by, but its total may show that.
        let stated = whole(&weapon["attack"]).map(|total| total - training);
        let (ability, rest) = match stated {
            Some(own) if own - potency == dexterity && dexterity != strength => ("dex", potency),
            Some(own) => ("str", own - strength),
            None => {
                sheet.unknown.push(format!("whether {name} uses Strength"));
                ("str", potency)
            }
        };
        let to_hit =
            sum(["d20".into(), ability.into(), rest.to_string()].into_iter().chain(trained(rank)));
        sheet.add(
            name,
            damage(weapon, strength).map(|damage| format!("attack({to_hit}, {damage})")),
        );
    }
    Ok(sheet)
}

fn damage(weapon: &Value, strength: i64) -> Option<String> {
    let bonus = whole(&weapon["damageBonus"]).unwrap_or(strength);
    let rune = weapon["str"].as_str().unwrap_or_default().to_lowercase();
    let dice = [("major", 4), ("greater", 3), ("striking", 2)]
        .into_iter()
        .find(|it| rune.contains(it.0))
        .map_or(1, |it| it.1);
    let extras = items(&weapon["extraDamage"]).iter().filter_map(|extra| {
        extra
            .as_str()
            .filter(|extra| !extra.to_lowercase().contains("persistent"))?
            .split(' ')
            .next()
    });
    let die = weapon["die"].as_str().filter(|die| die.starts_with('d'))?;
    // A bonus other than Strength may or may not have it as a part, as a bow's has not.
    let added = if bonus == strength { "str".to_owned() } else { bonus.to_string() };
    let sum = sum([format!("{dice}{die}"), added].into_iter().chain(extras.map(String::from)));
    // A hit deals at least 1.
    Some(if dice + bonus < 1 { format!("max(1, {sum})") } else { sum })
}
