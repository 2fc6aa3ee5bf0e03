//! Each limit on what is stored, at its value and one past it. Those on one draw are unit tests.

use crate::terminal::Terminal;

#[test]
fn names_rows_and_counts() {
    let terminal = Terminal::new();
    let (name, text) = ("é".repeat(100), "é".repeat(4_000));
    terminal.run(&format!("pm add {name} {text}"));
    terminal.refuses(&format!("pm add {name}é a"), "100 characters, and this one has 101");
    terminal.refuses(&format!("pm add t {text}é"), "4,000 characters, and row #1 has 4,001");

    terminal.run("pm add coin heads");
    let million = terminal.run("--json pm choose coin --count 1000000");
    assert_eq!(million.matches("\"index\"").count(), 1_000_000);
    terminal.refuses("pm choose coin --count 1000001", "1,000,000, and 1,000,001");
    terminal.refuses("pm choose coin --count 0", "from 1 to");
}

#[test]
fn twenty_changes_can_be_undone() {
    let terminal = Terminal::new();
    for row in 0..21 {
        terminal.json(&format!("pm add loot row{row}"));
    }
    for left in (1..=20).rev() {
        assert_eq!(terminal.json("pm undo loot")["default"]["index"], left);
    }
    terminal.refuses("pm undo loot", "nothing to undo");
}
