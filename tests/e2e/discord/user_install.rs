//! The app as one person brings it to a server that has not added it.

use serde_json::json;

use crate::standin::{ANA, BORIN, GM, Person, World};

async fn long_table(world: &World, person: Person, word: &str) {
    let file = world
        .discord
        .attach("loot.txt", (0..30).map(|row| format!("{word} {row}\n")).collect::<String>());
    world.slash(person, "pm import", json!({ "file": file })).await.assert_says("Imported");
}

#[tokio::test]
async fn another_persons_press_is_that_of_a_player_at_the_installers_tables() {
    let world = World::start().await;
    let [ana, borin, gm] = [ANA, BORIN, GM].map(Person::with_own_install);
    long_table(&world, ana, "Lute").await;
    long_table(&world, borin, "Axe").await;
    let shown = world.slash(ana, "pm show", json!({ "table": "loot" })).await;
    assert!(world.press(borin, &shown, "Next").await.assert_says("Lute 29").is_replacement);
    let drawn = world.slash(ana, "pm choose", json!({ "table": "loot" })).await;
    world.press(borin, &drawn, "Again").await.assert_says("Borin draws").assert_says("Lute");

    world.slash(ana, "pm settings", json!({ "table": "loot", "access": "secret" })).await;
    world.press(gm, &shown, "Next").await.assert_refused("no table called");
}

#[tokio::test]
async fn where_replies_are_forced_private_pages_turn_in_place_and_reveal_says_why_not() {
    let world = World::start().await;
    let muted = Person { may_use_external_apps: false, ..ANA.with_own_install() };
    long_table(&world, muted, "Lute").await;
    let shown = world.slash(muted, "pm show", json!({ "table": "loot" })).await;
    assert!(shown.is_private && world.press(muted, &shown, "Next").await.is_replacement);

    let private = world.slash(muted, "roll", json!({ "dice": "d20", "private": true })).await;
    world.press(muted, &private, "Reveal").await.assert_refused("Use External Apps");
    assert!(!world.press(ANA.with_own_install(), &private, "Reveal").await.is_private);
}
