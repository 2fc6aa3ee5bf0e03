//! `oddtome copy`, between SQLite and whichever engine the suite is run on.

use serde_json::json;

use crate::standin::{ANA, Folder, GM, World};
use crate::support::pasting::{house_game, paste};
use crate::support::terminal::{Terminal, oddtome};
use crate::support::{database, fixtures};

fn released() -> Terminal {
    let terminal = Terminal(Folder::sqlite());
    std::fs::copy(fixtures::path("database/8.db"), terminal.path("oddtome.db"))
        .expect("it is there");
    terminal
}

#[test]
fn there_and_back_changes_nothing_and_new_tables_get_new_ids() {
    let first = released();
    let second = Terminal::new();
    let third = Terminal(Folder::sqlite());
    let rows = first.json(&format!("copy {}", second.0.url()))["rows"].clone();
    assert!(rows.as_u64() > Some(50));
    assert_eq!(second.json(&format!("copy {}", third.0.url()))["rows"], rows);
    for line in ["pm export '*'", "pm list", "hoard log", "macro list", "settings", "game list"] {
        let [first, second, third] =
            [&first, &second, &third].map(|it| it.run(&format!("--guild 800 --json {line}")));
        assert_eq!([&second, &third], [&first; 2], "{line}");
    }
    second.run("--guild 800 pm add new Rope");
    assert!(second.run("--guild 800 pm undo old").contains("Relic"));
}

#[tokio::test]
async fn it_refuses_what_holds_data_and_leaves_nothing_of_a_failure() {
    let source = released();
    let target = Terminal::new();
    let copy = format!("copy {}", target.0.url());
    database::execute(&source.0, "UPDATE loot_undo SET name = x'fffe'").await;
    source.fails(&copy, 1, "loot_undo is damaged, so nothing was copied");
    assert_eq!(database::number(&target.0, "SELECT COUNT(*) FROM loot_tables").await, 0);

    target.run("macro save hit d20");
    released().refuses(&copy, "holds data");
    assert_eq!(database::number(&target.0, "SELECT COUNT(*) FROM macros").await, 1);
    Terminal::new().fails(&copy, 1, "does not exist");
    for (line, cause) in [
        ("copy mysql://ana:xyzzy@db/a", "must look like"),
        ("copy ana:xyzzy@db", "must look like"),
        ("copy postgres://ana:xyzzy@db/a?ssl_mode=verify-full", "must look like"),
        ("copy sqlite://a.db postgres://ana:xyzzy@db/a", "unexpected argument"),
        ("backup postgres://ana:xyzzy@db/a", "use oddtome copy"),
    ] {
        assert!(!source.refuses(line, cause).contains("xyzzy"));
    }
}

#[tokio::test]
async fn a_nul_is_stored_found_and_copied_like_any_text() {
    let world = World::start().await;
    let game = world.discord.attach("house.toml", house_game());
    world.slash(GM, "game add", json!({ "file": game })).await;
    let texts = ["a\0b", "a\u{1}\u{2}b", "a\u{1}b"];
    for text in texts {
        for (path, options) in [
            ("pm add", json!({ "table": "loot", "choice": text })),
            ("pm add", json!({ "table": text, "choice": "Rope" })),
            ("pm undo", json!({ "table": text })),
            ("macro save", json!({ "name": "hit", "dice": format!("d1 # {text}") })),
            ("macro delete", json!({ "name": text })),
            ("game remove", json!({ "game": text })),
            ("character use", json!({ "name": text })),
            ("hoard add", json!({ "items": text })),
            ("roll", json!({ "dice": "hit", "private": true })),
        ] {
            let answer = world.slash(GM, path, options).await.text();
            assert!(!answer.contains("Sorry") && !answer.contains("database"), "{path}: {answer}");
        }
    }
    paste(&world, ANA, "/pm show table:loot").await.assert_says("3 rows");
    let copy = Terminal(Folder::sqlite());
    oddtome(world.folder.path(), &format!("copy {}", copy.0.url())).assert().success();
    let rows = copy.json("--guild 800 pm show loot");
    assert_eq!([0, 1, 2].map(|row| rows["choices"][row]["text"].clone()), texts);
}
