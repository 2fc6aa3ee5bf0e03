//! Each limit on what is stored, at its value and one past it. Those on one draw are unit tests.

use crate::support::terminal::Terminal;

/// Imports a Markdown file of tables, each a name and the texts of its rows.
fn import(terminal: &Terminal, tables: impl IntoIterator<Item = (String, Vec<String>)>) {
    let mut file = String::new();
    for (name, rows) in tables {
        file += &format!("# {name}\n\n| weight | result |\n| --- | --- |\n");
        file.extend(rows.iter().map(|row| format!("| 1 | {row} |\n")));
        file.push('\n');
    }
    std::fs::write(terminal.path("tables.md"), file).expect("the folder can be written");
    terminal.json("pm import tables.md");
}

/// Rows that differ from each other, each of `bytes` bytes.
fn rows(count: usize, bytes: usize) -> Vec<String> {
    (0..count).map(|row| format!("{:x<bytes$}", format!("r{row}"))).collect()
}

#[test]
fn names_rows_and_counts() {
    let terminal = Terminal::new();
    let name = "é".repeat(100);
    let text = "é".repeat(4_000);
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
fn ten_thousand_rows_and_two_mebibytes() {
    let terminal = Terminal::new();
    let mut heavy = rows(1_024, 2_048);
    heavy[0].pop();
    import(&terminal, [("long".into(), rows(9_999, 6)), ("heavy".into(), heavy)]);
    terminal.run("pm add long last");
    terminal.refuses("pm add long more", "10,000 rows, and this one would have 10,001");
    terminal.run("pm add heavy a");
    terminal.refuses("pm add heavy b", "(2,097,152 bytes), and this one would hold 2,097,153");
}

#[test]
fn five_hundred_tables() {
    let terminal = Terminal::new();
    import(&terminal, (1..500).map(|number| (format!("t{number}"), rows(2, 4))));
    terminal.run("pm add t500 a");
    terminal.refuses("pm add t501 a", "500 tables here, and this would make 501");
    terminal.run("pm delete t1");
    terminal.run("pm add t501 a");
    terminal.refuses("pm undo t1", "would make 501");
    terminal.run("pm add t502 a --guild 800");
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
