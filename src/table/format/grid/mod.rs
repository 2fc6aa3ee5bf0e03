//! The table that a grid of cells makes, from CSV or Markdown alike.

mod cells;
mod column;
mod entries;
mod header;
mod layout;
mod role;

pub use self::cells::{Grid, Line, add_cell};
use self::cells::{MAX_LINES, SAMPLE};
pub use self::role::Role;
use super::chances::{self, Meaning, cell};
use super::die;
use super::error::{Cause, ReadError};
use super::imported::ImportedTable;
use super::notes::{Lines, Notes};

impl Grid {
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
    pub fn table(self, picks: Option<&str>) -> Result<ImportedTable, ReadError> {
        if self.unkept > 0 {
            return Err(Cause::TooManyLines(MAX_LINES + self.unkept).into());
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
        let mut imported = chances::table(&entries, &layout.meaning, notes)?;
        let mentioned = title.as_deref().and_then(die::mentioned_in).or(self.die_in_prose);
        if !matches!(layout.meaning, Meaning::Die(_))
            && let Some((implied, mentioned)) = imported.die.as_ref().zip(mentioned)
            && !die::are_alike(implied, &mentioned)
        {
            imported.notes.warn(format!(
                "The text above the table speaks of {mentioned}. If that is its die, and not \
                 {implied}, head the column of rolls “{mentioned}”."
            ));
        }
        Ok(ImportedTable { title: title.into(), settings: self.settings, ..imported })
    }
}
