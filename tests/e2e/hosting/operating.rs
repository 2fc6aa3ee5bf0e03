//! What a host relies on: the health check, logs, backups and completions.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::standin::{ANA, BORIN, Folder, GM, World};
use crate::support::database;
use crate::support::terminal::{Terminal, oddtome};

fn log_lines(world: &World) -> Vec<Value> {
    let parsed = |line| serde_json::from_str(line).expect("each line of the log is JSON");
    world.bot.log().lines().map(parsed).collect()
}

async fn get(world: &World, path: &str) -> (u16, String) {
    let lines = log_lines(world);
    let address = lines.iter().find_map(|line| line["address"].as_str()).expect("it is logged");
    let client = reqwest::Client::builder().no_proxy().build().expect("a client can be made");
    let response = client.get(format!("http://{address}{path}")).send().await.expect("it answers");
    (response.status().as_u16(), response.text().await.expect("it is text").trim().to_owned())
}

#[tokio::test]
async fn metrics_count_commands_by_name_and_result() {
    let world = World::start_with(&[("ODDTOME_HTTP_ADDR", "127.0.0.1:0")]).await;
    for dice in ["d20", "d6", "xyzzy +"] {
        world.slash(ANA, "roll", json!({ "dice": dice })).await;
    }
    world.say(ANA.in_dm(), "d20").await;
    // A command is counted just after Discord has its answer.
    while world.bot.log().matches("answered").count() < 4 {
        tokio::task::yield_now().await;
    }
    world.slash(ANA, "help", json!({})).await;
    let (status, page) = get(&world, "/metrics").await;
    for line in [
        r#"commands_total{command="roll",result="ok"} 2"#,
        r#"commands_total{command="roll",result="refused"} 1"#,
        r#"commands_total{command="message",result="ok"} 1"#,
        r#"command_duration_seconds_count{command="roll"} 3"#,
        r#"queue_waiting{queue="database"} "#,
        r#"queue_running{queue="slow"} 0"#,
        "shards_connected 1",
        "database_up 1",
    ] {
        assert!(
            status == 200 && page.contains(&format!("\noddtome_{line}")),
            "no {line} in:\n{page}"
        );
    }
    assert!(!page.contains("xyzzy"));
}

#[tokio::test]
async fn healthz_follows_the_gateway_and_the_database() {
    let world = World::start_with(&[("ODDTOME_HTTP_ADDR", "127.0.0.1:0")]).await;
    let get = |path| get(&world, path);
    assert_eq!(get("/healthz").await, (200, r#"{"database":true,"gateway":true}"#.into()));
    assert_eq!(get("/").await.0, 404);

    database::execute(&world.folder, "DROP TABLE settings").await;
    assert_eq!(get("/healthz").await, (503, r#"{"database":false,"gateway":true}"#.into()));

    world.discord.state().is_gateway_silent = true;
    let session_timed_out = Some(4_009);
    world.discord.state().session().drop_connection(session_timed_out);
    world.discord.wait_until("the bot tries again", |state| state.ignored_frames > 0).await;
    assert_eq!(get("/healthz").await, (503, r#"{"database":false,"gateway":false}"#.into()));
}

#[tokio::test]
async fn the_most_talkative_log_holds_no_token_and_no_ones_text() {
    let mut world = World::start_with(&[("RUST_LOG", "trace")]).await;
    world.slash(ANA, "roll", json!({ "dice": "d20 # xyzzy" })).await;
    world.slash(ANA, "roll", json!({ "dice": "xyzzy +" })).await;
    world.slash(GM, "pm add", json!({ "table": "xyzzy", "choice": "xyzzy" })).await;
    // A parser's error quotes what it cannot read.
    let unreadable = json!({ "id": "xyzzy" });
    world.discord.state().session().dispatch("INTERACTION_CREATE", unreadable);
    world
        .slash(ANA, "book read", json!({ "readings": "5", "object": "xyzzy", "seed": "xyzzy" }))
        .await;
    world.bot.signal("TERM").await;
    world.bot.exit().await;

    for secret in ["xyzzy", "stand-in.bot.token", "interaction-token", "Ana"] {
        assert!(!world.bot.log().contains(secret), "{secret} is in:\n{}", world.bot.log());
    }
    let lines = log_lines(&world);
    assert!(
        lines
            .iter()
            .any(|line| line["message"] == "answered" && line["span"]["command"] == "pm add")
    );
}

#[tokio::test]
async fn a_persons_own_tables_and_macros_follow_them_and_no_one_else() {
    let world = World::start().await;
    world.slash(ANA.in_dm(), "pm add", json!({ "table": "mine", "choice": "Lute" })).await;
    world.slash(ANA.in_dm(), "macro save", json!({ "name": "strum", "dice": "3d4" })).await;
    world.slash(GM, "pm add", json!({ "table": "theirs", "choice": "Crown" })).await;

    let choose =
        async |person, table| world.slash(person, "pm choose", json!({ "table": table })).await;
    for place in [ANA.in_dm(), ANA.in_dm().with_own_install(), ANA.with_own_install()] {
        choose(place, "mine").await.assert_says("Lute");
        choose(place, "theirs").await.assert_refused("theirs");
        world.slash(place, "odds", json!({ "dice": "strum" })).await.assert_says("3d4");
    }
    choose(BORIN.with_own_install(), "mine").await.assert_refused("mine");
}

#[tokio::test]
async fn a_backup_made_while_the_bot_runs_holds_its_latest_change() {
    let world = World::start().await;
    world.slash(GM, "pm add", json!({ "table": "loot", "choice": "Rope" })).await;
    let restored = Terminal(Folder::sqlite());
    let backup = format!("backup '{}'", restored.path("oddtome.db").display());
    oddtome(world.folder.path(), &backup).assert().success();
    assert_eq!(restored.json("pm show loot --guild 800")["choices"][0]["text"], "Rope");

    restored.refuses("backup oddtome.db", "never overwrites");
    restored.fails("backup no/folder.db", 1, "cannot be written");
    Terminal::new().fails("backup copy.db", 1, "does not exist");
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Terminal::new().run(&format!("completions {shell}"));
        assert!(script.contains("choose") && script.contains("min-length"), "{shell}");
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::new();
    let mut command = Command::new(env!("CARGO_BIN_EXE_oddtome"));
    command.args(["roll", "d20"]).current_dir(folder.path()).stdout(writer).stderr(Stdio::piped());
    let output = command.output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &b""[..]));
}

#[test]
fn another_programs_database_url_stops_only_what_needs_a_database() {
    let terminal = Terminal::new();
    std::fs::write(terminal.path(".env"), "DATABASE_URL=mysql://db/shop").unwrap();
    assert!(terminal.run("roll fitd2").contains("Forged in the Dark"));
    assert!(terminal.run("book read 50 bulk").contains("The book of duplication"));
    for line in ["pm list", "pm add loot Rope"] {
        terminal.fails(line, 1, "DATABASE_URL must name an SQLite file");
    }
}

#[tokio::test]
async fn a_bot_that_outgrows_its_shards_comes_back_with_more() {
    let mut world = World::start_with(&[("ODDTOME_HTTP_ADDR", "127.0.0.1:0")]).await;
    world.discord.state().recommended_shards = 2;
    world.discord.state().session().drop_connection(Some(4_000));
    world.discord.wait_until("both shards connect", |state| state.sessions.len() == 2).await;
    assert!(world.discord.state().sessions.values().all(|session| session.total_shards == 2));

    world
        .slash(GM, "pm add", json!({ "table": "loot", "choice": "Rope" }))
        .await
        .assert_says("Rope");
    world.bot.signal("TERM").await;
    assert_eq!(world.bot.exit().await.code(), Some(0));
}

#[test]
fn control_characters_reach_the_terminal_through_neither_json_nor_names() {
    const NASTY: &str = "a\u{1b}[2J\u{9b}31m\u{7f}\u{202e}b";
    let terminal = Terminal::new();
    assert_eq!(terminal.json(&format!("pm add loot '{NASTY}'"))["choices"][0]["text"], NASTY);
    for line in [
        "--json pm show loot".to_owned(),
        format!("pm import '{NASTY}.csv'"),
        format!("roll d6 --chart '{NASTY}.png'"),
        format!("roll d6 --chart 'no/{NASTY}.png'"),
        format!("book read 5 --ledger 'no/{NASTY}.csv'"),
        format!("backup '{NASTY}.db'"),
        format!("backup '{NASTY}.db'"),
        format!("pm '{NASTY}'"),
    ] {
        let output = oddtome(&terminal.path(""), &line).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            printed.contains("31m")
                && !printed.contains(['\u{1b}', '\u{9b}', '\u{7f}', '\u{202e}']),
            "{printed:?}"
        );
    }
}

#[test]
fn a_file_of_secrets_is_ignored_in_every_folder() {
    let ignores = |rules: &str, rule| rules.lines().any(|line| line == rule);
    // git takes a bare name to mean any folder's, and Docker only the top one's.
    assert!(ignores(include_str!("../../../.gitignore"), ".env"));
    assert!(ignores(include_str!("../../../.dockerignore"), "**/.env"));
}
