//! Active effects, applied to a copy of the actor so that nothing else need know of them.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::actor::{fields, formula, is_attuned};
use crate::import::character::file::{items, number, text};

/// The ways to change a field, in the order of the numbers that older versions give them.
const MODES: [&str; 6] = ["custom", "multiply", "add", "downgrade", "upgrade", "override"];
/// No field that is read lies deeper.
const MAX_DEPTH: usize = 6;

/// The actor's `system` and `flags`, as its effects leave them.
pub fn applied(file: &Value, system: &Value) -> Value {
    let mut actor = json!({ "system": system, "flags": file["flags"] });
    let lists = active(file).flat_map(|effect| [&effect["changes"], &effect["system"]["changes"]]);
    for change in lists.flat_map(items) {
        let numbered = change["mode"].as_u64().and_then(|mode| MODES.get(mode as usize).copied());
        let mode = text(&change["type"]).or(numbered).unwrap_or_default();
        let key = text(&change["key"]).unwrap_or_default().replacen("data.", "system.", 1);
        let is_derived = key.ends_with(".hp.max") && system["attributes"]["hp"]["max"].is_null();
        let key = if is_derived { key.replace(".max", ".bonuses.overall") } else { key };
        if let Some(field) = field(&mut actor, &key) {
            apply(field, mode, &change["value"]);
        }
    }
    actor
}

fn active(file: &Value) -> impl Iterator<Item = &Value> {
    fn name(effect: &Value) -> Option<&str> {
        text(&effect["name"]).or(text(&effect["label"]))
    }
    let own = items(&file["effects"]);
    // Older versions copy an item's effects to the actor.
    let copied = HashSet::<_>::from_iter(own.iter().filter_map(name));
    let is_passed_on = move |effect: &&Value| {
        effect["transfer"] == true && name(effect).is_none_or(|name| !copied.contains(name))
    };
    let is_in_use = |item: &&Value| fields(item)["equipped"] != false && is_attuned(fields(item));
    let of_items =
        items(&file["items"]).iter().filter(is_in_use).flat_map(|item| items(&item["effects"]));
    own.iter().chain(of_items.filter(is_passed_on)).filter(|effect| effect["disabled"] != true)
}

fn field<'a>(actor: &'a mut Value, key: &str) -> Option<&'a mut Value> {
    let step = |value: &'a mut Value, name| {
        (value.is_object() || value.is_null()).then(|| &mut value[name])
    };
    key.splitn(MAX_DEPTH, '.').try_fold(actor, step)
}

fn apply(field: &mut Value, mode: &str, value: &Value) {
    *field = match (mode, number(field), number(value)) {
        ("override", ..) => value.clone(),
        ("add", Some(old), Some(more)) => json!(old + more),
        ("multiply", Some(old), Some(factor)) => json!(old * factor),
        ("upgrade", old, Some(least)) => json!(old.unwrap_or(least).max(least)),
        ("downgrade", old, Some(most)) => json!(old.unwrap_or(most).min(most)),
        ("add", ..) if field.is_array() => items(field).iter().chain([value]).cloned().collect(),
        ("add" | "custom", ..) => match (formula(field), formula(value)) {
            (Some(old), Some(more)) if old.len() < 200 => {
                json!(format!("{old}+{}", more.trim_start_matches([' ', '+'])))
            }
            (Some(_), _) => return,
            (None, _) => value.clone(),
        },
        _ => return,
    };
}
