use super::*;

const WEIGHTS: &str = "x3 Rope | x1 Lamp";

#[test]
fn any_separator_order_or_padding_gives_the_same_table() {
    let files = [
        "weight,text\n3,Rope\n1,Lamp",
        "Item;WEIGHT \r\nRope;3\r\nLamp;1\r\n;\r\n",
        "3\tRope\r1\tLamp",
        "| Rope | 3 |\n| Lamp | 1 |",
        "name, weight, notes\n\"Rope\", \"3\", frayed\n\nLamp, 1,",
        "sep=:\nRope:3\nLamp:1",
        "Camp gear,\n,\n# saved on Monday\nThing,Gewicht\nRope,3.0\nLamp,1E+00\nTotal,4",
        "#,Item,Weight\n1,Rope,3\n2,Lamp,1\n\nFrom the quartermaster",
        "Item,Weight,Item,Weight\nRope,3,Lamp,1",
        "Rope,3\nLamp,",
        "Item,Weight\n,-\nRope,3\nLamp,1\nTotal,5",
        "Weight,Item\n3,Rope\n1,Lamp\n4,Grand Total",
        "Item,Weight\nRope,3\nLamp,1\nSubtotal,4\n*Or a candle,",
        "Item\t|\tWeight\nRope\t|\t3\nLamp\t|\t1",
        "Thing,Weight\n(name),(relative)\nRope,3\nLamp,1",
        "Encounter chance,5-6,\nItem,Weight,Notes\nRope,3,\nLamp,1,",
        "|Item\t|Weight\t|\n|Rope\t\t|3\t|\n|Lamp\t|1\t\t|",
        "weight | text\n3 | Rope\nLamp",
    ];
    assert_read("gear.csv", &files.map(|file| (file, WEIGHTS)));
    assert_read("gear.txt", &files.map(|file| (file, WEIGHTS)));
}

#[test]
fn a_header_says_what_a_bare_number_is() {
    assert_read(
        "t.csv",
        &[
            ("weight,text\n1,A\n2,B", "x1 A | x2 B"),
            ("weight,text\n1,A\n1,B\n2,Total", "x1 A | x1 B | x2 Total"),
            ("weight;text\n2,5;A\n0,5;B", "x2.5 A | x0.5 B"),
            ("%;text\n12,5;A\n20;B", "12.5% A | 20% B"),
            ("text,Drop chance (%)\nA,1\nB,2", "1% A | 2% B"),
            ("chance,text\n0.25,A\n1,B", "25% A | 100% B"),
            ("chance,text\n3,A\n1,B", "x3 A | x1 B"),
            ("chance,text\n1 in 3,A\nx2,B\n0,C", "1/3 A | x2 B | 0% C"),
            ("chance,text\n01-75,A\n76-00,B", "d100: 1-75 A | 76-100 B"),
            ("d20,text\n5,A\n20,B", "d20: 5 A | 20 B"),
            ("Roll,Item,Weight\n1-3,A,10\n4,B,2", "d4: 1-3 A | 4 B"),
            ("min,max,text\n1,4,A\n5,6,B", "d6: 1-4 A | 5-6 B"),
            (
                "item,min,max,chance\nA,1,4,50%\nB,2,3,25%",
                "50% A · min: 1 · max: 4 | 25% B · min: 2 · max: 3",
            ),
            ("Item,Price\nA,15\nB,2", "x1 A · Price: 15 | x1 B · Price: 2"),
            ("Item,Weight,Price\nA,5,1\nB,3,4\nTotal,8,5", "x5 A · Price: 1 | x3 B · Price: 4"),
            ("Sky,Weight\nA,3\nB,2\nTotal eclipse,5", "x3 A | x2 B | x5 Total eclipse"),
            ("Score,Name\n01->60,A\n61->00,B", "d100: 1-60 A | 61-100 B"),
            ("d2,Foe,\n,Day,Night\n1,A,B\n2,C,D", "d2: 1 Day: A · Night: B | 2 Day: C · Night: D"),
            ("d2,Gold\n1,50\n2,300", "d2: 1 50 | 2 300"),
        ],
    );
}

#[test]
fn without_a_header_the_numbers_speak_and_the_reading_is_told() {
    for (file, table, told) in [
        ("1,A\n2,Chance\n3,C", "d3: 1 A | 2 Chance | 3 C", "faces on a d3"),
        ("A,10\nB,45\nC,100", "d100: 1-10 A | 11-45 B | 46-100 C", "upper bounds"),
        ("5,A\n20,B", "d20: 1-5 A | 6-20 B", "upper bounds"),
        ("5,A\n10,B", "x5 A | x10 B", "weights"),
        ("2,A\n1,B", "x2 A | x1 B", "weights"),
        ("0.5,A\n0.25,B", "50% A | 25% B", "probabilities"),
        ("1-6|A\n7-12|B", "d12: 1-6 A | 7-12 B", "ranges on a d12"),
        ("1,4,A\n5,8,B", "d8: 1-4 A | 5-8 B", "ranges on a d8"),
        ("1,A,10%\n2,B,20%", "10% 1 · A | 20% 2 · B", "joins column 1, column 2"),
    ] {
        assert_eq!(outline(&import("t.csv", file, None)), table);
        assert!(remarks("t.csv", file).contains(told), "{}", remarks("t.csv", file));
    }
}

#[test]
fn quotes_and_separators_in_a_text_survive() {
    assert_read(
        "t.csv",
        &[
            (
                "1,\"Dwarf, hill\"\n2,\"A \"\"map\"\"\nof sorts\"",
                "d2: 1 Dwarf, hill | 2 A \"map\"\nof sorts",
            ),
            (
                "d2,text\n1,Dwarf, hill\n2,\"Halt!\" he cries",
                "d2: 1 Dwarf, hill | 2 \"Halt!\" he cries",
            ),
            ("1,Dwarf, hill\n2,Elf", "d2: 1 Dwarf, hill | 2 Elf"),
            ("1,'=1+1\n2,'tis cursed", "d2: 1 =1+1 | 2 'tis cursed"),
            ("Item\n\"Dwarf, hill\"\nElf", "x1 Dwarf, hill | x1 Elf"),
            ("d4\tResult\n1-3\tA long\nline\n4\tB", "d4: 1-3 A long line | 4 B"),
        ],
    );
}

#[test]
fn several_tables_and_repeated_headers_are_told_apart() {
    assert_read(
        "t.csv",
        &[
            (
                "Gems\nd2,text\n1,A\n2,B\n\nArt\nweight,text\n3,C",
                "Gems = d2: 1 A | 2 B\nArt = x3 C",
            ),
            ("d2,text\n1,A\nd2,text\n2,B", "d2: 1 A | 2 B"),
        ],
    );
}

#[test]
fn what_is_truly_unclear_is_refused_with_its_line() {
    assert_refused(
        "t.csv",
        &[
            ("d6,text\n3-Jan,A\n4-6,B", "Line 2: “3-Jan” is a date"),
            ("1/3/2025,A\n4/6/2025,B", "Line 1: “1/3/2025” is a date"),
            ("d6,text\n45660,A\n4-6,B", "Line 2: “45660” is a date"),
            ("d6,text\n1-3,A\n6-4,B", "Line 3: The range 6-4 runs backwards"),
            ("d6,text\n1-3,A\n,B\n5-6,C", "Line 3: “B” has no roll"),
            ("d6,text\n1-3,A\n4-5 B\n6,C", "Line 3: “4-5 B” is not a range"),
            ("chance,text\n25%,A\n3,B", "Line 3: 3 could mean two things"),
            ("chance,text\n2.5,A\n3,B", "Line 2: 2.5 could mean two things"),
            ("weight;text\n1.500;A\n3;B", "Line 2: 1.500 could be a decimal"),
            ("weight,text\n3,A\n#DIV/0!,B\n1,C", "Line 3: “#DIV/0!” is not a chance"),
            ("weight,text\n-3,A", "Line 2: A chance cannot be negative"),
            ("%,text\n12,5,A\n20,B", "Line 2: This row has more cells"),
            ("text,%\nA,12,5\nB,20", "Line 2: This row has more cells"),
            ("text,%\nA,\nB,20", "Line 2: “A” has no percentage"),
            ("d3,text\n1,\"A\n2,B\n3,\"C\"", "Line 2: A quotation mark"),
            ("text,weight,chance\nA,3,10%", "More than one column"),
            ("weight,text\n3,\n1,", "no text"),
            ("weight\n3\n1", "no text"),
            ("d6\n1-4\n5-6", "no text"),
            (",3\n,1", "no text"),
            ("A,n/a\nB,3\nC,1", "Line 1: “n/a” is not a chance"),
            ("A,about 3\nB,3\nC,1", "Line 1: “about 3” is not a chance"),
            ("weight,text\n3,A\n# style: pile", "Line 3: “pile” is not a value"),
        ],
    );
}

#[test]
fn a_price_is_never_the_odds() {
    assert_read(
        "t.csv",
        &[("Item,Cost (gp)\nRope,1\nTent,20", "x1 Rope · Cost (gp): 1 | x1 Tent · Cost (gp): 20")],
    );
}

#[test]
fn a_list_with_several_columns_keeps_even_odds() {
    assert_read(
        "t.csv",
        &[
            (
                "Rat\nA very large angry bear\nTwo men in a boat",
                "x1 Rat | x1 A very large angry bear | x1 Two men in a boat",
            ),
            ("Name,Cost\nA,3\nTotal,3", "x1 A · Cost: 3"),
            ("a cup\nB\nC\nD\nE", "x1 a cup | x1 B | x1 C | x1 D | x1 E"),
            (",name\n0,A\n1,B", "d2-1: 0 A | 1 B"),
            ("0,A\n1,B\n2,C", "d3-1: 0 A | 1 B | 2 C"),
            (",name,weight\n0,A,3\n1,B,1", "x3 A | x1 B"),
            ("Name,Weight\nA,3 lb.\nB,1 lb.", "x1 A · Weight: 3 lb. | x1 B · Weight: 1 lb."),
        ],
    );
}

#[test]
fn tables_may_be_stacked_or_marked_by_a_column() {
    let weights = "Gems = x3 A | x1 B\nArt = x2 C | x5 D";
    let rolls = "Gems = d2: 1 A | 2 B\nArt = d3: 1-2 C | 3 D";
    assert_read(
        "t.csv",
        &[
            ("Gems\nA,3\nB,1\n\nArt\nC,2\nD,5", weights),
            ("Gems,\nA,3\nB,1\n,\nArt,\nC,2\nD,5", weights),
            ("table,item,weight\nGems,A,3\nArt,C,2\nGems,B,1\nArt,D,5", weights),
            ("loot_table,item,weight\nGems,A,3\nArt,C,2\nGems,B,1\nArt,D,5", weights),
            ("Gems\n1,A\n2,B\nArt\n1-2,C\n3,D", rolls),
            ("Gems\nA,3\nB,1\n\nArt\n\nC,2\nD,5", weights),
            ("d2,Gem\n1,A\n2,B\nd3,Art\n1-2,C\n3,D", "t = d2: 1 A | 2 B\nt 2 = d3: 1-2 C | 3 D"),
            ("set,min,max,text\nGems,1,1,A\nGems,2,2,B\nArt,1,2,C\nArt,3,3,D", rolls),
            ("set,%,text\nGems,60,A\nGems,40,B\nArt,100,C", "Gems = 60% A | 40% B\nArt = 100% C"),
            ("#,text,notes\n1,A,x\n2,B,x\n3,C,y\n4,D,y", "d4: 1 A | 2 B | 3 C | 4 D"),
            ("set,roll,text\nGems,1,A\n,2,B\nArt,1-2,C\n,3,D", rolls),
            ("d4,text\n1,A\n2,B\n\nRare\n3-4,C", "d4: 1 A | 2 B | 3-4 C"),
        ],
    );
}
