//! A result reaches someone, though Discord or the database turns it away.

use serde_json::json;

use crate::database;
use crate::standin::{ANA, Fault, GM, World};

#[tokio::test]
async fn a_deferred_reply_outlasts_a_run_of_failures() {
    let world = World::start().await;
    (0..6).for_each(|_| world.discord.fail_next("@original", Fault::Refuse(502)));
    world.discord.fail_next("@original", Fault::Refuse(429));
    let answer = world.slash(ANA, "book read", json!({ "readings": "1e9", "seed": "a" })).await;
    assert!(answer.was_deferred && !answer.is_private && answer.picture().is_some());
    assert!(world.discord.state().faults.is_empty());
}

#[tokio::test]
async fn a_reply_that_is_refused_gives_way_to_a_plain_notice() {
    let world = World::start().await;
    for (path, readings) in [("/callback", "5"), ("@original", "1e9")] {
        world.discord.fail_next(path, Fault::Refuse(400));
        let answer = world.slash(ANA, "book read", json!({ "readings": readings })).await;
        assert!(answer.assert_says("Discord refused my reply").files.is_empty());
    }
}

#[tokio::test]
async fn a_one_time_button_whose_reply_was_lost_works_again() {
    let mut world = World::start().await;
    let private = world.slash(ANA, "roll", json!({ "dice": "d20", "private": true })).await;
    for (status, tries) in [(400, 1), (404, 1), (502, 5)] {
        (0..tries).for_each(|_| world.discord.fail_next("/callback", Fault::Refuse(status)));
        let _lost = world.send_press(ANA, &private, "Reveal");
        world.bot.wait_for_log("the answer was lost").await;
        world.restart().await;
    }
    assert!(!world.press(ANA, &private, "Reveal").await.is_private);
    world.press(ANA, &private, "Reveal").await.assert_refused("works once");
}

#[tokio::test]
async fn a_gm_roll_that_cannot_be_stored_goes_to_its_roller() {
    let world = World::start().await;
    let _lock = database::lock(&world.folder).await;
    let answer = world.slash(ANA, "roll", json!({ "dice": "d1+41", "gm": true })).await;
    assert!(answer.assert_says("42").assert_says("only you see this").is_private);
}

#[tokio::test]
async fn a_large_upload_is_deferred() {
    let world = World::start().await;
    let rows: String = (0..150).map(|row| format!("Row {row} {}\n", "a".repeat(3_900))).collect();
    world.slash(GM, "pm import", json!({ "file": world.discord.attach("big.txt", rows) })).await;
    let export = world.slash(GM, "pm export", json!({ "table": "big" })).await;
    assert!(export.was_deferred && export.is_private && export.files[0].1.len() > 512 << 10);
}
