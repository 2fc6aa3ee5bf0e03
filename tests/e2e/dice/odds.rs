use serde_json::{Value, json};

use crate::standin::{ANA, BORIN, World};
use crate::support::pasting::paste;
use crate::support::terminal::Terminal;

#[track_caller]
fn assert_near(found: &Value, expected: f64, within: f64) {
    assert!(
        found.as_f64().is_some_and(|it| (it - expected).abs() < within),
        "{found} is not {expected}"
    );
}

#[tokio::test]
async fn odds_describe_a_roll_a_check_a_game_and_a_contest() {
    let world = World::start().await;
    for (options, words) in [
        (
            json!({ "dice": "4d6kh3" }),
            "Mean 12.24 · spread (standard deviation) 2.85 · range 3 to 18",
        ),
        (json!({ "dice": "d20+5 vs 15" }), "Chance to pass: 55%"),
        (json!({ "dice": "3d6!" }), "range 3 and up"),
        (json!({ "dice": "coc 45" }), "fumble: 5%"),
        (json!({ "dice": "2d6", "versus": "d12" }), "2d6 wins 50%, ties 8.33%, loses 41.7%"),
        (json!({ "dice": "d20; d6", "versus": "d8" }), "odds of the first"),
    ] {
        let answer = world.slash(ANA, "odds", options).await;
        assert!(answer.assert_says(words).picture().is_some() && !answer.is_private);
    }
    let mistaken = world.slash(ANA, "odds", json!({ "dice": "2d6", "versus": "d12+" })).await;
    world
        .press(ANA, mistaken.assert_refused("should come here"), "d12")
        .await
        .assert_says("2d6 wins 50%");
}

#[tokio::test]
async fn sampled_odds_are_deferred_and_labelled() {
    let world = World::start().await;
    // Many modifiers keep the sample, and so this test, short.
    let dice = format!("9d1000000{}", "mi1".repeat(50));
    let answer = world.slash(ANA, "odds", json!({ "dice": dice })).await;
    answer.assert_says("Mean about ").assert_says("Not exact: counted from ");
    assert!(answer.was_deferred && !answer.is_private && answer.picture().is_some());
}

#[test]
fn json_has_the_distribution_exact_or_sampled() {
    let terminal = Terminal::new();
    let exact = terminal.json("odds d2+1 --versus d4");
    assert_eq!((&exact["exact"], &exact["mean"]), (&json!(true), &json!(2.5)));
    assert_eq!(exact["distribution"], json!([[2, 0.5], [3, 0.5]]));
    assert_near(&exact["win"], 3.0 / 8.0, 1e-12);
    assert_near(&terminal.json("odds fitd3")["outcomes"]["critical"], 16.0 / 216.0, 1e-12);

    let sampled = terminal.json("odds fitd3 --sample 20000 --seed a");
    assert_eq!((&sampled["exact"], &sampled["samples"]), (&json!(false), &json!(20_000)));
    assert_near(&sampled["outcomes"]["critical"], 16.0 / 216.0, 0.008);
    assert_eq!(sampled, terminal.json("odds fitd3 --sample 20000 --seed a"));
}

#[tokio::test]
async fn several_rolls_share_a_graph_whose_buttons_anyone_can_press() {
    let world = World::start().await;
    paste(&world, ANA, "/macro save name:stat dice:4d6kh3").await;
    let odds = paste(&world, ANA, "/odds dice:stat; 3d6 # =classic; d20 vs 11").await;
    odds.assert_says("mean 12.24 · spread 2.85 · range 3 to 18").assert_says("passes 50%");

    let switched = world.press(BORIN, &odds, "At least").await;
    assert!(switched.assert_says("mean 12.24").picture() != odds.picture());
    let data = world.press(BORIN, &switched, "Data").await;
    let csv = String::from_utf8(data.file("odds.csv").unwrap().to_vec()).unwrap();
    assert!(
        data.is_private && csv.starts_with("total,4d6kh3,'=classic,d20 vs 11\n1,1.0,1.0,"),
        "{csv}"
    );
    assert!(csv.ends_with("\n20,0.0,0.0,0.05\n"), "{csv}");
    world.press(ANA, &switched, "Exactly").await.assert_says("Odds of 3 rolls");

    paste(&world, ANA, &format!("/odds dice:{}", "d6;".repeat(9))).await.assert_refused("8 rolls");
    paste(&world, ANA, "/odds dice:n=1..3, (n)d6; n=1..4, (n)d4")
        .await
        .assert_refused("same numbers");
}

#[test]
fn json_and_csv_have_each_of_several_rolls() {
    let terminal = Terminal::new();
    let odds = terminal.json("odds 'd2; 2 attack(d20, 1); d4 vs 2' --view at-most --csv odds.csv");
    assert_eq!((&odds["mean"], &odds["rolls"][0]["mean"]), (&json!(1.5), &json!(1.5)));
    assert_near(&odds["rolls"][1]["mean"], 2.0, 1e-12);
    assert_near(&odds["rolls"][2]["pass_chance"], 0.75, 1e-12);
    let csv = std::fs::read_to_string(terminal.path("odds.csv")).unwrap();
    assert_eq!(csv.lines().nth(1), Some("1,0.5,0.0,0.25"));

    let sweeps = terminal.json("odds 'n=1..2, (n)d2; d4; n=1..2, n*3'");
    assert_eq!(sweeps["rolls"][1]["sweep"][1]["mean"], 2.5);
    assert_eq!(sweeps["rolls"][2]["sweep"][1]["mean"], 6.0);
}

#[test]
fn a_loop_is_rolled_in_a_macro_and_a_row_and_refused_if_it_never_ends() {
    let terminal = Terminal::new();
    terminal.run("macro save grind 'hp=3, repeat(hp-=d1) until hp<=0'");
    assert!(terminal.run("roll grind").contains("3. [1] · hp 1→0\nhp ≤ 0 in round 3 · rounds = 3"));
    terminal.run("pm add loot '[[repeat(n+=2d1) until n>5, n]] gems'");
    assert!(terminal.run("pm choose loot").contains("6 gems"));
    terminal.refuses("odds 'repeat(r=d6) until r=7'", "never end");
    terminal.refuses("roll 'repeat(r=d6) until r=7'", "did not end");
}
