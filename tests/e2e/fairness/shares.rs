//! One player can neither push out what others have stored nor leave them without room.

use serde_json::json;

use crate::standin::{ANA, Answer, BORIN, GM, Person, World};
use crate::support::database;
use crate::support::pasting::paste;

/// Imports a table of about 2 MB, in place of any of that name.
async fn import_large(world: &World, person: Person, name: &str, letter: char) -> Answer {
    let row = json!({ "text": letter.to_string().repeat(4_000), "chance": "x1" });
    let file = json!({ "oddtome": 1, "tables": [{ "name": name, "rows": vec![row; 500] }] });
    let file = world.discord.attach("large.json", file.to_string());
    world.slash(person, "pm import", json!({ "file": file, "existing": "replace" })).await
}

async fn import_many(world: &World, person: Person, count: usize) -> Answer {
    let table = |at| json!({ "name": format!("t{} {at}", person.id), "rows": [] });
    let file = json!({ "oddtome": 1, "tables": Vec::from_iter((0..count).map(table)) });
    let file = world.discord.attach("many.json", file.to_string());
    world.slash(person, "pm import", json!({ "file": file })).await
}

#[tokio::test]
async fn a_player_has_125_tables_and_the_last_50_are_kept_for_gms() {
    let world = World::start().await;
    import_many(&world, ANA, 126).await.assert_refused("One player may have 125 tables");
    for (id, count) in [(1, 125), (11, 125), (12, 125), (13, 75)] {
        import_many(&world, Person { id, ..ANA }, count).await.assert_says("Imported");
    }
    paste(&world, BORIN, "/pm add table:more choice:Lamp").await.assert_refused("kept for GMs");
    paste(&world, GM, "/pm add table:more choice:Lamp").await.assert_says("Made the table");
    paste(&world, ANA, "/pm add table:t1 0 choice:Lamp").await.assert_says("Added row #1");
}

#[tokio::test]
async fn a_players_imports_fill_only_their_share_and_evict_only_their_history() {
    let world = World::start().await;
    for person in [GM, ANA] {
        paste(&world, person, &format!("/pm add table:{} choice:Relic", person.name)).await;
        paste(&world, person, &format!("/pm delete table:{}", person.name)).await;
    }
    for letter in 'a'..='z' {
        import_large(&world, ANA, "large 0", letter).await.assert_says("large 0");
    }
    for number in 1..6 {
        import_large(&world, ANA, &format!("large {number}"), 'a').await.assert_says("Imported");
    }
    import_large(&world, ANA, "large 6", 'a').await.assert_refused("One player may have 12.5 MB");
    let history = "SELECT CAST(SUM(bytes) AS BIGINT) FROM loot_undo WHERE author = 1";
    assert!(database::number(&world.folder, history).await <= 12_500_000);

    import_large(&world, BORIN, "his", 'a').await.assert_says("Imported");
    for person in [GM, ANA] {
        paste(&world, person, &format!("/pm undo table:{}", person.name))
            .await
            .assert_says("Relic");
    }
}

#[tokio::test]
async fn whatever_a_guest_does_to_an_open_table_can_be_undone() {
    let world = World::start().await;
    paste(&world, GM, "/pm add table:loot choice:Relic access:open").await;
    paste(&world, GM, "/pm add table:loot choice:Crown").await;
    assert!(!paste(&world, ANA, "/pm undo table:loot").await.text().contains("Crown"));
    paste(&world, GM, "/pm undo table:loot").await.assert_says("Crown");

    paste(&world, ANA, "/pm reset table:loot").await;
    for row in 0..25 {
        paste(&world, ANA, &format!("/pm add table:loot choice:Junk {row}")).await;
    }
    for _ in 0..20 {
        paste(&world, GM, "/pm undo table:loot").await.assert_says("Junk");
    }
    paste(&world, GM, "/pm undo table:loot").await.assert_says("Relic").assert_says("Crown");
}

#[tokio::test]
async fn a_flood_of_large_adds_takes_only_its_senders_room_in_the_log() {
    let world = World::start().await;
    paste(&world, GM, "/hoard add items:1 crown").await;
    paste(&world, ANA, "/hoard add items:1 lute").await;
    let flood = format!("/hoard add items:{} holder:{}", "z,".repeat(2_900), "é".repeat(40));
    for _ in 0..10 {
        paste(&world, ANA, &flood).await.assert_says("Added");
    }
    let bytes = "SELECT CAST(SUM(bytes) AS BIGINT) FROM documents";
    assert!(database::number(&world.folder, bytes).await < 1_500_000);
    let log = paste(&world, GM, "/hoard log").await;
    log.assert_says("Gale added: party +crown").assert_says("Ana added: party +lute");
    paste(&world, GM, "/hoard undo").await.assert_says("now has 26,100 × z");
}

#[tokio::test]
async fn a_player_starts_500_piles_and_12_holders() {
    let world = World::start().await;
    let piles: String = (0..500).map(|at| format!("gem n{at},")).collect();
    paste(&world, ANA, &format!("/hoard add items:{piles}")).await.assert_says("Added");
    paste(&world, ANA, "/hoard add items:rope").await.assert_refused("500 piles");
    paste(&world, ANA, "/hoard add items:gem n1").await.assert_says("Added");
    for number in 1..=13 {
        let added =
            paste(&world, BORIN, &format!("/hoard add items:rope holder:mule {number}")).await;
        added.assert_says(if number <= 12 { "Added" } else { "12 holders" });
    }
    paste(&world, GM, "/hoard remove items:gem n2").await;
    paste(&world, ANA, "/hoard add items:rope").await.assert_says("Added");
}

#[tokio::test]
async fn a_players_ended_fights_give_way_to_their_own_new_ones() {
    let world = World::start().await;
    let play = async |person: Person, channel, line| {
        paste(&world, Person { channel, ..person }, line).await
    };
    play(GM, 1, "/init start").await;
    play(GM, 1, "/init end").await;
    for channel in 1_000..1_200 {
        play(ANA, channel, "/init start").await.assert_says("Roll for initiative");
        play(ANA, channel, "/init end").await;
    }
    let fights = "SELECT COUNT(*) FROM documents WHERE kind = 'fight'";
    assert_eq!(database::number(&world.folder, fights).await, 21);
    for channel in 2_000..2_020 {
        play(ANA, channel, "/init start").await.assert_says("Roll for initiative");
    }
    play(ANA, 2, "/init start").await.assert_refused("20 fights");
    play(BORIN, 2, "/init start").await.assert_says("Roll for initiative");
    play(GM, 1, "/init undo").await.assert_says("Undid the fight's end");
}

#[tokio::test]
async fn a_character_that_cannot_be_saved_is_not_played_and_the_other_way_round() {
    let world = World::start().await;
    for number in 0..50 {
        paste(&world, ANA, &format!("/character use name:Twin {number}")).await;
    }
    paste(&world, ANA, "/character use name:Extra").await.assert_refused("50 characters");
    paste(&world, ANA, "/character show").await.assert_says("Twin 49");

    database::refuse_inserts(&world.folder, "documents", "kind = 'playing'").await;
    for line in ["/character use name:Thane", "/character import file:borin.json"] {
        paste(&world, BORIN, line).await.assert_refused("Sorry");
    }
    paste(&world, BORIN, "/character list").await.assert_says("None yet");
}
