//! What a character's race, classes, feats and items add, and what its player has changed by hand.

use serde_json::Value;

use crate::import::character::fifth_edition::Training;
use crate::import::character::file::{ABILITIES, items, text, whole};

/// The kinds of change by hand.
#[derive(Clone, Copy)]
pub enum Edit {
    ArmourClass = 1,
    ArmourMagic = 2,
    ArmourBonus = 3,
    BaseArmour = 4,
    DamageBonus = 10,
    HitBonus = 12,
    Hit = 13,
    Skill = 23,
    SkillBonus = 24,
    SkillMagic = 25,
    SkillTraining = 26,
    SkillAbility = 27,
    HexWeapon = 29,
    Save = 38,
    SaveBonus = 39,
    SaveMagic = 40,
    SaveTraining = 41,
}

pub struct Modifiers<'a> {
    file: &'a Value,
    /// Those that hold at all times.
    all: Vec<&'a Value>,
}

/// Whether an item's magic works.
pub fn is_attuned(item: &Value) -> bool {
    item["definition"]["canAttune"] != true || item["isAttuned"] == true
}

/// Whether it has no condition, other than a limit on a score.
pub fn always_holds(modifier: &Value) -> bool {
    text(&modifier["restriction"]).is_none() || stated_limit(modifier).is_some()
}

/// The 22 of "Your maximum is now 22", on a bonus to a score.
pub fn stated_limit(modifier: &Value) -> Option<i64> {
    text(&modifier["subType"]).filter(|target| target.ends_with("-score"))?;
    let words =
        text(&modifier["restriction"]).filter(|words| words.to_lowercase().contains("max"))?;
    let numbers = words
        .split(|letter: char| !letter.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok());
    Some(numbers.filter(|&limit| limit <= 30).fold(20, i64::max))
}

/// The ability whose modifier it adds.
pub fn ability_of(modifier: &Value) -> Option<&'static str> {
    ability_with_id(whole(&modifier["statId"])?)
}

pub fn ability_with_id(id: i64) -> Option<&'static str> {
    ABILITIES.get(usize::try_from(id - 1).ok()?).copied()
}

/// Whether a feature of this class grants it.
pub fn comes_from(class: &Value, modifier: &Value) -> bool {
    items(&class["classFeatures"])
        .iter()
        .any(|feature| feature["definition"]["id"] == modifier["componentId"])
}

impl<'a> Modifiers<'a> {
    pub fn of(file: &'a Value) -> Self {
        let later = Vec::from_iter(
            items(&file["classes"]).iter().filter(|class| class["isStartingClass"] == false),
        );
        let is_granted = |modifier: &&Value| {
            modifier["availableToMulticlass"] != false
                || !later.iter().any(|class| comes_from(class, modifier))
        };
        let own =
            ["race", "class", "background", "feat"].map(|source| items(&file["modifiers"][source]));
        // `modifiers.item` repeats these, whether or not the item is in use.
        let in_use = items(&file["inventory"])
            .iter()
            .filter(|item| item["equipped"] == true && is_attuned(item));
        let of_items = in_use.flat_map(|item| items(&item["definition"]["grantedModifiers"]));
        let all = own.into_iter().flatten().filter(is_granted).chain(of_items);
        Self { file, all: all.filter(|modifier| always_holds(modifier)).collect() }
    }

    pub fn each(&self, kind: &str, target: &str) -> impl Iterator<Item = &'a Value> {
        let is_such =
            move |modifier: &&Value| modifier["type"] == kind && modifier["subType"] == target;
        self.all.iter().copied().filter(is_such)
    }

    pub fn has(&self, kind: &str, target: &str) -> bool {
        self.each(kind, target).next().is_some()
    }

    /// The numbers and names that are added to any of these.
    pub fn terms(&self, targets: &[&str]) -> Vec<String> {
        let terms = |bonus: &Value| {
            let is_proficiency = items(&bonus["bonusTypes"]).contains(&1.into());
            let names = ability_of(bonus).into_iter().chain(is_proficiency.then_some("prof"));
            names.map(String::from).chain(whole(&bonus["value"]).map(|value| value.to_string()))
        };
        targets.iter().flat_map(|target| self.each("bonus", target)).flat_map(terms).collect()
    }

    /// The best that any of these has.
    pub fn training(&self, targets: &[&str]) -> Training {
        let kinds = [
            ("expertise", Training::Expert),
            ("proficiency", Training::Proficient),
            ("half-proficiency-round-up", Training::HalfRoundedUp),
            ("half-proficiency", Training::Half),
        ];
        let best =
            kinds.into_iter().find(|(kind, _)| targets.iter().any(|target| self.has(kind, target)));
        best.map_or(Training::None, |(_, training)| training)
    }

    /// `id` is the skill's, the ability's or the item's, for an edit that is about one.
    pub fn edited(&self, edit: Edit, id: Option<i64>) -> Option<i64> {
        let is_such = |value: &&Value| {
            whole(&value["typeId"]) == Some(edit as i64)
                && id.is_none_or(|id| {
                    value["valueId"] == id
                        || text(&value["valueId"]).is_some_and(|own| own.parse() == Ok(id))
                })
        };
        items(&self.file["characterValues"])
            .iter()
            .filter(is_such)
            .find_map(|edit| whole(&edit["value"]).or(edit["value"].as_bool().map(i64::from)))
    }

    pub fn edited_training(&self, edit: Edit, id: Option<i64>) -> Option<Training> {
        let levels = [Training::None, Training::Half, Training::Proficient, Training::Expert];
        levels.get(usize::try_from(self.edited(edit, id)? - 1).ok()?).copied()
    }

    pub fn added_by_hand(&self, edits: [Edit; 2], id: Option<i64>) -> i64 {
        edits.into_iter().filter_map(|edit| self.edited(edit, id)).sum()
    }
}
