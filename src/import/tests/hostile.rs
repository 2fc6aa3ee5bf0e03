//! Any bytes give a table or an error, and every limit holds at its edge.

use proptest::prelude::*;

use super::*;
use crate::base::testing::seeded_cases;
use crate::table::limits::MAX_FILE_BYTES;

const FRAGMENTS: &[&str] = &[
    "\n",
    "\n",
    "\n\n",
    ",",
    ",",
    "|",
    "\t",
    ";",
    " ",
    "\"",
    "-",
    "–",
    "1",
    "2",
    "00",
    "0",
    "3-4",
    "1.",
    "9223372036854775807",
    "-9223372036854775808",
    "1e-99",
    "%",
    "+",
    "d6",
    "d66",
    "weight",
    "min",
    "max",
    "text",
    "é",
    "# ",
    "- ",
    "|-|-|",
    "**",
    "[[",
    "]]",
    "!import-table-item",
    " --",
    "<%%",
    "sep=",
    "```",
    "{\"results\":[",
    "{\"range\":[1,2],\"text\":\"",
    "@UUID[",
    "[[/r ",
    "\"}]}",
];

fn gives_tables_or_an_error(bytes: &[u8], file_name: &str) {
    match read(bytes, Source { file_name: Some(file_name), ..Source::default() }) {
        Ok(import) => {
            assert!(!import.tables.is_empty());
            for (_, imported) in import.tables {
                let _ = Table::new(imported.over(&Definition::default()));
            }
        }
        Err(error) => assert!(error.to_string().len() < 1_000, "{error}"),
    }
}

proptest! {
    #![proptest_config(seeded_cases(2_000))]

    #[test]
    fn any_bytes_give_tables_or_an_error(bytes: Vec<u8>) {
        gives_tables_or_an_error(&bytes, "t.csv");
    }

    #[test]
    fn any_jumble_of_syntax_does_too(pieces in prop::collection::vec(prop::sample::select(FRAGMENTS), 0..30)) {
        gives_tables_or_an_error(pieces.concat().as_bytes(), "t.csv");
        gives_tables_or_an_error(pieces.concat().as_bytes(), "t.txt");
    }
}

#[test]
fn every_format_takes_10_000_rows_and_refuses_one_more() {
    type NthRow = fn(usize) -> String;
    let formats: [(&str, NthRow, &str); 6] = [
        ("weight,text\n", |n| format!("2,row {n}\n"), ""),
        ("|%|text|\n|-|-|\n", |n| format!("|0.01|row {n}|\n"), ""),
        ("", |n| format!("{n}. row\n"), ""),
        ("", |n| format!("row {n}\n"), ""),
        ("", |n| format!("!import-table-item --t --row {n} --1 --\n"), ""),
        (
            "{\"results\":[",
            |n| format!("{}{{\"range\":[{n},{n}],\"text\":\"row\"}}", &","[..usize::from(n > 1)]),
            "]}",
        ),
    ];
    for (start, row, end) in formats {
        let file = |rows| format!("{start}{}{end}", (1..=rows).map(row).collect::<String>());
        assert_eq!(import("t", &file(10_000), None).tables[0].1.rows.len(), 10_000);
        assert_refused("t", &[(&file(10_001), "10,000 rows, and this one would have 10,001")]);
    }
}

#[test]
fn the_other_limits_hold_at_their_edges() {
    let long_row = |length| format!("weight,text\n1,{}", "é".repeat(length));
    let tables = |count| (0..count).map(|n| format!("# t{n}\nx1 row\n")).collect::<String>();
    assert_eq!(import("t", &long_row(4_000), None).tables.len(), 1);
    assert_eq!(import("t", &tables(500), None).tables.len(), 500);
    assert_eq!(picked("t", &tables(501), "t500"), "x1 row");
    assert_refused(
        "t",
        &[
            (&long_row(4_001), "Line 2: A row may have 4,000 characters"),
            (&tables(501), "500 tables"),
            (&" ".repeat(MAX_FILE_BYTES + 1), "8,388,608 bytes), and this one has 8,388,609"),
        ],
    );
}

#[test]
fn overlaps_cannot_multiply_a_small_file_without_bound() {
    let result = |n: i64| format!("{{\"range\":[{n},{}],\"text\":\"abc\"}}", n + 700);
    let file =
        format!("{{\"results\":[{}]}}", (1..9_000).map(result).collect::<Vec<_>>().join(","));
    assert_refused("t", &[(&file, "2 MiB of text")]);
}
