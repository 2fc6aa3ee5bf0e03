//! Cells in lines and columns, from CSV or Markdown alike, and the table that they make.

mod column;
mod entries;
mod header;
mod layout;
mod role;

pub use self::role::Role;
use super::chances::{self, Meaning, cell};
use super::die;
use super::draft::Draft;
use super::error::{Cause, ReadError};
use super::notes::{Lines, Notes};
use super::settings::Settings;

/// The most columns that are read.
pub const COLUMNS: usize = 100;
/// Far more lines than a table has rows, so that most refusals can count the rows exactly.
const LINES: usize = 100_000;
/// How many lines tell what a column holds.
const SAMPLE: usize = 200;

#[derive(Debug)]
pub struct Line {
    pub number: usize,
    pub cells: Vec<Box<str>>,
    pub follows_blank: bool,
}

impl Line {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| &**cell).filter(|cell| !cell.is_empty())
    }

    /// The only cell with something in it, if there is just one.
    pub fn lone(&self) -> Option<&str> {
        let mut filled = self.filled();
        filled.next().filter(|_| filled.next().is_none())
    }

    pub fn has_number(&self) -> bool {
        self.filled().any(cell::is_numeric)
    }

    pub fn names_odds(&self) -> bool {
        self.filled().any(|header| matches!(Role::of(header), Role::Odds(_)))
    }

    /// Whether it would be a header wherever it stood: it names the odds, and has none.
    pub fn is_header(&self) -> bool {
        self.lone().is_none() && !self.has_number() && self.names_odds()
    }
}

#[derive(Debug, Default)]
pub struct Grid {
    /// The lines that are not blank.
    pub lines: Vec<Line>,
    pub separator: char,
    /// Whether the syntax makes the first line a header, as Markdown's does.
    pub has_marked_header: bool,
    pub title: Option<String>,
    /// A die that the prose above tells the reader to roll.
    pub die_in_prose: Option<String>,
    pub settings: Settings,
    unkept: usize,
    last_was_blank: bool,
}

impl Grid {
    pub fn separated_by(separator: char) -> Self {
        Self { separator, ..Self::default() }
    }

    pub fn push(&mut self, number: usize, cells: Vec<Box<str>>) {
        let is_blank = cells.iter().all(|cell| cell.is_empty());
        let follows_blank = std::mem::replace(&mut self.last_was_blank, is_blank);
        match is_blank {
            true => {}
            false if self.lines.len() == LINES => self.unkept += 1,
            false => self.lines.push(Line { number, cells, follows_blank }),
        }
    }

    pub fn is_after_blank(&self) -> bool {
        self.last_was_blank
    }

    /// The line whose words show it to be the header.
    pub fn named_header(&self) -> Option<&Line> {
        header::named(&self.lines).map(|at| &self.lines[at])
    }

    /// How many lines have a cell in the best column of numbers and another beside it.
    pub fn lines_with_odds(&self) -> usize {
        let lines = &self.lines[header::end_of_titles(&self.lines)..];
        let columns = column::all(None, lines);
        let count = |at| {
            lines
                .iter()
                .filter(|line| line.lone().is_none() && cell::is_numeric(line.cell(at)))
                .count()
        };
        columns
            .iter()
            .filter(|column| column.is_numeric)
            .map(|column| count(column.at))
            .max()
            .unwrap_or(0)
    }

    /// Reads the table. `picks` is the `column` option.
    pub fn table(self, picks: Option<&str>) -> Result<Draft, ReadError> {
        if self.unkept > 0 {
            return Err(Cause::TooManyLines(LINES + self.unkept).into());
        }
        let mut notes = Notes::default();
        let (above, header, body) = header::split(&self, &mut notes);
        let [mut titles, mut row_like] = <[Lines; 2]>::default();
        for line in above {
            let kind = if line.lone().is_some() { &mut titles } else { &mut row_like };
            kind.add(line.number, line.filled().next().unwrap_or_default());
        }
        notes.warn_of(&row_like, "Above the header, so left out");
        notes.explain_of(&titles, "Above the table, so not a row");
        let is_title = |text: &&str| !text.starts_with('#');
        let title = above.iter().filter_map(Line::lone).find(is_title).map(str::to_owned);
        let title = self.title.clone().or(title);

        let mut layout = layout::of(&self, header, body, picks, &mut notes)?;
        if layout.groups.iter().all(|group| group.odds.is_some())
            && matches!(layout.meaning, Meaning::Unstated | Meaning::Rolls)
            && let Some(die) = title.as_deref().and_then(die::named_in)
            && !body
                .iter()
                .take(SAMPLE)
                .any(|line| cell::is_explicit(line.cell(layout.first_odds())))
        {
            layout.meaning = Meaning::Die(die);
        }
        let entries = entries::of(&self, body, &layout, &mut notes)?;
        // A bare header is how an empty table is exported.
        if entries.is_empty() && !header.is_some_and(header::is_ours) {
            return Err(Cause::NoRows.into());
        }
        let mut draft = chances::table(&entries, &layout.meaning, notes)?;
        let mentioned = title.as_deref().and_then(die::mentioned_in).or(self.die_in_prose);
        if !matches!(layout.meaning, Meaning::Die(_))
            && let Some((implied, mentioned)) = draft.die.as_ref().zip(mentioned)
            && !die::are_alike(implied, &mentioned)
        {
            draft.notes.warn(format!(
                "The text above the table speaks of {mentioned}. If that is its die, and not \
                 {implied}, head the column of rolls “{mentioned}”."
            ));
        }
        Ok(Draft { title: title.into(), settings: self.settings, ..draft })
    }
}

/// Adds a cell to a line. Spreadsheets pad lines with any number of empty ones.
pub fn add_cell(cells: &mut Vec<Box<str>>, cell: &str) -> Result<(), Cause> {
    match cells.len() {
        ..COLUMNS => cells.push(cell.into()),
        _ if cell.is_empty() => {}
        _ => return Err(Cause::TooManyColumns),
    }
    Ok(())
}
