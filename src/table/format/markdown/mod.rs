//! Tables in Markdown, among headings and prose.
//!
//! Lines are cut into cells here, and only a cell's text goes through a Markdown parser, which
//! would silently drop the cells past the header's last.

pub mod inline;

use super::error::{AtLine, Cause, ReadError};
use super::grid::{self, Grid};
use super::imported::ImportedTables;
use super::notes::{Lines, Notes};
use super::text::heading;
use super::{die, settings, spelling, text};
use crate::table::{Definition, TableName};

/// The number of the first line that is the header of a table.
pub fn first_table(text: &str) -> Option<usize> {
    let mut pairs = text.lines().zip(text.lines().skip(1));
    pairs.position(|(line, next)| starts_table(line, next)).map(|index| index + 1)
}

fn starts_table(line: &str, next: &str) -> bool {
    let is_rule = |next: &str| {
        next.contains('-') && next.chars().all(|c| "|-:> ".contains(c) || c.is_whitespace())
    };
    next.contains('|') && is_rule(next) && line.contains('|')
}

/// Reads every table of the text.
pub fn read(
    text: &str,
    picks: Option<&str>,
    notes: &mut Notes,
) -> Result<ImportedTables, ReadError> {
    let mut found = ImportedTables::default();
    let (mut title, mut lists) = (None, Lines::default());
    let mut die_in_prose = None;
    let mut lines = (1..).zip(text.lines().map(unquoted)).peekable();
    while let Some((number, line)) = lines.next() {
        if lines.next_if(|(_, next)| starts_table(line, next)).is_none() {
            if line.starts_with('|') || text::is_list_item(line) {
                lists.add(number, line);
            }
            title = heading(line).or_else(|| caption(line)).or(title);
            die_in_prose = die_to_roll(line).or(die_in_prose.filter(|_| heading(line).is_none()));
            continue;
        }
        let mut grid = Grid::separated_by('|');
        grid.push(number, cells(line).at(number)?);
        grid.has_marked_header = !grid.lines.is_empty();
        grid.title = title.map(inline::plain);
        grid.die_in_prose = die_in_prose.take();
        while let Some((number, row)) = lines.next_if(|(_, row)| row.contains('|')) {
            grid.push(number, cells(row).at(number)?);
        }
        while let Some((number, line)) =
            lines.next_if(|(_, line)| line.is_empty() || comment(line).is_some())
        {
            grid.settings.read(&inline::plain(comment(line).unwrap_or_default())).at(number)?;
        }
        found.push(grid.table(picks)?)?;
    }
    notes.warn_of(&lists, "Outside any table, so left out");
    Ok(found)
}

/// The die of "Each dawn, roll a d20."
fn die_to_roll(line: &str) -> Option<String> {
    let (_, rest) = line.split_once("Roll ").or_else(|| line.split_once("roll "))?;
    die::mentioned_in(&rest[..rest.floor_char_boundary(40)])
}

fn unquoted(line: &str) -> &str {
    line.trim_start_matches(['>', ' ']).trim()
}

/// A line in bold, or one that starts with "Table:", names the table below it.
fn caption(line: &str) -> Option<&str> {
    let bold = line.strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
    let text = bold.filter(|text| !text.contains("**"));
    let named =
        ["Table:", "Table-"].iter().find_map(|word| text.unwrap_or(line).strip_prefix(word));
    named.or(text)
}

fn comment(line: &str) -> Option<&str> {
    line.strip_prefix("<!--")?.strip_suffix("-->")
}

fn cells(line: &str) -> Result<Vec<Box<str>>, Cause> {
    let mut is_escaped = false;
    let is_border = |c: char| {
        let is_border = c == '|' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_border
    };
    let mut pieces = line.strip_prefix('|').unwrap_or(line).split(is_border).peekable();
    let mut cells = Vec::new();
    while let Some(piece) = pieces.next() {
        if !piece.is_empty() || pieces.peek().is_some() {
            grid::add_cell(&mut cells, &inline::plain(piece))?;
        }
    }
    Ok(cells)
}

/// The table under its name, with its settings in comments.
pub fn write(name: &TableName, table: &Definition) -> String {
    let mut text = format!(
        "# {}\n\n| {} | text |\n| --- | --- |\n",
        inline::escaped(name.as_str()),
        inline::escaped(&spelling::header(table))
    );
    for (row, chance) in table.rows.iter().zip(spelling::chances(table)) {
        text += &format!("| {chance} | {} |\n", inline::escaped(&row.text));
    }
    for comment in settings::comments(table) {
        text += &format!("\n<!-- {} -->\n", inline::escaped(&comment));
    }
    text
}
