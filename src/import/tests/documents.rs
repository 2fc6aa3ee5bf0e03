//! Markdown and HTML in which random tables stand among other things.

use super::*;

const OMENS: &str = "## Omens\n|d4|Omen|\n|-|-|\n|1-3|Crow|\n|4|Comet|\n\n";
const READ: &str = "d4: 1-3 Crow | 4 Comet";

#[test]
fn what_is_no_random_table_is_left_out_and_listed() {
    for other in [
        "|STR|DEX|WIL|\n|-|-|-|\n|14 (+2)|9|12|",
        "|Item|Cost|Weight|\n|-|-|-|\n|Rope|1 gp|10 lb.|\n|Tent|2 gp|20 lb.|",
        "|Item|Price|Weight|\n|-|-|-|\n|Rope|1|10|\n|Tent|2|20|",
        "|Item|Weight|\n|-|-|\n|Rope|10|\n|Lamp|2|",
        "|Spell level|Slots|\n|-|-|\n|1-4|two|\n|5-8|three|",
        "|Room|Is|\n|-|-|\n|1|Hall|\n|2|Crypt|",
        "|Term|Meaning|\n|-|-|\n|Prone|Lying down|\n|Blind|Unseeing|",
        "|Name|Damage|Range|Weight|\n|-|-|-|-|\n|Bow|1d6|80/320|2|\n|Axe|1d8|5|4|",
        "- AC 15\n- HP 7\n- Speed 30\n- Sly",
        "|d6|Later|\n|-|-|",
        "1. Pick a name\n2. Buy gear\n3. Set out\n4. Return",
    ] {
        let file = format!("## Other\n{other}\n\n{OMENS}");
        assert_eq!(picked("t.md", &file, "mine"), READ);
        let remarks = remarks("t.md", &file);
        assert!(remarks.contains("Not imported: “Other” (line 2)"), "{remarks}");
    }
    let shop = format!("# Shop\n|Item|Cost|\n|-|-|\n|Rope|1|\n{OMENS}");
    assert_eq!(picked("t.md", &shop, "shop"), "x1 Rope · Cost: 1");
    assert_refused("t.md", &[("|STR|DEX|WIL|\n|-|-|-|\n|14|9|12|", "stat block")]);
}

#[test]
fn an_unreadable_table_is_named_and_the_others_are_read() {
    let broken = "## Tides\n|d6|Tide|\n|-|-|\n|1-2|Low|\n|6-3|High|\n\n";
    let file = format!("{broken}{OMENS}");
    assert_read("t.md", &[(&file, READ)]);
    assert!(remarks("t.md", &file).contains("“Tides” (line 2), which cannot be read. Line 5:"));
    assert_eq!(picked("t.md", &file, "omens"), READ);
    assert!(
        picked("t.md", &file, "tides").starts_with("In “Tides” (line 2): Line 5: The range 6-3")
    );
    assert_refused("t.md", &[(&broken.repeat(2), "In “Tides” (line 2): Line 5")]);
}

#[test]
fn obsidian_blocks_are_tables_and_its_links_are_not_dead() {
    assert_read(
        "t.md",
        &[
            (
                "|`dice: 1d2`|Foe|\n|-|-|\n|1|`dice: 1d4[[Notes#^bugs]]`|\n|2|[[Notes#^bugs\\|a bug]]|\n^foes\n\n\
                 - Ant\n- Wasp\n\n^bugs",
                "foes = 1d2: 1 [[1d4 x bugs]] | 2 [[bugs]]\nbugs = x1 Ant | x1 Wasp",
            ),
            (
                "|d3|Foe|\n|-|-|\n|1|`dice: 2d4\\|avg` [[a/rat\\|rats]]|\n|2|[[Town#The inn]]|\n|3|[[2d6 # fire]]|",
                "d3: 1 [[2d4]] rats | 2 The inn | 3 [[2d6 # fire]]",
            ),
            ("- `dice: 2d6*10` gp\n- [[Odo|a monk]]", "x1 [[2d6*10]] gp | x1 a monk"),
        ],
    );
}

#[test]
fn layouts_for_print_are_undone() {
    let table = "d4: 1 A | 2 B | 3 C | 4 D";
    let files = [
        "|d4|X|\n|-|-|\n|1|A|\n|2|B|\n\n\\column\n\n|d4|X|\n|-|-|\n|3|C|\n|4|D|",
        "# X\n|d4|X|\n|-|-|\n|1|A|\n|2|B|\n# X (continued)\n|3|C|\n|-|-|\n|4|D|",
        "|d4|X|||\n|-|-|-|-|\n|1|A|3|C|\n|2|B|4|D|",
        "|Finds||\n|-|-|\n|Throw|Find|\n|1|A|\n|2|B|\n|3|C|\n|4|D|",
        "|Result|Effect|\n|-|-|\n|1|A|\n|2|B|\n|3|C|\n|4|D|",
    ];
    assert_read("t.md", &files.map(|file| (file, table)));
}

#[test]
fn a_list_beside_a_table_is_read_too() {
    for (list, table) in [
        ("## d4 Smells\n1. A\n1. B\n   still B\n1. C\n1. D", "d4: 1 A | 2 B still B | 3 C | 4 D"),
        ("**2d2 Smells**\n- A\n- B\n- C", "2d2: 2 A | 3 B | 4 C"),
        ("## Smells\nRoll a d2.\n\n- A\n- B", "d2: 1 A | 2 B"),
        ("## d6 Smells\n- 1-5: A\n- 6: B", "d6: 1-5 A | 6 B"),
        ("## Smells\nRoll d6:\n- **1:** A\n- **2-6:** B", "d6: 1 A | 2-6 B"),
        ("## d3 Smells\nSmoke\nRot\nSalt", "d3: 1 Smoke | 2 Rot | 3 Salt"),
        ("d6 Smells\n1-5 A\n6 B", "d6: 1-5 A | 6 B"),
    ] {
        assert_read(
            "t.md",
            &[(&format!("{OMENS}{list}"), &format!("Omens = {READ}\nSmells = {table}"))],
        );
    }
}

#[test]
fn rolls_may_be_listed_foreign_or_two_dice() {
    let file = |header: &str, rows: &str| format!("|{header}|X|\n|-|-|\n{rows}");
    assert_read(
        "t.md",
        &[
            (&file("d6", "|1,2|A|\n|3, 4, 5|B|\n|6|C|"), "d6: 1-2 A | 3-5 B | 6 C"),
            (&file("d4", "|1,4|A|\n|2 or 3|B|"), "d4: 1 A | 4 A | 2-3 B"),
            (&file("2W6", "|bis 5|A|\n|6 bis 9|B|\n|ab 10|C|"), "2d6: 5 or less A | 6-9 B | 10+ C"),
            (&file("d00", "|01-98|A|\n|99,00|B|"), "d100: 1-98 A | 99-100 B"),
            (&file("d10000", "|0001-9999|A|\n|0000|B|"), "d10000: 1-9999 A | 10000 B"),
            (&file("1d6;1d6", "|1-2;1-3|A|\n|3-6;1-6|B|"), "d66: 11-13 A | 21-23 A | 31-66 B"),
            (&file("d2|d4", "|1|1-3|A|\n||4|B|\n|2|1-4|C|"), "d2*10+d4: 11-13 A | 14 B | 21-24 C"),
        ],
    );
}

#[test]
fn html_is_read_as_a_page_or_inside_markdown() {
    let table = "<TABLE class=x><caption>Omens</caption>\n<tr><th>d4<th>Omen\n\
                 <tr><td>1&ndash;3<td><b>Cr</b>ow</tr>\n<tr><td>4</td><td>\n  Comet</td></TABLE>";
    let page =
        format!("<!DOCTYPE html><script>'<table>'</script><nav><ol><li>Home</ol></nav>{table}");
    assert_read(
        "t.txt",
        &[
            (&page, READ),
            (&format!("# Notes\n\n{table}\nProse."), READ),
            ("<html><h2>Hats</h2><ol><li>Cap<li><p>Hood</p></ol>", "d2: 1 Cap | 2 Hood"),
            (
                "<table><tr><th>d3<th>Kind<th>Name<tr><td>1<td rowspan=2>Elf<td>A<tr><td>2<td>B<tr><td>3<td>Orc<td>C</table>",
                "d3: 1 Kind: Elf · A | 2 Kind: Elf · B | 3 Kind: Orc · C",
            ),
        ],
    );
    assert_refused("t.md", &[(&format!("# Notes\n{}", table.replace(">4<", ">x<")), "Line 5")]);
}

#[test]
fn what_only_resembles_odds_or_a_header_is_neither() {
    assert_read("t.md", &[(&OMENS.replace("Crow", "Crow![[crow.png]]"), READ)]);
    assert_read(
        "t.html",
        &[("<h2>d4 Loot</h2><ol><li>Rope<li value=4>Gem</ol>", "d4: 1 Rope | 4 Gem")],
    );
    assert_read(
        "t.csv",
        &[
            (
                "Name,HP,AC\nRat,1,10\nOrc,15,13",
                "x1 Rat · HP: 1 · AC: 10 | x1 Orc · HP: 15 · AC: 13",
            ),
            (
                "Nothing\nA key.\nA map.\nAn eye.\nA die.",
                "x1 Nothing | x1 A key. | x1 A map. | x1 An eye. | x1 A die.",
            ),
        ],
    );
    let stacked = "Item,Kind\nRope,gear\nLamp,gear\n,\nMonster,Habitat\nRat,Cave\nBat,Cave";
    for file in [stacked, &stacked.replace("Item,Kind", "Pole,gear")] {
        assert_read("t.csv", &[(file, "? table:* pick:all | pick:1 | pick:2")]);
    }
}

#[test]
fn rolls_that_start_again_are_another_table_and_weights_are_not() {
    let rows = "1,Rain\n2,Sun\n3,Fog\n4,Snow\n1,Rat\n2,Bat\n3,Cat\n4,Dog";
    let tables = |header| import("t.csv", &format!("{header}\n{rows}"), None).tables.len();
    assert_eq!(["Roll,Result", "d4,Result", "Weight,Result"].map(tables), [2, 2, 1]);
}

#[test]
fn footnotes_are_no_part_of_the_rows() {
    let rows = "<tr><th>d2<th>Find<tr><td>1<td>Rope<sup>1</sup><tr><td>2<td>A 1<sup>st</sup> draft";
    let notes = ["<tfoot><tr><td>1<td>Frayed</tfoot>", "<tr><td colspan=2>1 Frayed"];
    for page in notes.map(|note| format!("<table>{rows}{note}</table>")) {
        assert_read("a.html", &[(&page, "d2: 1 Rope¹ | 2 A 1st draft")]);
        assert!(remarks("a.html", &page).contains("left out: line 1 (“1 Frayed”)"));
    }
    assert_read("a.md", &[("|d1|x|\n|-|-|\n|1|Rope<sup>12</sup>|", "d1: 1 Rope¹²")]);
}

#[test]
fn a_die_that_cannot_be_rolled_spoils_no_other_table() {
    let text = format!("{OMENS}# Odd\n|d0|x|\n|-|-|\n|1|Rope|");
    assert_read("a.md", &[(&text, READ)]);
    assert!(remarks("a.md", &text).contains("Left out “Odd” (line 8)"));
}

#[test]
fn pandoc_tables_and_footnote_rows_are_read() {
    let files = [
        " d4    Omen\n----- ------\n 1-3   Crow\n 4     Comet\n\nProse.",
        "------------\nd4    Omen\n----- ------\n1-3   Crow\n\n4     Comet\n------------",
        "+-----+-------+\n| d4  | Omen  |\n+=====+=======+\n| 1-3 | Crow  |\n+-----+-------+\n| 4   | Comet |\n+-----+-------+",
        "|d4|Omen|\n|-|-|\n|1-3|Crow|\n|4|Comet|\n||\\*Or a star|",
    ];
    assert_read("t.md", &files.map(|file| (file, READ)));
    let wrapped = "----------\nd2   X\n---- -----\n1    A big\n     crow\n\n2    B\n----------";
    let boxed = "+--+--+\n|d2|X|\n+==+==+\n|1|A big|\n| |crow|\n+--+--+\n|2|B|\n+--+--+";
    assert_read("t.md", &[wrapped, boxed].map(|file| (file, "d2: 1 A big crow | 2 B")));
}

#[test]
fn beside_dice_roller_a_link_to_a_note_is_words() {
    let text = "- `dice: d4` [[Monsters/Goblin]] ^a1b2c3\n- [[moods]] [[d6]]\n^moods";
    assert_read("a.md", &[(text, "x1 [[d4]] Goblin | x1 [[moods]] [[d6]]")]);
    let text = "- `dice: [a](Note.md#^moods)` [[D20 Test]]\n- [b](Note.md#^moods)\n^moods";
    assert_read("a.md", &[(text, "x1 [[moods]] D20 Test | x1 [[moods]]")]);
}

#[test]
fn stacked_tables_of_words_are_cut_apart() {
    let two = "GEMS = x1 Opal | x1 Jade\nFINE ART = x1 Vase | x1 Rug";
    assert_answered(
        "a.csv",
        &[
            ("GEMS:\nOpal\nJade\n\nFINE ART:\nVase\nRug", "pick:all", two),
            ("GEMS\nOpal\nJade\n\nFINE ART\nVase\nRug", "pick:all", two),
            (
                "Gems\nname,hue\nOpal,white\nJade,green\n\nArt\nname,size\nVase,tall\nRug,wide",
                "pick:all",
                "Gems = x1 Opal · hue: white | x1 Jade · hue: green\nArt = x1 Vase · size: tall | x1 Rug · size: wide",
            ),
        ],
    );
}

#[test]
fn reading_a_table_does_not_work_out_its_die() {
    let steps = |die| {
        let text = format!("|{die}|x|\n|-|-|\n|60-90|Rope|");
        crate::base::budget::Budget::UNLIMITED.run(|| import("a.md", &text, None)).1
    };
    assert!(steps("61d19kh30") < 2 * steps("d100"));
}
