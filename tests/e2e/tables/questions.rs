//! Imports and edits that ask, and their answers.

use std::fs;

use serde_json::json;

use crate::standin::{ANA, BORIN, World};
use crate::support::terminal::Terminal;

const CATCH: &str = "## Catch\n|Total|Fish|\n|-|-|\n|9 or lower|None|\n|10+|Pike|\n";
const FARES: &str = "## Fares\n|Riders|Fare|\n|-|-|\n|1|a penny|\n|2|a hen|\n";

#[tokio::test]
async fn buttons_answer_one_question_after_another_with_no_second_upload() {
    let mut world = World::start().await;
    let file = world.discord.attach("river.md", format!("{FARES}\n{CATCH}"));
    let which = world.slash(ANA, "pm import", json!({ "file": file, "access": "secret" })).await;
    which.assert_refused("2 possible tables");
    world.slash(ANA, "pm list", json!({})).await.assert_says("No tables yet");
    world.restart().await;

    let catch = "2. “Catch” (line 8)";
    world.press(BORIN, &which, catch).await.assert_refused("only for the person");
    let die = world.press(ANA, &which, catch).await;
    die.assert_refused("Which die");
    let saved = world.press(ANA, &die, "d20").await;
    saved.assert_says("Imported Catch").assert_says("Pike · 55%").assert_says("secret");
    assert!(saved.is_private && saved.picture().is_some());
}

#[tokio::test]
async fn a_pasted_table_is_asked_about_and_keeps_its_text() {
    let world = World::start().await;
    let form = world.slash(ANA, "pm edit", json!({ "table": "catch" })).await;
    let question = world.submit(ANA, &form, CATCH).await;
    assert_eq!(world.press(ANA, &question, "Edit again").await.form_text(), Some(CATCH));
    world.press(ANA, &question, "2d6").await.assert_says("Pike · 16.7%");
}

#[test]
fn a_terminal_prints_a_command_for_each_answer() {
    let terminal = Terminal::new();
    fs::write(terminal.path("my lists.csv"), "Hair,Mood\nShorn,Glum\nLong,Merry\nOiled,").unwrap();
    let question =
        terminal.refuses("--guild 5 pm import 'my lists.csv'", "Is each a list of its own?");
    let first = question.lines().map(str::trim).find(|line| line.starts_with("oddtome ")).unwrap();
    assert!(terminal.run_in_shell(first).contains("Imported 2 tables"));
    assert_eq!(terminal.json("--guild 5 pm show Mood")["choices"][1]["text"], "Merry");
}
