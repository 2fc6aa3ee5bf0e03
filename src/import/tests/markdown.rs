use super::*;

#[test]
fn tables_are_found_however_they_are_laid_out() {
    assert_read(
        "t.md",
        &[
            (
                "---\ntags: [tide]\n---\n## Tides\n\nRoll at dawn, or later.\n\n| d100 | Tide |\n|:-:|--|\n\
                 | 01–60 | **Low** |\n| 61-00 | High |\n|  |  |\n^tides\n\nThe rest is prose.",
                "d100: 1-60 Low | 61-100 High",
            ),
            (
                "| | |\n|-|-|\n| 2d6 | Mood |\n| 6 or less | Sour |\n| 7+ | Sweet |",
                "2d6: 6 or less Sour | 7+ Sweet",
            ),
            ("| | | | |\n|-|-|-|-|\n|1|A|3|C|\n|2|B|4|D|", "d4: 1 A | 2 B | 3 C | 4 D"),
            ("d4|Name|d4|Name\n-|-|-|-\n1|A|2|B\n3-4|C||", "d4: 1 A | 2 B | 3-4 C"),
            ("| 1 | A |\n|-|-|\n| 2 | B |", "d2: 1 A | 2 B"),
            ("> | dice: 1d3 | Hat |\n> |-|-|\n> |1-3|a \\| b|", "1d3: 1-3 a | b"),
            ("| %d2 | Hat |\n|-|-|\n|1|[[a|b]]|\n|2||", "d2: 1 b | 2 Nothing"),
            ("| Names |\n|-|\n| Ash |\n| Birch |", "x1 Ash | x1 Birch"),
            (
                "### Wind (2d4)\n| Roll | Wind |\n|-|-|\n|4 or less|A|\n|5+|B|",
                "2d4: 4 or less A | 5+ B",
            ),
            (
                "# Gems\n|d2|Gem|\n|-|-|\n|1-2|A|\n\n# Hoard\n**Art**\n|%|Work|\n|-|-|\n|40|B|",
                "Gems = d2: 1-2 A\nArt = 40% B",
            ),
        ],
    );
}

#[test]
fn several_result_columns_are_joined_or_picked() {
    let file =
        "| d2 | Day | Night | Notes |\n|-|-|-|-|\n| 1 | Hare | Owl | rare |\n| 2 | Deer | Bat | |";
    let picked = |column| outline(&import("t.md", file, column));
    assert_eq!(picked(None), "d2: 1 Day: Hare · Night: Owl | 2 Day: Deer · Night: Bat");
    assert_eq!(picked(Some("night")), "d2: 1 Owl | 2 Bat");
    assert_eq!(picked(Some("2")), "d2: 1 Hare | 2 Deer");
    assert_eq!(picked(Some("Day, Notes")), "d2: 1 Day: Hare · Notes: rare | 2 Day: Deer");
    assert!(remarks("t.md", file).contains("Left out: “Notes”."));

    let error = outcome("t.md", file, "column:Dusk");
    assert!(error.contains("no column “Dusk”. The columns are “d2”, “Day”, “Night”"), "{error}");
}

#[test]
fn two_die_columns_must_be_picked_between() {
    let shared = "| Hills | Marsh | Beast |\n|-|-|-|\n| 1-3 | — | Goat |\n| 4 | 1-2 | Crow |\n| | 3-6 | Eel |";
    let apart =
        "| d2 | Name | d3 | Trade |\n|-|-|-|-|\n| 1 | Ash | 1 | Cook |\n| 2 | Elm | 2-3 | Monk |";
    assert_read("t.md", &[(shared, "? column:* table:* | column:Hills | column:Marsh")]);
    for (file, column, table) in [
        (shared, "Hills", "d4: 1-3 Goat | 4 Crow"),
        (shared, "marsh", "d6: 1-2 Crow | 3-6 Eel"),
        (apart, "d2", "d2: 1 Ash | 2 Elm"),
        (apart, "Trade", "d3: 1 Cook | 2-3 Monk"),
    ] {
        assert_eq!(outline(&import("t.md", file, Some(column))), table);
    }
}

#[test]
fn rows_that_fell_outside_the_table_are_pointed_out() {
    let file = "|d4|Hat|\n|-|-|\n|1-2|A|\n\n|3-4|B|";
    assert!(remarks("t.md", file).contains("left out: line 5"));
}

#[test]
fn a_die_that_is_more_than_a_sum_is_not_taken_for_a_flat_one() {
    assert_read(
        "t.md",
        &[
            ("|4dF|Luck|\n|-|-|\n|-4 to 0|A|\n|1 to 4|B|", "4df: -4 to 0 A | 1-4 B"),
            ("|2d20kh|Luck|\n|-|-|\n|1-10|A|\n|11-20|B|", "2d20kh: 1-10 A | 11-20 B"),
        ],
    );
}

#[test]
fn a_named_die_is_not_passed_over_for_the_one_that_the_ranges_imply() {
    let file =
        |above: &str, header: &str| format!("{above}\n\n|{header}|Foe|\n|-|-|\n|1-6|A|\n|7-12|B|");
    for (header, die) in [
        ("`dice: 1d20`", "1d20"),
        ("Encounter d20", "d20"),
        ("Roll [2d6]", "2d6"),
        ("2d8−1", "2d8-1"),
    ] {
        assert_read("t.md", &[(&file("", header), &format!("{die}: 1-6 A | 7-12 B"))]);
    }
    let is_doubted =
        |above, header| outcome("t.md", &file(above, header), "") == "? die:d20 | die:d12";
    assert!(is_doubted("## Encounters d20", "Roll"));
    assert!(is_doubted("Each dawn, roll a d20. On 13 or more nothing happens.", "Roll"));
    assert!(!is_doubted("Roll a d20.", "d12"));
    assert!(!is_doubted("Roll a d20.\n## Foes", "Roll"));
    assert_read("t.md", &[(&file("Roll 1d12.", "Roll"), "d12: 1-6 A | 7-12 B")]);
}
