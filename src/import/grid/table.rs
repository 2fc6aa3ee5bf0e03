//! Reading one grid, from its titles to its rows.

use super::{Grid, Line, MAX_LINES, Role, SAMPLE, column, doubt, entries, header, layout};
use crate::import::chances::{self, Meaning, cell};
use crate::import::error::{Cause, ReadError};
use crate::import::imported::{Doubt, ImportedTable, Label, Title};
use crate::import::notes::{Lines, Notes};
use crate::import::stated_die;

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

    /// The table, with what it is called and any doubt that it is random. `picks` is the `column`
    /// option.
    pub fn read(
        &self,
        picks: Option<&str>,
    ) -> (Label, Option<Doubt>, Result<ImportedTable, ReadError>) {
        let (above, header, body) = header::split(self, &mut Notes::default());
        let is_title = |line: &&Line| {
            !line.cell(0).starts_with('#')
                && line.filled().all(|it| Some(it) == line.filled().next())
        };
        let inner = above.iter().find(is_title).and_then(|line| line.filled().next());
        let titles = [self.context.title.as_deref(), inner, self.context.section.as_deref()];
        let titles: Vec<_> = titles.into_iter().flatten().collect();
        let die = self.context.die.clone().or_else(|| stated_die::named_in(titles.first()?));
        let die = die.or_else(|| stated_die::named_in(inner?));

        let results =
            header.into_iter().flat_map(Line::filled).filter(|it| Role::of(it) == Role::Unknown);
        let mut label = Label::headed(titles.first().map(|it| (*it).to_owned()), None);
        label.aliases = titles.iter().copied().chain(results.take(1)).map(str::to_owned).collect();
        label.line = self.lines.first().map(|line| line.number);
        if let Some(name) = &self.context.name {
            label.title = Title::Name(name.clone());
        }
        if doubt::is_stat_block(header, body) {
            return (label, Some(Doubt::Figures), Err(Cause::StatBlock.at(body[0].number)));
        }
        let doubt =
            self.context.doubt.or_else(|| doubt::of(&self.context, header, body, die.is_some()));
        (label, doubt, self.table(picks, titles.first().copied(), die))
    }

    fn table(
        &self,
        picks: Option<&str>,
        title: Option<&str>,
        die: Option<String>,
    ) -> Result<ImportedTable, ReadError> {
        if self.unkept > 0 {
            return Err(Cause::TooManyLines(MAX_LINES + self.unkept).into());
        }
        let mut notes = Notes::default();
        let (above, header, body) = header::split(self, &mut notes);
        let [mut titles, mut row_like] = <[Lines; 2]>::default();
        for line in above {
            let kind = if line.lone().is_some() { &mut titles } else { &mut row_like };
            kind.add(line.number, line.filled().next().unwrap_or_default());
        }
        notes.warn_of(&row_like, "Above the header, so left out");
        notes.explain_of(&titles, "Above the table, so not a row");

        let mut layout = layout::of(self, header, body, picks, &mut notes)?;
        if layout.groups.iter().all(|group| group.odds.is_some())
            && matches!(layout.meaning, Meaning::Unstated | Meaning::Rolls)
            && let Some(die) = die
            && !body
                .iter()
                .take(SAMPLE)
                .any(|line| cell::is_explicit(line.cell(layout.first_odds())))
        {
            layout.meaning = Meaning::Die(die);
        }
        let entries = entries::of(self, body, &layout, &mut notes)?;
        // A bare header is how an empty table is exported.
        if entries.is_empty() && !header.is_some_and(header::is_ours) {
            return Err(Cause::NoRows.into());
        }
        let mut imported = chances::table(&entries, &layout.meaning, notes)?;
        let mentioned =
            title.and_then(stated_die::mentioned_in).or_else(|| self.context.die_in_prose.clone());
        if !matches!(layout.meaning, Meaning::Die(_))
            && let Some((implied, mentioned)) = imported.die.as_ref().zip(mentioned)
            && !stated_die::are_alike(implied, &mentioned)
        {
            imported.notes.warn(format!(
                "The text above the table speaks of {mentioned}. If that is its die, and not \
                 {implied}, head the column of rolls “{mentioned}”."
            ));
        }
        Ok(ImportedTable { settings: self.settings.clone(), ..imported })
    }
}
