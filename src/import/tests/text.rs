use super::*;

#[test]
fn numbered_lines_make_a_die_table() {
    assert_read(
        "t.txt",
        &[
            ("1. A\n2) B\n3: C", "d3: 1 A | 2 B | 3 C"),
            ("2 A\n3-11 B\n12 C", "2d6: 2 A | 3-11 B | 12 C"),
            ("01-10 A\n51-00 B", "d100: 1-10 A | 51-100 B"),
            ("1-2 A\n5-6 C\n3-4 B", "d6: 1-2 A | 5-6 C | 3-4 B"),
            ("1-50 A\n40-100 B", "d100: 1-50 A | 40-100 B"),
            ("1.A\n\n2.B", "d2: 1 A | 2 B"),
            ("1. A\n1. B", "d2: 1 A | 2 B"),
            ("01-05 A, or two\n06 – 99 B\n00 C", "d100: 1-5 A, or two | 6-99 B | 100 C"),
            ("d8 Omens\n1-4\tA\n4-6\tB", "d8: 1-4 A | 4-6 B"),
            ("2d6: Mood\n6 or less A\n7-9 B\n10+ C", "2d6: 6 or less A | 7-9 B | 10+ C"),
            ("1 - 4 goblins\n2 - an ogre", "d2: 1 4 goblins | 2 an ogre"),
            ("1 +1 sword\n2 -2 to hit", "d2: 1 +1 sword | 2 -2 to hit"),
            ("Omens\n\nSome prose.\n\n1. A\n2. B\n\nMore prose.", "d2: 1 A | 2 B"),
            ("d10\n1-8 A\n9 B\n0 C", "d10: 1-8 A | 9 B | 10 C"),
            ("d100\n00-49 A\n50-99 B", "d100-1: 0-49 A | 50-99 B"),
            ("d2 Gems\n1 A\n2 B\nd2 Art\n1 C\n2 D", "Gems = d2: 1 A | 2 B\nArt = d2: 1 C | 2 D"),
            (
                "# d2 Gems\n1. A\n2. B\n\n# d2 Art\n\nProse.\n\n1. C\n2. D",
                "Gems = d2: 1 A | 2 B\nArt = d2: 1 C | 2 D",
            ),
        ],
    );
}

#[test]
fn a_wrapped_line_joins_the_row_above() {
    assert_read(
        "t.txt",
        &[
            ("1. A pit\nwith spikes\n2. B", "d2: 1 A pit with spikes | 2 B"),
            ("1. A pit\n2 yards deep\n2. B", "d2: 1 A pit 2 yards deep | 2 B"),
            (
                "d4 Traps\n1-2 A pit\n30 feet deep\n3 B\n4 A den of\n2d6 rats",
                "d4: 1-2 A pit 30 feet deep | 3 B | 4 A den of 2d6 rats",
            ),
            ("d2\n1 A\n2 A purse of\n50 coins", "d2: 1 A | 2 A purse of 50 coins"),
            ("1.\nA\n2.\nB", "d2: 1 A | 2 B"),
        ],
    );
    assert!(remarks("t.txt", "1. A\nb\n2. C").contains("Joined to the row above: line 2 (“b”)"));
}

#[test]
fn other_lines_are_entries_and_repeats_add_up() {
    assert_read(
        "t.txt",
        &[
            ("Rat\nBat\n\nRat", "x2 Rat | x1 Bat"),
            ("Old épée\nOld\u{a0}e\u{301}pe\u{301}e", "x2 Old épée"),
            ("Dwarf, hill\nElf, dark", "x1 Dwarf, hill | x1 Elf, dark"),
            ("10 gold\n50 gold\nA ring", "x1 10 gold | x1 50 gold | x1 A ring"),
            ("1,000 gold\n2,000 gold", "x1 1,000 gold | x1 2,000 gold"),
            ("1-4 goblins\n2-8 rats\nOgre", "x1 1-4 goblins | x1 2-8 rats | x1 Ogre"),
            ("2d6 goblins\nd4 rats", "x1 2d6 goblins | x1 d4 rats"),
            ("10\n20", "x1 10 | x1 20"),
            ("[[2d6]] gold\n{name} arrives", "x1 [[2d6]] gold | x1 {name} arrives"),
            ("d4 Pests\nRat\nBat\nRat\nGnat", "d4: 1-2 Rat | 3 Bat | 4 Gnat"),
            (
                "# d6 Pests",
                "There are no rows to read. Write one a line, such as “1-3 Goblin” or “25%, Potion”.",
            ),
            ("1d2 Pests\nRat\nBat", "1d2: 1 Rat | 2 Bat"),
            ("# Pests\n\nSome prose.\n\n- Rat\n- Bat\n\nMore.\nAnd more.", "x1 Rat | x1 Bat"),
            (
                "Arrows, 20\nRope\nLamp\nTorches, 5\nInk",
                "x1 Arrows, 20 | x1 Rope | x1 Lamp | x1 Torches, 5 | x1 Ink",
            ),
            ("Ward 50%\nCharm 25%\nLamp", "x1 Ward 50% | x1 Charm 25% | x1 Lamp"),
            ("Pests:\n- Rat\n* **Bat**", "x1 Rat | x1 Bat"),
            ("25% Potion\nx3 Rope\nLamp", "25% Potion | x3 Rope | x1 Lamp"),
            ("Potion (1/4)\nRope - 10%", "25% Potion | 10% Rope"),
            ("Axe 60%\nBow 40%\nTotal 100%", "60% Axe | 40% Bow"),
            ("Axe*\nBow\n*Rusty", "x1 Axe* | x1 Bow"),
            ("Arrows x20\n1/2 loaf", "x1 Arrows x20 | x1 1/2 loaf"),
        ],
    );
    assert!(remarks("t.txt", "d6 Pests\nRat\nBat").contains("says d6, but 2 lines follow"));
}

#[test]
fn a_date_in_place_of_a_range_is_refused() {
    assert_refused(
        "t.txt",
        &[
            ("3-Jan Rat\n6-Apr Bat", "Line 1: “3-Jan” is a date"),
            ("1 Rat\n2 Bat\n5-Mar Gnat", "Line 3: “5-Mar” is a date"),
        ],
    );
}

#[test]
fn a_list_keeps_the_die_of_its_title_or_of_its_line_ends() {
    assert_read(
        "t.txt",
        &[
            ("2d2 Smells\nSmoke\nRot\nSalt", "2d2: 2 Smoke | 3 Rot | 4 Salt"),
            ("# Smells (2d2)\nSmoke\nRot\nSmoke", "x2 Smoke | x1 Rot"),
            ("2d6 rats\nA bat\nA cat", "x1 2d6 rats | x1 A bat | x1 A cat"),
            ("Goblins 1-4\nOrcs (5)\nA troll 6", "d6: 1-4 Goblins | 5 Orcs | 6 A troll"),
            ("Goblins 1-4\nOrcs 2-8", "x1 Goblins 1-4 | x1 Orcs 2-8"),
            ("Room 1\nRoom 2", "x1 Room 1 | x1 Room 2"),
        ],
    );
}

#[test]
fn numbers_inside_a_row_do_not_take_the_rolls_of_others() {
    assert_read(
        "t.txt",
        &[
            ("1. A\n   1. red\n   2. blue\n2. B\n3. C", "d3: 1 A 1. red 2. blue | 2 B | 3 C"),
            ("1. A\n   2. B\n   3. C", "d3: 1 A | 2 B | 3 C"),
            (
                "01-50 A band of\n2-8 goblins\n51-00 B",
                "d100: 1-50 A band of 2-8 goblins | 51-100 B",
            ),
        ],
    );
    let nested = "- Arms\n  - Axe\n  - Bow\n- Gear\n  - Rope";
    assert_answered(
        "t.md",
        &[
            (nested, "", "? header:yes pick:all table:* | header:no"),
            (nested, "header:yes pick:all", "Arms = x1 Axe | x1 Bow\nGear = x1 Rope"),
        ],
    );
}

#[test]
fn a_roll_may_be_in_brackets_or_run_into_its_text() {
    assert_read(
        "t.txt",
        &[
            ("(1) A\n[2-4] B", "d4: 1 A | 2-4 B"),
            ("01–50Sword\n51-99Bow\n00Wand", "d100: 1-50 Sword | 51-99 Bow | 100 Wand"),
            ("1. A pit\n(10) feet deep\n2. B", "d2: 1 A pit (10) feet deep | 2 B"),
            ("1D6 rats\n2D6 bats\n[[3]] cats", "x1 1D6 rats | x1 2D6 bats | x1 [[3]] cats"),
        ],
    );
}

#[test]
fn tabs_that_only_line_things_up_make_no_columns() {
    assert_read(
        "t.txt",
        &[
            (
                "d2 Z\n1.\tA\n2.\tB\n\nd3 Y\n1.\tC\n1.\tD\n1.\tE",
                "Z = d2: 1 A | 2 B\nY = d3: 1 C | 2 D | 3 E",
            ),
            ("•\tRat\n•\tBat", "x1 Rat | x1 Bat"),
            ("Rope\t\t\t3\nA brass lamp\t1", "x3 Rope | x1 A brass lamp"),
            ("d20\t\tFind\n1\t\tA\n2-20\tB", "d20: 1 A | 2-20 B"),
            ("5. A\n1. B\n1. C\n3. D", "x1 5. A | x1 1. B | x1 1. C | x1 3. D"),
            ("1-4 A\n5,6 B", "d6: 1-4 A | 5-6 B"),
            ("01 B\n02 A 10 foot pole\n03 C", "d3: 1 B | 2 A 10 foot pole | 3 C"),
            ("1 a 10 foot pole\n2 a rope", "d2: 1 a 10 foot pole | 2 a rope"),
        ],
    );
}
