//! What `serve` does with each setting, and with a token or database that will not do.

use std::fs;
use std::time::Duration;

use serde_json::json;

use crate::standin::{ANA, Bot, Discord, Fault, Folder, GM, World};
use crate::support::database;
use crate::support::terminal::{Terminal, oddtome};

/// Checks that the bot exits with status 1, names `cause`, and never reached the gateway.
async fn assert_refuses_to_start(mut world: World, cause: &str) -> World {
    assert_eq!(world.bot.exit().await.code(), Some(1));
    let log = world.bot.log();
    assert!(log.contains(cause), "no {cause:?} in:\n{log}");
    assert_eq!(world.discord.state().identifies.len(), 0);
    world
}

async fn assert_database_is_refused_untouched(folder: Folder, cause: &str) {
    let file = folder.path().join("oddtome.db");
    let before = fs::read(&file).expect("there is a database");
    let world = World::spawn(Discord::start().await, folder, &[]);
    let _kept = assert_refuses_to_start(world, cause).await;
    assert!(fs::read(&file).is_ok_and(|after| after == before), "the file was changed");
}

fn folder_with_database() -> Folder {
    let folder = Folder::sqlite();
    oddtome(folder.path(), "settings --charts button").assert().success();
    folder
}

#[test]
fn without_a_token_the_steps_to_get_one_are_given() {
    Terminal::new().fails("serve", 1, "Reset Token");
}

#[test]
fn a_broken_env_file_is_named_but_not_quoted() {
    let terminal = Terminal::new();
    fs::write(terminal.path(".env"), "DISCORD_TOKEN secret words\n").unwrap();
    assert!(!terminal.fails("help", 1, ".env has a line").contains("secret"));
}

#[test]
fn the_example_env_file_works_as_it_is() {
    let terminal = Terminal::new();
    let example = include_str!("../../../.env.example");
    fs::write(terminal.path(".env"), format!("{example}DATABASE_URL=sqlite://other.db\n")).unwrap();
    terminal.run("settings --charts button");
    assert!(terminal.path("other.db").exists());
}

#[tokio::test]
async fn a_setting_that_will_not_do_is_named() {
    for (name, value, cause) in [
        ("DISCORD_TOKEN", "wrong", "Discord refused DISCORD_TOKEN"),
        ("DISCORD_DEV_GUILD", "my server", "DISCORD_DEV_GUILD is not valid"),
        ("ODDTOME_SHARDS", "4-7/4", "ODDTOME_SHARDS is not valid"),
        ("ODDTOME_HTTP_ADDR", "8080", "ODDTOME_HTTP_ADDR is not valid"),
        ("DATABASE_URL", "mysql://db/oddtome", "must name an SQLite file"),
        ("DATABASE_URL", "sqlite://no/such/folder.db", "cannot be opened for writing"),
    ] {
        let world = World::spawn(Discord::start().await, Folder::new(), &[(name, value)]);
        assert_refuses_to_start(world, cause).await;
    }
}

#[tokio::test]
async fn a_refused_registration_stops_the_bot() {
    let discord = Discord::start().await;
    discord.fail_next("/commands", Fault::Refuse(403));
    let world = World::spawn(discord, Folder::new(), &[]);
    assert_refuses_to_start(world, "could not be registered: Discord answered 403").await;
}

#[tokio::test]
async fn a_passing_failure_to_register_does_not_stop_the_bot() {
    let mut world = World::start().await;
    (0..5).for_each(|_| world.discord.fail_next("/commands", Fault::Refuse(503)));
    world.restart().await;
    assert!(world.bot.log().contains("not registered yet"));
    world.slash(ANA, "roll", json!({ "dice": "d20" })).await.assert_says("d20");
}

#[tokio::test]
async fn an_activitys_command_is_kept() {
    let discord = Discord::start().await;
    discord.state().has_entry_point = true;
    let mut world = World::spawn(discord, Folder::new(), &[]);
    world.bot.wait_for_log("\"connected\"").await;
    assert_eq!(world.discord.state().commands[0]["name"], "launch");
    world.slash(ANA, "roll", json!({ "dice": "d20" })).await.assert_says("d20");
}

#[tokio::test]
async fn a_read_only_database_stops_the_bot() {
    // Permission bits do not stop root, whom tests may run as, so SQLite is told instead.
    let settings = [("DATABASE_URL", "sqlite://oddtome.db?mode=ro")];
    let world = World::spawn(Discord::start().await, folder_with_database(), &settings);
    assert_refuses_to_start(world, "cannot be opened for writing").await;
}

#[tokio::test]
async fn a_corrupt_database_is_left_as_it_is() {
    for damaged_from in [0, 8_192] {
        let folder = folder_with_database();
        let file = folder.path().join("oddtome.db");
        let mut bytes = fs::read(&file).unwrap();
        bytes[damaged_from..].fill(0xa5);
        fs::write(file, bytes).unwrap();
        assert_database_is_refused_untouched(folder, "corrupt").await;
    }
}

#[tokio::test]
async fn a_newer_releases_database_is_left_as_it_is() {
    let folder = folder_with_database();
    let from_the_future = "UPDATE _sqlx_migrations SET version = 9999 WHERE version = 1";
    database::execute(&folder, from_the_future).await;
    assert_database_is_refused_untouched(folder, "from a newer release").await;
}

#[tokio::test]
async fn another_programs_database_is_left_as_it_is() {
    let folder = Folder::sqlite();
    database::execute(&folder, "CREATE TABLE recipes (name TEXT)").await;
    assert_database_is_refused_untouched(folder, "another program").await;
}

#[tokio::test]
async fn a_failed_gateway_lookup_never_leads_to_the_real_gateway() {
    let discord = Discord::start().await;
    // Ours is refused and then retried, and serenity's own is refused.
    for fault in [Fault::Refuse(502), Fault::Delay(Duration::ZERO), Fault::Refuse(502)] {
        discord.fail_next("/v10/gateway", fault);
    }
    let mut world = World::spawn(discord, Folder::new(), &[]);
    world.bot.wait_for_log("\"connected\"").await;
    assert!(world.discord.state().faults.is_empty());
    assert_eq!(world.discord.state().identifies.len(), 1);
}

#[tokio::test]
async fn a_crash_loop_waits_before_it_spends_the_days_last_connections() {
    let discord = Discord::start().await;
    discord.state().connections_left = 20;
    let mut world = World::spawn(discord, Folder::new(), &[]);
    world.bot.wait_for_log("few gateway connections are left").await;
    world.bot.signal("TERM").await;
    assert!(world.bot.exit().await.success());
    assert_eq!(world.discord.state().identifies.len(), 0);
}

#[tokio::test]
async fn a_dev_guild_gets_the_commands_and_the_log_has_the_invite() {
    let world = World::start_with(&[("DISCORD_DEV_GUILD", "800")]).await;
    assert!(world.discord.state().registrations[0].0.ends_with("/guilds/800/commands"));
    assert!(world.bot.log().contains("https://discord.com/oauth2/authorize?client_id=900&"));
}

#[tokio::test]
async fn as_many_shards_run_as_discord_advises() {
    let discord = Discord::start().await;
    discord.state().recommended_shards = 2;
    let world = World::spawn(discord, Folder::new(), &[]);
    world.discord.wait_until("both shards connect", |state| state.identifies.len() == 2).await;
    for server in [2 << 22, 3 << 22] {
        world.slash(ANA.in_server(server), "settings", json!({})).await.assert_says("Charts");
    }
}

#[tokio::test]
async fn two_processes_share_the_servers_and_one_new_database() {
    let world = World::spawn(Discord::start().await, Folder::new(), &[("ODDTOME_SHARDS", "0/2")]);
    let mut other = Bot::spawn(&world.discord, world.folder.path(), &[("ODDTOME_SHARDS", "1-1/2")]);
    other.wait_for_log("\"connected\"").await;
    world.discord.wait_until("both shards connect", |state| state.identifies.len() == 2).await;

    // A person's own realm is reached from any server, and so through either process.
    let [even, odd] = [2 << 22, 3 << 22].map(|server| GM.in_server(server).with_own_install());
    world.slash(even, "settings", json!({ "charts": "button" })).await.assert_says("saved");
    world.slash(odd, "settings", json!({})).await.assert_says("Charts: button");
    other.wait_for_log("answered").await;
    assert_eq!(other.log().matches("answered").count(), 1);
}

#[tokio::test]
async fn a_former_dev_guild_loses_its_commands_and_the_global_ones_stay() {
    let mut world = World::start().await;
    for guild in ["800", "800", "801", ""] {
        world.bot.signal("TERM").await;
        world.bot.exit().await;
        world.bot =
            Bot::spawn(&world.discord, world.folder.path(), &[("DISCORD_DEV_GUILD", guild)]);
        world.bot.wait_for_log("\"connected\"").await;
    }
    let state = world.discord.state();
    let cleared = state.registrations.iter().filter(|(_, count)| *count == 0);
    let cleared: Vec<_> =
        cleared.map(|(path, _)| path.trim_start_matches("/api/v10/applications/900")).collect();
    assert_eq!(cleared, ["/guilds/800/commands", "/guilds/801/commands"]);
}

#[tokio::test]
async fn a_partial_application_will_do_and_an_interactions_url_is_warned_of() {
    let discord = Discord::start().await;
    discord.state().application = json!({
        "id": "900", "guild": { "id": "800" }, "team": { "id": "5" },
        "interactions_endpoint_url": "https://example.com/hook",
    });
    let mut world = World::spawn(discord, Folder::new(), &[]);
    world.bot.wait_for_log("\"connected\"").await;
    assert!(world.bot.log().contains("Interactions Endpoint URL"));
}
