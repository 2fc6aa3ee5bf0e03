//! A file that would take the whole machine ends only the process that reads it.

use std::io::{Cursor, Write};

use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::standin::{ANA, Answer, World};
use crate::support::pasting::{SHEET, paste};
use crate::support::terminal::Terminal;

/// A workbook whose sheets are all one part.
fn workbook(sheets: usize, styles: &str, rows: &str) -> Vec<u8> {
    let link = |kind: &str, target: &str| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!(
            "<Relationships><Relationship Id='a' Type='{kinds}/{kind}' Target='{target}'/></Relationships>"
        )
    };
    let sheets: String = (0..sheets).map(|at| format!("<sheet name='s{at}' r:id='a'/>")).collect();
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", format!("<workbook xmlns:r='r'><sheets>{sheets}</sheets></workbook>")),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/a.xml")),
        ("xl/styles.xml", format!("<styleSheet>{styles}</styleSheet>")),
        ("xl/worksheets/a.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ] {
        archive.start_file(name, SimpleFileOptions::default()).expect("a part can be begun");
        archive.write_all(text.as_bytes()).expect("a part can be written");
    }
    archive.finish().expect("the archive can be closed").into_inner()
}

fn styles_that_share_a_huge_format() -> Vec<u8> {
    let format = format!("<numFmt numFmtId='200' formatCode='{}'/>", "0".repeat(1_000_000));
    let styles = "<xf numFmtId='200' applyNumberFormat='1'/>".repeat(5_000);
    workbook(1, &format!("<numFmts>{format}</numFmts><cellXfs>{styles}</cellXfs>"), "")
}

async fn upload(world: &World, command: &str, name: &str, bytes: impl Into<Vec<u8>>) -> Answer {
    world.slash(ANA, command, json!({ "file": world.discord.attach(name, bytes) })).await
}

#[tokio::test]
async fn a_file_that_takes_too_much_memory_is_refused_and_the_bot_goes_on() {
    let world = World::start().await;
    let styles = styles_that_share_a_huge_format();
    upload(&world, "pm import", "styles.xlsx", styles).await.assert_refused("256 MB");
    let maps = format!("[{}0]", r#"{"":0},"#.repeat(1_150_000));
    upload(&world, "character import", "maps.json", maps).await.assert_refused("256 MB");

    upload(&world, "character import", "borin.json", SHEET).await.assert_says("Borin is in use");
    paste(&world, ANA, "/pm list").await.assert_says("No tables");
    assert!(!world.bot.log().contains("ERROR"), "{}", world.bot.log());
}

#[test]
fn the_terminal_refuses_it_too_and_a_file_that_takes_too_long() {
    let terminal = Terminal::new();
    let sheets = workbook(5_000, "", &"<row/>".repeat(4_000_000));
    for (bytes, cause) in [(styles_that_share_a_huge_format(), "256 MB"), (sheets, "10 seconds")] {
        std::fs::write(terminal.path("book.xlsx"), bytes).unwrap();
        terminal.refuses("pm import book.xlsx", cause);
    }
}

#[test]
fn a_formula_of_a_million_references_is_one_entry_that_is_not_worked_out() {
    let score = json!({ "value": 10 });
    let abilities = json!({ "str": score, "dex": score, "con": score, "int": score, "wis": score, "cha": score });
    let skills = json!({ "ath": { "bonuses": { "check": "@mod+".repeat(1_000_000) + "1" } } });
    let system = json!({ "abilities": abilities, "skills": skills, "details": { "level": 1 } });
    let terminal = Terminal::new();
    let actor = json!({ "name": "Ana", "system": system }).to_string();
    std::fs::write(terminal.path("actor.json"), actor).unwrap();
    let imported = terminal.json("character import actor.json");
    assert_eq!(imported["warnings"][2], "Not worked out: athletics");
    assert_eq!(imported["entries"]["stealth"], "d20+dex");
}
