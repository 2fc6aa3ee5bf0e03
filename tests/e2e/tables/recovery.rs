//! Nothing is lost to an undo that meant another table, or to one damaged table.

use serde_json::json;

use super::Player;
use crate::standin::{ANA, Folder, GM, World};
use crate::support::database;

#[tokio::test]
async fn an_undo_asks_when_two_tables_could_be_meant() {
    let world = World::start().await;
    let ana = Player(&world, ANA);
    let gm = Player(&world, GM);
    gm.add("loot", "Crown").await;
    gm.pm("delete", "loot").await;
    ana.add("loot", "Turnip").await;

    let question = gm.pm("undo", "loot").await;
    question.assert_refused("Which do you mean?");
    world.press(GM, &question, "The deleted one").await.assert_says("Restored old loot");
    gm.pm("show", "old loot").await.assert_says("Crown");
    ana.pm("show", "loot").await.assert_says("Turnip");

    world.press(GM, &question, "The current one").await.assert_says("Removed loot");
    ana.pm("undo", "loot").await.assert_says("Turnip");
    ana.add("loot", "Still hers").await;
}

#[tokio::test]
async fn a_damaged_table_can_be_deleted_or_undone_and_spoils_no_other() {
    for damage in [
        "UPDATE loot_definitions SET definition = '{\"rows\":[' WHERE table_id = 1",
        "UPDATE loot_definitions SET definition = x'fffe' WHERE table_id = 1",
        "DELETE FROM loot_definitions WHERE table_id = 1",
        "UPDATE loot_tables SET summary = '{', former_names = '[' WHERE id = 1;
         UPDATE loot_definitions SET definition = '' WHERE table_id = 1",
    ] {
        // PostgreSQL's text cannot hold what is not UTF-8.
        let folder = if damage.contains("x'") { Folder::sqlite() } else { Folder::new() };
        let world = World::start_in(folder, &[]).await;
        let gm = Player(&world, GM);
        for (table, row) in [("bad", "First"), ("bad", "[[good]]"), ("good", "Opal [[bad]]")] {
            gm.add(table, row).await;
        }
        database::execute(&world.folder, damage).await;
        database::execute(&world.folder, "UPDATE loot_tables SET revision = id").await;

        gm.pm("choose", "bad").await.assert_refused("“bad” is damaged");
        gm.pm("show", "good").await.assert_says("Opal");
        let export = gm.pm("export", "*").await;
        assert!(
            String::from_utf8_lossy(&export.assert_says("left out: “bad”").files[0].1)
                .contains("Opal")
        );
        gm.with("rename", "good", json!({ "name": "fine" })).await.assert_says("Renamed");
        gm.pm("delete", "bad").await.assert_says("Deleted bad");
        gm.pm("undo", "bad").await.assert_says("First");
    }
}
