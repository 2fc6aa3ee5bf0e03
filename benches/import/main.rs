//! Import time and peak memory at 1,000 and 10,000 rows, and the time that hostile files take.
//!
//! `cargo bench --bench import`, which takes `-- ratios` for only the first, or `-- fuzz 300` to
//! fuzz each reader for so many seconds.

mod fuzz;
mod samples;
#[path = "../support/mod.rs"]
mod support;

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use oddtome::internal::{Definition, MAX_FILE_BYTES, Source, Table, read_tables};
use samples::FORMATS;
use support::{seconds_per_call, shown};

/// The system's allocator, keeping count of the bytes in use and of their peak.
struct Counting;

static IN_USE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: every call is passed on to `System` unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(IN_USE.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: the caller's promises are the ones that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        IN_USE.fetch_sub(layout.size(), Relaxed);
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// What a file starts with, what then repeats up to the size limit, and what it ends with.
fn hostile() -> Vec<(&'static str, String, &'static str)> {
    let wide = |cell: &str| format!("{}a\n", cell.repeat(90));
    let rows = format!("{}1\n", "1,".repeat(40)).repeat(205);
    let many_tables = format!("\nTitle\nd6,text{}\n{rows}", ",a".repeat(39));
    let narrow = [
        ("", "a\n", ""),
        ("", "\n", "a"),
        ("", ",", ""),
        ("", "\"", ""),
        ("", "1. a\n", ""),
        ("", "1,a\n", ""),
        ("1. a\n2. b\n", "7 c\n", ""),
        ("|d6|a|\n|-|-|\n", "|*|_|[|<|\n", ""),
        ("|d6|a|\n|-|-|\n|1|", "*a **[", "|"),
        ("", "**[a](\n", ""),
        ("", "!import-table-item --a --b\n", ""),
        ("{\"results\":", "[", ""),
        ("{\"results\":[", "{\"range\":[1,9]},", "{\"range\":[1,9]}]}"),
        ("{\"results\":[{\"range\":[1,9],\"text\":\"", "@A[[[/", "\"}]}"),
        ("a", "\u{301}\u{323}", ""),
    ];
    let grids = [wide("1,"), wide("a,"), wide(","), many_tables]
        .map(|unit| ("weight,text\n1,a\n", unit, ""));
    narrow
        .map(|(start, unit, end)| (start, unit.to_owned(), end))
        .into_iter()
        .chain(grids)
        .collect()
}

/// Reads and checks every table, as an import does before it saves them.
fn import(file: &[u8]) -> Option<Vec<Table>> {
    answered(file, r#"{"pick": "all"}"#)
}

fn answered(file: &[u8], answers: &str) -> Option<Vec<Table>> {
    let choices = serde_json::from_str(answers).expect("they are options");
    let source = Source { file_name: Some("loot"), table: None, choices };
    let tables = read_tables(file, source).ok()?.tables;
    tables.iter().map(|(_, draft)| Table::new(draft.over(&Definition::default())).ok()).collect()
}

/// The most megabytes that importing the file needs beyond the file itself.
fn peak_of(file: &[u8]) -> f64 {
    let before = IN_USE.load(Relaxed);
    PEAK.store(before, Relaxed);
    import(file);
    (PEAK.load(Relaxed) - before) as f64 / 1e6
}

/// The fuzzer gives each file one of these, so that it also reaches what lies past a question.
const ANSWERS: [&str; 5] = [
    "{}",
    r#"{"pick": "all", "numbers": "weights", "header": "yes"}"#,
    r#"{"pick": "all", "numbers": "rolls", "header": "no", "die": "2d6"}"#,
    r#"{"pick": "sure", "column": "*", "header": "yes"}"#,
    r#"{"pick": "1", "numbers": "text"}"#,
];

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    if let [mode, seconds, only @ ..] = &arguments[..]
        && mode == "fuzz"
    {
        return fuzz::run(seconds.parse().expect("a number of seconds"), only, |file| {
            answered(file, ANSWERS[file.len() % ANSWERS.len()]).is_some()
        });
    }
    println!(
        "| format | 1,000 rows | 10,000 rows | ratio | peak at 1,000 | peak at 10,000 | ratio |"
    );
    for sample @ (format, ..) in FORMATS {
        let files = [1_000, 10_000].map(|rows| {
            let file = samples::file(format, samples::text(&sample, rows).as_bytes());
            assert_eq!(import(&file).map(|tables| tables[0].definition().rows.len()), Some(rows));
            file
        });
        // The sizes take turns, so that a change in the machine's speed meets both.
        let mut times =
            [(); 5].map(|()| files.each_ref().map(|file| seconds_per_call(|| import(file))));
        times.sort_by(|a, b| (a[1] / a[0]).total_cmp(&(b[1] / b[0])));
        let [few, many] = times[2];
        let [small, large] = files.map(|file| peak_of(&file));
        println!(
            "| {format} | {} | {} | {:.1} | {small:.2} MB | {large:.2} MB | {:.1} |",
            shown(few),
            shown(many),
            many / few,
            large / small
        );
    }

    if arguments == ["ratios"] {
        return;
    }
    println!("\n| 8 MiB of | time | peak |");
    for (start, unit, end) in hostile() {
        let repeats = (MAX_FILE_BYTES - start.len() - end.len()) / unit.len();
        let file = format!("{start}{}{end}", unit.repeat(repeats));
        let clock = Instant::now();
        let peak = peak_of(file.as_bytes());
        println!(
            "| {:.20} | {} | {peak:.0} MB |",
            format!("{unit:?}"),
            shown(clock.elapsed().as_secs_f64())
        );
    }
}
