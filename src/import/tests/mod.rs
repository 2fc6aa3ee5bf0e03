//! Whole files, from their bytes to their tables.

mod data;
mod delimited;
mod documents;
mod hostile;
mod markdown;
mod questions;
mod text;
mod virtual_tabletops;
mod workbooks;

use super::{Choices, Import, Source, read};
use crate::table::{Definition, Table};

pub fn import(file_name: &str, text: &str, column: Option<&str>) -> Import {
    let pick = Some(Choices::SURE.into());
    let choices = Choices { column: column.map(Into::into), pick, ..Choices::default() };
    let source = Source { file_name: Some(file_name), table: None, choices };
    read(text.as_bytes(), source).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

/// Each table on one line, once it has passed its checks: `d6: 1-3 Rain | 4-6 Sun`.
pub fn outline(import: &Import) -> String {
    let outline = |(name, imported): &(_, super::ImportedTable)| {
        Table::new(imported.over(&Definition::default())).unwrap();
        let rows = imported.rows.iter().map(|row| format!("{} {}", row.chance, row.text));
        let name = if import.tables.len() > 1 { format!("{name} = ") } else { String::new() };
        let die = imported.die.as_ref().map(|die| format!("{die}: ")).unwrap_or_default();
        format!("{name}{die}{}", rows.collect::<Vec<_>>().join(" | "))
    };
    import.tables.iter().map(outline).collect::<Vec<_>>().join("\n")
}

/// The outline, the refusal, or a `?` and the answers. `options` are spelled `die:d20 table:loot`.
fn outcome(file_name: &str, text: &str, options: &str) -> String {
    let options = options.split(' ').filter_map(|option| option.split_once(':'));
    let options = serde_json::Value::from_iter(options);
    let table = options["table"].as_str().map(|name| name.parse().unwrap());
    let choices = serde_json::from_value(options).unwrap();
    match read(
        text.as_bytes(),
        Source { file_name: Some(file_name), table: table.as_ref(), choices },
    ) {
        Ok(import) => outline(&import),
        Err(error) => error.question().map_or(error.to_string(), |question| {
            let options = question.offers.iter().map(|offer| {
                Vec::from_iter(offer.options.iter().map(|(name, value)| format!("{name}:{value}")))
                    .join(" ")
            });
            format!("? {}", Vec::from_iter(options).join(" | "))
        }),
    }
}

#[track_caller]
fn assert_read(file_name: &str, cases: &[(&str, &str)]) {
    assert_answered(file_name, &Vec::from_iter(cases.iter().map(|&(text, read)| (text, "", read))));
}

/// Checks every case, so that one run shows all that fail.
#[track_caller]
fn assert_answered(file_name: &str, cases: &[(&str, &str, &str)]) {
    let wrong = cases.iter().filter_map(|&(text, options, expected)| {
        let got = outcome(file_name, text, options);
        (got != expected)
            .then(|| format!("{text:?} {options}\n  gave {got:?}\n   not {expected:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "\n{wrong}");
}

fn picked(file_name: &str, text: &str, table: &str) -> String {
    outcome(file_name, text, &format!("table:{table}"))
}

#[track_caller]
fn assert_refused(file_name: &str, cases: &[(&str, &str)]) {
    let source = Source { file_name: Some(file_name), ..Source::default() };
    for &(text, cause) in cases {
        match read(text.as_bytes(), source.clone()) {
            Ok(import) => panic!("{text:?} was read as {}", outline(&import)),
            Err(error) => assert!(error.to_string().contains(cause), "{text:?}: {error}"),
        }
    }
}

/// Everything that the reader said of a file.
fn remarks(file_name: &str, text: &str) -> String {
    let import = import(file_name, text, None);
    let notes = import.tables.iter().map(|(_, imported)| &imported.notes).chain([&import.notes]);
    notes
        .flat_map(|notes| notes.reading.iter().chain(&notes.warnings))
        .cloned()
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn other_formats_are_refused_by_name() {
    assert_refused(
        "loot.txt",
        &[
            ("PK\x03\x04....xl/workbook.xml", "damaged or binary workbook"),
            ("%PDF-1.7", "PDF"),
            ("output\n  A [gem].\n\ngem\n  opal^3\n  jade\n", "Perchance"),
            ("; mine\nTable: Gems\n3:opal\njade\n", "Inspiration Pad Pro"),
            ("\x12\x34\x56\x78\x20\0\x01\0\0\0!tables!abc{}", "LevelDB"),
            ("<!DOCTYPE html><p>Hello", "no table"),
            ("{\"title\": \"Sword\"}", "No table was found"),
            ("{\"data\": {\"baseHitPoints\": 9, \"tags\": [\"a\"]}}", "a character sheet"),
            ("{\"system\": {\"abilities\": {\"str\": 9, \"dex\": 8}}}", "a character sheet"),
            ("Table: Board\n<table><tr><td>[@Soup]</td></tr></table>", "Inspiration Pad Pro"),
            ("{\"oddtome\": 2, \"tables\": 7}", "version 2"),
            ("\0\0\0\0\0\0\0\0\0\0\0\x01", "not a text file"),
            (" \n\n", "no rows"),
        ],
    );
    assert_refused("loot.YML", &[("a: 1\nsword: [3", "The YAML cannot be read")]);
}

#[test]
fn a_name_comes_from_the_option_the_file_or_its_headings() {
    let names = |text: &str, file_name, table: Option<&str>| {
        let table = table.map(|name| name.parse().unwrap());
        let source = Source { file_name, table: table.as_ref(), ..Source::default() };
        read(text.as_bytes(), source).map_or_else(
            |error| error.to_string(),
            |it| it.tables.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", "),
        )
    };
    let one = "d4 Moods\n1-2 Glum\n3-4 Merry";
    assert_eq!(names(one, Some("e\u{301}tats.txt"), None), "états");
    assert_eq!(names(one, Some("message.txt"), None), "Moods");
    assert_eq!(names(one, Some("a.txt"), Some("humours")), "humours");
    assert!(names("Glum", None, None).contains("needs a name"));

    let three = "# Gems\n5% Opal\n# Art\n5% Vase\n# gems\n5% Jade";
    assert_eq!(names(three, None, Some("gems 2")), "gems 2");
    assert_eq!(names(three, None, None), "Gems, Art, gems 2");
    assert_eq!(names(three, None, Some("ART")), "Art");
    assert!(names(three, None, Some("coins")).contains("3 possible tables"));
}
