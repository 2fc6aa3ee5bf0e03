//! Reaching a server, and telling our database from any other.

use super::server::Server;
use super::{add, folder};
use crate::released::data;
use crate::standin::{Answer, Discord, Folder, GM, World};
use crate::support::terminal::Terminal;
use crate::support::{database, fixtures};
use std::collections::BTreeMap;
use std::fs;

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_whole_suite_is_being_run_on_it() {
    let world = World::start().await;
    add(&world, GM, "Rope").await;
    assert!(!world.folder.path().join("oddtome.db").exists());
    assert_eq!(
        database::number(
            &world.folder,
            "SELECT COUNT(*) FROM loot_tables, pg_am WHERE amname = 'heap'"
        )
        .await,
        1
    );
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn tls_is_verified_if_asked_and_no_failure_shows_the_password() {
    let server = Server::new();
    let terminal = Terminal(Folder::on(&server.url));
    let url = terminal.0.url();
    let password = server.password();
    let strict = format!("{url}?sslmode=verify-full");
    let trusting = format!("{strict}&sslrootcert={}", server.file("ca.crt").display());
    terminal.command("pm add loot Rope").env("DATABASE_URL", trusting).assert().success();

    for (url, cause) in [
        (strict, "certificate"),
        (url.replace(&password, &format!("{password}x")), "password authentication failed"),
        (url.replace(&password, &format!("a/{password}")), "DATABASE_URL must name"),
        (format!("{url}x"), "does not exist"),
    ] {
        let settings = [("DATABASE_URL", &*url), ("RUST_LOG", "trace")];
        let mut world = World::spawn(Discord::start().await, Folder::sqlite(), &settings);
        assert_eq!(world.bot.exit().await.code(), Some(1));
        let log = world.bot.log();
        assert!(log.contains(cause) && !log.contains(&password), "{log}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_role_with_two_connections_can_still_make_changes() {
    let server = Server::new();
    let terminal = Terminal(Folder::on(&server.url));
    let role = format!(
        "CREATE ROLE few LOGIN CONNECTION LIMIT 2 PASSWORD '{}'; GRANT ALL ON SCHEMA public TO few",
        server.password()
    );
    database::execute(&terminal.0, &role).await;
    let url = terminal.0.url();
    let (_, after_user) = url.trim_start_matches("postgres://").split_once(':').unwrap();
    for row in ["Rope", "Lamp", "Pole"] {
        let mut command = terminal.command(&format!("pm add loot {row}"));
        command.env("DATABASE_URL", format!("postgres://few:{after_user}")).assert().success();
    }
    assert!(terminal.run("pm show loot").contains("3 rows"));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_roll_touches_no_database_that_is_empty_or_another_programs() {
    let terminal = Terminal(folder());
    let tables = "SELECT COUNT(*) FROM pg_tables WHERE schemaname = 'public'";
    assert!(!terminal.run("roll fitd2").contains("Warning"));
    assert_eq!(database::number(&terminal.0, tables).await, 0);

    database::execute(&terminal.0, "CREATE TABLE recipes (name TEXT)").await;
    assert!(!terminal.run("roll fitd2").contains("Warning"));
    terminal.fails("pm add loot Rope", 1, "another program");
    assert_eq!(database::number(&terminal.0, tables).await, 1);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn processes_that_start_together_make_the_database_once() {
    let terminal = Terminal(folder());
    std::thread::scope(|scope| {
        for row in ["a", "b", "c", "d"].map(|row| format!("pm add loot {row}")) {
            let terminal = &terminal;
            scope.spawn(move || terminal.run(&row));
        }
    });
    assert!(terminal.run("pm show loot").contains("4 rows"));
}

/// Each fixture is `pg_dump --inserts --no-owner` of a copy of the SQLite one.
async fn restored(format: u32) -> (World, BTreeMap<String, Answer>) {
    let folder = folder();
    let dump = fs::read_to_string(fixtures::path(&format!("database/{format}.postgres.sql")));
    database::execute(&folder, &dump.expect("the fixture is there")).await;
    let now = "extract(epoch FROM now())";
    let renew = format!(
        "UPDATE buttons SET created_at = {now}; UPDATE loot_undo SET made_at = {now};
         UPDATE documents SET expires_at = NULL"
    );
    database::execute(&folder, &renew).await;
    (World::start_in(folder, &[]).await, fixtures::messages(&format!("database/{format}")))
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn every_format_opens_whole() {
    for format in [8, 10] {
        data::keeps_its_tables_history_macros_and_settings(restored(format).await.0).await;
        data::keeps_its_buttons_and_forms(restored(format).await).await;
    }
    data::keeps_its_counters_checks_and_campaigns(restored(10).await).await;
}
