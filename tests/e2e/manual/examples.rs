//! Every example that `/help` or a refusal shows can be pasted and run, in both front ends.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use crate::standin::{Answer, GM, World};
use crate::support::pasting::{FILE, SHEET, house_game, run};
use crate::support::terminal::Terminal;

/// What the examples speak of.
const SETUP: &[&str] = &[
    "/pm add table:loot choice:[[gems]] chance:1/2",
    "/pm add table:gems choice:Jasper",
    "/pm add table:old loot choice:Rope",
    "/pm add table:cards choice:Ace",
    "/pm settings table:cards style:deck",
    "/pm choose table:cards",
    "/pm add table:spare choice:Rope",
    "/pm add table:roads choice:Wolves chance:1-5 die:d20",
    "/macro save name:sword dice:d20+7; 1d8+4",
    "/macro save name:pool dice:{1}d10!t8",
    "/game add file:house.toml",
    "/macro save name:maul dice:attack(d20+7, 2d6+4)",
];

/// What the examples of a character, a fight or the hoard speak of.
const PLAY: &[&str] = &[
    "/hoard add items:120 gp, 3 shields, rope",
    "/character use name:Borin",
    "/character set name:dex dice:4",
    "/character set name:init dice:d20+dex",
    "/character set name:ac dice:15",
    "/character set name:perception dice:d20+2",
    "/init start",
    "/init add dice:2#d20 goblin; d20 ogre hp:7 ac:12 attack:d20+4, d6",
];

/// What only this example needs, since another would then be refused.
fn last_before(example: &str) -> Option<&'static str> {
    example.contains("init odds").then_some("/init join dice:10 hp:9")
}

/// For each command one mistake that gets its own example, and then those that get a better one.
const MISTAKES: &[&str] = &[
    "/book read readings:many",
    "/book odds readings:many",
    "/book trials readings:many",
    "/roll dice:d0",
    "/odds dice:d6!7",
    "/macro save name:d6 dice:d6",
    "/macro delete name:axe",
    "/game show game:chess",
    "/game source game:chess",
    "/game add file:loot.csv",
    "/game remove game:vtm",
    "/pm add table:loot choice:Axe chance:often",
    "/pm choose table:loot count:0",
    "/pm show table:*",
    "/pm probability table:loot choice:Axe",
    "/pm change table:loot choice:#1",
    "/pm remove table:loot choice:#9",
    "/pm reset table:*",
    "/pm delete table:*",
    "/pm rename table:* name:a",
    "/pm undo table:*",
    "/pm settings table:loot die:dragon",
    "/pm shuffle table:*",
    "/pm edit table:*",
    "/pm import file:loot.csv column:Spring",
    "/pm export table:[[",
    "/help topic:dragons",
    "/character show name:Nobody",
    "/character set name:d6 dice:4",
    "/character import file:loot.csv",
    "/init hp who:ogre change:4",
    "/init start",
    "/hoard add items:0 gp",
    "/hoard remove items:sword",
    "/hoard split among:Ana, ana",
    "/book read readings:5 stake:3 shields start:2",
    "/roll dice:21#d6",
    "/roll dice:coc 0",
    "/roll dice:pool",
    "/pm add table:loot choice:Axe chance:1-5",
    "/pm show table:lot",
    "/pm show table:weather",
    "/pm choose table:cards",
    "/pm shuffle table:spare",
    "/pm rename table:spare name:gems",
    "/pm import file:loot.csv table:gems",
    "/pm import file:loot.csv table:roads existing:append",
    "/pm export table:* format:csv",
    "/pm settings table:spare style:drops",
];

/// Fills a server of its own. The one table that a plain import makes must not be there yet.
async fn prepare(world: &World, server: u64, example: &str) {
    for line in SETUP.iter().skip(usize::from(makes_loot(example))) {
        run(world, server, line).await;
    }
}

/// The fight that is to start must not be on yet.
fn play_before(example: &str) -> &'static [&'static str] {
    if example.contains("init start") { &PLAY[..6] } else { PLAY }
}

fn makes_loot(example: &str) -> bool {
    example.contains("pm import") && !example.contains("existing")
}

fn examples_in(answer: &Answer) -> Vec<String> {
    let markdown = answer.markdown();
    markdown
        .split('`')
        .skip(1)
        .step_by(2)
        .filter(|it| it.starts_with('/'))
        .map(Into::into)
        .collect()
}

#[tokio::test]
async fn every_example_runs_in_discord() {
    let world = World::start().await;
    prepare(&world, 1, "").await;
    for line in PLAY {
        run(&world, 1, line).await;
    }
    let mut examples = BTreeSet::from_iter(examples_in(&run(&world, 1, "/help").await));
    let topics = world.autocomplete(GM, "help", "topic", json!({ "topic": "" })).await;
    for (_, topic) in topics.choices() {
        examples.extend(examples_in(&run(&world, 1, &format!("/help topic:{topic}")).await));
    }
    for mistake in MISTAKES {
        let refusal = run(&world, 1, mistake).await;
        examples.insert(examples_in(refusal.assert_refused("For example: /")).remove(0));
    }

    assert!(examples.len() > 70, "only {} examples were found", examples.len());
    for (server, example) in (2..).zip(examples) {
        if example.starts_with("/pm") {
            prepare(&world, server, &example).await;
        }
        for line in
            play_before(&example).iter().copied().chain(last_before(&example)).filter(|_| {
                ["/init", "/character", "hoard", "stake"].iter().any(|it| example.contains(it))
            })
        {
            run(&world, server, line).await;
        }
        let answer = run(&world, server, &example).await.text();
        assert!(
            !answer.contains("For example: ") && !answer.contains("Sorry"),
            "{example}\n{answer}"
        );
    }
}

/// A line of Discord's in the terminal's spelling.
fn spelled(line: &str) -> String {
    const POSITIONAL: &[&str] = &[
        "game", "readings", "dice", "name", "table", "choice", "file", "who", "change", "items",
        "to", "among",
    ];
    let mut words = Vec::new();
    let mut is_open = false;
    for word in line.trim_start_matches('/').split(' ') {
        let Some((name, value)) = word.split_once(':') else {
            words.extend([" ", word].map(String::from));
            continue;
        };
        let is_flag = !POSITIONAL.contains(&name)
            || name == "table" && line.contains("import")
            || line.contains("character show");
        let flag = if is_flag { format!("--{name} ") } else { String::new() };
        words.push(format!("{} {flag}'{value}", if is_open { "'" } else { "" }));
        is_open = true;
    }
    words.concat() + if is_open { "'" } else { "" }
}

#[test]
fn every_example_runs_in_a_shell() {
    let prepared = |skipped, play: &[&str]| {
        let terminal = Terminal::new();
        fs::write(terminal.path("house.toml"), house_game()).unwrap();
        for line in SETUP.iter().skip(skipped).chain(play) {
            terminal.run(&format!("--guild 1 {}", spelled(line)));
        }
        terminal
    };
    let full = prepared(0, PLAY);
    let bare = prepared(1, play_before("init start"));
    fs::write(full.path("loot.csv"), FILE).unwrap();

    let mut text = full.run("help");
    for (topic, _) in
        text.clone().lines().filter_map(|it| it.split_once(": ")).filter(|it| !it.0.contains(' '))
    {
        text += &full.run(&format!("help {topic}"));
    }
    for mistake in MISTAKES {
        text += &full.refuses(&format!("--guild 1 {}", spelled(mistake)), "For example: oddtome ");
    }
    let lines = text.lines().map(|line| line.split(" · ").next().unwrap_or_default());
    let examples: BTreeSet<_> =
        lines.filter_map(|line| Some(line.split_once("oddtome ")?.1)).collect();

    assert!(examples.len() > 70, "only {} examples were found", examples.len());
    for example in examples {
        let terminal = Terminal::new();
        let start =
            if makes_loot(example) || example.starts_with("init start") { &bare } else { &full };
        start.run(&format!("copy {}", terminal.0.url()));
        fs::write(terminal.path("loot.csv"), FILE).unwrap();
        fs::write(terminal.path("house.toml"), house_game()).unwrap();
        fs::write(terminal.path("borin.json"), SHEET).unwrap();
        if let Some(line) = last_before(example) {
            terminal.run(&format!("--guild 1 {}", spelled(line)));
        }
        let input = if example.starts_with("character") { "echo dex = 2" } else { "cat loot.csv" };
        // No example that is pasted unread may delete anything for good.
        let consent = if example.starts_with("forget") { " --yes" } else { "" };
        assert!(!example.contains("--yes"));
        terminal.run_in_shell(&format!("{input} | oddtome --guild 1 {example}{consent}"));
    }
}
