//! Changes each format's samples at random, and stops at a file that makes its reader panic.

use std::panic::catch_unwind;
use std::time::Duration;

use crate::samples::{self, FORMATS};

/// Layouts that the plain samples lack, by format.
const SEEDS: [(&str, &str); 16] = [
    ("CSV", "Hair,Mood,Cost\n,(a),-\nA,B,1\nC,,2\nTotal,,3\n\nRoofs\na\nb\nc\n"),
    (
        "Markdown",
        "------\nd2  x\n--- --\n1   a\n    b\n\n2+  c\n------\n\n+-+-+\n|d2|x|\n+=+=+\n|1|a|\n| |b|\n+-+-+\n# A\na\nb\nc\n- 1-2: d\n- 3: e\n",
    ),
    ("numbered text", "6- a\n7-9 b\nc\n10+ d\n\nRoofs\na\nb\nc\n"),
    ("list", "A\n3 b\n1 c*\n\n- D\n  - e\n*f\n"),
    ("CSV", "Gems\nd6,d6,text\n1,1-3,A\n,4-6,B\n2-6,1-6,C\n\nArt\nitem,%\nD,5\n"),
    ("CSV", "table,roll,text\nA,1,a\n,\"2,3\",b\nB,1,c\nB,2 à 4,d\n"),
    (
        "Markdown",
        "# A\n|d4|x|||\n|-|-|-|-|\n|1|a|3|c|\n|2|[[n\\|b]]|4|`dice: 2[[n#^l]]`|\n^t\n\n1. a\n2. b\n^l\n",
    ),
    (
        "Markdown",
        "|1d4;1d6|x|\n|-|-|\n|1;1-2|a|\n\n|d6|y|\n|-|-|\n|1|a|\n\n|d6|y|\n|-|-|\n|2-6|b|\n<table><tr><td>1<td>a</table>",
    ),
    ("numbered text", "d2 A\n1.\ta\n2.\tb\n\nd4 B\n1,2 c\nab 3 d\n"),
    ("list", "# A\n- 25% a\n- x3 b\n\nTable: B\nc\n  d^2\n"),
    (
        "HTML",
        "<html><h2>d4</h2><ol start=1><li>a<ul><li>b</ul><li>c</ol><table><caption>t</caption><tr><th>d2<th>d2<th colspan=2>x<tr><td rowspan=2>1<td>1<td>a<tr><td>2<td>b<tr><td>2<td>1-2<td>c</table>",
    ),
    (
        "Foundry YAML",
        "a: &a [1, 2]\nb: &b {range: *a, text: x}\nresults:\n  - *b\n  - <<: *b\n---\nresults: []\n",
    ),
    (
        "5etools",
        r#"{"name":"a","diceExpression":"d100","table":[{"min":1,"max":0,"result":"{@b {@dice 1d4}}"}]}"#,
    ),
    (
        "plain JSON",
        r#"{"a":{"1-2":"x","3":{"b":"y"}},"b":{"x":1,"y":2},"c":[[1,"x"],[2,"y"]],"d":{"die":"d2","rows":["x","y"]}}"#,
    ),
    (
        "xlsx",
        r#"<worksheet><dimension ref="A1:B2"/><sheetData><row><c t="s" s="1"><v>0</v></c><c t="d"><v>2025-01-03</v></c><c t="e"><v>#N/A</v></c></row></sheetData></worksheet>"#,
    ),
    (
        "ods",
        r#"<table:table><table:table-row table:number-rows-repeated="2"><table:table-cell office:value-type="percentage" office:value="0.2"/><table:table-cell><text:p>a<text:s/>b</text:p></table:table-cell></table:table-row>"#,
    ),
];

/// What is put in, between bars.
const PIECES: &str = "\n|\n\n|,|;|\t| |\"|-|–|é|0|00|1|7|1-3|9223372036854775807|-9223372036854775808|\
                      4294967295|1e99|%|d6|d66|weight|[|]|[[|]]|{|}|<|>|#|^|`|:|&a |*a|null";

/// `only` names the formats, or is empty for all. `import` says whether a file was read.
pub fn run(seconds: u64, only: &[String], import: fn(&[u8]) -> bool) {
    let mut generator = oddtome::Seed::fresh().generator();
    let mut below = |end: usize| (generator.next_word() % end.max(1) as u64) as usize;
    let pieces: Vec<_> = PIECES.split('|').chain(["|"]).collect();
    println!("| format | files | read |");
    for sample @ (format, ..) in FORMATS {
        if !only.is_empty() && !only.iter().any(|it| it == format) {
            continue;
        }
        let seeds = SEEDS.iter().filter(|it| it.0 == format).map(|it| it.1.to_owned());
        let seeds: Vec<_> = seeds.chain([samples::text(&sample, 4)]).collect();
        let start = time_running();
        let mut files = 0;
        let mut read = 0;
        while files % 100 > 0 || (time_running() - start).as_secs() < seconds {
            let mut text = seeds[below(seeds.len())].clone().into_bytes();
            for _ in 0..=below(4) {
                let at = below(text.len());
                let end = text.len().min(at + below(3) * below(8));
                let from = below(text.len());
                let new = match below(3) {
                    0 => text[from..text.len().min(from + below(60))].to_vec(),
                    _ => pieces[below(pieces.len())].into(),
                };
                text.splice(at..end, new);
            }
            let mut file = samples::file(format, &text);
            if below(10) == 0 {
                let at = below(file.len());
                file.iter_mut().skip(at).take(1).for_each(|byte| *byte = below(256) as u8);
            }

            let outcome = catch_unwind(|| import(&file));
            read += usize::from(
                outcome.unwrap_or_else(|_| panic!("{format}: {}", text.escape_ascii())),
            );
            files += 1;
        }
        println!("| {format} | {files} | {read} |");
    }
}

/// The time that this thread has had on a core, so that a busy machine does not cut the run short.
fn time_running() -> Duration {
    let figures = std::fs::read_to_string("/proc/thread-self/schedstat").expect("this is Linux");
    let nanoseconds = figures.split(' ').next().and_then(|figure| figure.parse().ok());
    Duration::from_nanos(nanoseconds.expect("the first figure is a time"))
}
