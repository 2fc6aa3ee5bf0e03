//! CSV and its kin: cells between commas, semicolons, tabs or pipes.

pub mod records;

use std::cmp::Reverse;

use self::records::records;
use super::error::{AtLine, ReadError};
use super::grid::{Grid, Header, Line};
use super::segment::{Block, Segmenter};
use crate::base::words::is_digits;
use crate::table::limits::MAX_COLUMNS;

/// In the order that settles a tie: the later ones are the likelier to be part of a text.
const SEPARATORS: [char; 4] = ['\t', '|', ';', ','];
/// How many records are tried with each separator.
const SAMPLE: usize = 100;
const MAX_SAMPLE_BYTES: usize = 256 << 10;

/// What shows that a text is delimited, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    None,
    /// Most lines hold the separator.
    Cells,
    /// So many lines have a cell in a column of numbers.
    Odds(usize),
    /// This line is a header. The earliest wins, since a row's text may hold anything.
    Header {
        is_sure: bool,
        line: Reverse<usize>,
    },
}

impl Evidence {
    /// A header is sure when it names the odds. A word such as "item" also turns up in prose.
    pub fn header(line: usize, is_sure: bool) -> Self {
        Self::Header { is_sure, line: Reverse(line) }
    }
}

/// The separator that makes the most sense of the text, and how much sense that is.
pub fn sniff(text: &str) -> (char, Evidence) {
    if let Some(separator) = declared(text) {
        return (separator, Evidence::header(0, true));
    }
    // Between pipes, tabs only line things up.
    let is_boxed = text
        .lines()
        .take(SAMPLE)
        .filter(|line| line.starts_with('|') || line.contains("\t|") || line.contains("|\t"))
        .count()
        > 1;
    let tried = SEPARATORS.into_iter().rev().filter(|&separator| separator != '\t' || !is_boxed);
    let tried = tried.map(|separator| (separator, evidence(text, separator)));
    let best = tried.max_by_key(|&(_, evidence)| evidence);
    best.filter(|&(_, evidence)| evidence > Evidence::None).unwrap_or((',', Evidence::None))
}

/// Excel's `sep=;` line.
fn declared(text: &str) -> Option<char> {
    let mut chars = text.lines().next()?.strip_prefix("sep=")?.chars();
    chars
        .next()
        .filter(|&separator| separator.is_ascii() && separator != '"' && chars.next().is_none())
}

fn evidence(text: &str, separator: char) -> Evidence {
    let mut grid = Grid::separated_by(separator);
    let start = &text[..text.floor_char_boundary(MAX_SAMPLE_BYTES)];
    for (number, cells) in records(start, separator as u8).map_while(Result::ok) {
        grid.push(number, cells);
        if grid.lines.len() == SAMPLE {
            break;
        }
    }
    let split = grid.lines.iter().filter(|line| line.lone().is_none()).count();
    let with_odds = grid.lines_with_odds();
    // In "2,000 gold" the comma is part of a number.
    let has_thousands = separator == ',' && grid.lines.iter().any(splits_thousands);
    // Among prose, a few lines will do if they stand together or prose lacks their separator.
    let is_paragraph = |lines: &[Line]| lines.len() > 3 && lines[1..].iter().all(Line::is_row);
    let has_paragraph = grid.lines.chunk_by(|_, next| !next.follows_blank).any(is_paragraph);
    let is_clean = with_odds == split && split > 1 && (separator != ',' || has_paragraph);
    let is_common = |count: usize| count * 2 >= grid.lines.len() || count >= 4;
    match grid.named_header() {
        _ if split == 0 => Evidence::None,
        Some(header)
            if header.cells.len() > 1 && (header.names_odds() || split * 2 > grid.lines.len()) =>
        {
            Evidence::header(header.number, header.names_odds())
        }
        _ if has_thousands => Evidence::None,
        _ if with_odds * 2 > split && (is_common(with_odds) || is_clean) => {
            Evidence::Odds(with_odds)
        }
        _ if split * 2 > grid.lines.len() => Evidence::Cells,
        _ => Evidence::None,
    }
}

fn splits_thousands(line: &Line) -> bool {
    line.cell(0).ends_with(|c: char| c.is_ascii_digit()) && line.cell(1).starts_with("000")
}

pub fn name(separator: char) -> &'static str {
    match separator {
        '\t' => "tab-separated text",
        '|' => "pipe-separated text",
        ';' => "CSV with semicolons",
        _ => "CSV",
    }
}

/// The text without the tabs that only line things up, if it has such.
pub fn unpadded(text: &str) -> Option<String> {
    if !text.contains('\t') {
        return None;
    }
    let filled =
        |line| str::split(line, '\t').enumerate().filter(|(_, cell)| !cell.trim().is_empty());
    let shapes = text
        .lines()
        .map(|line| filled(line).map(|(at, _)| at).take(MAX_COLUMNS).collect::<Vec<_>>());
    let shapes: Vec<_> = shapes.filter(|shape| shape.len() > 1).take(SAMPLE).collect();
    let first = shapes.first()?;
    let is_padded =
        shapes.iter().all(|it| it.len() == first.len()) && shapes.iter().any(|it| it != first);
    // A word processor puts a tab after each bullet or number.
    let is_item = |line: &str| {
        let mark = line.trim_start().split('\t').next().unwrap_or_default().trim_end();
        mark.strip_suffix(['.', ')']).is_some_and(is_digits)
            || matches!(mark, "-" | "*" | "•" | "◦")
    };
    let mut split = text.lines().filter(|line| filled(line).count() > 1).take(SAMPLE);
    let is_list = split.all(|line| is_item(line) && filled(line).count() == 2);
    let tidied = |line| {
        let cells: Vec<_> = filled(line).map(|(_, cell)| cell).collect();
        let indent =
            if is_list { &line[..line.len() - line.trim_start_matches('\t').len()] } else { "" };
        format!("{indent}{}\n", cells.join(if is_list { " " } else { "\t" }))
    };
    (is_padded || is_list).then(|| text.lines().map(tidied).collect())
}

pub fn read(text: &str, separator: char, segmenter: &mut Segmenter) -> Result<(), ReadError> {
    segmenter.take(1, Block::Table(Header::Unmarked, Some(separator)))?;
    for record in records(text, separator as u8).skip(declared(text).iter().count()) {
        let (number, cells) = record?;
        let line = Line { number, cells, follows_blank: false };
        let comment = line.lone().and_then(|text| text.strip_prefix("# "));
        if !segmenter.grid().settings.read(comment.unwrap_or_default()).at(number)? {
            segmenter.take(number, Block::Cells(line.cells))?;
        }
    }
    Ok(())
}
