//! One entry a line, where a repeated line counts again.

use std::collections::HashMap;

use super::survey::Survey;
use super::{Line, lines, prefix};
use crate::import::chances::{self, Entry, Meaning, cell};
use crate::import::error::{Cause, ReadError};
use crate::import::grid::{self, Role};
use crate::import::imported::{ImportedTable, ImportedTables, Label, Rows};
use crate::import::notes::{Lines, Notes, excerpt};
use crate::import::stated_die;
use crate::table::{Chance, Range, Weight, limits};

/// Far more different lines than a table has rows, so that most refusals can count them exactly.
const MAX_DIFFERENT_LINES: usize = 10 * limits::MAX_ROWS;

/// Reads every list of the text. Each heading or title starts another.
pub fn read(text: &str, is_sheet: bool, notes: &mut Notes) -> Result<ImportedTables, ReadError> {
    let survey = Survey::of(text)?;
    let mut found = ImportedTables::default();
    let mut list = List::default();
    let mut prose = Lines::default();
    let mut joined = Lines::default();
    let mut outer_indent = None;
    let mut indented = Lines::default();
    let first: Vec<_> = lines(text).take(50).collect();
    let first: Vec<_> = first.iter().map(|line| &*line.text).collect();
    let has_header = is_sheet
        && first.len() > grid::LEAST_ALONE
        && grid::is_headed(&first)
        && !is_header(first[0]);
    let mut lines = lines(text).peekable();
    while let Some(line) = lines.next() {
        let below = lines.peek().filter(|next| !next.is_heading);
        let has_list_below = below.is_some_and(|next| !next.follows_blank);
        let is_lead_in = line.starts_paragraph()
            && (has_list_below || (list.is_empty() && below.is_some()))
            && (line.text.ends_with(':') || survey.has_titled_groups);
        let names_die = has_list_below && survey.is_die_title(&line);
        let is_header = list.is_empty()
            && line.number == 1
            && has_list_below
            && (has_header || is_header(&line.text));
        if line.is_heading || names_die || is_lead_in {
            if !line.is_heading {
                prose.add(line.number, &line.text);
            }
            let next =
                List { title: Some(line.text.trim_end_matches(':').to_owned()), ..List::default() };
            std::mem::replace(&mut list, next).finish(&mut found)?;
        } else if is_header && has_header {
            notes.warn(format!(
                "Line 1 (“{}”) was taken as the header, not as a row.",
                excerpt(&line.text)
            ));
        } else if is_header || (survey.has_bullets && !line.is_bullet) {
            prose.add(line.number, &line.text);
        } else {
            if list.is_empty()
                && list.title.is_none()
                && survey.paragraphs == 2
                && below.is_some()
                && !has_list_below
            {
                let number = line.number;
                let text = excerpt(&line.text);
                notes.warn(format!("Line {number} (“{text}”) was kept as a row. If it is a title, start it with “# ”."));
            }
            if line.number == 1 && is_sheet && grid::is_label(&line.text) {
                notes.warn(grid::kept_as_row(1));
            }
            if survey.has_groups && line.follows_blank && !list.is_empty() {
                joined.add(line.number, &line.text);
            }
            if line.is_bullet && line.indent >= *outer_indent.get_or_insert(line.indent) + 2 {
                indented.add(line.number, &line.text);
            }
            list.add(&line, survey.entries)?;
        }
    }
    list.finish(&mut found)?;
    notes.warn_of(
        &joined,
        "After a blank line, but kept in the same table (a title starts with “# ”)",
    );
    notes.warn_of(&indented, "Indented under another entry, but read as a row of its own");
    notes.explain_of(&prose, "Taken as a title or prose, not as a row");
    Ok(found)
}

/// Words that head a column, and that nobody would put in a list.
fn is_header(text: &str) -> bool {
    Role::of(text) == Role::Text
        && !["treasure", "loot", "encounter", "event"].contains(&&*text.to_lowercase())
}

#[derive(Default)]
struct List {
    title: Option<String>,
    /// Each different line, with its first place in the file and how often it comes.
    counts: HashMap<String, (usize, u64)>,
    numbered: Lines,
}

impl List {
    fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    fn add(&mut self, line: &Line, all: usize) -> Result<(), Cause> {
        match self.counts.get_mut(&*line.text) {
            Some((_, count)) => *count += 1,
            None => {
                if self.counts.len() == MAX_DIFFERENT_LINES {
                    return Err(Cause::TooManyLines(all));
                }
                if prefix::of(&line.text, false).is_some() {
                    self.numbered.add(line.number, &line.text);
                }
                self.counts.insert(line.text.to_string(), (line.number, 1));
            }
        }
        Ok(())
    }

    fn finish(self, found: &mut ImportedTables) -> Result<(), ReadError> {
        let Some(line) = self.counts.values().map(|&(line, _)| line).min() else { return Ok(()) };
        Ok(found.offer(Label::headed(self.title.clone(), Some(line)), None, self.table())?)
    }

    fn table(self) -> Result<ImportedTable, ReadError> {
        let mut items: Vec<_> =
            self.counts.into_iter().map(|(text, (line, count))| (line, count, text)).collect();
        items.sort_unstable();
        if are_odds_alone(&items, self.title.as_deref()) {
            return Err(Cause::NoText.into());
        }
        let mut notes = Notes::default();
        match (with_chances(&items), with_trailing_rolls(&items)) {
            (Some(entries), _) => {
                notes.explain("The chances were taken from the lines.");
                chances::table(&entries, &Meaning::Chances, notes)
            }
            (None, Some(entries)) => {
                notes.warn("The numbers that end the lines were taken as rolls, not as text.");
                let die = self.title.as_deref().and_then(stated_die::named_in);
                chances::table(&entries, &die.map_or(Meaning::Rolls, Meaning::Die), notes)
            }
            (None, None) => {
                if self.numbered.count() * 2 > items.len() {
                    notes.warn_of(
                        &self.numbered,
                        "The numbers do not count up like a die's, so they were kept as text (for \
                         weights write “x3 Sword”, and for rolls put the die on the first line)",
                    );
                }
                evenly(&items, self.title.as_deref().and_then(stated_die::named_in), notes)
            }
        }
    }
}

/// A line's first place, how often it comes, and its text.
type Item = (usize, u64, String);

/// Whether the list is a column of odds under its header, copied without the text beside it.
fn are_odds_alone(items: &[Item], title: Option<&str>) -> bool {
    let texts = || items.iter().map(|(_, _, text)| text.as_str());
    let has_header =
        items.len() > 1 && texts().take(1).any(|first| matches!(Role::of(first), Role::Odds(_)));
    let has_ranges = title.and_then(stated_die::named_in).is_some() && texts().any(cell::is_span);
    (has_header || has_ranges) && texts().skip(1).all(cell::is_numeric)
}

fn evenly(
    items: &[Item],
    die: Option<String>,
    mut notes: Notes,
) -> Result<ImportedTable, ReadError> {
    let total: u64 = items.iter().map(|&(_, count, _)| count).sum();
    // Repeated lines are joined into one range, which only a flat die allows.
    let is_in_order = |die: &str| stated_die::sides(die).is_some() || total == items.len() as u64;
    let fits = |die: &String| stated_die::fits(die, total) && is_in_order(die);
    if let Some(die) = die.as_ref().filter(|die| !fits(die)) {
        let repeats = if stated_die::fits(die, total) { " with repeats and no rolls" } else { "" };
        notes.warn(format!(
            "The title says {}, but {total} lines follow{repeats}, so the die was dropped.",
            excerpt(die)
        ));
    }
    let die = die.filter(fits);
    notes.explain(match (&die, total > items.len() as u64) {
        (Some(die), _) if stated_die::sides(die).is_some() => {
            format!("Each line is one face of a {die}.")
        }
        (Some(die), _) => format!("Each line is one total of {die}, from the lowest up."),
        (None, true) => "Each line has weight 1, and repeated lines add up.".to_owned(),
        (None, false) => "Each line has weight 1.".to_owned(),
    });
    let lowest = die.as_deref().and_then(stated_die::totals).map_or(1, |(low, _)| low);
    let mut rows = Rows::default();
    let mut faces = lowest - 1;
    for &(line, count, ref text) in items {
        let range = Range::between(faces + 1, faces + count as i64).filter(|_| die.is_some());
        faces += count as i64;
        rows.push(
            Some(line),
            text,
            range.map_or(Chance::Weight(Weight::whole(count)), Chance::Range),
        )?;
    }
    Ok(ImportedTable { rows: rows.finish(&mut notes)?, die, notes, ..ImportedTable::default() })
}

/// The entries of a list in which most lines state a chance: `25% Potion`, `Potion (25%)`.
fn with_chances(items: &[Item]) -> Option<Vec<Entry>> {
    let stated = items.iter().filter(|(_, _, text)| stated_chance(text).is_some()).count();
    let repeats: u64 = items.iter().map(|&(_, count, _)| count).sum();
    // "Fire resistance 50%" is a result, unless every line has the like.
    let is_likely = stated == items.len()
        || (stated * 2 > items.len()
            && items.iter().any(|(_, _, text)| leading_chance(text).is_some()));
    if !is_likely || repeats > MAX_DIFFERENT_LINES as u64 {
        return None;
    }
    let entries = items.iter().flat_map(|(line, count, text)| {
        let (chance, text) = stated_chance(text).unwrap_or(("", text));
        (0..*count).map(move |_| Entry {
            line: *line,
            chance: cell::normalised(chance),
            text: text.to_owned(),
        })
    });
    Some(entries.collect())
}

/// The entries of a list whose lines end in ranges that run on from 1: `Goblins 1-3`, `Orcs 4-6`.
fn with_trailing_rolls(items: &[Item]) -> Option<Vec<Entry>> {
    let mut last = 0;
    let entry = |(line, count, text): &Item| {
        let (text, roll) = text.rsplit_once(' ').filter(|_| *count == 1)?;
        let chance = cell::normalised(roll.trim_matches(['(', ')']));
        let (low, high) = cell::range(&chance).ok()?.bounds();
        let text = text.trim_end_matches([' ', ':']).to_owned();
        stated_die::follows(std::mem::replace(&mut last, high), low).then_some(Entry {
            line: *line,
            chance,
            text,
        })
    };
    let entries = items.iter().map(entry).collect::<Option<Vec<_>>>()?;
    (entries.len() > 1 && entries.iter().any(|entry| cell::is_span(&entry.chance)))
        .then_some(entries)
}

fn stated_chance(line: &str) -> Option<(&str, &str)> {
    let (chance, text) = leading_chance(line).or_else(|| trailing_chance(line))?;
    Some((chance, text.trim_matches([' ', ':', '-', '–', '—'])))
}

/// "3x Arrows" is a quantity and "1/2 loaf" is half a loaf, so neither counts.
fn leading_chance(line: &str) -> Option<(&str, &str)> {
    let cuts = line.match_indices(' ').take(3).map(|(at, _)| line.split_at(at));
    let mut cuts = cuts.map(|(chance, text)| (chance.trim_end_matches(':'), text));
    cuts.find(|(chance, _)| {
        is_share(chance) || (chance.starts_with('x') && cell::is_explicit(chance))
    })
}

fn trailing_chance(line: &str) -> Option<(&str, &str)> {
    let bracketed = line.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let is_fraction = |chance: &str| chance.contains('/') && cell::is_explicit(chance);
    let forms = [
        bracketed.filter(|(_, chance)| is_share(chance) || is_fraction(chance)),
        line.rsplit_once(": ")
            .filter(|(_, chance)| cell::is_numeric(chance) && !cell::is_span(chance)),
        line.rsplit_once(' ')
            .filter(|(_, chance)| is_share(chance) && !chance.starts_with(['+', '-'])),
    ];
    forms.into_iter().flatten().next().map(|(text, chance)| (chance, text))
}

fn is_share(chance: &str) -> bool {
    (chance.ends_with('%') || chance.contains(" in ")) && cell::is_numeric(chance)
}
