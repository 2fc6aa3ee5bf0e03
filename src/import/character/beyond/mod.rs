//! D&D Beyond's JSON. It stores no totals, only the modifiers that make them.

mod figures;
mod modifiers;

use serde_json::Value;

use self::modifiers::{Edit, Modifiers, always_holds, is_attuned};
use super::fifth_edition::{SKILLS, Training, proficiency_bonus};
use super::file::{ABILITIES, Imported, items, sum, text, whole};
use crate::party::character::CharacterError;

const SOURCE: &str = "D&D Beyond";
const LEFT_OUT: &str = "It counts only what always holds, so a rage, a spell or a bonus with a \
    condition is yours to add.";

/// In the order of [`ABILITIES`], which is that of their ids from 1.
const IN_FULL: [&str; 6] =
    ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"];
const FIRST_SKILL_ID: i64 = 2;
/// The `attackType` of a ranged weapon, and the `categoryId` of a simple one.
const RANGED: i64 = 2;
const SIMPLE: i64 = 1;

fn in_full(ability: &str) -> Option<(i64, &'static str)> {
    (1..).zip(IN_FULL).find(|(_, name)| name.starts_with(ability))
}

pub fn read(file: &Value) -> Result<Imported, CharacterError> {
    let modifiers = &Modifiers::of(file);
    let score = |ability: &str| {
        in_full(ability).and_then(|(id, name)| figures::score(file, modifiers, id, name))
    };
    let mut sheet = Imported::new(SOURCE, LEFT_OUT, &file["name"], score)?;
    let levels = items(&file["classes"]).iter().filter_map(|class| whole(&class["level"]));
    let level = levels.reduce(|all, levels| all + levels).filter(|level| (1..=100).contains(level));
    let level = level.ok_or_else(|| CharacterError::Lacks(SOURCE, "class or level".into()))?;
    let raised =
        modifiers.each("bonus", "proficiency-bonus").filter_map(|bonus| whole(&bonus["value"]));
    sheet.add_number("level", Some(level));
    sheet.add_number("prof", Some(proficiency_bonus(level) + raised.sum::<i64>()));
    sheet.add_number("hp", figures::hit_points(file, modifiers, &sheet, level));
    sheet.add_number("ac", figures::armour_class(file, modifiers, &sheet));
    add_checks(&mut sheet, modifiers);
    let [common, pact] = figures::spell_slots(file);
    sheet.add_slots(common);
    sheet.add_pact_slots(pact.iter().sum());

    let has_damage = |item: &&Value| item["definition"]["filterType"] == "Weapon";
    let mut weapons = Vec::from_iter(items(&file["inventory"]).iter().filter(has_damage));
    weapons.sort_by_key(|item| item["equipped"] != true);
    for item in weapons {
        let attack = attack(item, file, modifiers, &sheet);
        sheet.add(text(&item["definition"]["name"]).unwrap_or("a weapon"), attack);
    }
    Ok(sheet)
}

fn add_checks(sheet: &mut Imported, modifiers: &Modifiers) {
    let check = |ability: &str, training: Training, targets: &[&str], by_hand: i64| {
        let own = ["d20", ability, training.term(), &by_hand.to_string()].map(String::from);
        Some(sum(own.into_iter().chain(modifiers.terms(targets))))
    };
    let training = modifiers.training(&["initiative"]);
    let targets = ["initiative", "ability-checks", "dexterity-ability-checks"];
    sheet.add("init", check("dex", training, &targets, 0));
    for (ability, (id, name)) in ABILITIES.into_iter().zip((1..).zip(IN_FULL)) {
        let targets = [&format!("{name}-saving-throws"), "saving-throws"];
        let by_hand = modifiers.added_by_hand([Edit::SaveBonus, Edit::SaveMagic], Some(id));
        let save = check(ability, modifiers.training(&targets), &targets, by_hand);
        sheet.add(&format!("{ability}save"), save);
    }
    for (id, (_, name, ability)) in (FIRST_SKILL_ID..).map(Some).zip(SKILLS) {
        let of_ability = format!("{}-ability-checks", in_full(ability).unwrap_or_default().1);
        let targets = [&name.replace(' ', "-"), &of_ability, "ability-checks"];
        let training = match modifiers.edited(Edit::SkillTraining, id) {
            Some(1) => Training::None,
            Some(2) => Training::Half,
            Some(3) => Training::Proficient,
            Some(4) => Training::Expert,
            _ => modifiers.training(&targets),
        };
        let by_hand = modifiers.added_by_hand([Edit::SkillBonus, Edit::SkillMagic], id);
        let stated = modifiers.edited(Edit::Skill, id).map(|bonus| format!("d20{bonus:+}"));
        sheet.add(name, stated.or_else(|| check(ability, training, &targets, by_hand)));
    }
}

fn attack(item: &Value, file: &Value, modifiers: &Modifiers, sheet: &Imported) -> Option<String> {
    let weapon = &item["definition"];
    let dice = text(&weapon["damage"]["diceString"]).map(String::from);
    let dice = dice.or(whole(&weapon["fixedDamage"]).map(|damage| damage.to_string()))?;
    let is_ranged = weapon["attackType"] == RANGED;
    let is_monk = items(&file["classes"]).iter().any(|class| class["definition"]["name"] == "Monk");
    let is_finesse =
        items(&weapon["properties"]).iter().any(|property| property["name"] == "Finesse");
    let ability =
        sheet.weapon_ability(is_ranged, is_finesse || is_monk && weapon["isMonkWeapon"] == true);

    let kind =
        text(&weapon["type"]).unwrap_or("").to_lowercase().replace(',', "").replace(' ', "-");
    let category =
        if weapon["categoryId"] == SIMPLE { "simple-weapons" } else { "martial-weapons" };
    let training = modifiers.training(&[&kind, category]);
    let is_magic =
        |bonus: &&Value| bonus["subType"] == "magic" && always_holds(bonus) && is_attuned(item);
    let magic = items(&weapon["grantedModifiers"]).iter().filter(is_magic);
    let magic = magic.filter_map(|bonus| whole(&bonus["value"])).sum::<i64>().to_string();
    let reach = if is_ranged { "ranged-weapon-attacks" } else { "melee-weapon-attacks" };

    let to_hit = ["d20", ability, training.term(), &magic].map(String::from);
    let to_hit = sum(to_hit.into_iter().chain(modifiers.terms(&[reach, "weapon-attacks"])));
    Some(format!("attack({to_hit}, {})", sum([dice, ability.into(), magic])))
}
