//! JSON and YAML other than our own.

use serde_json::json;

use super::*;

#[test]
fn five_e_tools_tables_are_found_among_entries() {
    let book = json!({ "data": [{ "name": "Marsh", "entries": [
        "Prose.",
        { "type": "table", "colLabels": ["{@dice d4}", "Find"], "rows": [
            [{ "type": "cell", "roll": { "min": 1, "max": 3 } }, "{@dice 2d6} {@b {@item nail|x|nails}}"],
            [4, "{@table Gems|x}, {@dc 12}"],
        ] },
        { "type": "table", "caption": "Fares", "colLabels": ["Trip", "Cost"], "rows": [["Ferry", "1 sp"]] },
        { "name": "Foes", "diceExpression": "d100", "table": [{ "min": 1, "max": 0, "result": "Eel" }] },
    ] }] });
    let tables = "Marsh = d4: 1-3 [[2d6]] nails | 4 [[Gems]], DC 12\nFoes = d100: 1-100 Eel";
    assert_read("t.json", &[(&book.to_string(), tables)]);
    assert!(remarks("t.json", &book.to_string()).contains("Not imported: “Fares”"));
}

#[test]
fn datasworn_oracles_keep_their_dice_and_lose_their_links() {
    let oracle =
        |rows| json!({ "name": "Sight", "oracle_type": "table_text", "dice": "1d6", "rows": rows });
    let sea = oracle(
        json!([{ "min": null, "max": null, "text": "Calm" }, { "min": 1, "max": 6, "text": "[Fog](id:a/b)" }]),
    );
    let sky =
        oracle(json!([{ "roll": { "min": 1, "max": 6 }, "text": "Gull", "text2": "far off" }]));
    let file = json!({ "oracles": [{ "name": "Sea", "contents": { "a": sea } }, { "name": "Sky", "contents": { "a": sky } }] });
    assert_read(
        "t.json",
        &[(&file.to_string(), "Sight = 1d6: 1-6 Fog\nSky Sight = 1d6: 1-6 Gull · far off")],
    );
}

#[test]
fn plain_json_is_read_by_its_shape() {
    assert_read(
        "t.json",
        &[
            (r#"["A", "B"]"#, "x1 A | x1 B"),
            (r#"{"name": "N", "results": ["A", "B"], "tags": ["x"]}"#, "x1 A | x1 B"),
            (r#"{"10-12": "B", "2-9": "A"}"#, "2d6: 2-9 A | 10-12 B"),
            (r#"{"A": 3, "B": 1}"#, "x3 A | x1 B"),
            (r#"[{"item": "A", "weight": 3}, {"item": "B", "weight": 1}]"#, "x3 A | x1 B"),
            (r#"{"die": "d8", "rows": [{"range": [1, 5], "text": "A"}]}"#, "d8: 1-5 A"),
            (
                r#"[{"min": 1, "max": 3, "name": "A"}, {"min": 4, "max": 4, "name": "B"}]"#,
                "d4: 1-3 A | 4 B",
            ),
            (r#"[["1-3", "A"], [4, "B"]]"#, "d4: 1-3 A | 4 B"),
            (
                r#"[{"name": "Z", "entries": ["A"]}, {"name": "Y", "entries": ["B"]}]"#,
                "? table:* pick:all | pick:1 | pick:2",
            ),
            (r##"{"origin": "A #hat.s#", "hat": ["cap"]}"##, "origin = x1 A [[hat]]\nhat = x1 cap"),
        ],
    );
    assert!(remarks("t.json", r##"{"a": ["#a.s#", "b"]}"##).contains("not applied: row 1"));
    assert_refused("t.json", &[(r#"{"1": "A", "6-2": "B"}"#, "Row 1: The range 6-2")]);
}

#[test]
fn foundry_may_be_yaml_and_its_packs_may_have_empty_tables() {
    let yaml = "name: Ask\nformula: 1d4\nresults:\n  - range: [1, 3]\n    text: No\n  - range:\n      - 4\n      - 4\n    text: >-\n      <p>Yes,\n      but</p>\n";
    let pack = "{\"name\":\"Folder\"}\n{\"name\":\"New\",\"results\":[]}\n{\"results\":[{\"range\":[1,2],\"text\":\"A\"}]}";
    assert_read(
        "t.txt",
        &[
            (yaml, "1d4: 1-3 No | 4 Yes, but"),
            (pack, "d2: 1-2 A"),
            (r#"{"formula": "1", "results": [{"range": [1, 1], "text": "A"}]}"#, "d1: 1 A"),
        ],
    );
    let damaged =
        format!("{pack}\n{}", json!({ "name": "Old", "results": [{ "range": [null, 2] }] }));
    assert!(remarks("t.db", &damaged).contains("“Old”, which cannot be read"));
    assert!(remarks("t.db", pack).contains("Not imported: “Folder”, “New”."));
}

#[test]
fn a_link_to_itself_follows_a_table_to_its_new_name() {
    let file = json!({ "_id": "e", "name": "Jobs", "formula": "d2", "results": [
        { "range": [1, 1], "type": 1, "text": "Jobs", "resultId": "e" },
        { "range": [2, 2], "text": "@UUID[RollTable.e]{again} and [[Gems]]" },
    ] });
    assert_eq!(
        picked("t.json", &file.to_string(), "chores"),
        "d2: 1 [[chores]] | 2 [[chores]] and [[Gems]]"
    );
}

#[test]
fn aliases_cannot_multiply_a_small_file() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
    let deep = format!("a0: &a0 [x]\n{}", (1..12).map(level).collect::<String>());
    let wide = format!("a: &a {}\nb: [{}]", "x".repeat(400_000), "*a,".repeat(90));
    assert_refused("t.yml", &[(&deep, "would pass the limit"), (&wide, "would pass the limit")]);
}

#[test]
fn no_text_is_taken_for_a_field_of_the_table() {
    assert_read(
        "t.json",
        &[
            (r#"{"Die": 2, "Rope": 3, "Title": 4}"#, "x2 Die | x3 Rope | x4 Title"),
            (
                r#"{"1-3": {"name": "Rat", "roll": "1d4"}, "4": {"name": "Elk"}}"#,
                "d4: 1-3 Rat · 1d4 | 4 Elk",
            ),
        ],
    );
    assert_read(
        "t.yml",
        &[("- Rope\n- Potion: heals\n- Lamp", "x1 Rope | x1 Potion: heals | x1 Lamp")],
    );
}
