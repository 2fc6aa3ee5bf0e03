//! Reading one grid, from its titles to its rows.

use super::{Grid, Line, MAX_LINES, Role, SAMPLE, column, entries, header, layout, standing};
use crate::import::candidate::{Candidates, Label, Standing};
use crate::import::chances::{self, Dice, Meaning, cell};
use crate::import::error::{Cause, ReadError};
use crate::import::imported::ImportedTable;
use crate::import::notes::{Lines, Notes, excerpt};
use crate::import::question::Choices;
use crate::import::stated_die;

impl Grid {
    /// The line whose words show it to be the header.
    pub fn named_header(&self) -> Option<&Line> {
        header::named(&self.lines).map(|at| &self.lines[at])
    }

    /// How many lines have a cell in the best column of numbers and another beside it.
    pub fn lines_with_odds(&self) -> usize {
        let lines = &self.lines[header::end_of_titles(&self.lines)..];
        let count = |at| {
            let has_odds = |line: &&Line| line.lone().is_none() && cell::is_numeric(line.cell(at));
            lines.iter().filter(has_odds).count()
        };
        let numeric = column::all(None, lines).into_iter().filter(|column| column.is_numeric);
        numeric.map(|column| count(column.at)).max().unwrap_or(0)
    }

    /// Offers its table, or one for each column. `label` is what the file calls it, if it says.
    pub fn offer(
        mut self,
        label: Option<Label>,
        choices: &Choices,
        stem: &str,
        found: &mut Candidates,
    ) -> Result<(), Cause> {
        let doubt = header::settle(&mut self, choices, stem);
        let (above, header, body) = header::split(&self);
        let is_title = |line: &&Line| {
            !line.cell(0).starts_with('#')
                && line.filled().all(|cell| Some(cell) == line.filled().next())
        };
        let inner = above.iter().find(is_title).and_then(|line| line.filled().next());
        let titles = [self.context.title.as_deref(), inner, self.context.section.as_deref()];
        let titles = Vec::from_iter(titles.into_iter().flatten());
        let die = self.context.die.clone().or_else(|| stated_die::named_in(titles.first()?));
        let die = die.or_else(|| stated_die::named_in(inner?));
        let label = label.unwrap_or_else(|| self.label(&titles, header));
        if standing::is_stat_block(header, body) {
            return found.offer(label, Standing::Unfit, Err(Cause::StatBlock.at(body[0].number)));
        }
        let standing = standing::of(&self.context, header, body, die.is_some());
        let mentioned = titles.first().and_then(|title| stated_die::mentioned_in(title));
        let mentioned = mentioned.or_else(|| self.context.die_in_prose.clone());
        let dice = Dice { given: choices.die.as_deref(), mentioned: mentioned.as_deref() };
        let read = |column: Option<&str>| {
            let table = self.table(column, choices, die.clone(), dice);
            let table =
                table.and_then(|table| doubt.clone().map_or(Ok(table), |doubt| Err(doubt.into())));
            let table = table.map_err(|error| error.showing(self.preview(above.len())));
            if self.context.counts_rows { ImportedTable::counted_by_row(table) } else { table }
        };
        let columns = match choices.column() {
            Some(Choices::EACH) => layout::alternatives(header, body),
            column => return found.offer(label, standing, read(column)),
        };
        if let Some(doubt) = doubt.clone() {
            return found.offer(
                label,
                standing,
                Err(doubt.showing(self.preview(above.len())).into()),
            );
        } else if columns.len() < 2 {
            return found.offer(label, standing, read(None));
        }
        for (index, (at, name)) in columns.into_iter().enumerate() {
            let table = read(Some(&format!("#{}", at + 1)));
            let name = label.title.as_ref().map_or(name.clone(), |title| format!("{title} {name}"));
            let label = Label { line: label.line, ..Label::named(name) };
            let offer = if index == 0 { Candidates::offer } else { Candidates::offer_beside };
            offer(found, label, Standing::Sure, table)?;
        }
        Ok(())
    }

    /// Its lines from the header on.
    fn preview(&self, start: usize) -> impl Iterator<Item = String> {
        let cells =
            |line: &Line| Vec::from_iter(line.cells.iter().take(6).map(|cell| excerpt(cell)));
        self.lines[start..].iter().map(move |line| cells(line).join(" | "))
    }

    fn label(&self, titles: &[&str], header: Option<&Line>) -> Label {
        let headers = header.into_iter().flat_map(Line::filled);
        let result = headers.filter(|header| Role::of(header) == Role::Unknown).take(1);
        Label {
            title: self.context.name.clone().or(titles.first().map(|&title| title.into())),
            is_name: self.context.name.is_some(),
            aliases: titles.iter().copied().chain(result).map(str::to_owned).collect(),
            line: self.lines.first().map(|line| line.number),
        }
    }

    fn table(
        &self,
        column: Option<&str>,
        choices: &Choices,
        die: Option<String>,
        dice: Dice,
    ) -> Result<ImportedTable, ReadError> {
        if self.unkept > 0 {
            return Err(Cause::TooManyLines(MAX_LINES + self.unkept).into());
        }
        let mut notes = Notes::default();
        let (above, header, body) = header::split(self);
        let mut titles = Lines::default();
        for line in above {
            titles.add(line.number, line.filled().next().unwrap_or_default());
        }
        notes.explain_of(&titles, "Above the table, so not a row");

        let mut layout = layout::of(self, header, body, column, choices, &mut notes)?;
        let is_explicit = |line: &Line| cell::is_explicit(line.cell(layout.first_odds()));
        if layout.groups.iter().all(|group| group.odds.is_some())
            && matches!(layout.meaning, Meaning::Unstated | Meaning::Rolls)
            && let Some(die) = die
            && !body.iter().take(SAMPLE).any(is_explicit)
        {
            layout.meaning = Meaning::Die(die);
        }
        let entries = entries::of(self, body, &layout, &mut notes)?;
        // A bare header is how an empty table is exported.
        if entries.is_empty() && !header.is_some_and(header::is_ours) {
            return Err(Cause::NoRows.into());
        }
        let imported = chances::table(&entries, &layout.meaning, dice, notes)?;
        Ok(ImportedTable { settings: self.settings.clone(), ..imported })
    }
}
