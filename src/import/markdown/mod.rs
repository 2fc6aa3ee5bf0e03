//! Tables in Markdown, among headings and prose.
//!
//! Lines are cut into cells here, and only a cell's text goes through a Markdown parser, which
//! would silently drop the cells past the header's last.

pub mod inline;
pub mod obsidian;
pub mod pandoc;

use super::chances::prefix;
use super::error::{AtLine, Cause, ReadError};
use super::grid::{self, Header};
use super::segment::{Block, Segmenter};
use super::text::{self, heading};
use super::{page, stated_die};

/// So many short lines in a row are a list, though they have no bullets.
const LEAST_LINES: usize = 3;

/// The number of the first line that starts a table, or names a list as a block.
pub fn first_table(text: &str) -> Option<usize> {
    let mut pairs = text.lines().zip(text.lines().skip(1).chain([""]));
    let names_list = |line: &str, next: &str| {
        obsidian::block_id(next.trim()).is_some()
            && (text::bullet(line).is_some()
                || prefix::of(line, false).is_some_and(|it| it.mark.is_some()))
    };
    let starts = |(line, next)| {
        starts_table(line, next) || starts_html(unquoted(line)) || names_list(line, next)
    };
    pairs.position(starts).map(|index| index + 1)
}

fn starts_html(line: &str) -> bool {
    line.starts_with('<') && page::tables_opened(line).0 > 0
}

fn starts_table(line: &str, next: &str) -> bool {
    let is_rule = |next: &str| {
        next.contains('-') && next.chars().all(|c| "|-:> ".contains(c) || c.is_whitespace())
    };
    next.contains('|') && is_rule(next) && line.contains('|')
}

pub fn read(text: &str, segmenter: &mut Segmenter) -> Result<(), ReadError> {
    let text = obsidian::rewritten(text);
    segmenter.is_prose = true;
    let mut last_filled = 0;
    let mut list_indent = 0;
    let lines = (1..).zip(text.lines()).skip(text::front_matter(&text));
    let mut lines =
        lines.map(|(number, line)| (number, unquoted(line), text::indent(line))).peekable();
    while let Some((number, line, indent)) = lines.next() {
        if let Some((_, rule, _)) = lines.next_if(|(_, next, _)| starts_table(line, next)) {
            let mut first = cells(line).at(number)?;
            first.resize(first.len().max(cells(rule).map_or(0, |rule| rule.len())), "".into());
            let is_blank = first.iter().all(|cell| cell.is_empty());
            let header = if is_blank { Header::Unmarked } else { Header::First };
            segmenter.take(number, Block::Table(header, Some('|')))?;
            segmenter.take(number, Block::Cells(first))?;
            while let Some((number, row, _)) = lines.next_if(|(_, row, _)| row.contains('|')) {
                segmenter.take(number, Block::Cells(cells(row).at(number)?))?;
            }
            while let Some((number, line, _)) =
                lines.next_if(|(_, line, _)| line.is_empty() || comment(line).is_some())
            {
                let comment = inline::plain(comment(line).unwrap_or_default());
                segmenter.grid().settings.read(&comment).at(number)?;
            }
        } else if starts_html(line) {
            let mut html = line.to_owned();
            let (mut opened, mut closed) = page::tables_opened(line);
            while let Some((_, line, _)) = lines.next_if(|_| closed < opened) {
                let (more, fewer) = page::tables_opened(line);
                (opened, closed) = (opened + more, closed + fewer);
                html.extend(["\n", line]);
            }
            page::read(segmenter, &html, number)?;
        } else if !is_layout(line) {
            let is_close = std::mem::replace(&mut last_filled, number) + 1 == number;
            if !segmenter.is_in_list() {
                list_indent = indent;
            }
            let below = lines.clone().map(|(_, line, _)| line);
            let Some(first) = start_of_bare_list(segmenter, line, is_close, below) else {
                take_line(segmenter, number, line, is_close, indent >= list_indent + 2)?;
                continue;
            };
            segmenter.take(number, first)?;
            while let Some((number, line, _)) = lines.next_if(|(_, line, _)| is_plain(line)) {
                segmenter.take(number, Block::Item(None, &inline::plain(line)))?;
            }
        }
    }
    Ok(())
}

/// The line as the first item or the title of a list with no bullets, if it starts one.
fn start_of_bare_list<'a>(
    segmenter: &Segmenter,
    line: &'a str,
    is_close: bool,
    below: impl Iterator<Item = &'a str>,
) -> Option<Block<'a>> {
    let (first, least_below) = if segmenter.is_below_title() {
        (Block::Item(None, line), LEAST_LINES - 1)
    } else if is_close {
        return None;
    } else {
        (Block::Caption(line), LEAST_LINES)
    };
    let entries = below.take(least_below).take_while(|line| is_plain_entry(line));
    (is_plain_entry(line) && entries.count() == least_below).then_some(first)
}

/// Whether a line has no mark of Markdown's and no roll.
fn is_plain(line: &str) -> bool {
    line.starts_with(char::is_alphanumeric)
        && !line.contains('|')
        && prefix::of(line, false).is_none()
}

/// Whether it is also too short to be a line of prose.
fn is_plain_entry(line: &str) -> bool {
    is_plain(line) && line.split_whitespace().count() <= 7 && !line.contains(':')
}

/// Takes in a line that is outside any table.
fn take_line(
    segmenter: &mut Segmenter,
    number: usize,
    line: &str,
    is_close: bool,
    is_indented: bool,
) -> Result<(), Cause> {
    let is_roll = |it: &prefix::Prefix| {
        it.mark.is_some()
            || it.is_span()
            || segmenter.expects_rolls()
            || (segmenter.is_in_list() && is_close)
    };
    let names_die = line.len() < 60 && stated_die::starts_title(line);
    let row = prefix::of(line, false).filter(is_roll);
    let caption = caption(line).or(names_die.then_some(line));
    let text;
    let block = if let Some(id) = obsidian::block_id(line) {
        Block::Name(id)
    } else if let Some(title) = heading(line) {
        text = inline::plain(title);
        Block::Heading(&text)
    } else if !is_indented && let Some(item) = text::bullet(line) {
        text = inline::plain(item);
        Block::Item(None, &text)
    } else if !is_indented && let Some(row) = &row {
        text = inline::plain(row.text);
        Block::Item(Some(&row.roll), &text)
    } else if !is_indented && let Some(title) = caption {
        text = inline::plain(title);
        Block::Caption(&text)
    } else if is_indented || is_close && segmenter.is_in_list() {
        text = inline::plain(line);
        Block::Wrapped(&text)
    } else if line.starts_with('|') {
        Block::Stray(line)
    } else {
        Block::Prose(line)
    };
    segmenter.take(number, block)
}

/// A line that only spaces things out: a blank, a rule, a fence, a tag or a break between columns.
fn is_layout(line: &str) -> bool {
    let is_tag = line.starts_with('<') && line.ends_with('>') && line.matches('<').count() == 1;
    is_tag
        || line.starts_with(['\\', '{']) && !line.contains(' ')
        || !line.contains(char::is_alphanumeric)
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
