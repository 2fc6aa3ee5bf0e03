//! Discord's client may send a choice's label in place of its value.

use serde_json::{Value, json};

use crate::standin::{GM, World};

/// The label and the value of the first choice for `option`.
async fn offered(world: &World, command: &str, option: &str, options: &Value) -> [String; 2] {
    let answer = world.autocomplete(GM, command, option, options.clone()).await;
    let (label, value) = answer.choices()[0];
    [label, value].map(str::to_owned)
}

#[tokio::test]
async fn a_label_gives_the_answer_that_its_value_gives() {
    let world = World::start().await;
    let long_name = "n".repeat(97);
    let long_row = "r: (r) ".repeat(30);
    let long_dice = format!("{}1", "1+".repeat(48));
    for (table, choice) in [
        ("loot", "Rope (50 ft)"),
        ("loot", &long_row),
        ("loot", "[[gems]]"),
        ("gems", "Opal"),
        (&long_name, "Nail"),
    ] {
        world.slash(GM, "pm add", json!({ "table": table, "choice": choice })).await;
    }
    world.slash(GM, "macro save", json!({ "name": "stab", "dice": "d1+4" })).await;

    for (command, option, mut options) in [
        ("pm show", "table", json!({ "table": "lo" })),
        ("pm show", "table", json!({ "table": "nn" })),
        ("pm export", "table", json!({ "table": "*" })),
        ("pm probability", "choice", json!({ "table": "loot (3 rows)", "choice": "rope" })),
        ("pm probability", "choice", json!({ "table": "loot", "choice": "#2" })),
        ("pm probability", "choice", json!({ "table": "loot", "choice": "opal" })),
        ("odds", "dice", json!({ "dice": "2 * (d6+1) # fire: big" })),
        ("odds", "dice", json!({ "dice": long_dice })),
        ("odds", "versus", json!({ "dice": "d6", "versus": "sta" })),
        ("book odds", "readings", json!({ "readings": "50 bulk" })),
        ("help", "topic", json!({ "topic": "tab" })),
    ] {
        let mut answers = Vec::new();
        for sent in offered(&world, command, option, &options).await {
            options[option] = json!(sent);
            answers.push(world.slash(GM, command, options.clone()).await.text());
        }
        assert!(answers[0] == answers[1] && !answers[0].contains("For example:"), "{answers:#?}");
    }
}

#[tokio::test]
async fn a_label_makes_no_table_and_hides_none_that_has_its_name() {
    let world = World::start().await;
    let add = async |table: &str| {
        world.slash(GM, "pm add", json!({ "table": table, "choice": "Rope" })).await
    };
    add("gems (2 rows)").await.assert_says("Made the table gems (2 rows)");
    add("gems").await;
    add("gems (1 row)").await.assert_says("row #2 to gems\n");
    add("gems (1 row)").await.assert_says("row #3 to gems\n");
    add("gems (2 rows)").await.assert_says("row #2 to gems (2 rows)");

    let mut options = json!({ "name": "jab", "dice": "d4" });
    options["name"] = json!(offered(&world, "macro save", "name", &options).await[0]);
    world.slash(GM, "macro save", options).await.assert_says("macro jab:");
}
