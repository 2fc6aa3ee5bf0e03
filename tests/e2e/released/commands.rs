//! The slash commands of a release stay as they were. Later ones may only add to them.

use std::fs;

use serde_json::Value;

use crate::standin::World;
use crate::support::fixtures;

#[tokio::test]
#[ignore = "writes a fixture"]
async fn record_commands() {
    let release = std::env::var("RELEASE").expect("RELEASE is the new version");
    let world = World::start().await;
    let json = serde_json::to_string_pretty(&world.discord.state().commands).unwrap();
    fs::write(fixtures::path(&format!("commands/{release}.json")), json).unwrap();
}

/// Checks each of a list of commands or options against the one that now has its name.
fn assert_kept(released: &Value, now: &Value) {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let released = list(released);
    let mut now = list(now);
    for added in now.extract_if(.., |it| released.iter().all(|old| old["name"] != it["name"])) {
        assert_ne!(added["required"], true, "a new option must be optional");
    }
    assert_eq!(released.len(), now.len(), "one of these is gone: {released:#?}");
    for (mut released, mut now) in released.into_iter().zip(now) {
        assert_kept(&released["options"].take(), &now["options"].take());
        assert_eq!(released, now);
    }
}

#[tokio::test]
async fn every_released_command_and_option_is_registered_as_it_was() {
    let released = fs::read(fixtures::path("commands/0.1.0.json")).unwrap();
    let released = serde_json::from_slice(&released).unwrap();
    assert_kept(&released, &World::start().await.discord.state().commands);
}
