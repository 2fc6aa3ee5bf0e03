use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;

fn outline_of(parts: &[(&str, &str)]) -> String {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        let quickly = SimpleFileOptions::default().compression_level(Some(1));
        archive.start_file(*name, quickly).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    let source = Source { file_name: Some("book"), ..Source::default() };
    read(archive.finish().unwrap().get_ref(), source)
        .map_or_else(|it| it.to_string(), |it| outline(&it))
}

/// A cell is a text, or a style and a number: `1:0.25` is a percentage and `2:45660` a date.
fn xlsx(gems: &[[&str; 2]], art: &[[&str; 2]]) -> String {
    let cell = |text: &str| match text.split_once(':') {
        Some((style, number)) => format!("<c s='{style}'><v>{number}</v></c>"),
        None => format!("<c t='inlineStr'><is><t>{text}</t></is></c>"),
    };
    let sheet = |rows: &[[&str; 2]]| {
        let rows: String =
            rows.iter().map(|row| format!("<row>{}</row>", row.map(cell).concat())).collect();
        format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")
    };
    let link = |id: &str, kind: &str, target: &str| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!("<Relationship Id='{id}' Type='{kinds}/{kind}' Target='{target}'/>")
    };
    let links = |links: String| format!("<Relationships>{links}</Relationships>");
    outline_of(&[
        ("_rels/.rels", &links(link("w", "officeDocument", "xl/workbook.xml"))),
        (
            "xl/workbook.xml",
            "<workbook xmlns:r='r'><sheets><sheet name='Gems' r:id='a'/><sheet name='Art' r:id='b'/></sheets></workbook>",
        ),
        (
            "xl/_rels/workbook.xml.rels",
            &links(
                link("a", "worksheet", "worksheets/a.xml")
                    + &link("b", "worksheet", "worksheets/b.xml"),
            ),
        ),
        (
            "xl/styles.xml",
            "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='9'/><xf numFmtId='16'/></cellXfs></styleSheet>",
        ),
        ("xl/worksheets/a.xml", &sheet(gems)),
        ("xl/worksheets/b.xml", &sheet(art)),
    ])
}

fn ods(rows: &str) -> String {
    let rows = rows.replace("row", "table:table-row").replace("cell", "table:table-cell");
    let content = format!("<table:table table:name='Gems'>{rows}</table:table>");
    let content = content
        .replace("down=", "table:number-rows-repeated=")
        .replace("across=", "table:number-columns-repeated=");
    outline_of(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("content.xml", &content),
    ])
}

#[test]
fn each_sheet_is_a_table_with_its_percentages_and_dates_known() {
    let gems = [["d4", "Gem"], ["1-3", "Opal"], ["0:4", "Jade"]];
    let art = [["Item", "Chance"], ["Vase", "1:0.07"]];
    assert_eq!(xlsx(&gems, &art), "Gems = d4: 1-3 Opal | 4 Jade\nArt = 7% Vase");
    assert!(xlsx(&[["d4", "Gem"], ["2:45660", "Opal"]], &[]).contains("“2025-01-03” is a date"));
}

#[test]
fn repeated_cells_are_written_out_and_empty_ones_are_not() {
    let rows = "<row down='2'><cell office:value-type='percentage' office:value='0.125'><text:p>13 %</text:p></cell>\
                <cell><office:annotation><text:p>Hm</text:p></office:annotation><text:p>A<text:s/>&amp; B</text:p></cell>\
                <cell across='16000'/></row><row down='1048000'><cell across='16384'/></row>";
    assert_eq!(ods(rows), "12.5% A & B | 12.5% A & B");
}

#[test]
fn a_workbook_cannot_expand_past_the_limits() {
    let long = format!("<row down='999999'><cell across='99'>{}</cell></row>", "x".repeat(3_000));
    assert!(ods(&long).contains("limit of 32 MiB"));
    assert!(ods("<row><cell across='9999999999'>x</cell></row>").contains("100 columns"));
    assert!(outline_of(&[("xl/workbook.xml", &" ".repeat(33 << 20))]).contains("limit of 32 MiB"));
}
