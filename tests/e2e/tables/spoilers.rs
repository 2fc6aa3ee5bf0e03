//! What the channel learns from a draw, and what a player's link can make a GM post.

use serde_json::json;

use super::Player;
use crate::standin::{ANA, Answer, BORIN, GM, World};
use crate::support::database;

/// Looks at the text and the picture's alt text.
fn tells(answer: &Answer, words: &str) -> bool {
    answer.body.to_string().contains(words)
}

#[tokio::test]
async fn a_public_draws_graph_names_only_what_came_up_unless_the_table_is_open() {
    let world = World::start().await;
    let gm = Player(&world, GM);
    gm.with("add", "town", json!({ "choice": "Baker", "chance": "1", "die": "d3" })).await;
    gm.add("town", "The mayor, who is secretly a rat").await;
    gm.set("town", "default", "A plague").await;
    let private = gm.with("choose", "town", json!({ "roll": 1, "private": true })).await;
    assert!(tells(&private, "mayor"));
    let public = gm.with("choose", "town", json!({ "roll": 1 })).await;
    for seen in [public, world.press(GM, &private, "Reveal").await] {
        assert!(tells(&seen, "town: #1 Baker 33.3%, #2 33.3%, Default 33.3%."), "{}", seen.body);
    }
    gm.set("town", "access", "open").await;
    assert!(tells(&gm.with("choose", "town", json!({ "roll": 1 })).await, "mayor"));
}

#[tokio::test]
async fn a_private_draw_from_anothers_deck_tells_the_channel_how_many_cards_went() {
    let world = World::start().await;
    let gm = Player(&world, GM);
    let ana = Player(&world, ANA);
    for card in 1..=9 {
        gm.add("cards", &format!("Card {card}")).await;
    }
    gm.set("cards", "style", "deck").await;
    gm.with("choose", "cards", json!({ "private": true })).await;
    ana.with("choose", "cards", json!({ "private": true, "count": 3 })).await;
    ana.with("add", "sleeve", json!({ "choice": "[[2 x cards]]", "access": "secret" })).await;
    ana.pm("choose", "sleeve").await;
    let notices = [world.follow_up().await, world.follow_up().await];
    let mut told = notices.map(|notice| (notice.text(), notice.is_private));
    told.sort();
    let expected = [(2, 3), (3, 5)].map(|(cards, left)| {
        (format!("Ana draws {cards} cards from cards in private. {left} left."), false)
    });
    assert_eq!(told, expected);
}

/// A GM's secret `lair`, and their open `road` to which Borin has added a guess at it.
async fn guessed() -> World {
    let world = World::start().await;
    let gm = Player(&world, GM);
    gm.with("add", "lair", json!({ "choice": "Dragon", "access": "secret" })).await;
    gm.with("add", "road", json!({ "choice": "Mud", "chance": "0%", "access": "open" })).await;
    Player(&world, BORIN).add("road", "Ahead: [[lair]]").await;
    world
}

async fn posts_the_secret(world: &World) -> bool {
    let drawn = Player(world, GM).pm("choose", "road").await;
    if drawn.is_private { drawn.buttons().contains(&"Reveal") } else { tells(&drawn, "Dragon") }
}

#[tokio::test]
async fn a_players_guess_stays_a_guess_whatever_a_gm_does_with_the_table() {
    let world = guessed().await;
    let gm = Player(&world, GM);
    gm.set("road", "access", "locked").await;
    assert!(!posts_the_secret(&world).await);
    Player(&world, BORIN)
        .pm("show", "road")
        .await
        .assert_says("[[lair]]")
        .assert_says("is missing");

    let form = gm.pm("edit", "road").await;
    world.submit(GM, &form, &format!("{}\n0% | Dust", form.form_text().unwrap())).await;
    gm.with("add", "road", json!({ "choice": "Fog", "chance": "0%" })).await;
    gm.pm("undo", "road").await;
    assert!(!posts_the_secret(&world).await);
    gm.set("road", "access", "secret").await;
    gm.with("rename", "lair", json!({ "name": "den" })).await;
    assert!(!posts_the_secret(&world).await);
    let export = gm.with("export", "road", json!({ "format": "json" })).await;
    assert!(!String::from_utf8_lossy(&export.files[0].1).contains("guesses"));

    gm.with("remove", "road", json!({ "choice": "#2" })).await;
    gm.add("road", "Ahead: [[den]]").await;
    assert!(posts_the_secret(&world).await);
}

#[tokio::test]
async fn neither_linking_words_nor_an_export_makes_a_guess_the_gms_own() {
    let world = guessed().await;
    let gm = Player(&world, GM);
    let borin = Player(&world, BORIN);
    gm.set("road", "access", "locked").await;
    let export = gm.with("export", "road", json!({ "format": "csv" })).await;
    assert!(!String::from_utf8_lossy(&export.files[0].1).contains("lair"));

    gm.with("add", "path", json!({ "choice": "Mud", "access": "open" })).await;
    borin.add("path", "Roll once on lair").await;
    gm.set("path", "access", "locked").await;
    gm.pm("link", "path").await.assert_says("No row names");
}

#[tokio::test]
async fn a_gms_own_link_works_once_its_table_is_locked() {
    let world = guessed().await;
    let gm = Player(&world, GM);
    gm.with("change", "road", json!({ "choice": "#2", "text": "Rain", "chance": "0%" })).await;
    gm.add("road", "Ahead: [[lair]]").await;
    Player(&world, BORIN).with("add", "road", json!({ "choice": "Hail", "chance": "0%" })).await;
    gm.set("road", "access", "locked").await;
    assert!(posts_the_secret(&world).await);
}

#[tokio::test]
async fn taking_over_a_players_table_or_locking_one_with_no_record_arms_no_link() {
    let mut world = guessed().await;
    let forget = r#"UPDATE loot_tables SET summary = REPLACE(summary, ',"guesses":{"names":["lair"]}', '');
        UPDATE loot_definitions SET definition = REPLACE(definition, ',"guesses":{"names":["lair"]}', '')"#;
    database::execute(&world.folder, forget).await;
    let recorded = "SELECT COUNT(*) FROM loot_tables WHERE summary LIKE '%guesses%'";
    assert_eq!(database::number(&world.folder, recorded).await, 0);
    world.restart().await;
    let gm = Player(&world, GM);
    gm.set("road", "access", "locked").await;
    assert!(!posts_the_secret(&world).await);

    gm.pm("delete", "road").await;
    Player(&world, BORIN).add("road", "Ahead: [[lair]]").await;
    for access in ["secret", "locked"] {
        gm.set("road", "access", access).await;
        assert!(!posts_the_secret(&world).await);
    }
}
