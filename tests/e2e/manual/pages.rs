//! Runs the examples in the README and docs/, and checks their links.
//!
//! In a `console` block, a line that starts with `$ oddtome` is run. A page's commands run in
//! order in one folder. If a command has a `--seed`, the lines under it must be its whole output.
//! A `text` block that starts with `/` holds slash commands, and any lines under one are its reply.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::standin::World;
use crate::support::pasting;
use crate::support::terminal::Terminal;

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs =
        fs::read_dir(root.join("docs")).expect("there are docs").flatten().map(|it| it.path());
    let pages = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let with_text =
        |path| (fs::read_to_string(&path).map(|text| (path, text))).expect("a page is text");
    pages.chain([root.join("README.md")]).map(with_text).collect()
}

/// Each command in a page's blocks of this language, with the lines shown under it.
fn examples<'a>(page: &'a str, language: &str, prompt: &str) -> Vec<(&'a str, Vec<&'a str>)> {
    let mut examples: Vec<(&str, Vec<&str>)> = Vec::new();
    let opening = format!("```{language}\n");
    for block in
        page.split(&opening).skip(1).filter(|it| language != "text" || it.starts_with(prompt))
    {
        for line in block.lines().take_while(|line| *line != "```") {
            // A reply may itself offer a command.
            let is_offered = examples
                .last()
                .is_some_and(|(_, shown)| shown.last().is_some_and(|it| it.ends_with(':')));
            match (line.strip_prefix(prompt).filter(|_| !is_offered), examples.last_mut()) {
                (Some(command), _) => examples.push((command, Vec::new())),
                (None, Some((_, shown))) => shown.push(line),
                (None, None) => panic!("{line:?} comes before any command"),
            }
        }
    }
    examples
}

#[test]
fn every_example_runs_and_prints_what_is_shown() {
    let mut ran = 0;
    for (path, page) in pages() {
        let terminal = Terminal::new();
        for (command, shown) in examples(&page, "console", "$ ") {
            let output = terminal.run_in_shell(command);
            if command.contains("--seed") && !shown.is_empty() {
                assert_eq!(
                    output.trim_end(),
                    shown.join("\n").trim_end(),
                    "{}: {command}",
                    path.display()
                );
            }
            ran += 1;
        }
    }
    assert!(ran >= 30, "only {ran} examples were found");
}

#[tokio::test]
async fn every_slash_command_runs_and_answers_what_is_shown() {
    let world = World::start().await;
    let mut ran = 0;
    for (server, (path, page)) in (1..).zip(pages()) {
        for (command, shown) in examples(&page, "text", "/") {
            let answer = pasting::run(&world, server, command).await.text();
            assert!(!answer.contains("For example: "), "{command}: {answer}");
            assert!(
                shown.is_empty() || answer == shown.join("\n"),
                "{}:\n{answer}",
                path.display()
            );
            ran += 1;
        }
    }
    assert!(ran >= 30, "only {ran} examples were found");
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let changelog = Path::new(env!("CARGO_MANIFEST_DIR")).join("CHANGELOG.md");
    let text = fs::read_to_string(&changelog).unwrap();
    for (path, page) in pages().into_iter().chain([(changelog, text)]) {
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let is_heading = |line: &str| {
                let words = line.trim_start_matches('#').trim().to_lowercase();
                line.starts_with('#') && words.replace(' ', "-") == heading
            };
            let has_heading = || fs::read_to_string(&target).unwrap().lines().any(is_heading);
            assert!(
                target.exists() && (heading.is_empty() || has_heading()),
                "{}: {link}",
                path.display()
            );
        }
    }
}

#[test]
fn the_manual_stays_short() {
    let pages = pages();
    assert!(pages.iter().map(|(_, page)| page.len()).sum::<usize>() <= 100_000);
    assert!(pages.last().unwrap().1.lines().count() <= 90, "the README is too long");
}

/// A row of the reference for each slash command under `path`.
fn reference(path: &str, commands: &Value) -> String {
    let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let row = |command: &Value| {
        let path = format!("{path}{}", text(&command["name"]));
        let options = &command["options"];
        if options[0]["type"] == 1 {
            return reference(&format!("{path} "), options);
        }
        let shown = |option: &Value| {
            if option["required"] == true {
                format!(" <{}>", text(&option["name"]))
            } else {
                format!(" [{}]", text(&option["name"]))
            }
        };
        let options: String = items(options).iter().map(shown).collect();
        format!("| `{path}{options}` | {} |\n", text(&command["description"]))
    };
    items(commands).iter().map(row).collect()
}

/// `UPDATE=1 cargo test is_current` rewrites the table.
fn assert_table_is(page: &str, header: &str, rows: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(page);
    let page = fs::read_to_string(&path).expect("it is there");
    let header = format!("{header}\n| --- | --- |\n");
    let (before, rest) = page.split_once(&header).expect("it has the table");
    let after: String =
        rest.split_inclusive('\n').skip_while(|line| line.starts_with('|')).collect();
    let current = format!("{before}{header}{rows}{after}");
    if std::env::var_os("UPDATE").is_some() {
        fs::write(&path, &current).expect("it can be written");
    }
    assert_eq!(fs::read_to_string(path).ok(), Some(current));
}

#[tokio::test]
async fn the_command_reference_is_current() {
    let rows = reference("/", &World::start().await.discord.state().commands);
    assert_table_is("docs/commands.md", "| command | does |", &rows);
}

#[test]
fn the_list_of_games_is_current() {
    let row = |game: &Value| {
        let examples = game["examples"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| format!(" `{}`", it.as_str().unwrap()));
        format!("| {} |{} |\n", game["title"].as_str().unwrap(), examples.collect::<String>())
    };
    let rows: String =
        Terminal::new().json("game list")["games"].as_array().unwrap().iter().map(row).collect();
    assert_table_is("docs/games.md", "| game | type |", &rows);
}
