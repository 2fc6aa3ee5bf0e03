//! Slash commands as people paste them.

use serde_json::{Value, json};

use crate::standin::{Answer, GM, Person, World};

/// The manual's example of a game's file.
pub fn house_game() -> &'static str {
    let (_, block) =
        include_str!("../../../docs/game-files.md").split_once("```toml\n").expect("it has one");
    block.split("```").next().unwrap_or_default()
}

/// A character as Pathbuilder exports it, cut down.
pub const SHEET: &str = r#"{"build": {"name": "Borin", "level": 3, "proficiencies": {"perception": 4},
    "abilities": {"str": 18, "dex": 12, "con": 14, "int": 10, "wis": 12, "cha": 8}}}"#;

/// What any other attachment holds.
pub const FILE: &str = "weight,Summer,Winter\n3,Rope,Furs\n";

/// The command and options of a pasted line, as Discord's client would send them.
fn pasted(world: &World, line: &str) -> (String, Value) {
    let mut path = Vec::new();
    let mut given = Vec::<(&str, String)>::new();
    for word in line.trim_start_matches('/').split(' ') {
        match (word.split_once(':'), given.last_mut()) {
            (Some((name, value)), _) => given.push((name, value.to_owned())),
            (None, Some((_, value))) => value.extend([" ", word]),
            (None, None) => path.push(word),
        }
    }
    let named = |list: &Value, name: &str| {
        list.as_array().into_iter().flatten().find(|it| it["name"] == name).cloned().expect(name)
    };
    let registered = world.discord.state().commands.clone();
    let declared = path.iter().fold(registered, |list, name| named(&list, name)["options"].take());
    let typed = |(name, value): (&str, String)| match named(&declared, name)["type"].as_u64() {
        Some(11) if value.ends_with(".toml") => {
            (name.to_owned(), world.discord.attach(&value, house_game()))
        }
        Some(11) if value.ends_with(".json") => {
            (name.to_owned(), world.discord.attach(&value, SHEET))
        }
        Some(11) => (name.to_owned(), world.discord.attach(&value, FILE)),
        Some(3) => (name.to_owned(), json!(value)),
        _ => (name.to_owned(), value.parse().unwrap_or(json!(value))),
    };
    (path.join(" "), given.into_iter().map(typed).collect())
}

/// Runs a line as a GM of this server.
pub async fn run(world: &World, server: u64, line: &str) -> Answer {
    paste(world, GM.in_server(server), line).await
}

pub async fn paste(world: &World, person: Person, line: &str) -> Answer {
    let (path, options) = pasted(world, line);
    world.slash(person, &path, options).await
}
