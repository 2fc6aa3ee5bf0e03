//! What a release stored must open whole in every later one.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::standin::{ANA, Answer, BORIN, GM, Person, World};
use crate::support::pasting::{house_game, paste};
use crate::support::terminal::Terminal;
use crate::support::{database, fixtures};

const CY: Person = Person { id: 4, name: "Cy", ..ANA };
/// A server whose channel is in a campaign.
const ELSEWHERE: u64 = 9;
const GM_BY_ROLE: Person = Person { role: Some(77), ..BORIN };

/// Stores one of everything, and returns the messages whose buttons and forms are pressed later.
async fn play(world: &World) -> BTreeMap<&'static str, Answer> {
    let long: String = (1..=200).map(|row| format!("Trinket {row}\n")).collect();
    let long = world.discord.attach("trinkets.txt", long);
    let game = world.discord.attach("house.toml", house_game().replace("{n}d6", "{n}d1"));
    for (path, options) in [
        ("pm add", json!({ "table": "stones", "choice": "Opal", "chance": "x3" })),
        ("pm add", json!({ "table": "Loot", "choice": "[[stones]]", "chance": "1/3" })),
        ("pm add", json!({ "table": "Loot", "choice": "Épée [[2d6]]", "chance": "25%" })),
        ("pm settings", json!({ "table": "Loot", "default": "Dust" })),
        ("pm rename", json!({ "table": "stones", "name": "gems" })),
        ("pm add", json!({ "table": "mood", "choice": "Wary", "chance": "9+", "die": "2d6" })),
        ("pm settings", json!({ "table": "mood", "leftover": "reroll", "access": "open" })),
        ("pm add", json!({ "table": "cards", "choice": "Moon" })),
        ("pm settings", json!({ "table": "cards", "style": "deck" })),
        ("pm choose", json!({ "table": "cards" })),
        ("pm add", json!({ "table": "cards", "choice": "Sun" })),
        (
            "pm add",
            json!({ "table": "plot", "choice": "Traitor", "chance": "1.0", "access": "secret" }),
        ),
        ("pm settings", json!({ "table": "plot", "style": "drops" })),
        ("pm add", json!({ "table": "old", "choice": "Relic" })),
        ("pm delete", json!({ "table": "old" })),
        ("pm add", json!({ "table": "twist", "choice": "[[plot]]" })),
        ("pm add", json!({ "table": "twice", "choice": "Amber" })),
        ("pm delete", json!({ "table": "twice" })),
        ("pm import", json!({ "file": long })),
        ("game add", json!({ "file": game })),
        ("macro save", json!({ "name": "fireball", "dice": "8d6", "shared": true })),
    ] {
        world.slash(GM, path, options).await;
    }
    world.slash(ANA, "macro save", json!({ "name": "sword", "dice": "d20+7" })).await;
    world.slash(ANA, "pm add", json!({ "table": "twice", "choice": "Flint" })).await;
    world.slash(ANA.in_dm(), "pm add", json!({ "table": "mine", "choice": "Lute" })).await;

    for line in [
        "/character use name:Wren",
        "/character set name:dex dice:40",
        "/init start",
        "/init join dice:d1+dex hp:20",
        "/init add dice:d1 ogre hp:59",
        "/init note who:ogre text:prone rounds:1",
        "/hoard add items:120 gp, 3 shields",
        "/hoard give items:20 gp to:Wren",
        "/track name:san change:60/99",
        "/roll dice:3 d20",
        "/pm choose table:gems",
    ] {
        paste(world, CY, line).await;
    }

    for line in ["/campaign use name:Strahd", "/hoard add items:7 candles"] {
        paste(world, GM.in_server(ELSEWHERE), line).await;
    }

    let sure_book = json!({ "readings": "5", "chance": "1", "object": "shield", "private": true });
    let mut messages = BTreeMap::new();
    for (name, person, path, options) in [
        ("roll", ANA, "roll", json!({ "dice": "2d1+40", "private": true })),
        ("gm roll", ANA, "roll", json!({ "dice": "2d1+50", "gm": true })),
        ("book", ANA, "book read", sure_book),
        ("draw", ANA, "pm choose", json!({ "table": "gems", "private": true })),
        ("page", ANA, "pm show", json!({ "table": "trinkets" })),
        ("sealed", ANA, "pm choose", json!({ "table": "twist" })),
        ("which", GM, "pm undo", json!({ "table": "twice" })),
        ("game", ANA, "roll", json!({ "dice": "house2" })),
        ("order", CY, "init next", json!({})),
        ("haul", CY, "pm choose", json!({ "table": "gems", "count": 2 })),
        (
            "gamble",
            GM,
            "book read",
            json!({ "readings": "1", "stake": "3 shields", "chance": "1" }),
        ),
        ("check", GM, "ask", json!({ "dice": "d1+dex vs 15" })),
        ("forget", ANA, "forget", json!({})),
        ("form", GM, "pm edit", json!({ "table": "gems" })),
        ("settings", GM, "settings", json!({ "charts": "button", "gm_role": 77 })),
        ("graph", ANA, "roll", json!({ "dice": "fitd3" })),
    ] {
        messages.insert(name, world.slash(person, path, options).await);
    }
    // Its Show button is on the notice that follows it.
    messages.insert("gm roll", world.follow_up().await);
    messages
}

#[tokio::test]
#[ignore = "writes a fixture"]
async fn record_database() {
    let mut world = World::start().await;
    let messages = play(&world).await;
    // This saves luck's tallies.
    world.restart().await;
    fixtures::record("database", &world, messages);
}

#[tokio::test]
async fn every_format_opens_whole() {
    for format in
        ["database/3", "database/4", "database/5", "database/8", "database/9", "database/10"]
    {
        keeps_its_tables_history_macros_and_settings(fixtures::open(format).await.0).await;
    }
    for format in ["database/4", "database/5", "database/8", "database/9", "database/10"] {
        keeps_its_buttons_and_forms(fixtures::open(format).await).await;
    }
}

#[tokio::test]
async fn format_4_keeps_its_questions_and_unresolved_secrets() {
    let (world, messages) = fixtures::open("database/4").await;
    world.press(GM, &messages["sealed"], "Resolve (GM)").await.assert_says("Traitor");
    world.press(GM, &messages["which"], "The deleted one").await.assert_says("Amber");
    world.press(ANA, &messages["forget"], "Delete for good").await.assert_says("1 macro");
}

#[tokio::test]
async fn format_5_keeps_its_games_and_follow_ups() {
    let (world, messages) = fixtures::open("database/5").await;
    world.press(BORIN, &messages["game"], "Again").await.assert_says("House rules\n[1, 1]");
    world.press(ANA, &messages["game"], "Push · helps 30.6%").await.assert_says("[1, 1] → Push");
}

#[tokio::test]
async fn format_8_keeps_its_characters_fights_hoard_and_luck() {
    let (world, messages) = fixtures::open("database/8").await;
    paste(&world, CY, "/luck player:4").await.assert_says("3 rolls");
    paste(&world, CY, "/roll dice:d1+dex").await.assert_says("Wren").assert_says("= 41");
    world.press(CY, &messages["order"], "Next").await.assert_says("ogre is no longer prone");
    world.press(CY, &messages["order"], "Hit points").await.assert_says("59/59");
    world.press(ANA, &messages["haul"], "Trail").await.assert_says("2) Opal");
    world.press(ANA, &messages["haul"], "Take").await.assert_says("+2 × Opal");
    world.press(GM, &messages["gamble"], "Read on").await.assert_says("party now has 5 shields");
    paste(&world, ANA, "/hoard log").await.assert_says("Cy gave: party −20 gp · Wren +20 gp");
    paste(&world, ANA, "/hoard remove items:5 gp holder:Wren")
        .await
        .assert_refused("Wren's player");
    paste(&world, CY, "/hoard remove items:5 gp holder:Wren").await.assert_says("15 gp");
    let by_cy = "SELECT COUNT(*) FROM documents WHERE author = 4";
    assert_eq!(database::number(&world.folder, by_cy).await, 4, "a fight and three changes");
}

#[tokio::test]
async fn format_10_keeps_its_counters_checks_and_campaigns() {
    keeps_its_counters_checks_and_campaigns(fixtures::open("database/10").await).await;
}

pub async fn keeps_its_counters_checks_and_campaigns(
    (world, messages): (World, BTreeMap<String, Answer>),
) {
    paste(&world, CY, "/track").await.assert_says("60/99");
    world.press(CY, &messages["check"], "Roll").await.assert_says("Wren 41 ✓");
    paste(&world, CY, "/init show").await.assert_says("ogre");
    paste(&world, CY, "/hoard show holder:Wren").await.assert_says("20 gp");
    paste(&world, GM.in_server(ELSEWHERE), "/campaign list").await.assert_says("Strahd");
    paste(&world, GM.in_server(ELSEWHERE), "/hoard show").await.assert_says("7 candles");
}

pub async fn keeps_its_tables_history_macros_and_settings(world: World) {
    let on = async |person, path, table| world.slash(person, path, json!({ "table": table })).await;

    let loot = on(ANA, "pm show", "loot").await;
    loot.assert_says("[[gems]] · 33.3%")
        .assert_says("Épée [[2d6]] · 25%")
        .assert_says("Dust · 41.7%");
    on(ANA, "pm choose", "mood").await.assert_says("Wary").assert_says("2d6");
    on(ANA, "pm choose", "cards").await.assert_says("Sun");
    assert!(on(ANA, "pm choose", "cards").await.picture().is_none(), "Moon was already out");
    on(ANA, "pm show", "plot").await.assert_refused("no table");
    on(GM_BY_ROLE, "pm show", "plot").await.assert_says("Traitor").assert_says("drops");
    on(ANA, "pm show", "trinkets").await.assert_says("200 rows");
    on(ANA, "pm reset", "gems").await.assert_refused("locked");
    on(ANA, "pm reset", "mood").await.assert_says("Emptied");
    on(GM, "pm undo", "old").await.assert_says("Relic").assert_says("Gale");
    on(GM, "pm undo", "gems").await.assert_says("Restored stones");
    on(ANA.in_dm(), "pm choose", "mine").await.assert_says("Lute");

    let roll = world.slash(ANA, "roll", json!({ "dice": "sword" })).await;
    assert!(roll.assert_says("] + 7 = ").buttons().contains(&"Graph"));
    world.slash(BORIN, "odds", json!({ "dice": "fireball" })).await.assert_says("8d6");
}

pub async fn keeps_its_buttons_and_forms((world, messages): (World, BTreeMap<String, Answer>)) {
    for (person, message, button, says) in [
        (ANA, "roll", "Reveal", "= 42"),
        (ANA, "roll", "Again", "= 42"),
        (GM_BY_ROLE, "gm roll", "Show", "= 52"),
        (ANA, "book", "Reveal", "6 shields"),
        (ANA, "book", "Ledger", "ups&downs"),
        (ANA, "book", "Read again", "6 shields"),
        (ANA, "book", "Read on", "11 shields"),
        (ANA, "draw", "Reveal", "Opal"),
        (ANA, "draw", "Again", "Opal"),
        (ANA, "page", "Last", "Trinket 200"),
    ] {
        let answer = world.press(person, &messages[message], button).await;
        assert!(answer.assert_says(says).picture().is_some() || button != "Reveal");
    }
    assert!(world.press(BORIN, &messages["graph"], "Graph").await.picture().is_some());
    world.press(BORIN, &messages["gm roll"], "Show").await.assert_refused("only for");
    world.submit(GM, &messages["form"], "Ruby\nJet").await.assert_says("Ruby · 50%");
}

#[test]
fn export_1_imports_with_nothing_lost() {
    let terminal = Terminal::new();
    let file = fixtures::path("export/1.json");
    terminal.run(&format!("pm import '{}'", file.display()));
    let released: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    let now: Value = serde_json::from_str(&terminal.run("pm export '*'")).unwrap();
    assert_eq!(now["tables"], released["tables"]);
}
