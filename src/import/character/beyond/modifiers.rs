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
    Skill = 23,
    SkillBonus = 24,
    SkillMagic = 25,
    SkillTraining = 26,
    SaveBonus = 39,
    SaveMagic = 40,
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
    let raises_score = text(&modifier["subType"]).is_some_and(|target| target.ends_with("-score"));
    raises_score || text(&modifier["restriction"]).is_none()
}

/// The ability whose modifier it adds.
pub fn ability_of(modifier: &Value) -> Option<&'static str> {
    ABILITIES.get(usize::try_from(whole(&modifier["statId"])? - 1).ok()?).copied()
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

    /// `id` is the skill's or the ability's, for an edit that is about one.
    pub fn edited(&self, edit: Edit, id: Option<i64>) -> Option<i64> {
        let is_such = |value: &&Value| {
            value["typeId"] == edit as i64
                && id.is_none_or(|id| whole(&value["valueId"]) == Some(id))
        };
        items(&self.file["characterValues"])
            .iter()
            .filter(is_such)
            .find_map(|value| whole(&value["value"]))
    }

    pub fn added_by_hand(&self, edits: [Edit; 2], id: Option<i64>) -> i64 {
        edits.into_iter().filter_map(|edit| self.edited(edit, id)).sum()
    }
}
