//! A gateway that closes on the bot, or sends it what is old or odd.

use std::time::Duration;

use serde_json::json;

use crate::standin::{ANA, GM, World};
use crate::support::pasting::paste;

#[tokio::test]
async fn a_gateway_that_closes_each_resume_is_backed_away_from_until_it_recovers() {
    let mut world = World::start().await;
    world.discord.state().slam = Some(4_000);
    world.discord.state().session().drop_connection(Some(4_000));
    world.bot.wait_for_log("\"pause\":\"4s\"").await;
    world.discord.wait_until("four are closed", |state| state.slammed.len() >= 4).await;
    world.discord.state().slam = None;
    world.slash(ANA, "roll", json!({ "dice": "d20" })).await.assert_says("d20");
    let state = world.discord.state();
    assert!(state.slammed.iter().all(|&is_resume| is_resume) && state.identifies.len() == 1);
}

/// The other codes, which serenity keeps to itself, are left to the watchdog and its tests.
#[tokio::test]
async fn a_close_code_that_cannot_be_retried_ends_the_bot() {
    for code in [4_004, 4_013, 4_014] {
        let mut world = World::start().await;
        world.discord.state().session().drop_connection(Some(code));
        assert_eq!(world.bot.exit().await.code(), Some(1));
        assert!(world.bot.log().contains(&format!("code {code}")), "{}", world.bot.log());
        assert_eq!(world.discord.state().resumes, 0);
    }
}

#[tokio::test]
async fn what_comes_too_late_to_be_answered_changes_nothing() {
    let mut world = World::start().await;
    paste(&world, GM, "/pm add table:loot choice:100 gp").await;
    let drawn = paste(&world, GM, "/pm choose table:loot").await;
    world.discord.state().delay = Duration::from_secs(10);
    let late = [
        world.send_slash(GM, "hoard add", json!({ "items": "100 gp" })),
        world.send_slash(GM, "pm delete", json!({ "table": "loot" })),
        world.send_slash(GM, "roll", json!({ "dice": "d20" })),
        world.send_press(GM, &drawn, "Take"),
    ];
    world.bot.wait_for_log_times("the answer was lost", late.len()).await;
    world.discord.state().delay = Duration::ZERO;
    assert!(late.iter().all(|sent| sent.borrow().acknowledged_after.is_none()));
    world.press(GM, &drawn, "Take").await.assert_says("party +100 gp");
    paste(&world, GM, "/hoard show").await.assert_says("100 gp in coins");
    paste(&world, GM, "/pm show table:loot").await.assert_says("100 gp");
    assert!(!paste(&world, GM, "/luck").await.text().contains("1 roll"));
}

#[tokio::test]
async fn a_wrong_clock_costs_only_a_defer() {
    let world = World::start().await;
    world.discord.state().skew = Duration::from_secs(3_600);
    let added = paste(&world, GM, "/hoard add items:100 gp").await;
    assert!(added.assert_says("party +100 gp").was_deferred && !added.is_private);
    let roll = paste(&world, GM, "/roll dice:d1+41 gm:true").await;
    assert!(roll.assert_says("42").is_private);
    // A form cannot follow a defer, so on a busy machine it may take another try.
    for _ in 0..100 {
        if paste(&world, GM, "/pm edit table:loot").await.form_text().is_some() {
            return;
        }
    }
    panic!("the form never opened");
}

#[tokio::test]
async fn an_odd_interaction_is_run_and_an_unreadable_one_is_logged_and_answered() {
    let mut world = World::start().await;
    world.discord.state().quirk = Some(|event| {
        event["member"]["user"]["avatar_decoration_data"] = json!({ "asset": "a", "sku_id": null });
        event.as_object_mut().unwrap().retain(|key, _| key != "channel_id" && key != "locale");
    });
    world.slash(ANA, "roll", json!({ "dice": "d20" })).await.assert_says("Ana");

    world.discord.state().quirk = Some(|event| event["member"] = json!("Ana"));
    world.slash(ANA, "roll", json!({ "dice": "d20" })).await.assert_refused("could not read");
    let typing = world.autocomplete(ANA, "roll", "dice", json!({ "dice": "d20" })).await;
    assert_eq!(typing.choices(), []);
    world.bot.wait_for_log("an interaction could not be read").await;
}
