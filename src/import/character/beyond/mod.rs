//! D&D Beyond's JSON. It stores no totals, only the modifiers that make them.

mod figures;
mod modifiers;
mod weapons;

use serde_json::Value;

use self::modifiers::{Edit, Modifiers, ability_with_id};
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

    let has_damage = |item: &&Value| {
        let kind = &item["definition"]["filterType"];
        *kind == "Weapon" || *kind == "Staff" && item["definition"]["damage"].is_object()
    };
    let mut weapons = Vec::from_iter(items(&file["inventory"]).iter().filter(has_damage));
    weapons.sort_by_key(|item| item["equipped"] != true);
    for item in weapons {
        let attack = weapons::attack(item, file, modifiers, &sheet);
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
        let training = modifiers.edited_training(Edit::SaveTraining, Some(id));
        let save =
            check(ability, training.unwrap_or(modifiers.training(&targets)), &targets, by_hand);
        let stated = modifiers.edited(Edit::Save, Some(id)).map(|bonus| format!("d20{bonus:+}"));
        sheet.add(&format!("{ability}save"), stated.or(save));
    }
    for (id, (_, name, ability)) in (FIRST_SKILL_ID..).map(Some).zip(SKILLS) {
        let ability =
            modifiers.edited(Edit::SkillAbility, id).and_then(ability_with_id).unwrap_or(ability);
        let of_ability = format!("{}-ability-checks", in_full(ability).unwrap_or_default().1);
        let targets = [&name.replace(' ', "-"), &of_ability, "ability-checks"];
        let training = modifiers.edited_training(Edit::SkillTraining, id);
        let training = training.unwrap_or(modifiers.training(&targets));
        let by_hand = modifiers.added_by_hand([Edit::SkillBonus, Edit::SkillMagic], id);
        let stated = modifiers.edited(Edit::Skill, id).map(|bonus| format!("d20{bonus:+}"));
        sheet.add(name, stated.or_else(|| check(ability, training, &targets, by_hand)));
    }
}
