//! A result reaches someone, though Discord or the database turns it away.

use serde_json::json;

use crate::standin::{ANA, Fault, GM, Person, World};
use crate::support::database;
use crate::support::pasting::paste;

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
    let mut world = World::start().await;
    for (path, readings) in [("/callback", "5"), ("@original", "1e9")] {
        world.discord.fail_next(path, Fault::Refuse(400));
        let answer = world.slash(ANA, "book read", json!({ "readings": readings })).await;
        assert!(answer.assert_says("Discord refused my reply").files.is_empty());
    }
    world.bot.wait_for_log("embeds.0.description: BASE_TYPE_MAX_LENGTH").await;
    assert!(!world.bot.log().contains("xyzzy"));
}

#[tokio::test]
async fn a_slow_press_edits_its_own_message_or_follows_it() {
    let world = World::start().await;
    paste(&world, GM, "/init start").await;
    paste(&world, GM, "/init add dice:9 ogre; 5 rat").await;
    let order = paste(&world, GM, "/init next").await;
    let private = paste(&world, GM, "/roll dice:d20 private:true").await;
    for (message, button, is_replacement) in [(order, "Next", true), (private, "Reveal", false)] {
        let lock = database::lock(&world.folder).await;
        let mut sent = world.send_press(GM, &message, button);
        sent.wait_for(|it| it.acknowledged_after.is_some()).await.unwrap();
        lock.leave().await;
        let answer = world.finish(sent).await;
        assert!(answer.has_no_placeholder && !answer.is_private, "{button}");
        assert_eq!(answer.is_replacement, is_replacement);
    }
}

#[tokio::test]
async fn reveal_in_a_thread_takes_the_threads_permission() {
    let world = World::start().await;
    let ana = Person { is_in_thread: true, ..ANA.with_own_install() };
    let private = paste(&world, ana, "/roll dice:d1+41 private:true").await;
    assert!(!world.press(ana, &private, "Reveal").await.assert_says("42").is_private);
}

#[tokio::test]
async fn a_form_through_a_persons_own_install_saves_to_their_own_tables() {
    let world = World::start().await;
    let form = paste(&world, ANA.with_own_install(), "/pm edit table:mine").await;
    world.submit(ANA.with_own_install(), &form, "Lute").await.assert_says("Saved mine");
    paste(&world, ANA.in_dm(), "/pm choose table:mine").await.assert_says("Lute");
    paste(&world, GM, "/pm list").await.assert_says("No tables");
}

#[tokio::test]
async fn people_are_named_and_a_rows_links_and_emoji_work() {
    let world = World::start().await;
    paste(&world, Person { name: "**Ana** @here", ..ANA }, "/hoard add items:rope").await;
    let log = paste(&world, GM, "/hoard log").await;
    assert!(!log.assert_says("**Ana** @here added").markdown().contains("@here"));

    let row = "<:map:123456789012345678> https://example.com/a_b";
    world.slash(GM, "pm add", json!({ "table": "maps", "choice": row })).await;
    for command in ["/pm show table:maps", "/pm choose table:maps"] {
        let sent = paste(&world, GM, command).await.markdown();
        assert!(sent.contains("<:map:123456789012345678> <https://example.com/a_b>"), "{sent}");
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
