//! A bot and its standby while the database is away.

use std::collections::HashSet;
use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::server::Server;
use super::{add, standby};
use crate::standin::{ANA, Bot, Folder, GM, Person, World};
use crate::support::pasting::paste;
use crate::support::terminal::oddtome;

async fn start(server: &Server) -> (World, Bot) {
    let world = World::start_in(Folder::on(&server.url), &[("RUST_LOG", "trace")]).await;
    paste(&world, ANA, "/macro save name:sword dice:d1+6").await;
    add(&world, GM, "before").await;
    let standby = standby(&world).await;
    (world, standby)
}

async fn plays_on(world: &World) {
    for (line, is_warned) in
        [("/roll dice:d20+5", false), ("/roll dice:fitd3", true), ("/odds dice:2d6", false)]
    {
        let answer = paste(world, ANA, line).await;
        assert!(answer.picture().is_some() && !answer.is_private, "{line}");
        assert_eq!(answer.text().contains("database is away"), is_warned, "{line}");
    }
    paste(world, ANA, "/roll dice:sword").await.assert_refused("database is away");
    paste(world, ANA, "/macro list").await.assert_refused("database is away");
    add(world, GM, "during").await.assert_refused("nothing was changed");
}

/// Gives the table's rows, having checked that the gateway never changed hands.
async fn recovers(server: &Server, world: &World, standby: &Bot) -> Vec<String> {
    let is_back = async { while add(world, GM, "after").await.picture().is_none() {} };
    tokio::time::timeout(Duration::from_secs(60), is_back).await.expect("it recovers");
    paste(world, ANA, "/roll dice:sword").await.assert_says("= 7");
    // Longer than a standby leaves the holder to come back.
    tokio::time::sleep(Duration::from_secs(9)).await;
    assert_eq!(world.discord.state().identifies.len(), 1);
    assert!(world.discord.state().session().is_connected());
    let logs = world.bot.log() + &standby.log();
    assert!(!logs.contains(&server.password()) && !logs.contains("taking over"), "{logs}");

    let shown = oddtome(world.folder.path(), "--guild 800 --json pm show loot").assert().success();
    let shown: Value = serde_json::from_slice(&shown.get_output().stdout).expect("it is JSON");
    let rows = shown["choices"].as_array().into_iter().flatten();
    rows.filter_map(|row| row["text"].as_str().map(str::to_owned)).collect()
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_crash_loses_no_confirmed_change_and_keeps_no_refused_one() {
    let mut server = Server::new();
    let (world, mut standby) = start(&server).await;
    let change = |id: u64| {
        let options = json!({ "table": "loot", "choice": format!("row {id}") });
        world.send_slash(Person { id, ..GM }, "pm add", options)
    };
    let sent = Vec::from_iter((10..50).map(change));
    world.finish(sent[3].clone()).await;
    server.crash();
    let answers = join_all(sent.into_iter().map(|sent| world.finish(sent))).await;
    plays_on(&world).await;
    oddtome(world.folder.path(), "roll fitd3").assert().success();

    server.start();
    let rows: HashSet<_> = recovers(&server, &world, &standby).await.into_iter().collect();
    for (id, answer) in (10..).zip(answers) {
        let text = answer.text();
        let is_kept = rows.contains(&format!("row {id}"));
        let is_truthful =
            if is_kept { answer.picture().is_some() } else { text.contains("nothing was changed") };
        assert!(is_truthful || text.contains("cannot tell"), "{text}");
    }
    assert!(rows.contains("before") && !rows.contains("during"));

    world.bot.signal("KILL").await;
    standby.wait_for_log("\"connected\"").await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_server_that_goes_silent_is_not_waited_for() {
    let server = Server::new();
    let (world, standby) = start(&server).await;
    server.signal("STOP");
    plays_on(&world).await;
    // Longer than the server bears with a silent holder.
    tokio::time::sleep(Duration::from_secs(4)).await;
    server.signal("CONT");
    assert_eq!(recovers(&server, &world, &standby).await, ["before", "after"]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn connections_that_die_in_silence_are_all_dropped_at_the_first() {
    let server = Server::new();
    let world = World::start_in(Folder::on(&server.url), &[]).await;
    join_all((1..9).map(|id| add(&world, Person { id, ..GM }.in_server(id), "Rope"))).await;
    server.freeze_connections(&world.folder).await;
    while add(&world, GM, "Lamp").await.picture().is_none() {}
    for id in 1..9 {
        add(&world, Person { id, ..GM }.in_server(id), "Pole").await.assert_says("row #2");
    }
}
