//! `oddtome pm`.

use serde_json::{Value, json};

use crate::support::terminal::Terminal;

fn field(list: &Value, name: &str) -> Value {
    list.as_array().into_iter().flatten().map(|item| item[name].clone()).collect()
}

#[test]
fn show_gives_real_chances_the_default_and_warnings() {
    let terminal = Terminal::new();
    terminal.refuses("pm show loot", "Adding a row makes it");
    assert!(!terminal.path("oddtome.db").exists());
    for row in ["'Healing potion' 0.1", "Rope 1 in 5", "Gem --chance 30%"] {
        terminal.run(&format!("pm add loot {row}"));
    }
    assert!(std::fs::read(terminal.path("oddtome.png")).unwrap().starts_with(b"\x89PNG"));
    let shown = terminal.json("pm show LOOT");
    assert_eq!(field(&shown["choices"], "probability"), json!([0.1, 0.2, 0.3]));
    assert_eq!(shown["default"], json!({ "index": 3, "text": "Nothing", "probability": 0.4 }));
    assert_eq!((&shown["table"], &shown["warnings"]), (&json!("loot"), &json!([])));

    for (line, cause) in [
        ("add loot Axe 2.5", "2.5% for a fixed chance, or x2.5"),
        ("add loot Axe -5%", "negative"),
        ("add loot Axe 1/0", "divides by zero"),
        ("add loot ' ' 5%", "needs some text"),
        ("add loot Axe 1-5 --die d20", "needs a range"),
        ("change loot rope", "Say what to change"),
        ("change loot rope --position 4", "from 1 to 3"),
        ("remove loot healing", "Did you mean “Healing potion”?"),
        ("shuffle loot", "not a deck"),
    ] {
        terminal.refuses(&format!("pm {line}"), cause);
    }
    assert_eq!(terminal.json("pm show loot"), shown);

    terminal.run("pm change loot healing potion --chance 90%");
    assert_eq!(terminal.json("pm show loot")["warnings"].as_array().unwrap().len(), 2);
    assert_eq!(terminal.json("pm list --guild 800")["tables"], json!([]));
}

#[test]
fn a_seed_repeats_its_draws() {
    let terminal = Terminal::new();
    assert!(terminal.run("pm add loot '[[d1000]] gp' 1").contains("write 100%"));
    terminal.run("pm add loot Rope x3");
    let draws = |seed| terminal.json(&format!("pm choose loot --count 50 --seed {seed}"));
    assert_eq!(draws("a"), draws("a"));
    assert_ne!(draws("a")["draws"], draws("b")["draws"]);
    let unique = terminal.json("pm choose loot --count 50 --unique");
    assert!([json!([0, 1]), json!([1, 0])].contains(&field(&unique["draws"], "index")));
}

#[test]
fn links_outlast_a_rename_and_the_undoing_of_older_changes() {
    let terminal = Terminal::new();
    terminal.run("pm add gems jasper 25%");
    terminal.run("pm add loot '[[2 x gems]]'");
    terminal.run("pm add loot Rope");
    terminal.refuses("pm rename gems LOOT", "Another table is called");
    terminal.run("pm rename gems fine jewels");
    assert_eq!(terminal.json("pm show loot")["choices"][0]["text"], "[[2 x fine jewels]]");
    terminal.refuses("pm show gems", "Did you mean “fine jewels”?");
    terminal.run("pm undo loot");
    let chance = terminal.json("pm probability loot jasper")["probability"].as_f64().unwrap();
    assert!((chance - 7.0 / 16.0).abs() < 1e-12);
}

#[test]
fn settings_that_cannot_work_are_refused() {
    let terminal = Terminal::new();
    terminal.run("pm add loot Rope 0");
    terminal.refuses("pm settings loot --leftover reroll", "no row could come up");
    terminal.refuses("pm settings loot --style drops", "cannot have a weight");
    terminal.run("pm change loot rope --chance 10%");
    let rerolled = terminal.json("pm settings loot --leftover reroll");
    assert_eq!(field(&rerolled["choices"], "probability"), json!([1.0]));
    assert_eq!(terminal.json("pm reset loot")["default"]["probability"], 1.0);
    terminal.refuses("pm settings loot --die dragon", "cannot be a table's die");

    terminal.run("pm add again '[[again]] [[again]]' 60%");
    terminal.refuses("pm choose again", "might never finish");
}
