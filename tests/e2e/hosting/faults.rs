//! A running bot while Discord, the database or the machine lets it down.

use std::collections::HashSet;
use std::time::Duration;

use serde_json::{Value, json};

use crate::standin::{ANA, Fault, GM, Person, World};
use crate::support::database;
use crate::support::terminal::oddtome;

fn add(choice: &str) -> Value {
    json!({ "table": "loot", "choice": choice })
}

/// The texts of a table's rows, read through the terminal.
fn rows(world: &World, table: &str) -> Vec<String> {
    let line = format!("--guild 800 --json pm show {table}");
    let shown = oddtome(world.folder.path(), &line).assert().success();
    let shown: Value = serde_json::from_slice(&shown.get_output().stdout).expect("it is JSON");
    let choices = shown["choices"].as_array().into_iter().flatten();
    choices.filter_map(|choice| choice["text"].as_str().map(str::to_owned)).collect()
}

#[tokio::test]
async fn a_dropped_gateway_resumes_and_misses_nothing() {
    let world = World::start().await;
    for (choice, close_code) in [("closed", Some(4_000)), ("cut", None)] {
        world.discord.state().session().drop_connection(close_code);
        world.slash(GM, "pm add", add(choice)).await.assert_says(choice);
    }
    assert_eq!(rows(&world, "loot"), ["closed", "cut"]);
    let state = world.discord.state();
    assert_eq!((state.identifies.len(), state.resumes), (1, 2));
}

#[tokio::test]
async fn a_failed_delivery_is_retried_and_the_change_is_made_once() {
    let mut world = World::start().await;
    let faults =
        [Fault::Refuse(429), Fault::Refuse(500), Fault::Refuse(503), Fault::LoseAnswer(502)];
    for (index, fault) in faults.into_iter().enumerate() {
        world.discord.fail_next("/callback", fault);
        world.slash(GM, "pm add", add(&format!("gem {index}"))).await.assert_says("gem");
    }
    world.bot.signal("TERM").await;
    world.bot.exit().await;
    assert_eq!(world.bot.log().matches("retrying").count(), faults.len());
    assert!(!world.bot.log().contains("ERROR"), "{}", world.bot.log());
    assert_eq!(rows(&world, "loot"), ["gem 0", "gem 1", "gem 2", "gem 3"]);
}

#[tokio::test]
async fn a_locked_database_gets_a_clear_reply_and_rolls_go_on() {
    let world = World::start().await;
    world.slash(GM, "pm add", add("before")).await;
    let lock = database::lock(&world.folder).await;

    let change = world.send_slash(GM, "pm add", add("during"));
    assert!(world.slash(ANA, "roll", json!({ "dice": "d20" })).await.picture().is_some());
    let refusal = world.finish(change).await;
    assert!(refusal.assert_refused("database is busy").was_deferred);

    lock.leave().await;
    world.slash(GM, "pm add", add("after")).await;
    assert_eq!(rows(&world, "loot"), ["before", "after"]);
}

#[tokio::test]
async fn a_public_answer_that_was_held_up_still_reaches_the_channel() {
    let world = World::start().await;
    world.slash(GM, "pm add", add("Ace")).await;
    world.slash(GM, "pm settings", json!({ "table": "loot", "style": "deck" })).await;
    for (command, options) in [
        ("book read", json!({ "readings": "5 with 9" })),
        ("pm choose", json!({ "table": "loot" })),
    ] {
        let lock = database::lock(&world.folder).await;
        let mut sent = world.send_slash(GM, command, options);
        let first = sent.wait_for(|it| it.acknowledged_after.is_some()).await.unwrap().clone();
        assert_eq!((first.was_deferred, first.is_private), (true, false), "{command}");
        lock.leave().await;
        assert!(!world.finish(sent).await.is_private);
    }
}

#[tokio::test]
async fn an_internal_error_is_logged_and_the_player_gets_an_apology() {
    let world = World::start().await;
    database::execute(&world.folder, "DROP TABLE settings").await;
    let answer = world.slash(GM, "settings", json!({ "charts": "button" })).await;
    assert!(!answer.assert_refused("Sorry").text().contains("table"));
    let cause = if world.folder.is_sqlite() { "no such table: settings" } else { "does not exist" };
    assert!(world.bot.log().contains(cause));
}

#[tokio::test]
async fn sigterm_finishes_what_is_in_flight() {
    let mut world = World::start().await;
    world.discord.fail_next("/callback", Fault::Delay(Duration::from_secs(1)));
    let sent = world.send_slash(ANA, "book read", json!({ "readings": "1e9", "seed": "a" }));
    world.discord.wait_until("the bot starts to defer", |state| state.faults.is_empty()).await;
    world.bot.signal("TERM").await;
    assert_eq!(world.bot.exit().await.code(), Some(0));
    assert!(sent.borrow().picture().is_some());
}

#[tokio::test]
async fn kill_9_loses_no_acknowledged_change_and_leaves_no_half_table() {
    const ROWS: usize = 300;
    let import = |world: &World, person: u64, version: &str| {
        let text: String = (0..ROWS).map(|row| format!("{version} row {row}\n")).collect();
        let file = world.discord.attach("whole.txt", text);
        let options = json!({ "file": file, "table": "whole", "existing": "replace" });
        world.send_slash(Person { id: person, ..GM }, "pm import", options)
    };
    let mut world = World::start().await;
    world.finish(import(&world, 10, "first")).await;

    let mut acknowledged = HashSet::new();
    for round in 0..6 {
        let mut adds = Vec::new();
        for index in 0..24 {
            let choice = format!("r{round}-{index}");
            // Each has its own sender, so that none is turned away as one too many.
            let sender = Person { id: 100 + index, ..GM };
            adds.push((world.send_slash(sender, "pm add", add(&choice)), choice.clone()));
            if index % 4 == 0 {
                import(&world, 10 + index, &choice);
            }
        }
        // Each round dies at a different depth into its writes.
        let (awaited, choice) = &adds[round * 2];
        world.finish(awaited.clone()).await.assert_says("loot");
        world.kill().await;
        assert!(awaited.borrow().picture().is_some(), "{choice} was not acknowledged");
        let answered = adds.into_iter().filter(|(sent, _)| sent.borrow().picture().is_some());
        acknowledged.extend(answered.map(|(_, choice)| choice));

        database::wait_for_writers(&world.folder).await;
        world.start_again().await;
        let kept = rows(&world, "loot");
        let distinct: HashSet<_> = kept.iter().cloned().collect();
        assert!(distinct.len() == kept.len() && distinct.is_superset(&acknowledged));
        let whole = rows(&world, "whole");
        let versions: HashSet<_> = whole.iter().map(|row| row.split(' ').next()).collect();
        assert_eq!((whole.len(), versions.len()), (ROWS, 1));
    }
    assert!(acknowledged.len() >= 6);
}
