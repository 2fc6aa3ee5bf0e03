//! One entry a line, where a repeated line counts again.

use std::collections::HashMap;

use super::{Line, lines, prefix};
use crate::table::format::chances::{self, Entry, Meaning, cell};
use crate::table::format::die;
use crate::table::format::draft::{Draft, Drafts, Rows};
use crate::table::format::error::{Cause, ReadError};
use crate::table::format::grid::Role;
use crate::table::format::notes::{Lines, Notes, excerpt};
use crate::table::{Chance, Range, Weight, limits};

/// Far more different lines than a table has rows, so that most refusals can count them exactly.
const DIFFERENT_LINES: usize = 10 * limits::ROWS;

/// Reads every list of the text. Each heading, or title with a die, starts another.
pub fn read(text: &str, notes: &mut Notes) -> Result<Drafts, ReadError> {
    let (bullets, all) = lines(text)
        .filter(|line| !line.is_heading)
        .fold((0, 0), |(bullets, all), line| (bullets + usize::from(line.is_bullet), all + 1));
    let only_bullets_count = bullets > 1 && bullets * 2 >= all;
    // "d4 rats" is an entry where other lines start with dice too.
    let is_first = |line: &Line| line.follows_blank || line.number == 1;
    let dice_are_titles = lines(text).all(|line| die_title(&line).is_none() || is_first(&line));

    let mut drafts = Drafts::default();
    let (mut list, mut prose) = (List::default(), Lines::default());
    let mut lines = lines(text).peekable();
    while let Some(line) = lines.next() {
        let below = lines.peek().filter(|next| !next.is_heading);
        let has_list_below = below.is_some_and(|next| !next.follows_blank);
        let is_lead_in =
            list.is_empty() && is_first(&line) && below.is_some() && line.text.ends_with(':');
        let names_die = dice_are_titles && has_list_below && die_title(&line).is_some();
        let is_header =
            list.is_empty() && line.number == 1 && has_list_below && is_header(&line.text);
        if line.is_heading || names_die || is_lead_in {
            if !line.is_heading {
                prose.add(line.number, &line.text);
            }
            let next =
                List { title: Some(line.text.trim_end_matches(':').to_owned()), ..List::default() };
            std::mem::replace(&mut list, next).finish(&mut drafts)?;
        } else if is_header || (only_bullets_count && !line.is_bullet) {
            prose.add(line.number, &line.text);
        } else {
            list.add(&line, all)?;
        }
    }
    list.finish(&mut drafts)?;
    notes.explain_of(&prose, "Taken as a title or prose, not as a row");
    Ok(drafts)
}

/// `d6 Weather` is a title, but `2d6 goblins` is more likely an entry.
fn die_title(line: &Line) -> Option<String> {
    let (die, _) = die::leading(&line.text).filter(|_| !line.is_bullet)?;
    die.starts_with('d').then_some(die)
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
                if self.counts.len() == DIFFERENT_LINES {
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

    fn finish(self, drafts: &mut Drafts) -> Result<(), ReadError> {
        if self.is_empty() {
            return Ok(());
        }
        let mut items: Vec<_> =
            self.counts.into_iter().map(|(text, (line, count))| (line, count, text)).collect();
        items.sort_unstable();
        let mut notes = Notes::default();
        let draft = match with_chances(&items) {
            Some(entries) => chances::table(&entries, &Meaning::Chances, notes)?,
            None => {
                if self.numbered.count() * 2 > items.len() {
                    notes.warn_of(
                        &self.numbered,
                        "The numbers do not count up like a die's, so they were kept as text (for \
                         weights write “x3 Sword”, and for rolls put the die on the first line)",
                    );
                }
                evenly(&items, self.title.as_deref().and_then(die::named_in), notes)?
            }
        };
        Ok(drafts.push(Draft { title: self.title.into(), ..draft })?)
    }
}

/// A line's first place, how often it comes, and its text.
type Item = (usize, u64, String);

fn evenly(items: &[Item], die: Option<String>, mut notes: Notes) -> Result<Draft, ReadError> {
    let total: u64 = items.iter().map(|&(_, count, _)| count).sum();
    let fits =
        |die: &String| die::sides(die).and_then(|sides| u64::try_from(sides).ok()) == Some(total);
    if let Some(die) = die.as_ref().filter(|die| !fits(die)) {
        notes.warn(format!(
            "The title says {}, but {total} lines follow, so the die was dropped.",
            excerpt(die)
        ));
    }
    let die = die.filter(fits);
    notes.explain(match (&die, total > items.len() as u64) {
        (Some(die), _) => format!("Each line is one face of a {die}."),
        (None, true) => "Each line has weight 1, and repeated lines add up.".to_owned(),
        (None, false) => "Each line has weight 1.".to_owned(),
    });
    let (mut rows, mut faces) = (Rows::default(), 0);
    for &(line, count, ref text) in items {
        let range = Range::between(faces + 1, faces + count as i64).filter(|_| die.is_some());
        faces += count as i64;
        rows.push(
            Some(line),
            text,
            range.map_or(Chance::Weight(Weight::whole(count)), Chance::Range),
        )?;
    }
    Ok(Draft { rows: rows.finish(&mut notes)?, die, notes, ..Draft::default() })
}

/// The entries of a list in which most lines state a chance: `25% Potion`, `Potion (25%)`.
fn with_chances(items: &[Item]) -> Option<Vec<Entry>> {
    let stated = items.iter().filter(|(_, _, text)| stated_chance(text).is_some()).count();
    let repeats: u64 = items.iter().map(|&(_, count, _)| count).sum();
    if stated * 2 <= items.len() || repeats > DIFFERENT_LINES as u64 {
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

fn stated_chance(line: &str) -> Option<(&str, &str)> {
    const GAP: [char; 5] = [' ', ':', '-', '–', '—'];

    let is_share = |chance: &str| {
        cell::is_numeric(chance) && (chance.ends_with('%') || chance.contains(" in "))
    };
    // "3x Arrows" and "Arrows x20" are quantities, and "1/2 loaf" is half a loaf.
    let leads =
        |chance: &str| is_share(chance) || (chance.starts_with('x') && cell::is_explicit(chance));
    let spaces = || line.match_indices(' ').map(|(at, _)| line.split_at(at));
    let leading = spaces()
        .take(3)
        .map(|(chance, text)| (chance.trim_end_matches(':'), text))
        .find(|(chance, _)| leads(chance));
    let bracketed = line.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let trailing = [
        bracketed.filter(|(_, chance)| {
            is_share(chance) || (chance.contains('/') && cell::is_explicit(chance))
        }),
        line.rsplit_once(": ")
            .filter(|(_, chance)| cell::is_numeric(chance) && !cell::is_span(chance)),
        line.rsplit_once(' ')
            .filter(|(_, chance)| is_share(chance) && !chance.starts_with(['+', '-'])),
    ];
    let found = leading
        .or_else(|| trailing.into_iter().flatten().next().map(|(text, chance)| (chance, text)));
    found.map(|(chance, text)| (chance, text.trim_matches(GAP)))
}
