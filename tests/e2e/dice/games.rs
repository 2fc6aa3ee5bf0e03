//! Follow-ups, and a server's own games.

use std::fs;

use serde_json::json;

use crate::standin::{ANA, Answer, BORIN, GM, Person, World};
use crate::support::pasting::house_game;
use crate::support::terminal::Terminal;

async fn add(world: &World, person: Person, source: &str) -> Answer {
    let file = world.discord.attach("game.toml", source);
    world.slash(person, "game add", json!({ "file": file })).await
}

#[tokio::test]
async fn a_follow_up_is_the_rollers_once_and_keeps_the_dice_that_stay() {
    let mut world = World::start().await;
    // Two dice always succeed and one never does, until it is rethrown as a d6.
    let rigged = house_game().replace(r#"dice = "{n}d6""#, r#"dice = "(2d(6,6), d1)""#);
    add(&world, GM, &rigged).await.assert_says("Added House rules");
    let rolled = world.slash(ANA, "roll", json!({ "dice": "house3 vs 3" })).await;
    const PUSH: &str = "Push · helps 16.7%";
    assert_eq!(rolled.assert_says("= 2 successes · failure").buttons(), [PUSH, "Again"]);
    let stale = world.press(ANA, &rolled, "Again").await;

    world.restart().await;
    world.press(BORIN, &rolled, PUSH).await.assert_refused("only for the person");
    let pushed = world.press(ANA, &rolled, PUSH).await;
    pushed.assert_says("Ana · Push").assert_says("([6, 6], [1]) → Push [");
    assert!(
        pushed.markdown().contains("~~1~~")
            && pushed.buttons().is_empty()
            && pushed.picture().is_some()
    );
    world.press(ANA, &rolled, PUSH).await.assert_refused("works once");

    for dice in ["house2", "house3 vs 3 push"] {
        assert_eq!(world.slash(ANA, "roll", json!({ "dice": dice })).await.buttons(), ["Again"]);
    }
    let sorted =
        world.slash(ANA, "roll", json!({ "dice": "house3 vs 3; d1+8", "sort": true })).await;
    assert_eq!(sorted.buttons()[0], "Push #2 · helps 16.7%");
    add(&world, GM, &rigged.replace("2d(6,6)", "3d(6,6)")).await.assert_says("Replaced");
    world.press(ANA, &stale, PUSH).await.assert_refused("has been changed");
}

#[tokio::test]
async fn a_server_copies_a_game_and_has_its_house_rule() {
    let world = World::start().await;
    let source = world.slash(ANA, "game source", json!({ "game": "apocalypse" })).await;
    let source = String::from_utf8(source.file("pbta.toml").unwrap().to_vec()).unwrap();
    let kind = source
        .replace(r#""pbta""#, r#""kind""#)
        .replace("total >= 7", "total >= 6")
        .replace("miss =", r#""*@everyone*" ="#);
    add(&world, ANA, &kind).await.assert_refused("Only a GM");
    add(&world, GM, &kind).await.assert_says("/roll dice:kind+2");

    let odds = world.slash(ANA, "odds", json!({ "dice": "kind" })).await;
    odds.assert_says("weak hit: 55.6%").assert_says("*@everyone*: 27.8%");
    world.slash(ANA, "odds", json!({ "dice": "n=0..1, kind +n" })).await.assert_says("72.2%");
    world
        .slash(ANA.in_server(801), "roll", json!({ "dice": "kind" }))
        .await
        .assert_refused("not dice");
    let offered = world.autocomplete(ANA, "game show", "game", json!({ "game": "powered" })).await;
    assert_eq!(offered.choices().len(), 2);
    world
        .slash(ANA, "game list", json!({}))
        .await
        .assert_says("Added here\nkind")
        .assert_says("yz · Year Zero");

    world.slash(ANA, "macro save", json!({ "name": "kind", "dice": "kind+20" })).await;
    world.slash(ANA, "roll", json!({ "dice": "kind" })).await.assert_says("] + 20 = ");
    assert!(
        world.slash(GM, "game remove", json!({ "game": "kind" })).await.file("kind.toml").is_some()
    );
    world.slash(BORIN, "roll", json!({ "dice": "kind" })).await.assert_refused("not dice");
}

#[test]
fn a_faulty_file_is_refused_with_its_line() {
    let terminal = Terminal::new();
    for (good, bad, cause) in [
        ("format = 1", "format = 2", "Line 1: This release reads only format 1"),
        (r#""house""#, r#""vtm""#, "Line 3: “vtm” is taken by Vampire"),
        (r#""house""#, r#""d20""#, "Line 3: “d20” is already dice"),
        (r#"["@{n}"]"#, r#"["@{n"]"#, "Line 4: This should look like"),
        ("help =", "halp =", "Line 7: unknown field `halp`"),
        (r#""@4""#, r#""@40""#, "Line 8: This example does not fit"),
        ("{n}d6", "{n}d6!>0", "Line 20: At “4d6!>0”. This would explode for ever"),
        ("{n}d6", "{n}d6 + d6/0", "divide by zero"),
        (
            r#"total = "count(dice"#,
            r#"total = "count(dise"#,
            "Line 21: At “dise”. Nothing is called dise",
        ),
        (r#"total = "count"#, r#"sum = "count"#, "Line 21: One of the rules must be called total"),
        ("rethrows.dice", "rethrows.dyce", "Line 31: No rule has this name"),
        ("(n - total)d6", "{n - total}d6", "Line 34: This must be known from what was typed"),
        ("(n - total)d6", "(dice, d6)kh2", "Line 34: Dice from another rule cannot join a pool"),
        ("[numbers]", &format!("#{}\n[numbers]", "x".repeat(16_000)), "16,000 bytes"),
    ] {
        fs::write(terminal.path("house.toml"), house_game().replace(good, bad)).unwrap();
        terminal.refuses("game add house.toml", cause);
    }
    fs::write(
        terminal.path("house.toml"),
        format!("\u{feff}{}", house_game().replace('\n', "\r\n")),
    )
    .unwrap();
    terminal.run("game add house.toml");
    let greedy = house_game()
        .replace(r#""house""#, r#""vt""#)
        .replace(r#""push"]"#, r#""push", "m{n}"]"#)
        .replace(r#"["@{n}"]"#, r#"["@"]"#);
    fs::write(terminal.path("vt.toml"), greedy.replace("@4", "@ m4").replace("@5", "@ m5"))
        .unwrap();
    terminal.run("game add vt.toml");
    assert!(
        terminal.run("roll vtm7").contains("Vampire")
            && terminal.run("roll vt m7").contains("House")
    );
    assert!(terminal.run("game source house").starts_with("format = 1\r\n"));
}

#[test]
fn every_built_in_game_can_be_copied_under_another_word() {
    let terminal = Terminal::new();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/games")).unwrap() {
        let source = fs::read_to_string(file.unwrap().path()).unwrap();
        let others = source
            .lines()
            .filter(|line| !line.starts_with("word =") && !line.starts_with("also ="));
        let copy: Vec<_> = [r#"word = "ours""#].into_iter().chain(others).collect();
        fs::write(terminal.path("ours.toml"), copy.join("\n")).unwrap();
        assert_eq!(terminal.json("game add ours.toml")["word"], "ours");
    }
}

#[test]
fn a_games_file_comes_back_with_no_raw_control_code() {
    let terminal = Terminal::new();
    let file = format!("# \u{9b}2J\n{}", house_game().replace("House rules", "House\u{9d}rules"));
    std::fs::write(terminal.path("house.toml"), file).unwrap();
    terminal.run("game add house.toml");
    for line in ["game source house", "game remove house"] {
        let source = terminal.run(line);
        assert!(source.contains("House\\u009drules") && !source.contains(['\u{9b}', '\u{9d}']));
    }
}
