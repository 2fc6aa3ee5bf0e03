//! Several processes on one database.

use std::collections::HashSet;

use futures_util::future::join_all;
use serde_json::json;

use super::{add, folder, standby};
use crate::standin::{Bot, Discord, Folder, GM, Person, World};
use crate::support::database::Intruder;
use crate::support::pasting::paste;
use crate::support::terminal::oddtome;

/// In a server that is on the shard 0 of 1, and on the shard 1 of 2.
const DEALER: Person = GM.in_server(1 << 22);

/// Two bots that both hear from the dealer's server, as no two would from Discord.
async fn two_bots() -> [World; 2] {
    let one = World::start_in(folder(), &[]).await;
    let settings = [("DATABASE_URL", &*one.folder.url()), ("ODDTOME_SHARDS", "1/2")];
    let other = World::start_in(Folder::sqlite(), &settings).await;
    [one, other]
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn two_bots_deal_no_card_twice_though_either_is_killed() {
    const CARDS: usize = 60;
    for victim in [0, 1] {
        let mut bots = two_bots().await;
        let cards: String = (0..CARDS).map(|card| format!("card{card}x\n")).collect();
        let file = bots[0].discord.attach("cards.txt", cards);
        bots[0].slash(DEALER, "pm import", json!({ "file": file })).await;
        paste(&bots[1], DEALER, "/pm settings table:cards style:deck").await;

        let draw = |bot: &World, id| {
            bot.send_slash(Person { id, ..DEALER }, "pm choose", json!({ "table": "cards" }))
        };
        let mut sent = Vec::from_iter((10..50).map(|id| draw(&bots[id as usize % 2], id)));
        bots[victim].finish(sent[8 + victim].clone()).await;
        bots[victim].bot.signal("KILL").await;
        bots[victim].bot.exit().await;
        let survivor = &bots[1 - victim];
        join_all(sent.iter().skip(1 - victim).step_by(2).map(|it| survivor.finish(it.clone())))
            .await;
        for _ in 0..CARDS {
            sent.push(draw(survivor, 10));
            survivor.finish(sent[sent.len() - 1].clone()).await;
        }

        let card_of = |text: String| (0..CARDS).find(|card| text.contains(&format!("card{card}x")));
        let dealt = Vec::from_iter(sent.iter().filter_map(|it| card_of(it.borrow().text())));
        assert_eq!(HashSet::<_>::from_iter(&dealt).len(), dealt.len(), "{dealt:?}");
        // Only a card that the victim drew and had no time to show may be missing.
        let unanswered = sent.iter().filter(|it| it.borrow().finished_after.is_none()).count();
        assert!(dealt.len() + unanswered >= CARDS, "{dealt:?}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn two_bots_gamble_one_stake_once() {
    let bots = two_bots().await;
    for round in 1..=4 {
        paste(&bots[round % 2], DEALER, "/hoard add items:3 shields").await;
        let gamble = |at: usize| {
            paste(&bots[at % 2], DEALER, "/book read readings:5 stake:3 shields chance:0")
        };
        let answers = join_all((0..8).map(gamble)).await;
        assert_eq!(answers.iter().filter(|it| it.picture().is_some()).count(), 1);
        assert_eq!(
            paste(&bots[0], DEALER, "/hoard log").await.text().matches("gambled").count(),
            round
        );
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn no_bot_draws_from_a_table_that_another_has_changed() {
    let bots = two_bots().await;
    add(&bots[0], DEALER, "Rope").await;
    for (round, text) in ["Lamp", "Pole", "Sack"].into_iter().enumerate() {
        paste(&bots[round % 2], DEALER, &format!("/pm change table:loot choice:#1 text:{text}"))
            .await;
        for bot in &bots {
            paste(bot, DEALER, "/pm choose table:loot").await.assert_says(text);
        }
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn changes_that_are_held_up_in_one_server_hold_up_no_other() {
    let world = World::start_in(folder(), &[]).await;
    add(&world, GM, "Rope").await;
    let mut intruder = Intruder::connect(&world.folder).await;
    intruder.run("BEGIN; SELECT FROM loot_tables FOR UPDATE").await;
    // More than the process has connections.
    let change = |id| {
        world.send_slash(
            Person { id, ..GM },
            "pm add",
            json!({ "table": "loot", "choice": "Lamp" }),
        )
    };
    let mut held = Vec::from_iter((10..30).map(change));
    held[19].wait_for(|answer| answer.was_deferred).await.unwrap();
    add(&world, DEALER, "Pole").await.assert_says("Made the table");
    assert!(held.iter().filter(|it| it.borrow().finished_after.is_none()).count() > 8);
    intruder.leave().await;
    join_all(held.into_iter().map(|sent| world.finish(sent))).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn processes_divide_the_shards() {
    let mut world = World::spawn(Discord::start().await, folder(), &[("ODDTOME_SHARDS", "0/3")]);
    let mut others = ["1/3", "2/3"]
        .map(|it| Bot::spawn(&world.discord, world.folder.path(), &[("ODDTOME_SHARDS", it)]));
    for bot in others.iter_mut().chain([&mut world.bot]) {
        bot.wait_for_log("\"connected\"").await;
    }
    assert_eq!(world.discord.state().identifies.len(), 3);
    add(&world, DEALER, "Rope").await;
    others[0].wait_for_log("answered").await;
    assert!(!world.bot.log().contains("answered"));
    oddtome(world.folder.path(), "--guild 4194304 pm show loot").assert().success();
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_standby_takes_over_from_one_that_is_killed_or_frozen() {
    let mut world = World::start_in(folder(), &[]).await;
    let mut second = standby(&world).await;
    add(&world, GM, "Rope").await;
    assert_eq!(world.discord.state().identifies.len(), 1);

    world.bot.signal("KILL").await;
    second.wait_for_log("\"connected\"").await;
    add(&world, GM, "Lamp").await.assert_says("row #2");

    world.bot = standby(&world).await;
    second.signal("STOP").await;
    world.bot.wait_for_log("\"connected\"").await;
    second.signal("CONT").await;
    second.wait_for_log("let go of the gateway").await;
    add(&world, GM, "Pole").await.assert_says("row #3");

    world.bot.signal("TERM").await;
    world.discord.wait_until("it is back", |state| state.identifies.len() == 4).await;
    add(&world, GM, "Sack").await.assert_says("row #4");
}
