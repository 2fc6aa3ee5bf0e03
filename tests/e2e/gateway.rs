//! A gateway that closes on the bot, or sends it what is old or odd.

use std::time::Duration;

use serde_json::json;

use crate::standin::{ANA, GM, World};

#[tokio::test]
async fn a_gateway_that_closes_each_resume_is_backed_away_from_and_identified_to_afresh() {
    let mut world = World::start().await;
    world.discord.state().slam = Some(4_000);
    world.discord.state().session().drop_connection(Some(4_000));
    world.bot.wait_for_log("\"pause\":\"4s\"").await;
    assert_eq!(world.discord.state().slammed, [true; 3]);
    world.discord.state().slam = None;
    world.discord.wait_until("the bot identifies", |state| state.identifies.len() == 2).await;
    world.slash(ANA, "roll", json!({ "dice": "d20" })).await.assert_says("d20");
}

#[tokio::test]
async fn a_close_code_that_cannot_be_retried_ends_the_bot() {
    for code in [4_004, 4_010, 4_011, 4_012, 4_013, 4_014] {
        let mut world = World::start().await;
        world.discord.state().session().drop_connection(Some(code));
        assert_eq!(world.bot.exit().await.code(), Some(1));
        assert!(world.bot.log().contains(&format!("code {code}")), "{}", world.bot.log());
        assert_eq!(world.discord.state().resumes, 0);
    }
}

#[tokio::test]
async fn a_command_over_30_seconds_old_is_dropped_whatever_the_hosts_clock_says() {
    for skew in [0, 3_600] {
        let mut world = World::start().await;
        world.discord.state().skew = Duration::from_secs(skew);
        world.restart().await;
        let add = |choice| json!({ "table": "loot", "choice": choice });
        world.discord.state().delay = Duration::from_secs(35);
        let stale = world.send_slash(GM, "pm add", add("Stale"));
        world.bot.wait_for_log("over 30 seconds old").await;
        world.discord.state().delay = Duration::ZERO;
        world.slash(GM, "pm add", add("Fresh")).await.assert_says("Made the table");
        assert_eq!(stale.borrow().acknowledged_after, None);
    }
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
