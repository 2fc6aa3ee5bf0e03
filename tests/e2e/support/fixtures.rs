//! What releases stored, kept in `tests/fixtures` by kind and format. None is ever edited.
//!
//! A release with a new format adds its own: `FORMAT=9 cargo test record_database -- --ignored`,
//! and likewise `record_buttons`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::database;
use super::terminal::oddtome;
use crate::standin::{Answer, Folder, World};

pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// Keeps the bot's database, and the buttons and forms of these messages.
pub fn record(kind: &str, world: &World, messages: BTreeMap<&str, Answer>) {
    let format = std::env::var("FORMAT").expect("FORMAT is the number of the new format");
    let kept = |(name, Answer { is_private, body, .. })| {
        let body = json!({ "custom_id": body["custom_id"], "components": body["components"] });
        (name, (is_private, body))
    };
    let messages: BTreeMap<_, _> = messages.into_iter().map(kept).collect();
    let backup = format!("backup '{}'", path(&format!("{kind}/{format}.db")).display());
    oddtome(world.folder.path(), &backup).assert().success();
    let json = serde_json::to_string_pretty(&messages).expect("they are JSON");
    fs::write(path(&format!("{kind}/{format}.json")), json).expect("the fixture can be written");
}

/// A bot on a copy of a recorded database, as if no time had passed, and the recorded messages.
pub async fn open(name: &str) -> (World, BTreeMap<String, Answer>) {
    let mut folder = Folder::sqlite();
    fs::copy(path(&format!("{name}.db")), folder.path().join("oddtome.db"))
        .expect("the fixture is there");
    let renew =
        "UPDATE buttons SET created_at = unixepoch(); UPDATE loot_undo SET made_at = unixepoch()";
    database::execute(&folder, renew).await;
    if name.strip_prefix("database/").and_then(|it| it.parse().ok()) >= Some(7) {
        let renew = "UPDATE documents SET expires_at = NULL;
            UPDATE documents SET name = printf('%08d %d', unixepoch() / 3600, person) WHERE kind = 'luck'";
        database::execute(&folder, renew).await;
    }
    let server = Folder::new();
    if !server.is_sqlite() {
        oddtome(folder.path(), &format!("copy {}", server.url())).assert().success();
        folder = server;
    }
    (World::start_in(folder, &[]).await, messages(name))
}

pub fn messages(name: &str) -> BTreeMap<String, Answer> {
    let text = fs::read(path(&format!("{name}.json"))).expect("the messages are there");
    let messages: BTreeMap<String, (bool, Value)> =
        serde_json::from_slice(&text).expect("they are JSON");
    let answer =
        |(name, (is_private, body))| (name, Answer { is_private, body, ..Answer::default() });
    messages.into_iter().map(answer).collect()
}
