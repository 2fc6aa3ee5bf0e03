//! A Foundry dnd5e actor, of any version. The totals that old ones store may be stale, so every
//! figure is worked out from the scores.

mod actor;
mod defences;
mod effects;
mod weapons;

use serde_json::Value;

use self::actor::{Actor, fields, formula};
use super::fifth_edition::{Caster, SKILLS, Training, pact_slots, proficiency_bonus, slots};
use super::file::{ABILITIES, Imported, number, text, whole};
use crate::party::character::CharacterError;

const SOURCE: &str = "Foundry";
const LEFT_OUT: &str = "It counts the file's numbers and active effects, so an enchantment, or a \
    feat that has only its name, is yours to add.";

pub fn read(file: &Value, system: &Value) -> Result<Imported, CharacterError> {
    let affected = effects::applied(file, system);
    let system = &affected["system"];
    let score = |ability: &str| whole(&system["abilities"][ability]["value"]);
    let sheet = Imported::new(SOURCE, LEFT_OUT, &file["name"], score)?;
    let mut actor = Actor { sheet, file, system, flags: &affected["flags"]["dnd5e"] };
    let levels = actor.items("class").filter_map(|class| whole(&fields(class)["levels"]));
    let details = &system["details"];
    let stated = [&details["level"], &details["level"]["value"], &details["cr"]];
    let level = levels.reduce(|all, levels| all + levels).or(stated.into_iter().find_map(whole));
    let level = level.ok_or_else(|| CharacterError::Lacks(SOURCE, "class or level".into()))?;
    let challenge = whole(&details["cr"]).filter(|_| actor.is_npc()).unwrap_or(0);
    actor.sheet.add_number("level", Some(level));
    actor.sheet.add_number("prof", Some(proficiency_bonus(level.max(challenge))));
    actor.sheet.add_number("hp", actor.hit_points(level));
    actor.sheet.add_number("ac", actor.armour_class());
    actor.add_checks();
    actor.add_slots();
    actor.add_weapons();
    Ok(actor.sheet)
}

impl Actor<'_> {
    fn add_checks(&mut self) {
        let system = self.system;
        let all = &system["bonuses"]["abilities"];
        let own = |ability: &str| &system["abilities"][ability]["bonuses"];
        let jack = self.items("feat").find(|feat| feat["name"] == "Jack of All Trades");
        let is_jack = jack.is_some() || self.has_flag("jackOfAllTrades");
        let is_athlete = self.has_flag("remarkableAthlete");
        let untrained = |ability: &str, is_jack: bool| match ability {
            "str" | "dex" | "con" if is_athlete => Training::HalfRoundedUp,
            _ if is_jack => Training::Half,
            _ => Training::None,
        };
        // By the rules of 2024, Jack of All Trades is for skills alone, and Alert is proficiency.
        let is_revised = |name: &str| {
            self.items("feat")
                .any(|feat| feat["name"] == name && fields(feat)["source"]["rules"] == "2024")
        };
        let init = &system["attributes"]["init"];
        let ability = text(&init["ability"]).unwrap_or("dex");
        let usual = untrained(ability, is_jack && !is_revised("Jack of All Trades"));
        let (readiness, alert) = match self.has_flag("initiativeAlert") {
            true if is_revised("Alert") => (Training::Proficient, Value::Null),
            true => (usual, 5.into()),
            false => (usual, Value::Null),
        };
        let bonuses =
            [&init["bonus"], &init["value"], &own(ability)["check"], &all["check"], &alert];
        self.add_check("init", ability, readiness, &bonuses);
        let least =
            if self.has_flag("diamondSoul") { Training::Proficient } else { Training::None };
        for ability in ABILITIES {
            let bonuses = [&own(ability)["save"], &all["save"]];
            let training = training(&system["abilities"][ability]["proficient"]).max(least);
            self.add_check(&format!("{ability}save"), ability, training, &bonuses);
        }
        for (key, name, usual) in SKILLS {
            let skill = &system["skills"][key];
            let ability = text(&skill["ability"]).unwrap_or(usual);
            let bonuses =
                [&skill["bonuses"]["check"], &own(ability)["check"], &all["check"], &all["skill"]];
            self.add_check(
                name,
                ability,
                training(&skill["value"]).max(untrained(ability, is_jack)),
                &bonuses,
            );
        }
    }

    fn add_check(&mut self, name: &str, ability: &str, training: Training, bonuses: &[&Value]) {
        let own = ["d20", ability, training.term()].map(String::from);
        let terms = own.into_iter().chain(bonuses.iter().filter_map(|bonus| formula(bonus)));
        self.sheet.add(name, self.sum(terms, ability));
    }

    fn add_slots(&mut self) {
        let system = self.system;
        let monster = [&system["details"]["spellLevel"], &system["attributes"]["spell"]["level"]];
        let monster = monster.into_iter().find_map(whole).filter(|_| self.is_npc());
        let monster = monster.map(|levels| Caster { levels, divisor: 1, rounds_up: false });
        let classes = self.items("class").filter_map(|class| self.caster(fields(class)));
        let casters = Vec::from_iter(classes.chain(monster));
        let stated = |level: usize| whole(&system["spells"][format!("spell{level}")]["override"]);
        let counts =
            (1..).zip(slots(&casters)).map(|(level, count)| stated(level).unwrap_or(count));
        self.sheet.add_slots(counts);
        let is_pact = |class: &&Value| {
            class["spellcasting"]["progression"] == "pact" || class["spellcasting"] == "pact"
        };
        let pact = self
            .items("class")
            .map(fields)
            .filter(is_pact)
            .filter_map(|class| whole(&class["levels"]));
        let stated = whole(&system["spells"]["pact"]["override"]);
        self.sheet.add_pact_slots(stated.unwrap_or(pact_slots(pact.sum())));
    }

    /// A class as a caster, which its subclass may make it. A warlock's slots are of another kind.
    fn caster(&self, class: &Value) -> Option<Caster> {
        let is_own = |subclass: &&Value| subclass["classIdentifier"] == class["identifier"];
        self.items("subclass").map(fields).filter(is_own).chain([class]).find_map(|item| {
            let casting = &item["spellcasting"];
            let (divisor, rounds_up) = match text(&casting["progression"]).or(text(casting))? {
                "full" => (1, false),
                "half" => (2, false),
                "artificer" => (2, true),
                "third" => (3, false),
                _ => return None,
            };
            Some(Caster { levels: whole(&class["levels"])?, divisor, rounds_up })
        })
    }
}

/// From how many times the proficiency bonus counts.
fn training(times: &Value) -> Training {
    match number(times).unwrap_or(0.0) {
        2.0.. => Training::Expert,
        1.0.. => Training::Proficient,
        0.5.. => Training::Half,
        _ => Training::None,
    }
}
