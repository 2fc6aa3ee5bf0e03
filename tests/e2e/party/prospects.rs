//! `/init odds`.

use serde_json::Value;

use crate::standin::{ANA, BORIN, GM, World};
use crate::support::pasting::paste;
use crate::support::terminal::Terminal;

fn fight(hero: &[(&str, &str)], creatures: &[&str]) -> Terminal {
    let terminal = Terminal::new();
    terminal.run("character use Hero");
    for (name, dice) in hero {
        terminal.run(&format!("character set {name} '{dice}'"));
    }
    terminal.run("init start");
    terminal.run("init join 10");
    creatures.iter().for_each(|creature| _ = terminal.run(&format!("init add {creature}")));
    terminal
}

#[track_caller]
fn assert_near(found: &Value, expected: &Value, within: f64) {
    let gap = found.as_f64().expect("a number") - expected.as_f64().expect("a number");
    assert!(gap.abs() < within, "{found} is not {expected}");
}

#[test]
fn one_against_one_is_the_exact_duel_from_where_it_stands() {
    let hero = [
        ("hp", "20"),
        ("ac", "16"),
        ("dagger", "attack(d20+5, d4)"),
        ("sword", "attack(d20+5, d8+3)"),
    ];
    let terminal = fight(&hero, &["'5 orc' --hp 15 --ac 13 --attack 'd20+5, d12+3'"]);
    let strikes = "orc-=attack(d20+5 vs 13, d8+3)";
    let is_struck = "hero-=attack(d20+5 vs 16, d12+3)";
    let duel = |orc, first, second| {
        format!("hero=20, orc={orc}, repeat({first} then {second}) until orc<=0 or hero<=0")
    };
    let exact = terminal.json(&format!("odds '{0}, hero>0; {0}'", duel(15, strikes, is_struck)));
    let odds = terminal.json("init odds --seed duel");
    for tactic in ["random", "weakest", "toughest"] {
        assert_near(&odds["tactics"][tactic]["win"], &exact["pass_chance"], 0.01);
        assert_near(&odds["tactics"][tactic]["rounds"], &exact["rolls"][1]["mean"], 0.03);
    }

    for line in ["init next", "init hp orc -6", "init next"] {
        terminal.run(line);
    }
    let exact = terminal.json(&format!("odds '{}, hero>0'", duel(9, is_struck, strikes)));
    let odds = terminal.json("init odds --seed duel");
    assert_near(&odds["tactics"]["random"]["win"], &exact["pass_chance"], 0.01);
}

#[tokio::test]
async fn only_the_gm_is_told_and_whoever_lacks_a_number_is_named() {
    let world = World::start().await;
    paste(&world, GM, "/init start").await;
    paste(&world, GM, "/init add dice:20 lich hp:9 ac:30 attack:d20+99, 4").await;
    paste(&world, GM, "/init odds").await.assert_refused("No one of the party");
    for (player, name) in [(ANA, "Elara"), (BORIN, "Borin")] {
        paste(&world, player, &format!("/character use name:{name}")).await;
        paste(&world, player, "/character set name:hp dice:5").await;
        paste(&world, player, "/init join dice:3").await;
    }
    paste(&world, ANA, "/character set name:ac dice:10").await;
    paste(&world, ANA, "/init odds").await.assert_refused("or a GM");
    let odds = paste(&world, GM, "/init odds").await;
    odds.assert_says("strike the weakest: under 1% to win · 1 down")
        .assert_says("with no ac: Borin")
        .assert_says("With no attack: Elara, Borin")
        .assert_says("Spells, healing and conditions are left out");
    assert!(odds.is_private && odds.picture().is_some());
}
