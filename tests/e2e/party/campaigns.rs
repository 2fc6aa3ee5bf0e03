//! Campaigns, and the counters that each has of its own.

use crate::standin::{ANA, BORIN, GM, Person, THREAD, World};
use crate::support::database;
use crate::support::pasting::paste;

const fn elsewhere(person: Person) -> Person {
    Person { channel: 501, ..person }
}

#[tokio::test]
async fn nothing_of_one_campaign_shows_in_another() {
    let mut world = World::start().await;
    let fill = async |world: &World, person: Person, word: &str| {
        for line in [
            "/character use name:",
            "/hoard add items:",
            "/track change:1/2 name:",
            "/track who:table change:0/6 name:of ",
        ] {
            assert!(!paste(world, person, &format!("{line}{word}")).await.is_error());
        }
    };
    fill(&world, ANA, "before").await;
    let counter = paste(&world, ANA, "/track name:before").await;
    let check = paste(&world, ANA, "/ask dice:d20").await;
    paste(&world, ANA, "/campaign use name:Strahd").await.assert_refused("server's GMs");
    paste(&world, GM, "/campaign use name:Strahd").await.assert_says("part of Strahd");
    world.press(ANA, &counter, "+").await.assert_refused("another campaign");
    world.press(ANA, &check, "Roll").await.assert_refused("is over");
    fill(&world, ANA, "within").await;
    world.restart().await;

    // A message does not say whose thread it is in.
    let in_thread = Person { channel: THREAD, is_in_thread: true, ..ANA };
    world.say(in_thread, "@bot hoard show").await.assert_says("within");
    for (person, own, other) in [
        (ANA, "within", "before"),
        (in_thread, "within", "before"),
        (elsewhere(ANA), "before", "within"),
    ] {
        for line in ["/hoard show", "/hoard log", "/track", "/roll dice:d1"] {
            assert!(!paste(&world, person, line).await.assert_says(own).text().contains(other));
        }
    }

    let question = paste(&world, GM, "/campaign delete name:strahd").await;
    world.press(GM, &question, "Delete for good").await.assert_says("Deleted Strahd");
    paste(&world, ANA, "/hoard show").await.assert_says("before");
    assert_eq!(
        database::number(&world.folder, "SELECT COUNT(*) FROM documents WHERE kind LIKE '%@%'")
            .await,
        0
    );
}

#[tokio::test]
async fn a_campaigns_gm_runs_its_game_and_no_other() {
    let world = World::start().await;
    paste(&world, GM, "/settings hoard:gms").await;
    paste(&world, GM, "/campaign use name:Strahd gm:2").await;
    paste(&world, BORIN, "/hoard add items:rope").await.assert_says("Added");
    paste(&world, elsewhere(BORIN), "/hoard add items:rope").await.assert_refused("Only GMs");
    paste(&world, BORIN, "/settings hoard:everyone").await.assert_refused("GM");

    paste(&world, ANA, "/character use name:Elara").await;
    paste(&world, BORIN, "/track name:san change:60/99 who:elara")
        .await
        .assert_says("Elara · san 60/99");
    let check = paste(&world, ANA, "/ask dice:d1+san gm:true").await;
    world.press(ANA, &check, "Roll").await;
    world.press(BORIN, &check, "Results").await.assert_says("Elara 61");
}

#[tokio::test]
async fn a_counters_buttons_edit_its_line_for_those_who_may() {
    let world = World::start().await;
    paste(&world, ANA, "/character use name:Elara").await;
    let slots = paste(&world, ANA, "/track name:slots3 change:1/2").await;
    world.press(BORIN, &slots, "−").await.assert_refused("Only their player");
    assert!(
        world.press(ANA, &slots, "−").await.assert_says("Elara · slots3 ○○ 0/2").is_replacement
    );
    world.press(ANA, &slots, "−").await.assert_refused("is at 0");
    paste(&world, ANA, "/rest").await.assert_says("No counter needed it");
    paste(&world, ANA, "/track name:slots3 refill:short").await;
    paste(&world, ANA, "/rest kind:short").await.assert_says("●● 2/2");

    let clock = paste(&world, GM, "/track name:Alarm change:0/6 who:table").await;
    world.press(BORIN, &clock, "+").await.assert_says("table · Alarm ●○○○○○ 1/6");
    paste(&world, ANA, "/track name:alarm change:+2d1").await.assert_says("3/6 · 2d1 came to 2");
    paste(&world, ANA, "/track name:alarm change:none").await.assert_refused("only its maker");
    paste(&world, BORIN, "/roll dice:d1+alarm").await.assert_says("= 4");

    paste(&world, ANA, "/character import file:borin.json").await;
    paste(&world, ANA, "/character set name:hp dice:20").await;
    paste(&world, ANA, "/track name:hp change:-5").await.assert_says("Borin · hp 15/20");
    paste(&world, ANA, "/character import file:borin.json").await;
    paste(&world, ANA, "/track name:hp").await.assert_says("15/20");
}

#[tokio::test]
async fn a_player_stakes_from_their_own_purse_alone() {
    let world = World::start().await;
    paste(&world, BORIN, "/character use name:Borin").await;
    paste(&world, GM, "/hoard add items:50 opals holder:Borin").await;
    let gamble = "/book read readings:2 stake:40 opals holder:Borin";
    paste(&world, ANA, gamble).await.assert_refused("Borin's player");
    let run = paste(&world, BORIN, gamble).await;
    world
        .press(BORIN, run.assert_says("Borin now has"), "Read on")
        .await
        .assert_says("Borin now has");
}

#[tokio::test]
async fn the_partys_rest_names_no_sheet_of_a_gm() {
    let world = World::start().await;
    paste(&world, GM, "/campaign use name:Strahd gm:2").await;
    for (person, name) in [(GM, "Lich"), (BORIN, "Hag"), (ANA, "Elara")] {
        paste(&world, person, &format!("/character use name:{name}")).await;
        paste(&world, person, "/track name:slots1 change:1/3 refill:long").await;
    }
    let rest = paste(&world, GM, "/rest who:party").await;
    let text = rest.assert_says("Elara").text();
    assert!(!text.contains("Lich") && !text.contains("Hag"), "{text}");
    paste(&world, BORIN, "/track name:slots1").await.assert_says("3/3");
}
