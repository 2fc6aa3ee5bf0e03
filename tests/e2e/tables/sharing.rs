//! Whose tables are whose, and many people using one at once.

use futures_util::future::join_all;
use serde_json::json;

use super::Player;
use crate::standin::{ANA, BORIN, GM, Person, World};
use crate::support::terminal::oddtome;

#[tokio::test]
async fn each_server_and_each_person_has_tables_of_their_own_that_outlast_a_restart() {
    let mut world = World::start().await;
    let places = [(ANA, "here"), (ANA.in_server(801), "there"), (ANA.in_dm(), "mine")];
    for (person, text) in places {
        Player(&world, person).add("loot", text).await.assert_says("Made the table");
    }
    world.restart().await;
    let travelling = (ANA.in_server(802).with_own_install(), "mine");
    for (person, text) in places.into_iter().chain([travelling]) {
        Player(&world, person).pm("show", "loot").await.assert_says("1 row").assert_says(text);
    }
    for stranger in [GM.in_server(802), BORIN.in_dm(), GM.with_own_install()] {
        Player(&world, stranger).pm("choose", "loot").await.assert_refused("no table called");
        Player(&world, stranger).list().await.assert_says("No tables yet");
    }
}

#[tokio::test]
async fn the_running_bot_sees_what_the_terminal_changes() {
    let world = World::start().await;
    let ana = Player(&world, ANA);
    ana.add("loot", "old").await;
    ana.pm("choose", "loot").await.assert_says("old");
    let line = "--guild 800 --json pm change loot old --text new";
    oddtome(world.folder.path(), line).assert().success();
    ana.pm("choose", "loot").await.assert_says("new");
}

#[tokio::test]
async fn access_decides_who_edits_and_who_manages() {
    let world = World::start().await;
    let ana = Player(&world, ANA);
    let borin = Player(&world, BORIN);
    let rope = || json!({ "choice": "Rope" });
    ana.add("loot", "Rope").await;
    for command in ["add", "remove"] {
        borin.with(command, "loot", rope()).await.assert_refused("is locked");
    }
    for command in ["reset", "shuffle", "undo"] {
        borin.pm(command, "loot").await.assert_refused("is locked");
    }

    ana.set("loot", "access", "open").await;
    borin.add("loot", "Torch").await;
    borin.pm("undo", "loot").await.assert_says("by Borin");
    for (command, options) in [
        ("undo", json!({})),
        ("delete", json!({})),
        ("rename", json!({ "name": "mine" })),
        ("settings", json!({ "default": "Dust" })),
        ("add", json!({ "choice": "Key", "access": "secret" })),
    ] {
        borin.with(command, "loot", options).await.assert_refused("only by its maker and GMs");
    }

    world.slash(GM, "settings", json!({ "gm_role": 77 })).await;
    Player(&world, Person { role: Some(77), ..BORIN }).set("loot", "access", "locked").await;
    Player(&world, GM).pm("show", "loot").await.assert_says("1 row · locked");
}

#[tokio::test]
async fn fifty_people_adding_at_once_lose_no_row() {
    let world = World::start().await;
    let add = async |id| {
        let row = json!({ "choice": format!("gift {id}"), "access": "open" });
        Player(&world, Person { id, ..ANA }).with("add", "gifts", row).await
    };
    assert!(join_all((100..150).map(add)).await.iter().all(|answer| answer.picture().is_some()));
    let output = oddtome(world.folder.path(), "--guild 800 pm show gifts").output().unwrap();
    let shown = String::from_utf8(output.stdout).unwrap();
    assert!(shown.contains("50 rows"), "{shown}");
    assert!((100..150).all(|id| shown.contains(&format!("gift {id} · 2%"))), "{shown}");
}

#[tokio::test]
async fn people_never_draw_the_same_card() {
    let mut world = World::start().await;
    let cards: Vec<_> = (10..30).map(|number| format!("card{number}")).collect();
    let ana = Player(&world, ANA);
    for card in &cards {
        ana.add("deck", card).await;
    }
    ana.set("deck", "style", "deck").await;
    ana.add("dealer", "[[deck]]").await;
    let turns =
        [(ANA, "deck"), (BORIN, "dealer"), (GM, "deck")].into_iter().cycle().take(cards.len());
    let hands =
        join_all(turns.map(|(person, table)| Player(&world, person).pm("choose", table))).await;
    for card in &cards {
        assert_eq!(hands.iter().filter(|hand| hand.text().contains(card)).count(), 1, "{card}");
    }

    world.restart().await;
    let ana = Player(&world, ANA);
    ana.pm("choose", "deck").await.assert_refused("/pm shuffle table:deck");
    ana.pm("shuffle", "deck").await.assert_says("Shuffled 20 cards");
    ana.add("deck", "joker").await;
    ana.with("remove", "deck", json!({ "choice": "joker" })).await;
    ana.with("choose", "deck", json!({ "count": 2 })).await.assert_says("18 of 20 cards left");
    for cards_out in ["2 cards out", "2 cards out", "20 cards out"] {
        ana.pm("undo", "deck").await.assert_says(cards_out);
    }
}
