//! What one member can send to stall the bot.

use serde_json::{Value, json};

use super::{ANA, Answer, GM, Person, World};

/// A GM, so that no quota spares the bot.
pub const MEMBER: Person = GM;
/// Someone in another server.
pub const NEIGHBOUR: Person = ANA.in_server(801);

/// A command and its options, among which a `file` is given as its text.
type Sent = (&'static str, Value);

pub struct Load {
    pub name: &'static str,
    /// What was sent before the bot's latest start.
    stored: Vec<Sent>,
    command: &'static str,
    options: Value,
    /// How many are sent at once.
    pub times: usize,
}

fn file(tables: impl IntoIterator<Item = Value>) -> String {
    json!({ "oddtome": 1, "tables": Vec::from_iter(tables) }).to_string()
}

fn table(name: &str, chance: &str, texts: impl IntoIterator<Item = String>) -> Value {
    let rows: Vec<_> =
        texts.into_iter().map(|text| json!({ "text": text, "chance": chance })).collect();
    json!({ "name": name, "rows": rows })
}

fn with(mut table: Value, setting: &str, value: &str) -> Value {
    table[setting] = json!(value);
    table
}

fn sum(terms: usize, first: usize) -> String {
    format!("{first}{}", "+1".repeat(terms - 1))
}

/// A table whose one row draws from each of so many others.
fn root(tables: usize) -> Value {
    table("root", "100%", [(0..tables).map(|at| format!("[[t{at}]] ")).collect()])
}

/// 10,000 piles with the longest names, which take 6 MB.
fn largest_hoard(shrink: usize) -> Vec<Sent> {
    let kinds: Vec<_> = (0..2_000 / shrink).map(|at| format!("{} {at}", "🎲".repeat(70))).collect();
    let adds = (0..5).flat_map(|holder| kinds.chunks(50).map(move |kinds| (holder, kinds)));
    let add = |(holder, kinds): (_, &[String])| {
        ("hoard add", json!({ "items": kinds.join(", "), "holder": format!("mule {holder}") }))
    };
    adds.map(add).collect()
}

/// 100 creatures with 8 conditions each, all with the longest names.
fn largest_fight() -> Vec<Sent> {
    let name = "🎲".repeat(36);
    let everyone = Vec::from_iter((1..=100).map(|at| format!("{name} {at}"))).join(",");
    let add = ("init add", json!({ "dice": format!("20#d20 # {name}") }));
    let note = |at| ("init note", json!({ "who": everyone, "text": format!("{name} {at}") }));
    [("init start", json!({}))].into_iter().chain(vec![add; 5]).chain((0..8).map(note)).collect()
}

/// `shrink` divides the sizes that would make a debug build crawl.
pub fn all(shrink: usize) -> Vec<Load> {
    let rolled = |at, die: &str| with(table(&format!("t{at}"), "1-9", ["Row".into()]), "die", die);
    let import = |name, tables| Load {
        name,
        stored: vec![],
        command: "pm import",
        options: json!({ "file": tables }),
        times: 1,
    };
    let draws = |name, files: Vec<String>, count: u32, times| Load {
        name,
        stored: files.into_iter().map(|file| ("pm import", json!({ "file": file }))).collect(),
        command: "pm choose",
        options: json!({ "table": "root", "count": count }),
        times,
    };
    let bracket = |row| format!("[[{} q{} z]]", sum(400, row), " x".repeat(95));
    let sums = |row| (0..4).map(|at| format!("[[{}]] ", sum(490, 4 * row + at))).collect();
    let long =
        |at| file([table(&format!("t{at}"), "x1", (0..10_000).map(|row| format!("Row {row}")))]);
    vec![
        import("500 tables with die 6d9kh3", file((0..500).map(|at| rolled(at, "6d9kh3")))),
        import(
            "100 tables, each its own die",
            file((0..100 / shrink).map(|at| rolled(at, &format!("6d9kh3+{at}")))),
        ),
        import(
            "500 rows of long brackets",
            file([table("root", "x1", (0..500 / shrink).map(bracket))]),
        ),
        draws(
            "20 linked d1000000 tables",
            (0..20).map(|at| file([rolled(at, "d1000000")])).chain([file([root(20)])]).collect(),
            1,
            3,
        ),
        draws(
            "60 drops of long sums",
            vec![file([with(table("root", "100%", (0..60 / shrink).map(sums)), "style", "drops")])],
            100,
            4,
        ),
        Load {
            name: "40 of d1000000/d1000000",
            stored: vec![],
            command: "roll",
            options: json!({ "dice": "d1000000/d1000000" }),
            times: 40 / shrink,
        },
        draws(
            "120 linked tables of 10,000 rows",
            (0..120 / shrink).map(long).chain([file([root(120 / shrink)])]).collect(),
            1,
            6,
        ),
        Load {
            name: "8 adds to the largest hoard",
            stored: largest_hoard(shrink),
            command: "hoard add",
            options: json!({ "items": format!("{} 0", "🎲".repeat(70)), "holder": "mule 0" }),
            times: 8,
        },
        Load {
            name: "8 turns of the largest fight",
            stored: largest_fight(),
            command: "init next",
            options: json!({}),
            times: 8,
        },
        Load {
            options: json!({ "table": "root", "count": 100, "private": true }),
            ..draws(
                "100 private draws of 2,500 emoji",
                vec![file([table("root", "100%", ["🎲".repeat(2_500)])])],
                100,
                8,
            )
        },
    ]
}

impl Load {
    pub async fn prepare(&self) -> World {
        let mut world = World::start().await;
        for (command, options) in &self.stored {
            let answer = world.slash(MEMBER, command, with_file(&world, options)).await;
            assert!(!answer.is_error(), "{}: {}", self.name, answer.text());
        }
        world.restart().await;
        world
    }

    /// The answers that were not "busy", each of which must be a result.
    pub async fn send(&self, world: &World) -> Vec<Answer> {
        let options = with_file(world, &self.options);
        let sent = (0..self.times).map(|_| world.slash(MEMBER, self.command, options.clone()));
        let mut answers = futures_util::future::join_all(sent).await;
        answers.retain(|answer| !answer.text().contains("still busy"));
        for answer in &answers {
            let is_drawn =
                answer.picture().is_some() || !["roll", "pm choose"].contains(&self.command);
            assert!(!answer.is_error() && is_drawn, "{}: {}", self.name, answer.text());
        }
        answers
    }
}

fn with_file(world: &World, options: &Value) -> Value {
    let mut sent = options.clone();
    if let Some(text) = options["file"].as_str() {
        sent["file"] = world.discord.attach("tables.json", text);
    }
    sent
}

/// A roll, an autocomplete and a new row, all of which must work.
pub async fn neighbour_plays(world: &World) -> [Answer; 3] {
    let roll = world.slash(NEIGHBOUR, "roll", json!({ "dice": "d20" })).await;
    let add = world.slash(NEIGHBOUR, "pm add", json!({ "table": "loot", "choice": "Rope" })).await;
    let typing = world.autocomplete(NEIGHBOUR, "pm choose", "table", json!({ "table": "l" })).await;
    assert!(roll.picture().is_some() && add.picture().is_some() && typing.choices().len() == 1);
    [roll, typing, add]
}
