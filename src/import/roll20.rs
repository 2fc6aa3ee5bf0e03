//! The chat commands that Roll20's TableExport script writes.

use std::collections::HashMap;

use super::candidate::{Candidates, Label, Standing};
use super::error::{AtLine, Cause, ReadError};
use super::html;
use super::imported::{ImportedTable, Rows};
use super::notes::{Lines, Notes};
use super::settings::Settings;
use crate::table::limits::MAX_TABLES_IN_A_FILE;
use crate::table::{Access, Chance, Weight};

const COMMAND: &str = "!import-table";

/// The number of the first line that is a command.
pub fn first_command(text: &str) -> Option<usize> {
    text.lines().position(is_command).map(|index| index + 1)
}

fn is_command(line: &str) -> bool {
    line.trim_start().get(..COMMAND.len()).is_some_and(|start| start.eq_ignore_ascii_case(COMMAND))
}

#[derive(Default)]
struct Table {
    name: String,
    is_hidden: bool,
    rows: Rows,
}

/// Reads every table of the text.
pub fn read(text: &str, notes: &mut Notes) -> Result<Candidates, ReadError> {
    let mut tables = Vec::<Table>::new();
    let mut places = HashMap::new();
    let mut prose = Lines::default();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        if !is_command(line) {
            prose.add(number, line);
            continue;
        }
        let fields = fields(line);
        let [command, name, rest @ ..] = &fields[..] else {
            return Err(Cause::Roll20Line.at(number));
        };
        let name = unescaped(name);
        let place = *places.entry(name.to_lowercase()).or_insert_with(|| {
            tables.push(Table { name, ..Table::default() });
            tables.len() - 1
        });
        if tables.len() > MAX_TABLES_IN_A_FILE {
            return Err(Cause::TooManyTables.into());
        }
        match (command.to_lowercase().as_str(), rest) {
            ("!import-table", []) => {}
            ("!import-table", [shown, ..]) => {
                tables[place].is_hidden = match shown.to_lowercase().as_str() {
                    "hide" => true,
                    "show" | "" => false,
                    _ => return Err(Cause::Roll20Line.at(number)),
                };
            }
            ("!import-table-item", [text, rest @ ..]) => {
                let weight = rest.first().filter(|weight| !weight.is_empty());
                let weight = weight.map_or(Ok(Weight::ONE), |weight| weight.parse()).at(number)?;
                let text = with_our_links(&html::plain(&unescaped(text)));
                tables[place].rows.push(Some(number), &text, Chance::Weight(weight))?;
            }
            _ => return Err(Cause::Roll20Line.at(number)),
        }
    }
    notes.warn_of(&prose, "Not a Roll20 command, so left out");

    let mut found = Candidates::marked();
    for Table { name, is_hidden, rows } in tables {
        let mut notes = Notes::default();
        notes.explain("The numbers are weights.");
        let settings =
            Settings { access: is_hidden.then_some(Access::Secret), ..Settings::default() };
        let rows = rows.finish(&mut notes).map_err(ReadError::from);
        let table = rows.map(|rows| ImportedTable { rows, settings, notes, ..Default::default() });
        found.offer(Label::named(name), Standing::Sure, table)?;
    }
    Ok(found)
}

/// The command and its first three fields, each of which follows white space and `--`.
fn fields(line: &str) -> Vec<&str> {
    let cuts =
        line.match_indices("--").filter(|&(at, _)| line[..at].ends_with(char::is_whitespace));
    let mut start = 0;
    let ends = cuts.map(|(at, _)| at).chain([line.len()]).take(4);
    ends.map(|end| line[std::mem::replace(&mut start, end + 2)..end].trim()).collect()
}

/// `<%%91%%>` is the character with that code, and `<%%-%%>` is `--`.
fn unescaped(field: &str) -> String {
    let mut pieces = field.split("<%%");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let meant = |code: &str| match code {
            "-" => Some("--".to_owned()),
            _ => char::from_u32(code.parse().ok()?).filter(|c| !c.is_control()).map(String::from),
        };
        match piece.split_once("%%>").and_then(|(code, rest)| Some((meant(code)?, rest))) {
            Some((meant, rest)) => text.extend([&meant, rest]),
            None => text.extend(["<%%", piece]),
        }
    }
    text
}

/// Roll20's `[[2t[gems]]]` as our `[[2 x gems]]`.
fn with_our_links(text: &str) -> String {
    let mut pieces = text.split("[[");
    let mut linked = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        linked += "[[";
        match table_roll(piece) {
            Some(("1" | "", table, rest)) => linked.extend([table, "]]", rest]),
            Some((count, table, rest)) => linked.extend([count, " x ", table, "]]", rest]),
            None => linked += piece,
        }
    }
    linked
}

fn table_roll(piece: &str) -> Option<(&str, &str, &str)> {
    let (count, rest) = piece.trim_start().split_once("t[")?;
    let (table, rest) = rest.split_once(']')?;
    let rest = rest.trim_start().strip_prefix("]]")?;
    count.bytes().all(|byte| byte.is_ascii_digit()).then_some((count, table, rest))
}
