//! What is exported imports again.

use proptest::prelude::*;

use super::{Format, export, export_all, form_text};
use crate::base::testing::seeded_cases;
use crate::import::tests::{import, outline};
use crate::table::machine::Probability;
use crate::table::{
    Access, Chance, Definition, Leftover, Range, Row, Style, Table, TableName, Weight,
};

/// Pieces of text that mean something in one format or another.
const HOSTILE: &[&str] = &[
    "a",
    "é",
    "表",
    " ",
    "\n",
    "\t",
    "|",
    ",",
    ";",
    "\"",
    "'",
    "\\",
    "=",
    "+",
    "-",
    "@",
    "#",
    "# ",
    "*",
    "_",
    "`",
    "```",
    "<br>",
    "<",
    "&amp;",
    "[[2d6*10]]",
    "[[gems]]",
    "[a](b)",
    "1",
    "25%",
    "3-Jan",
    "1-4",
    "d6",
    "weight",
    "text",
    "Total",
    "—",
    "# style: drops",
    "\n|-|-|\n",
    "-->",
    "\n!import-table --a --hide\n",
    "\n\nweight,text\n",
];

fn text() -> impl Strategy<Value = String> {
    let pieces = prop::collection::vec(prop::sample::select(HOSTILE), 1..5);
    pieces.prop_map(|pieces| pieces.concat().trim().to_owned())
}

fn rows(chance: impl Strategy<Value = Chance>) -> impl Strategy<Value = Vec<Row>> {
    prop::collection::vec((text(), chance).prop_map(|(text, chance)| Row { text, chance }), 0..6)
}

fn table() -> impl Strategy<Value = Table> {
    let whole = || (0..4_u64).prop_map(|weight| Chance::Weight(Weight::whole(weight)));
    let fixed = || {
        let share =
            |(part, whole): (u128, u128)| Chance::Fixed(Probability::share(part % whole, whole));
        (0..40_u128, prop::sample::select(&[1, 3, 66, 100, 997][..])).prop_map(share)
    };
    let decimal = prop::sample::select(&["1.125", "0.5"][..])
        .prop_map(|it| Chance::Weight(it.parse().unwrap()));
    let range = (-2..14_i64, 0..6_i64).prop_map(|(low, width)| {
        Chance::Range(match width {
            4 => Range::at_least(low),
            5 => Range::at_most(low),
            _ => Range::between(low, low + width).unwrap(),
        })
    });
    let die = prop::sample::select(&["d10", "2d6", "D%", "d66", "4dF", "2d6 - 3", "3d4kh2"][..]);
    let odds = prop_oneof![
        (rows(whole()), Just(None)),
        (rows(fixed()), Just(None)),
        (rows(prop_oneof![whole(), fixed(), decimal]), Just(None)),
        (rows(range), die.prop_map(|die| Some(die.to_owned()))),
    ];
    let settings = (
        prop_oneof![Just(Definition::NOTHING.to_owned()), text()],
        prop::sample::select(&[Leftover::Default, Leftover::Reroll][..]),
        prop::sample::select(&[Style::Repeat, Style::Deck, Style::Drops][..]),
        prop::sample::select(&[Access::Locked, Access::Secret][..]),
    );
    (odds, settings).prop_filter_map(
        "not a table",
        |((rows, die), (default, leftover, style, access))| {
            Table::new(Definition {
                rows,
                die,
                default,
                leftover,
                style,
                access,
                drawn: [1].into(),
                ..Definition::default()
            })
            .ok()
        },
    )
}

fn name() -> TableName {
    "Sea | *finds*".parse().unwrap()
}

fn read_back(file_name: &str, text: &str, base: &Definition) -> Table {
    let import = import(file_name, text, None);
    assert_eq!(import.tables.len(), 1, "{text}");
    Table::new(import.tables[0].1.over(base)).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn exported_and_read(table: &Table, format: Format) -> (Table, Vec<String>) {
    let file = export(&name(), table, format);
    (read_back(&file.file_name, &file.text, &Definition::default()), file.losses)
}

proptest! {
    #![proptest_config(seeded_cases(300))]

    #[test]
    fn json_keeps_everything(table in table()) {
        let (back, losses) = exported_and_read(&table, Format::Json);
        prop_assert_eq!((back.definition(), losses.len()), (table.definition(), 0));
    }

    #[test]
    fn csv_and_markdown_keep_all_but_the_drawn_cards(table in table()) {
        let shuffled = Definition { drawn: [].into(), ..table.definition().clone() };
        for format in [Format::Csv, Format::Markdown] {
            let (back, losses) = exported_and_read(&table, format);
            prop_assert_eq!(back.definition(), &shuffled, "{:?}", format);
            prop_assert_eq!(losses.len(), table.definition().drawn.len());
        }
    }

    #[test]
    fn a_form_left_as_it_is_changes_no_row(table in table()) {
        let shuffled = Definition { drawn: [].into(), ..table.definition().clone() };
        let back = read_back("form", &form_text(&shuffled), &shuffled);
        prop_assert_eq!(back.definition(), &shuffled);
    }

    #[test]
    fn foundry_keeps_the_odds_or_says_that_it_cannot(table in table()) {
        let (back, losses) = exported_and_read(&table, Format::Foundry);
        let possible = |table: &Table| {
            let mut chances = table.real_chances();
            chances.retain(|&chance| chance != Probability::ZERO);
            chances.sort();
            chances
        };
        match table.definition().style {
            Style::Drops => prop_assert!(losses.concat().contains("the odds change")),
            _ => prop_assert_eq!(possible(&back), possible(&table)),
        }
    }

    #[test]
    fn no_csv_cell_starts_a_formula(table in table()) {
        let file = export(&name(), &table, Format::Csv).text;
        let mut reader = csv::ReaderBuilder::new().flexible(true).has_headers(false).from_reader(file.as_bytes());
        for record in reader.records() {
            prop_assert!(record.unwrap().iter().all(|cell| !cell.starts_with(['=', '+', '-', '@'])), "{}", file);
        }
    }
}

fn one_row(text: &str, chance: &str) -> Definition {
    let row = Row { text: text.into(), chance: chance.to_owned().try_into().unwrap() };
    Definition { rows: vec![row], ..Definition::default() }
}

#[test]
fn many_tables_travel_as_one_file() {
    let gems = "gems".parse().unwrap();
    let art = "art".parse().unwrap();
    let tables = [(&gems, &one_row("\u{85}Opal\0", "x2")), (&art, &one_row("Vase", "1/3"))];
    let file = export_all(&tables);
    assert_eq!(
        outline(&import(&file.file_name, &file.text, None)),
        "gems = x2 \u{85}Opal\0\nart = 1/3 Vase"
    );
}

#[test]
fn a_spreadsheet_finds_no_dates_in_our_csv() {
    let csv = |table| export(&name(), &Table::new(table).unwrap(), Format::Csv).text;
    assert_eq!(csv(one_row("Opal", "1/3")), "chance,text\n1 in 3,Opal\n");
    let ranged = Definition { die: Some("d6".into()), ..one_row("=Épée", "1-3") };
    assert_eq!(csv(ranged), "\u{feff}d6,text\n1 to 3,'=Épée\n");
}

#[test]
fn foundry_keeps_odds_that_no_die_of_ours_has() {
    let table = Table::new(one_row("Opal", "7/123456789")).unwrap();
    let (back, losses) = exported_and_read(&table, Format::Foundry);
    assert_eq!((back.definition(), losses.len()), (table.definition(), 0));
}

#[test]
fn foundry_is_told_what_it_loses() {
    let tiny = one_row("[[gems]]", "1/999999999999999999");
    let table = Table::new(Definition { access: Access::Secret, ..tiny }).unwrap();
    let losses = export(&name(), &table, Format::Foundry).losses.concat();
    for loss in ["rounded", "Who may see", "nested tables"] {
        assert!(losses.contains(loss), "{losses}");
    }
}

#[test]
fn foundry_gets_the_fields_of_versions_10_to_13() {
    let table = Table::new(one_row("Opal", "100%")).unwrap();
    let file: serde_json::Value =
        serde_json::from_str(&export(&name(), &table, Format::Foundry).text).unwrap();
    let result = serde_json::json!({
        "type": 0, "text": "Opal", "description": "Opal", "weight": 1, "range": [1, 1],
    });
    assert_eq!(file["results"][0], result);
}
