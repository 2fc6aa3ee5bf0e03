//! People's data goes when they ask, and a server's when the bot has long been removed.

use serde_json::json;

use crate::standin::{ANA, BORIN, Folder, GM, Person, World};
use crate::support::database;
use crate::support::pasting::paste;
use crate::support::terminal::{Terminal, oddtome};

const ZED: Person = Person { id: 0x0123_4567_89ab_cdef, name: "Zed", ..ANA };

async fn add(world: &World, person: Person, choice: &str) {
    world
        .slash(person, "pm add", json!({ "table": "loot", "choice": choice }))
        .await
        .assert_says(choice);
}

async fn has_loot(world: &World, person: Person) -> bool {
    world.slash(person, "pm list", json!({})).await.text().contains("1 table")
}

/// Whether these bytes are anywhere in the database's files, or in a backup if a server has those.
fn is_on_disk(world: &World, bytes: &[u8]) -> bool {
    let copy = Folder::sqlite();
    let folder = if world.folder.is_sqlite() {
        &world.folder
    } else {
        oddtome(world.folder.path(), &format!("copy {}", copy.url())).assert().success();
        &copy
    };
    let files =
        ["oddtome.db", "oddtome.db-wal"].map(|name| std::fs::read(folder.path().join(name)));
    files.iter().flatten().any(|file| file.windows(bytes.len()).any(|it| it == bytes))
}

#[tokio::test]
async fn a_person_is_forgotten_and_what_they_made_in_a_server_stays() {
    let world = World::start().await;
    for (person, choice) in
        [(ZED, "Shared"), (ZED, "Second"), (ZED.in_dm(), "xyzzy"), (ANA.in_dm(), "Hers")]
    {
        add(&world, person, choice).await;
    }
    world.slash(ZED, "macro save", json!({ "name": "xyzzy", "dice": "d4" })).await;
    world.slash(ZED, "roll", json!({ "dice": "d20 # xyzzy", "private": true })).await;
    let traces = [b"xyzzy".to_vec(), ZED.id.to_be_bytes().into(), ZED.id.to_string().into()];

    let question = world.slash(ZED, "forget", json!({})).await;
    question.assert_says("your own 1 table and 1 macro");
    assert!(traces.iter().all(|trace| is_on_disk(&world, trace)));
    world.press(ZED, &question, "Delete for good").await.assert_says("Forgotten");
    assert!(!traces.iter().any(|trace| is_on_disk(&world, trace)));

    assert!(has_loot(&world, ANA.in_dm()).await);
    world
        .slash(GM, "pm undo", json!({ "table": "loot" }))
        .await
        .assert_says("by someone")
        .assert_says("Shared");
}

#[tokio::test]
async fn a_server_is_forgotten_only_for_someone_who_manages_it() {
    let world = World::start().await;
    for person in [ANA, GM.in_dm(), GM.in_server(801)] {
        add(&world, person, "Rope").await;
    }
    world.slash(GM, "settings", json!({ "gm_role": 5 })).await;
    let forget = async |person| world.slash(person, "forget", json!({ "server": true })).await;
    forget(Person { role: Some(5), ..BORIN }).await.assert_refused("Manage Server");
    forget(GM.with_own_install()).await.assert_refused("needs a server");
    let question = forget(GM).await;
    let demoted = Person { manages_server: false, ..GM };
    world.press(demoted, &question, "Delete for good").await.assert_refused("Manage Server");
    assert!(has_loot(&world, ANA).await);

    world.press(GM, &question, "Delete for good").await.assert_says("Deleted 1 table");
    world.slash(GM, "pm undo", json!({ "table": "loot" })).await.assert_refused("no table");
    world.slash(GM, "settings", json!({})).await.assert_says("GM role: none");
    assert!(has_loot(&world, GM.in_dm()).await && has_loot(&world, GM.in_server(801)).await);
}

#[test]
fn a_host_forgets_a_server_a_person_or_the_terminals_own() {
    let terminal = Terminal::new();
    for line in ["pm add loot Rope", "macro save jab d4", "pm add loot Rope --guild 800"] {
        terminal.run(line);
    }
    terminal.refuses("forget --guild 800", "--yes");
    terminal.refuses("forget --guild 800 --user 5 --yes", "not both");
    terminal.refuses("forget --user 0 --yes", "not a user's id");
    for (line, tables, macros) in
        [("--user 5", 0, 0), ("--guild 800", 1, 0), ("", 1, 1), ("", 0, 0)]
    {
        assert_eq!(
            terminal.json(&format!("forget --yes {line}")),
            json!({ "tables": tables, "macros": macros })
        );
    }
}

/// Stops the bot, and starts it again as if so many days had passed.
async fn after_days(world: &mut World, days: u32) {
    world.bot.signal("TERM").await;
    world.bot.exit().await;
    let pass = format!("UPDATE servers SET removed_at = removed_at - {days} * 86400");
    database::execute(&world.folder, &pass).await;
    world.start_again().await;
    // A clean stop waits for what was to be deleted.
    world.restart().await;
}

#[tokio::test]
async fn a_servers_data_goes_30_days_after_a_removal_and_for_no_other_reason() {
    let [removed, removed_offline, invited_back, in_outage, never_seen] = [801, 802, 803, 804, 805];
    let mut world = World::start().await;
    let send = |world: &World, event, data| world.discord.state().session().dispatch(event, data);
    for server in 801..=804 {
        send(&world, "GUILD_CREATE", json!({ "id": server.to_string() }));
    }
    // serenity gives each event a task, so two that are sent together may swap.
    world.slash(GM, "help", json!({})).await;
    for server in [removed, invited_back, never_seen] {
        send(&world, "GUILD_DELETE", json!({ "id": server.to_string() }));
    }
    send(&world, "GUILD_DELETE", json!({ "id": in_outage.to_string(), "unavailable": true }));
    for server in 801..=805 {
        add(&world, GM.in_server(server), "Rope").await;
    }
    world.discord.state().servers = [in_outage].into();
    let mut after = async |days, servers: &[u64]| {
        world.discord.state().servers.extend(servers);
        after_days(&mut world, days).await;
        let lists = (801..=805).map(|id| {
            crate::support::terminal::oddtome(
                world.folder.path(),
                &format!("--json pm list --guild {id}"),
            )
            .output()
        });
        let is_empty = lists.map(|output| output.unwrap().stdout.starts_with(b"{\"tables\":[]"));
        (801..)
            .zip(is_empty)
            .filter_map(|(id, is_empty)| is_empty.then_some(id))
            .collect::<Vec<u64>>()
    };
    assert_eq!(after(29, &[]).await, [0; 0]);
    assert_eq!(after(2, &[invited_back]).await, [removed]);
    assert_eq!(after(29, &[]).await, [removed, removed_offline]);
}

#[tokio::test]
async fn another_application_deletes_nothing() {
    let mut world = World::start().await;
    add(&world, GM, "Rope").await;
    world.discord.state().session().dispatch("GUILD_DELETE", json!({ "id": "800" }));
    world.discord.state().servers.clear();
    world.restart().await;
    for application in ["901", "900"] {
        world.discord.state().application["id"] = json!(application);
        after_days(&mut world, 31).await;
    }
    assert!(has_loot(&world, GM).await);
}

#[tokio::test]
async fn a_persons_names_go_from_fights_and_their_history() {
    let world = World::start().await;
    paste(&world, GM, "/init start").await;
    for line in [
        "/character use name:Xyzzy",
        "/init join dice:20",
        "/init note who:Xyzzy text:prone rounds:1",
        "/character use name:none",
        "/init join dice:10",
    ] {
        paste(&world, ZED, line).await;
    }
    paste(&world, GM, "/init next").await.assert_says("Xyzzy is no longer prone");
    world.press(ZED, &paste(&world, ZED, "/forget").await, "Delete for good").await;
    assert!(!is_on_disk(&world, b"Xyzzy") && !is_on_disk(&world, b"\"Zed\""));
    paste(&world, GM, "/init show").await.assert_says("someone is no longer prone");
    paste(&world, GM, "/init undo").await.assert_says("20 someone · prone (1)\n10 someone 2");
}

#[tokio::test]
async fn a_forgetting_that_fails_partway_says_so() {
    let world = World::start().await;
    add(&world, ZED, "Shared").await;
    let question = paste(&world, ZED, "/forget").await;
    database::execute(&world.folder, "DROP TABLE games").await;
    let refusal = world.press(ZED, &question, "Delete for good").await;
    refusal.assert_refused("only some of it has been deleted");
}
