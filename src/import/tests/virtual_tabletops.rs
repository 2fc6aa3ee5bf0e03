use serde_json::json;

use super::*;
use crate::table::{Access, Leftover, Style};

fn foundry(formula: &str, results: &[(i64, i64, &str)]) -> String {
    let result =
        |&(low, high, text)| json!({ "type": 0, "text": text, "weight": 1, "range": [low, high] });
    let results: Vec<_> = results.iter().map(result).collect();
    json!({ "name": "Finds", "formula": formula, "results": results }).to_string()
}

#[test]
fn foundry_ranges_are_sorted_and_cut_where_they_overlap() {
    assert_read(
        "t.json",
        &[
            (&foundry("1d6", &[(5, 6, "B"), (1, 4, "A")]), "1d6: 1-4 A | 5-6 B"),
            (
                &foundry("1d6", &[(1, 6, "Coin"), (3, 4, "Gem"), (4, 4, "Map")]),
                "1d6: 1-2 Coin | 3 Coin; Gem | 4 Coin; Gem; Map | 5-6 Coin",
            ),
            (&foundry("", &[(1, 3, "A\\tB")]).replace("\\\\t", "\t"), "d3: 1-3 A B"),
            (&foundry("1d66", &[(1, 66, "A")]), "(d6-1)*11+d11: 1-66 A"),
            (&foundry("1d4000000", &[(1, 1_000_000, "A")]), "25% A"),
        ],
    );
}

#[test]
fn foundry_rerolls_gaps_and_may_be_a_deck() {
    let file =
        foundry("1d4", &[(1, 1, "A"), (3, 4, "B")]).replacen('{', "{\"replacement\":false,", 1);
    let (name, imported) = import("t.json", &file, None).tables.remove(0);
    let table = Table::new(imported.over(&Definition::default())).unwrap();
    assert_eq!(name.as_str(), "Finds");
    assert_eq!(
        (table.definition().leftover, table.definition().style),
        (Leftover::Reroll, Style::Deck)
    );
    assert_eq!(table.real_chances(), ["1/3", "2/3"].map(|chance| chance.parse().unwrap()));
}

#[test]
fn every_foundry_version_keeps_its_text_and_links() {
    let file = json!([
        { "name": "Hoard", "formula": "d6", "results": [
            { "range": [1, 1], "type": 1, "text": "Art", "collection": "RollTable", "resultId": "x" },
            { "range": [2, 2], "type": "pack", "text": "Old name", "documentCollection": "a.b", "documentId": "g" },
            { "range": ["3", 3.0], "type": 2, "text": "Rope", "documentCollection": "a.items" },
            { "range": [4, 4], "name": "Map", "description": "<p>Torn in [[/r 1d4]]</p>" },
            { "range": [5, 5], "type": "text", "name": "", "description": "<p>Dust</p>" },
            { "range": [6, 6], "type": "document", "name": "Coins", "documentUuid": "RollTable.c" },
        ] },
        { "_id": "g", "name": "Gems", "formula": "d2", "results": [{ "range": [1, 2], "text": "Opal" }] },
    ]);
    let tables = "Hoard = d6: 1 [[Art]] | 2 [[Gems]] | 3 Rope | 4 Map: Torn in [[1d4]] | 5 Dust | 6 [[Coins]]\n\
                  Gems = d2: 1-2 Opal";
    let pack = format!("{}\n{}\n", file[0], file[1]);
    assert_read("t.json", &[(&file.to_string(), tables), (&pack, tables)]);
}

#[test]
fn faulty_json_is_refused_with_its_line() {
    assert_refused(
        "t.json",
        &[
            ("// saved\n{\"results\": [\n],}", "Line 3: The JSON cannot be read"),
            (
                "{\"results\": [\n{\"text\": \"A\"}]}",
                "Line 2: The JSON cannot be read: missing field `range`",
            ),
            (&foundry("d6", &[(4, 2, "A")]), "“A” has a range that is not"),
            (
                "{\"oddtome\": 1, \"tables\": [{\"name\": \"a\", \"rows\": [], \"stlye\": \"deck\"}]}",
                "unknown field `stlye`",
            ),
        ],
    );
}

#[test]
fn roll20_commands_are_split_and_unescaped() {
    let file = "!import-table --Sea-Finds --hide\n\
                !import-table-item --Sea-Finds --A well--worn oar <%%-%%>cracked --3 --https://example.com/a.png\n\
                !import-table-item --Sea-Finds ---1 to <%%91%%><%%91%%>2t<%%91%%>Gems<%%93%%><%%93%%><%%93%%> -- --\n\
                !import-table --Gems --show\n\
                !import-table-item --Gems --[[1d4]] opals";
    let import = import("t.txt", file, None);
    assert_eq!(
        outline(&import),
        "Sea-Finds = x3 A well--worn oar --cracked | x1 -1 to [[2 x Gems]]\nGems = x1 [[1d4]] opals"
    );
    let access: Vec<_> =
        import.tables.iter().map(|(_, imported)| imported.settings.access).collect();
    assert_eq!(access, [Some(Access::Secret), None]);
    assert_refused(
        "t.txt",
        &[("!import-table-item --A --B --often", "Line 1: “often” is not a weight")],
    );
}
