//! The numbers of a sheet: its scores, hit points, armour class and spell slots.

use serde_json::Value;

use super::modifiers::{Edit, Modifiers, ability_of, comes_from, stated_limit};
use crate::import::character::fifth_edition::{Caster, slots};
use crate::import::character::file::{Imported, items, whole};

/// The `armorTypeId`s.
const LIGHT: i64 = 1;
const MEDIUM: i64 = 2;
const HEAVY: i64 = 3;
const SHIELD: i64 = 4;

/// `id` counts from 1, and `name` is the ability's in full.
pub fn score(file: &Value, modifiers: &Modifiers, id: i64, name: &str) -> Option<i64> {
    let listed = |list: &str| {
        items(&file[list])
            .iter()
            .find(|stat| whole(&stat["id"]) == Some(id))
            .and_then(|stat| whole(&stat["value"]))
    };
    let target = format!("{name}-score");
    let values =
        |kind| modifiers.each(kind, &target).filter_map(|modifier| whole(&modifier["value"]));
    let raises_limit = modifiers
        .each("bonus", "ability-score-maximum")
        .filter(|raise| whole(&raise["statId"]) == Some(id));
    let limit = 20 + raises_limit.filter_map(|raise| whole(&raise["value"])).sum::<i64>();
    let limit = modifiers.each("bonus", &target).filter_map(stated_limit).fold(limit, i64::max);
    let base = listed("stats")?;
    let raised = (base + values("bonus").sum::<i64>()).min(limit.max(base));
    let score = values("set").fold(raised + listed("bonusStats").unwrap_or(0), i64::max);
    Some(listed("overrideStats").filter(|&score| score > 0).unwrap_or(score))
}

pub fn hit_points(
    file: &Value,
    modifiers: &Modifiers,
    sheet: &Imported,
    level: i64,
) -> Option<i64> {
    if let Some(most) = whole(&file["overrideHitPoints"]).filter(|&most| most > 0) {
        return Some(most);
    }
    let classes = items(&file["classes"]);
    let fixed = |class: &Value| {
        let sides = whole(&class["definition"]["hitDice"])?;
        let each = sides / 2 + 1;
        let first = if class["isStartingClass"] == true { sides - each } else { 0 };
        Some(first + each * whole(&class["level"])?)
    };
    // With fixed hit points, the stored base may be stale.
    let is_fixed = whole(&file["preferences"]["hitPointType"]) == Some(1);
    let base =
        if is_fixed { classes.iter().map(fixed).sum() } else { whole(&file["baseHitPoints"]) };
    let for_levels = modifiers.each("bonus", "hit-points-per-level").filter_map(|bonus| {
        let own = classes.iter().find(|class| comes_from(class, bonus));
        Some(whole(&bonus["value"])? * own.map_or(Some(level), |class| whole(&class["level"]))?)
    });
    let bonus = for_levels.sum::<i64>() + whole(&file["bonusHitPoints"]).unwrap_or(0);
    Some(base? + level * sheet.modifier("con")? + bonus)
}

pub fn armour_class(file: &Value, modifiers: &Modifiers, sheet: &Imported) -> Option<i64> {
    let dexterity = sheet.modifier("dex")?;
    let amount = |modifier: &Value| {
        let ability = ability_of(modifier).and_then(|ability| sheet.modifier(ability));
        whole(&modifier["value"]).unwrap_or(0) + ability.unwrap_or(0)
    };
    let bonus = |target| modifiers.each("bonus", target).map(amount).sum::<i64>();
    let worn = |kind: i64| {
        let equipped = items(&file["inventory"]).iter().filter(|item| item["equipped"] == true);
        let pieces =
            equipped.filter(|item| whole(&item["definition"]["armorTypeId"]) == Some(kind));
        pieces.filter_map(|item| whole(&item["definition"]["armorClass"])).max()
    };
    let most_in_medium =
        modifiers.each("set", "ac-max-dex-armored-modifier").map(amount).fold(2, i64::max);
    let allowed = [(LIGHT, dexterity), (MEDIUM, dexterity.min(most_in_medium)), (HEAVY, 0)];
    let armoured =
        allowed.into_iter().filter_map(|(kind, dexterity)| Some(worn(kind)? + dexterity)).max();
    let base = armoured.map(|armour| armour + bonus("armored-armor-class")).unwrap_or_else(|| {
        // A monk's Wisdom counts only without a shield.
        let is_usable =
            |defence: &&Value| ability_of(defence) != Some("wis") || worn(SHIELD).is_none();
        let natural =
            modifiers.each("set", "unarmored-armor-class").filter(is_usable).map(amount).max();
        let limit = modifiers.each("set", "ac-max-dex-modifier").map(amount).min();
        let is_slow = modifiers.has("ignore", "unarmored-dex-ac-bonus");
        let dexterity = if is_slow { 0 } else { dexterity.min(limit.unwrap_or(dexterity)) };
        10 + dexterity + natural.unwrap_or(0) + bonus("unarmored-armor-class")
    });
    let base = modifiers.edited(Edit::BaseArmour, None).unwrap_or(base);
    let by_hand = modifiers.added_by_hand([Edit::ArmourMagic, Edit::ArmourBonus], None);
    let total = base + worn(SHIELD).unwrap_or(0) + bonus("armor-class") + by_hand;
    Some(modifiers.edited(Edit::ArmourClass, None).unwrap_or(total))
}

/// The common slots and then a warlock's, each from the first level of spell.
pub fn spell_slots(file: &Value) -> [Vec<i64>; 2] {
    let casts = |class: &&Value| {
        ["definition", "subclassDefinition"].iter().any(|part| class[part]["canCastSpells"] == true)
    };
    let is_pact = |class: &&Value| class["definition"]["name"] == "Warlock";
    let (pacts, casters): (Vec<_>, Vec<_>) =
        items(&file["classes"]).iter().filter(casts).partition(is_pact);
    let own = |class: &&Value| {
        let level = whole(&class["level"]).unwrap_or(0).unsigned_abs() as usize;
        let counts = items(&class["definition"]["spellRules"]["levelSpellSlots"][level]);
        Vec::from_iter(counts.iter().take(9).map(|count| whole(count).unwrap_or(0)))
    };
    let caster = |class: &&Value| {
        let rules = &class["definition"]["spellRules"];
        Some(Caster {
            levels: whole(&class["level"])?,
            divisor: whole(&rules["multiClassSpellSlotDivisor"]).filter(|&divisor| divisor > 0)?,
            rounds_up: whole(&rules["multiClassSpellSlotRounding"]) == Some(2),
        })
    };
    let common = match &casters[..] {
        [only] => own(only),
        several => slots(&Vec::from_iter(several.iter().filter_map(caster))).into(),
    };
    [common, pacts.first().map(own).unwrap_or_default()]
}
