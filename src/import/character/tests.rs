use serde_json::{Value, json};

use super::*;
use crate::dice::MacroName;

fn scores(each: impl Fn(i64) -> Value) -> Value {
    ["str", "dex", "con", "int", "wis", "cha"]
        .into_iter()
        .zip([9, 17, 12, 10, 14, 7])
        .map(|(name, score)| (name, each(score)))
        .collect()
}

#[track_caller]
fn assert_has(file: &Value, entries: &[(&str, &str)]) -> Imported {
    let imported = import(&file.to_string()).unwrap();
    for (name, dice) in entries {
        assert_eq!(imported.character.dice(name), Some(*dice), "{name}");
    }
    imported
}

fn pathbuilder() -> Value {
    json!({ "build": {
        "name": "Wren", "level": 5, "abilities": scores(Value::from),
        "attributes": { "ancestryhp": 8, "classhp": 8, "bonushpPerLevel": 1 },
        "proficiencies": { "perception": 4, "reflex": 4, "stealth": 2, "athletics": 0, "simple": 2 },
        "mods": { "Stealth": { "Item Bonus": 1 }, "Initiative": { "Circumstance Bonus": 2 } },
        "acTotal": { "acTotal": 21 }, "lores": [["River", 2]],
        "spellCasters": [{ "perDay": [5, 3, 2] }, { "perDay": [0, 1] }],
        "weapons": [
            { "name": "Rapier", "die": "d6", "str": "greaterStriking", "prof": "simple", "pot": 3, "attack": 13, "damageBonus": 2, "extraDamage": ["1d6 Fire"] },
            { "name": "Club", "die": "d6", "prof": "simple", "pot": 1 },
            { "name": "Net" },
        ],
    }})
}

#[test]
fn pathbuilder_adds_level_only_where_trained() {
    let imported = assert_has(
        &pathbuilder(),
        &[
            ("str", "-1"),
            ("cha", "-2"),
            ("level", "5"),
            ("prof", "7"),
            ("hp", "58"),
            ("ac", "21"),
            ("slots1", "3"),
            ("slots2", "2"),
            ("athletics", "pf2 str"),
            ("stealth", "pf2 dex+prof+1"),
            ("reflex", "pf2 dex+prof+2"),
            ("init", "pf2 wis+prof+4"),
            ("river lore", "pf2 int+prof"),
            ("rapier", "attack(d20+dex+prof+3, 3d6+1d6+2)"),
            ("club", "attack(d20+str+prof+1, max(1, 1d6+str))"),
        ],
    );
    assert!(
        imported.unknown.contains(&"Net".into())
            && imported.unknown.contains(&"whether Club uses Strength".into())
    );
}

#[test]
fn foundry_is_worked_out_from_scores_in_every_version() {
    let mut system = json!({
        "abilities": scores(|score| json!({ "value": score, "mod": 9, "proficient": i64::from(score == 17) })),
        "details": { "level": 2 }, "attributes": { "init": { "bonus": "@abilities.wis.mod" } },
        "skills": { "ath": { "value": 0.5 }, "ste": { "value": 2 }, "itm": { "value": 1, "ability": "str" }, "arc": { "bonuses": { "check": "@scale.die" } } },
        "bonuses": { "abilities": { "save": "+1d4" }, "rwak": { "attack": "2" } },
        "traits": { "weaponProf": { "value": ["sim", "rapier"] } },
    });
    let weapon = |name, fields| json!({ "type": "weapon", "name": name, "system": fields });
    let items = json!([
        { "type": "class", "data": { "levels": 3 } }, { "type": "class", "system": { "levels": 2 } },
        weapon("Bow +1", json!({ "actionType": "rwak", "proficient": false, "attackBonus": 1, "damage": { "parts": [["1d8 + @mod"]] } })),
        weapon("Club (off hand)", json!({ "weaponType": "simpleM", "damage": { "parts": [["1d4 + @mod"]] }, "critical": { "threshold": 19 } })),
        weapon("Rapier", json!({
            "type": { "value": "martialM", "baseItem": "rapier" }, "properties": ["fin"], "magicalBonus": 1,
            "damage": { "base": { "number": 1, "denomination": 8 } }, "activities": { "a": { "type": "attack" } },
        })),
    ]);
    for key in ["data", "system"] {
        let imported = assert_has(
            &json!({ "name": "Tam", key: system, "items": items }),
            &[
                ("dex", "3"),
                ("level", "5"),
                ("prof", "3"),
                ("init", "d20+dex+wis"),
                ("athletics", "d20+str+prof/2"),
                ("stealth", "d20+dex+2*prof"),
                ("intimidation", "d20+str+prof"),
                ("dexsave", "d20+dex+prof+1d4"),
                ("bow 1", "attack(d20+dex+3, 1d8+dex)"),
                ("club off hand", "attack(d20+str+prof, 1d4+str, 19)"),
                ("rapier", "attack(d20+dex+prof+1, 1d8+dex+1)"),
            ],
        );
        assert_eq!(imported.unknown, ["hp", "arcana"]);
    }
    system["abilities"]["wis"]["value"] = json!(1e300);
    assert!(
        import(&json!({ "system": system }).to_string())
            .unwrap_err()
            .to_string()
            .contains("score for wis")
    );
}

fn actor(kind: &str, attributes: Value, items: Value) -> Value {
    let abilities = scores(|score| json!({ "value": score }));
    let system = json!({ "abilities": abilities, "skills": { "ath": {} }, "details": { "cr": 2 }, "attributes": attributes });
    json!({ "name": "Tam", "type": kind, "system": system, "items": items })
}

#[test]
fn foundry_derives_what_it_does_not_store() {
    let effect = |key, value| json!([{ "transfer": true, "changes": [{ "key": key, "mode": 2, "value": value }] }]);
    let items = json!([
        { "type": "class", "system": {
            "levels": 3, "hd": { "denomination": "d8" }, "spellcasting": { "progression": "pact" },
            "advancement": [{ "type": "HitPoints", "value": { "1": "max", "2": "avg", "3": 4 } }],
        } },
        { "type": "feat", "name": "Jack of All Trades", "effects": effect("system.attributes.hp.bonuses.level", "2") },
        { "type": "equipment", "system": { "equipped": true, "type": { "value": "medium" }, "armor": { "value": 14, "dex": 2 } } },
        { "type": "equipment", "system": { "equipped": true, "attunement": "required" }, "effects": effect("system.attributes.ac.bonus", "+1") },
        { "type": "equipment", "system": { "equipped": true }, "effects": effect("system.attributes.ac.bonus", "@abilities.wis.mod") },
    ]);
    assert_has(
        &actor("character", json!({ "hp": { "max": null }, "ac": { "calc": "default" } }), items),
        &[("hp", "26"), ("ac", "18"), ("arcana", "d20+int+prof/2"), ("pactslots", "2")],
    );
}

#[test]
fn a_foundry_monster_is_ready_to_fight() {
    let d = |sides| json!({ "number": 2, "denomination": sides });
    let items = json!([{ "type": "weapon", "name": "Club", "system": {
        "type": { "value": "simpleM" }, "damage": { "base": d(8) }, "magicalBonus": 1, "attunement": "required",
        "activities": {
            "a": { "type": "attack", "sort": 200 },
            "z": { "type": "attack", "sort": 100, "damage": { "includeBase": false, "parts": [d(4)] } },
        },
    } }]);
    let attributes = json!({ "hp": { "max": 59 }, "ac": { "calc": "natural", "flat": 11 } });
    let club = "attack(d20+str+prof, 2d4)";
    assert_has(
        &actor("npc", attributes, items),
        &[("hp", "59"), ("ac", "11"), ("club", club), ("attack", club)],
    );
}

#[test]
fn foundry_effects_of_the_latest_shape_reach_scores_defences_and_rolls() {
    let change =
        |key, kind, value| json!({ "key": format!("system.{key}"), "type": kind, "value": value });
    let changes = [
        change("abilities.con.value", "upgrade", "19"),
        change("attributes.ac.calc", "override", "unarmoredMonk"),
        change("attributes.hp.max", "add", "@classes.monk.levels"),
        change("bonuses.abilities.save", "add", "+1d4"),
    ];
    let claw = |damage| json!({ "type": "weapon", "name": "Claw", "system": { "type": { "value": "natural" }, "damage": { "base": damage } } });
    let items = json!([
        { "type": "class", "name": "Monk", "effects": [{ "transfer": true, "system": { "changes": changes } }], "system": {
            "levels": 1, "hitDice": "d8", "advancement": [{ "type": "HitPoints", "value": { "1": "max" } }],
        } },
        claw(json!({ "denomination": 0, "bonus": "1" })),
        claw(json!({ "denomination": 4 })),
    ]);
    assert_has(
        &actor("character", json!({ "ac": { "calcs": ["unarmored"] } }), items),
        &[
            ("con", "4"),
            ("hp", "13"),
            ("ac", "15"),
            ("strsave", "d20+str+1d4"),
            ("claw", "attack(d20+dex+prof, 1)"),
            ("claw 2", "attack(d20+dex+prof, 1d4+dex)"),
        ],
    );
}

#[test]
fn beyond_is_worked_out_from_its_modifiers_in_every_wrapping() {
    let modifier =
        |kind, target, value: i64| json!({ "type": kind, "subType": target, "value": value });
    let class = |name, level, is_first, divisor| {
        json!({
            "level": level, "isStartingClass": is_first, "classFeatures": [{ "definition": { "id": level } }],
            "definition": { "name": name, "hitDice": 8, "canCastSpells": true, "spellRules": {
                "multiClassSpellSlotDivisor": divisor, "levelSpellSlots": [[], [1]],
            } },
        })
    };
    let item = |is_attuned, definition| json!({ "id": 1_700_089_525, "equipped": true, "isAttuned": is_attuned, "definition": definition });
    let sheet = json!({
            "name": "Orla", "baseHitPoints": 3, "preferences": { "hitPointType": 1 },
            "stats": Value::from_iter((1..).zip([9, 19, 12, 10, 14, 7]).map(|(id, value)| json!({ "id": id, "value": value }))),
            "classes": [class("Bard", 3, true, 1), class("Ranger", 2, false, 2), class("Warlock", 1, false, 1)],
            "modifiers": {
                "race": [modifier("bonus", "dexterity-score", 3), modifier("bonus", "hit-points-per-level", 1)],
                "class": [
                    modifier("half-proficiency", "ability-checks", 0), modifier("expertise", "stealth", 0),
                    modifier("proficiency", "martial-weapons", 0), modifier("bonus", "ranged-weapon-attacks", 2),
                    { "type": "proficiency", "subType": "strength-saving-throws", "availableToMulticlass": false, "componentId": 2 },
                    { "type": "bonus", "subType": "initiative", "value": 5, "restriction": "At night" },
                    { "type": "set", "subType": "strength-score", "value": 25, "restriction": "For 1 hour" },
    { "type": "bonus", "subType": "arcana", "statId": 5 },
                ],
                "item": [modifier("bonus", "saving-throws", 1)],
            },
            "inventory": [
                item(false, json!({ "armorTypeId": 2, "armorClass": 14 })),
                item(true, json!({ "canAttune": true, "grantedModifiers": [modifier("bonus", "saving-throws", 1)] })),
                item(false, json!({ "canAttune": true, "grantedModifiers": [modifier("set", "strength-score", 21)] })),
                item(false, json!({
                    "filterType": "Weapon", "name": "Longbow, +1", "attackType": 2, "categoryId": 2,
                    "damage": { "diceString": "1d8" }, "grantedModifiers": [modifier("bonus", "magic", 1)],
                })),
            ],
            "characterValues": [{ "typeId": 26, "valueId": "14", "value": 3 }, { "typeId": 3, "value": 1 }, { "typeId": 41, "valueId": 3, "value": 3 }, { "typeId": 10, "valueId": "1700089525", "value": 2 }],
        });
    for file in [json!({ "data": sheet }), json!({ "character": sheet }), sheet] {
        assert_has(
            &file,
            &[
                ("str", "-1"),
                ("dex", "5"),
                ("prof", "3"),
                ("hp", "45"),
                ("ac", "17"),
                ("init", "d20+dex"),
                ("strsave", "d20+str+1"),
                ("stealth", "d20+dex+2*prof"),
                ("arcana", "d20+int+prof/2+wis"),
                ("perception", "d20+wis+prof"),
                ("slots2", "3"),
                ("pactslots", "1"),
                ("longbow 1", "attack(d20+dex+prof+3, 1d8+dex+3)"),
                ("consave", "d20+con+prof+1"),
            ],
        );
    }
}

#[test]
fn any_other_file_is_refused_by_name() {
    for (text, name) in [
        (r#"{"results": []}"#, "Foundry table"),
        (r#"{"data": {"serverMessage": ""}}"#, "not public"),
        (r#"{"system": {"build": {}}}"#, "pf2e"),
        ("[1]", "some other kind"),
        ("name,dice", "not JSON"),
    ] {
        assert!(import(text).unwrap_err().to_string().contains(name), "{text}");
    }
}

#[test]
fn a_second_import_keeps_what_was_set_by_hand() {
    let mut file = pathbuilder();
    let name = |it| MacroName::new(it).unwrap();
    let mut old = assert_has(&file, &[]).character;
    old.set(&name("sneak"), "2d6");
    old.set(&name("init"), "d20+30");
    (file["build"]["level"], file["build"]["weapons"]) = (json!(6), json!([]));
    let mut new = assert_has(&file, &[]).character;
    assert_eq!(new.keep_from(old), ["init"]);
    assert_eq!(
        ["level", "sneak", "init", "club"].map(|it| new.dice(it)),
        [Some("6"), Some("2d6"), Some("d20+30"), None]
    );
}
