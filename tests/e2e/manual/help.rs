//! `/help` and `/settings`.

use serde_json::json;

use crate::standin::{ANA, GM, Person, World};
use crate::support::terminal::Terminal;

#[tokio::test]
async fn every_help_topic_has_a_private_page() {
    let world = World::start().await;
    let front = world.slash(ANA, "help", json!({})).await;
    let topics = world.autocomplete(ANA, "help", "topic", json!({ "topic": "" })).await;
    assert!(!topics.choices().is_empty());
    for (_, topic) in topics.choices() {
        front.assert_says(topic);
        let page = world.slash(ANA, "help", json!({ "topic": topic })).await;
        assert!(
            page.is_private && page.files.is_empty() && page.markdown().contains("`/"),
            "{topic}"
        );
    }
    let slip = world.slash(ANA, "help", json!({ "topic": "setings" })).await;
    slip.assert_refused("Did you mean “settings”?").assert_says("For example: /help topic:");
}

#[tokio::test]
async fn gms_change_their_own_servers_settings_for_good() {
    let mut world = World::start().await;
    let with_role = Person { role: Some(77), ..ANA };
    let button = || json!({ "charts": "button" });
    world.slash(with_role, "settings", button()).await.assert_refused("Only a GM");
    world.slash(GM, "settings", json!({ "gm_role": 77 })).await.assert_says("<@&77>");
    world.slash(with_role, "settings", button()).await.assert_says("Charts: button");
    world
        .slash(with_role, "settings", json!({ "gm_role": 78 }))
        .await
        .assert_refused("Manage Server");

    world.restart().await;
    world.slash(ANA, "settings", json!({})).await.assert_says("Charts: button");
    world.slash(ANA.in_server(801), "settings", json!({})).await.assert_says("Charts: always");
    world.slash(GM, "settings", json!({ "gm_role": 800 })).await.assert_says("GM role: none");
}

#[test]
fn the_terminal_makes_a_database_only_to_write_to_it() {
    let terminal = Terminal::new();
    assert_eq!(terminal.json("settings")["charts"], "always");
    assert!(!terminal.path("oddtome.db").exists());
    terminal.run("--guild 800 settings --charts button");
    assert_eq!(terminal.json("settings --guild 800")["charts"], "button");
    assert_eq!(terminal.json("settings")["charts"], "always");
    terminal.refuses("help dragons", "For example: oddtome help ");
}
