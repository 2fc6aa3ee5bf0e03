//! What each column of a grid holds, going by its header and its first lines.

use super::{Line, Role, SAMPLE};
use crate::import::chances::{Meaning, cell};
use crate::import::notes::excerpt;
use crate::import::stated_die;

#[derive(Debug)]
pub struct Column {
    pub at: usize,
    /// Its header, if it has one, cut to a length that a message or a row can bear.
    pub label: String,
    pub role: Role,
    pub is_numeric: bool,
    /// Its first cells that are numbers, normalised.
    pub numbers: Vec<String>,
    is_empty: bool,
}

impl Column {
    /// The column as a message names it.
    pub fn name(&self) -> String {
        match self.label.as_str() {
            "" => format!("column {}", self.at + 1),
            label => format!("“{label}”"),
        }
    }

    pub fn has(&self, kind: fn(&str) -> bool) -> bool {
        self.numbers.iter().any(|number| kind(number))
    }

    pub fn has_only_words(&self) -> bool {
        !self.is_empty && self.numbers.is_empty()
    }

    /// The lowest and highest roll of each of its first cells.
    pub fn bounds(&self) -> impl Iterator<Item = (i64, i64)> {
        self.numbers.iter().filter_map(|number| Some(cell::range(number).ok()?.bounds()))
    }

    /// Whether its numbers are a die's faces, from the lowest up.
    pub fn has_faces(&self) -> bool {
        let starts_low = self.bounds().next().is_some_and(|(low, _)| low <= 3 || low == 11);
        self.is_numeric && self.numbers.len() > 1 && starts_low && self.counts_up()
    }

    /// Whether its numbers count up as a die's faces do.
    pub fn counts_up(&self) -> bool {
        let bounds: Vec<_> = self.bounds().collect();
        bounds.len() == self.numbers.len() && mostly_in_step(&bounds)
    }
}

/// Whether nearly every range starts where the last one ended. Real tables have slips.
pub fn mostly_in_step(bounds: &[(i64, i64)]) -> bool {
    let slips = bounds.windows(2).filter(|pair| !stated_die::follows(pair[0].1, pair[1].0)).count();
    slips * 5 <= bounds.len()
}

/// The columns that have a header or a cell.
pub fn all(header: Option<&Line>, body: &[Line]) -> Vec<Column> {
    let width = body.iter().chain(header).map(|line| line.cells.len()).max().unwrap_or(0);
    let column = |at| {
        let label = header.map_or("", |header| header.cell(at));
        let is_empty = body.iter().all(|line| line.cell(at).is_empty());
        (!label.is_empty() || !is_empty).then(|| {
            let (numbers, is_numeric) = numbers(at, body);
            let numbers = numbers.into_iter().map(cell::normalised).collect();
            let is_amount = |line: &Line| line.cell(at).starts_with(char::is_numeric);
            // The row numbers that a data frame writes.
            let is_index = at == 0
                && header.is_some()
                && matches!(label, "" | "Unnamed: 0")
                && body.iter().take(SAMPLE).enumerate().all(|(n, it)| it.cell(0).parse() == Ok(n));
            let mut column = Column {
                at,
                label: excerpt(label),
                role: if is_index { Role::Index } else { Role::of(label) },
                is_numeric,
                numbers,
                is_empty,
            };
            // A rope's weight in pounds, or a bow's range.
            let is_figure = match column.role {
                Role::Odds(Meaning::Weights) => {
                    at > 0 && !is_numeric && body.iter().take(SAMPLE).any(is_amount)
                }
                Role::Odds(Meaning::Rolls) if at > 0 && width > 2 => {
                    label.eq_ignore_ascii_case("range")
                        && !column.has_faces()
                        && !column.has(cell::is_span)
                }
                _ => false,
            };
            if is_figure {
                column.role = Role::Detail;
            } else if at > 0
                && label.eq_ignore_ascii_case("range")
                && column.is_numeric
                && !column.counts_up()
            {
                column.role = Role::Unknown;
            }
            column
        })
    };
    (0..width).filter_map(column).collect()
}

/// Whether at least half of the column's first cells are rolls or chances.
pub fn is_numeric(at: usize, body: &[Line]) -> bool {
    numbers(at, &body[..body.len().min(SAMPLE / 10)]).1
}

fn numbers(at: usize, body: &[Line]) -> (Vec<&str>, bool) {
    // A line with one cell may be prose, or the rest of the line above.
    let rows = body.iter().take(SAMPLE).filter(|line| line.lone().is_none_or(cell::is_numeric));
    let cells = rows.map(|line| line.cell(at)).filter(|cell| !cell.is_empty() && !is_dash(cell));
    let (numbers, words): (Vec<_>, Vec<_>) = cells.partition(|text| cell::is_numeric(text));
    let is_numeric = !numbers.is_empty() && numbers.len() >= words.len();
    (numbers, is_numeric)
}

/// Whether it is as short as a column's name is.
pub fn is_label(cell: &str) -> bool {
    cell.split_whitespace().count() <= 2 && cell.starts_with(char::is_alphabetic)
}

/// How books mark a row that one column's die cannot give.
pub fn is_dash(cell: &str) -> bool {
    matches!(cell, "-" | "--" | "–" | "—")
}

/// Several columns as a message names them.
pub fn names<'a>(columns: impl IntoIterator<Item = &'a Column>) -> String {
    let mut names: Vec<_> = columns.into_iter().take(11).map(Column::name).collect();
    if let Some(eleventh) = names.get_mut(10) {
        "…".clone_into(eleventh);
    }
    names.join(", ")
}
