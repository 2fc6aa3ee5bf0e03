//! A file of any length in each format.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// A format's name, what a file starts with, its row `n`, and what it ends with.
pub type Sample = (&'static str, &'static str, fn(usize) -> String, &'static str);

pub const FORMATS: [Sample; 15] = [
    ("CSV", "weight,text\n", |n| format!("{},\"Trinket {n}, slightly worn\"\n", n % 9 + 1), ""),
    ("Markdown", "| roll | text |\n|-|-|\n", |n| format!("| {n} | **Trinket** {n}, worn |\n"), ""),
    ("numbered text", "", |n| format!("{n}. Trinket {n},\nslightly worn\n"), ""),
    ("list", "", |n| format!("Trinket {n}, slightly worn\n"), ""),
    ("Roll20", "", |n| format!("!import-table-item --Loot --Trinket {n}, worn --3 --\n"), ""),
    (
        "Foundry JSON",
        r#"{"results":["#,
        |n| format!(r#"{{"range":[{n},{n}],"text":"<p>[[/r 1d4]] trinkets {n}</p>"}},"#),
        "]}",
    ),
    (
        "oddtome JSON",
        r#"{"oddtome":1,"tables":[{"name":"Loot","rows":["#,
        |n| format!(r#"{{"chance":"x3","text":"Trinket {n}, slightly worn"}},"#),
        "]}]}",
    ),
    (
        "HTML",
        "<html><h1>Loot</h1><table><tr><th>roll<th>text",
        |n| format!("<tr><td rowspan=1>{n}</td><td><em>Trinket</em> {n}, worn</td></tr>\n"),
        "</table>",
    ),
    (
        "Foundry YAML",
        "name: Loot\nresults:\n",
        |n| format!("  - range: [{n}, {n}]\n    text: Trinket {n}, worn\n"),
        "",
    ),
    (
        "5etools",
        r#"{"table":[{"name":"Loot","colLabels":["roll","text"],"rows":["#,
        |n| format!(r#"["{n}","{{@item trinket|x}} {n}"],"#),
        "]}]}",
    ),
    (
        "Datasworn",
        r#"{"name":"Loot","oracle_type":"table_text","rows":["#,
        |n| format!(r#"{{"min":{n},"max":{n},"text":"Trinket {n}, worn"}},"#),
        "]}",
    ),
    ("plain JSON", "[", |n| format!(r#"{{"weight":3,"item":"Trinket {n}, worn"}},"#), "]"),
    (
        "Tracery",
        r#"{"origin":["#,
        |n| format!(r#""Trinket {n}, #wear#","#),
        r#"],"wear":["worn"]}"#,
    ),
    (
        "xlsx",
        "<worksheet><sheetData>",
        |n| {
            format!(
                r#"<row r="{n}"><c r="A{n}"><v>{n}</v></c><c r="B{n}" t="inlineStr"><is><t>Trinket {n}</t></is></c></row>"#
            )
        },
        "</sheetData></worksheet>",
    ),
    (
        "ods",
        r#"<table:table table:name="Loot">"#,
        |n| {
            format!(
                r#"<table:table-row><table:table-cell office:value-type="float" office:value="{n}"/><table:table-cell table:number-columns-repeated="1"><text:p>Trinket {n}</text:p></table:table-cell></table:table-row>"#
            )
        },
        "</table:table>",
    ),
];

pub fn text(&(_, start, row, end): &Sample, rows: usize) -> String {
    let body: String = (1..=rows).map(row).collect();
    format!("{start}{}{end}", body.trim_end_matches(','))
}

/// The file that holds the text, which for a workbook is an archive round its sheet.
pub fn file(format: &str, text: &[u8]) -> Vec<u8> {
    const BOOK: &[u8] = br#"<workbook xmlns:r="r"><sheets><sheet name="Loot" sheetId="1" r:id="a"/></sheets></workbook>"#;
    const ROOT: &[u8] = br#"<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#;
    const SHEETS: &[u8] = br#"<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/1.xml"/></Relationships>"#;
    let parts: &[(&str, &[u8])] = match format {
        "xlsx" => &[
            ("_rels/.rels", ROOT),
            ("xl/workbook.xml", BOOK),
            ("xl/_rels/workbook.xml.rels", SHEETS),
            ("xl/worksheets/1.xml", text),
        ],
        "ods" => &[
            ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
            ("content.xml", text),
        ],
        _ => return text.to_vec(),
    };
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive.start_file(*name, SimpleFileOptions::default()).expect("the name is new");
        archive.write_all(bytes).expect("memory can be written");
    }
    archive.finish().expect("memory can be written").into_inner()
}
