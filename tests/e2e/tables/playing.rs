//! Making, showing and drawing from tables in Discord.

use serde_json::json;

use super::Player;
use crate::standin::{ANA, BORIN, GM, World};

#[tokio::test]
async fn a_table_is_made_in_private_and_drawn_from_in_public() {
    let world = World::start().await;
    let ana = Player(&world, ANA);
    let borin = Player(&world, BORIN);
    let added = ana.with("add", " Loot ", json!({ "choice": "Potion", "chance": "60%" })).await;
    assert!(added.is_private && added.picture().is_some());
    added.assert_says("Potion · 60%").assert_says("Default: Nothing · 40%");
    let bare = ana.with("add", "loot", json!({ "choice": "Sword", "chance": "3" })).await;
    bare.assert_refused("3% for a fixed chance, or x3");
    let over = ana.with("add", "LOOT", json!({ "choice": "Sword", "chance": "1/2" })).await;
    over.assert_says("Row #2 is cut short from 50% to 40%");

    let drawn = borin.pm("choose", "loot").await;
    assert!(!drawn.is_private && drawn.picture().is_some());
    drawn.assert_says("Borin draws from Loot");
    world.press(GM, &drawn, "Again").await.assert_says("Gale draws from Loot");
    borin.pm("show", "loto").await.assert_refused("Did you mean “Loot”?");
    let odds = borin.with("probability", "loot", json!({ "choice": "sword" })).await;
    assert!(!odds.is_private && odds.picture().is_some());
    odds.assert_says("40%").assert_says("takes 2 draws, and a 90% chance 5 draws");
}

#[tokio::test]
async fn a_nested_draw_shows_its_roll_its_path_and_its_haul() {
    let world = World::start().await;
    let ana = Player(&world, ANA);
    let row = json!({ "choice": "[[780d1]] gp and [[gems]]", "chance": "1+", "die": "d1" });
    ana.with("add", "hoard", row).await.assert_says("“gems” is missing");
    ana.pm("choose", "hoard").await.assert_says("780 gp\n[[gems]]").assert_says("is missing");
    ana.add("gems", "jasper").await;
    let drawn = ana.with("choose", "hoard", json!({ "count": 3, "modifier": 2 })).await;
    let trail = world.press(BORIN, drawn.assert_says("hoard\n2,340 gp\n3 × jasper"), "Trail").await;
    assert!(trail.assert_says("rolled 1 + 2 = 3 on d1").assert_says("↳ gems #1").is_private);
    ana.with("choose", "gems", json!({ "modifier": 2 })).await.assert_refused("has no die");
}

#[tokio::test]
async fn a_die_thrown_at_the_table_is_looked_up_and_the_count_can_be_dice() {
    let world = World::start().await;
    let ana = Player(&world, ANA);
    ana.with("add", "road", json!({ "choice": "Wolves", "chance": "2-6", "die": "2d6" })).await;
    ana.with("add", "road", json!({ "choice": "Inn", "chance": "8+" })).await;
    for (options, says) in [
        (json!({ "roll": 6 }), "rolled 6 on 2d6 at the table · #1 (41.7%)\nWolves"),
        (json!({ "roll": 6, "modifier": 2 }), "\nInn"),
        (json!({ "roll": 7 }), "\nNothing"),
        (json!({ "times": "3d1", "modifier": 9 }), "3 × Inn\n3d1 came to 3."),
        (json!({ "times": "d1-2" }), "Nothing is drawn"),
    ] {
        assert!(!ana.with("choose", "road", options).await.assert_says(says).is_private);
    }
    ana.with("settings", "road", json!({ "style": "deck", "leftover": "reroll" })).await;
    ana.with("choose", "road", json!({ "roll": 12 })).await.assert_says("1 of 2 cards left");
    for (options, cause) in [
        (json!({ "roll": 1 }), "from 2 to 12"),
        (json!({ "roll": 7 }), "Throw again"),
        (json!({ "roll": 9 }), "Throw again"),
        (json!({ "roll": 2, "count": 2 }), "just one of"),
        (json!({ "times": "d1+100" }), "1 to 100"),
        (json!({ "times": "lots" }), "times:1d4+1"),
    ] {
        ana.with("choose", "road", options).await.assert_refused(cause);
    }
}

#[tokio::test]
async fn a_private_draw_is_revealed_once_by_its_owner() {
    let world = World::start().await;
    let ana = Player(&world, ANA);
    ana.add("loot", "coin [[d1000000]]").await;
    let hidden = ana.with("choose", "loot", json!({ "private": true })).await;
    assert!(hidden.is_private);
    world.press(BORIN, &hidden, "Reveal").await.assert_refused("only for the person");
    let shown = world.press(ANA, &hidden, "Reveal").await;
    assert!(!shown.is_private && shown.picture().is_some());
    shown.assert_says(&hidden.text()).assert_says("Made in private by Ana");
}

#[tokio::test]
async fn long_tables_page_and_their_rows_autocomplete() {
    let mut world = World::start().await;
    for row in 1..=41 {
        Player(&world, ANA).add("long", &format!("{row} {}", "*_".repeat(1_900))).await;
    }
    Player(&world, ANA).add("long", "Rope").await;
    let first = Player(&world, BORIN).pm("show", "long").await;
    assert_eq!((first.buttons(), first.files.len()), (vec!["Next", "Last"], 1));

    world.restart().await;
    let last = world.press(GM, &first, "Last").await;
    assert!(last.is_replacement && last.picture().is_some());
    last.assert_says("#42 Rope").assert_says("41 to 42 of 42");
    let ana = Player(&world, ANA);
    let typed = |choice| json!({ "table": "long", "choice": choice });
    assert_eq!(ana.offered("remove", "choice", typed("")).await.len(), 25);
    assert_eq!(ana.offered("remove", "choice", typed("#41")).await, ["#41"]);
    assert_eq!(ana.offered("change", "choice", typed("ROP")).await, ["Rope"]);
    assert_eq!(ana.offered("choose", "table", json!({ "table": "ON" })).await, ["long"]);

    // Now whichever row comes up first is too long for a message.
    ana.with("remove", "long", json!({ "choice": "Rope" })).await.assert_says("Removed");
    // The stand-in fails this test if any of these breaks one of Discord's limits.
    let hundred = ana.with("choose", "long", json!({ "count": 100 })).await;
    assert!(hundred.picture().is_some() && hundred.file(".md").is_some());
    hundred.assert_says("It begins: ");
    ana.with("choose", "long", json!({ "count": 101 })).await.assert_refused("1 to 100, and 101");
}

#[tokio::test]
async fn every_change_can_be_undone_in_turn() {
    let world = World::start().await;
    let ana = Player(&world, ANA);
    ana.add("loot", "Rope").await;
    let mut shown = Vec::new();
    for (command, options) in [
        ("add", json!({ "choice": "Gem", "chance": "10%" })),
        ("change", json!({ "choice": "gem", "chance": "20%", "text": "Ruby", "position": 1 })),
        ("settings", json!({ "style": "deck", "default": "Dust", "access": "open" })),
        ("remove", json!({ "choice": "#2" })),
        ("reset", json!({})),
        ("delete", json!({})),
    ] {
        shown.push(ana.pm("show", "loot").await.text());
        ana.with(command, "loot", options).await;
        assert_ne!(shown.last(), Some(&ana.pm("show", "loot").await.text()), "{command}");
    }
    assert_eq!(ana.offered("undo", "table", json!({ "table": "" })).await, ["loot"]);

    // A new table of the same name has a history of its own, on top of the old one's.
    ana.add("loot", "Another").await;
    ana.with("rename", "loot", json!({ "name": "swag" })).await.assert_says("Renamed");
    ana.pm("undo", "swag").await.assert_says("Restored loot");
    ana.pm("undo", "loot").await.assert_says("so it is gone");
    while let Some(before) = shown.pop() {
        ana.pm("undo", "loot").await.assert_says("by Ana");
        assert_eq!(ana.pm("show", "loot").await.text(), before);
    }
}

#[tokio::test]
async fn a_loop_that_might_never_finish_is_pointed_out_as_it_is_made() {
    const WARNING: &str = "might never finish";
    let world = World::start().await;
    let gm = Player(&world, GM);
    gm.add("hoard", "[[2 x hoard]]").await.assert_says(WARNING);
    gm.add("hoard", "Opal").await.assert_says(WARNING);
    assert!(!gm.add("hoard", "Jade").await.text().contains(WARNING));
    gm.with("remove", "hoard", json!({ "choice": "Jade" })).await.assert_says(WARNING);

    gm.add("ebb", "[[flow]]").await;
    gm.add("flow", "[[ebb]]").await.assert_says(WARNING);
    gm.pm("show", "ebb").await.assert_says(WARNING);
    gm.set("flow", "access", "secret").await;
    assert!(!gm.pm("show", "ebb").await.text().contains(WARNING));
}

/// A fresh bot has none of them in its cache, and they are more than its first fetch brings.
#[tokio::test]
async fn a_draw_after_a_restart_goes_through_tables_that_take_several_fetches() {
    let mut world = World::start().await;
    let table = |level: usize| {
        let next = if level == 7 { "Rope".to_owned() } else { format!("[[level {}]]", level + 1) };
        let padding = (0..50)
            .map(|row| json!({ "text": format!("{row}{}", "x".repeat(3_000)), "chance": "0%" }));
        let rows: Vec<_> = padding.chain([json!({ "text": next, "chance": "100%" })]).collect();
        json!({ "name": format!("level {level}"), "rows": rows })
    };
    let tables = json!({ "oddtome": 1, "tables": Vec::from_iter((0..8).map(table)) });
    let file = world.discord.attach("levels.json", tables.to_string());
    world.slash(GM, "pm import", json!({ "file": file })).await.assert_says("8 tables");
    world.bot.signal("TERM").await;
    world.bot.exit().await;
    world.start_again().await;
    Player(&world, GM).pm("choose", "level 0").await.assert_says("Rope");
}
