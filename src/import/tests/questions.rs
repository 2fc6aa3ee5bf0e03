//! What a file leaves open is asked about, and each answer reads it.

use super::*;

const FARES: &str = "## Fares\n|Riders|Fare|\n|-|-|\n|1|a penny|\n|2|a hen|\n\n";
const OMENS: &str = "## Omens\n|d4|Omen|\n|-|-|\n|1-3|Crow|\n|4|Comet|\n\n";
const SIGHTS: &str = "## Sights\n- A door\n- A wheel\n- A sack\n- A ladder\n\n";
const CATCH: &str = "## Catch\n|Total|Catch|\n|-|-|\n|9 or lower|A|\n|10-20|B|\n|21+|C|\n\n";

#[test]
fn among_several_candidates_only_the_sure_are_taken_unasked() {
    let file = &[FARES, OMENS, SIGHTS].concat();
    let omens = "d4: 1-3 Crow | 4 Comet";
    let two_sure = &[OMENS, FARES, &OMENS.replace("Omens", "Signs")].concat();
    assert_answered(
        "t.md",
        &[
            (file, "", "? table:* pick:all | pick:1 | pick:2 | pick:3"),
            (file, "pick:sure", omens),
            (file, "table:mine", omens),
            (file, "table:fares", "d2: 1 a penny | 2 a hen"),
            (file, "pick:3 table:mine", "x1 A door | x1 A wheel | x1 A sack | x1 A ladder"),
            (file, "pick:2,1", &format!("Fares = d2: 1 a penny | 2 a hen\nOmens = {omens}")),
            (file, "pick:4", "“4” picks no table. Give numbers from 1 to 3, such as 1,2, or all."),
            (two_sure, "table:mine", "? table:* | table:* pick:all | pick:1 | pick:2 | pick:3"),
        ],
    );
    let error =
        read(format!("{file}Then:\n- Go\n- Stay").as_bytes(), Source::default()).unwrap_err();
    assert_eq!(
        error.question().unwrap().preview,
        [
            "☐ 1. “Fares” (line 2) · no stated odds · 2 rows · a penny",
            "☑ 2. “Omens” (line 8) · d4 · 2 rows · Crow",
            "☐ 3. “Sights” (line 14) · no stated odds · 4 rows · A door",
            "In none of them: line 20 (“Go”).",
        ]
    );
}

#[test]
fn no_die_is_invented() {
    let both = &[OMENS, CATCH].concat();
    assert_answered(
        "t.md",
        &[
            (CATCH, "", "? die:d20+5 | die:d20 | die:d100"),
            (CATCH, "die:d20+3", "d20+3: 9 or less A | 10-20 B | 21+ C"),
            ("Roll 2d6.\n\n|Roll|X|\n|-|-|\n|6-|A|\n|7+|B|", "", "2d6: 6 or less A | 7+ B"),
            ("|Roll|X|\n|-|-|\n|-4 to 0|A|\n|1 to 4|B|", "", "? die:d9-5"),
            ("Roll a d20.\n\n|Roll|X|\n|-|-|\n|1-6|A|\n|7-12|B|", "", "? die:d20 | die:d12"),
            (both, "table:catch", "? die:d20+5 pick:2 | die:d20 pick:2 | die:d100 pick:2"),
            (
                both,
                "pick:all die:d30",
                "Omens = d4: 1-3 Crow | 4 Comet\nCatch = d30: 9 or less A | 10-20 B | 21+ C",
            ),
            ("6- Miss\n7-9 Graze\n10+ Hit", "die:2d6", "2d6: 6 or less Miss | 7-9 Graze | 10+ Hit"),
            (
                SIGHTS,
                "die:d6",
                "The rows have no rolls for a die to pick from. Omit the die option.",
            ),
        ],
    );
}

#[test]
fn numbers_under_an_unknown_header_are_asked_about() {
    let prices = "Ding;Preis\nKerze;1\nSeil;2\nAxt;4";
    let asked = "? numbers:weights | numbers:rolls | numbers:text";
    assert_answered(
        "t.csv",
        &[
            (prices, "", asked),
            (prices, "numbers:weights", "x1 Kerze | x2 Seil | x4 Axt"),
            (prices, "column:Preis", "x1 Kerze | x2 Seil | x4 Axt"),
            (prices, "numbers:rolls", "d4: 1 Kerze | 2 Seil | 4 Axt"),
            ("Foe,Morale\nRat,7\nOrc,8", "numbers:text", "x1 Rat · Morale: 7 | x1 Orc · Morale: 8"),
            ("Ding,Anteil\nA,75\nB,25", "", "x75 A | x25 B"),
            ("Foe,In lair\nRat,35%\nOrc,10%", "", "? numbers:weights | numbers:text"),
            ("Bow,Range\nLong,20-60\nShort,10-30", "", "? numbers:rolls | numbers:text"),
            (
                "Item,Weight\nAxe,3\nBow,1",
                "numbers:text",
                "x1 Axe · Weight: 3 | x1 Bow · Weight: 1",
            ),
            ("Name,Cost,Weight\nRope,1 gp,10\nAnvil,9 gp,50", "", asked),
            ("3 Rope\n1 Lamp", "", asked),
            ("3 Rope\n1 Lamp", "numbers:weights", "x3 Rope | x1 Lamp"),
            ("3 Rope\n1 Lamp", "numbers:text", "x1 3 Rope | x1 1 Lamp"),
        ],
    );
}

#[test]
fn columns_side_by_side_may_be_a_table_each() {
    let lists = "Hair,Mood\nShorn,Glum\nLong,Merry\nOiled,";
    let grid = "Now,Calm,Gale\nCalm,12,2\nGale,5,10";
    let dice = "d2,Name,d3,Trade\n1,Ash,1,Cook\n2,Elm,2-3,Monk";
    assert_answered(
        "t.csv",
        &[
            (
                lists,
                "",
                "? column:* table:* header:yes | column:all header:yes | column:Hair header:yes | \
 column:Mood header:yes | column:* table:* header:no | column:all header:no",
            ),
            (lists, "column:*", "? header:yes | header:no"),
            (
                lists,
                "column:* header:yes",
                "Hair = x1 Shorn | x1 Long | x1 Oiled\nMood = x1 Glum | x1 Merry",
            ),
            (lists, "column:Mood", "x1 Glum | x1 Merry"),
            ("Dwarf,Axe\nElf,Bow", "column:all", "x1 Dwarf · Axe | x1 Elf · Bow"),
            (
                "curse,cure\nWarts,Toad\nItch,Mud",
                "column:all",
                "x1 curse: Warts · cure: Toad | x1 curse: Itch · cure: Mud",
            ),
            (grid, "", "? column:* table:* | column:all | column:Calm | column:Gale"),
            (grid, "column:Gale", "x2 Calm | x10 Gale"),
            (grid, "column:*", "Calm = x12 Calm | x5 Gale\nGale = x2 Calm | x10 Gale"),
            (
                "Name,Bulk,Slots\nA,1,4\nB,2,1",
                "column:all",
                "x1 A · Bulk: 1 · Slots: 4 | x1 B · Bulk: 2 · Slots: 1",
            ),
            ("Item,Weight,Foe,Weight\nAxe,3,Rat,1", "column:*", "Item = x3 Axe\nFoe = x1 Rat"),
            ("d2,1,2\n1,A,B\n2,C,D", "", "? column:* table:* | column:all | column:2 | column:3"),
            (dice, "", "? column:* table:* | column:d2 | column:d3"),
            (dice, "column:*", "Name = d2: 1 Ash | 2 Elm\nTrade = d3: 1 Cook | 2-3 Monk"),
        ],
    );
}

#[test]
fn a_first_line_that_stands_out_is_neither_dropped_nor_kept_in_silence() {
    let rows = "x1 A key. | x1 A bell. | x1 A cup. | x1 A die.";
    for text in [
        "Rat\nA key.\nA bell.\nA cup.\nA die.",
        "\"Rat\"\nA key.\nA bell.\nA cup.\nA die.",
        "Rat\n\nA key.\nA bell.\nA cup.\nA die.",
    ] {
        assert_answered(
            "t.csv",
            &[
                (text, "", "? header:yes | header:no"),
                (text, "header:yes", rows),
                (text, "header:no", &format!("x1 Rat | {rows}")),
            ],
        );
    }
    let groups = "Gems\nOpal\nJade\n\nArt\nVase\nRug";
    assert_answered(
        "trinkets.csv",
        &[
            ("Trinket\nComb\nKey", "", "? header:yes | header:no"),
            ("\"Trinket\"\nComb\nKey", "", "? header:yes | header:no"),
            ("\"Trinket\"\nComb\nKey", "header:yes", "x1 Comb | x1 Key"),
            ("Category\nComb\nKey\nPin\nRing", "", "x1 Comb | x1 Key | x1 Pin | x1 Ring"),
            (groups, "", "? header:yes pick:all table:* | header:no"),
            (groups, "header:yes pick:all", "Gems = x1 Opal | x1 Jade\nArt = x1 Vase | x1 Rug"),
        ],
    );
}

#[test]
fn a_later_list_is_a_candidate_too() {
    let list = "\n\nRoofs\nA slate\nA nest\nA vane";
    let read = "x1 A slate | x1 A nest | x1 A vane";
    for above in ["Cellars\nWet,3\nDry,1\nDark,4", "d4 Cellars\n1-3 Wet\n4 Dry"] {
        let file = &format!("{above}{list}");
        assert_answered(
            "t.txt",
            &[(file, "", "? table:* pick:all | pick:1 | pick:2"), (file, "table:roofs", read)],
        );
    }
}

#[test]
fn tables_of_one_name_take_their_parents() {
    let file = r#"{"Fen": {"day": {"1-2": "Midges"}}, "Moor": {"day": {"1-3": "Sheep"}}}"#;
    assert_answered(
        "t.json",
        &[
            (file, "", "Fen day = d2: 1-2 Midges\nMoor day = d3: 1-3 Sheep"),
            (file, "table:day", "? table:* pick:all | pick:1 | pick:2"),
        ],
    );
}
