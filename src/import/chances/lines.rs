//! The odds of a list with one entry a line, where a repeated line counts again.

use super::{Dice, Entry, Meaning, Role, cell, prefix, totals};
use crate::base::words::is_digits;
use crate::import::error::{Cause, ReadError};
use crate::import::imported::{ImportedTable, Rows};
use crate::import::notes::{Notes, excerpt};
use crate::import::question::{Numbers, Question};
use crate::import::stated_die;
use crate::table::{Chance, Range, Weight, limits};

/// Far more lines than a table has rows, so that most refusals can count them exactly.
pub const MAX_ENTRIES: usize = 10 * limits::MAX_ROWS;

/// The table, and whether its odds are stated. `die` is the one in its title.
pub fn table(
    items: &[Item],
    die: Option<String>,
    dice: Dice,
    numbers: Option<Numbers>,
    mut notes: Notes,
) -> (bool, Result<ImportedTable, ReadError>) {
    if are_odds_alone(items, die.is_some()) {
        (true, Err(Cause::NoText.into()))
    } else if let Some(mut entries) = with_chances(items) {
        totals::remove(&mut entries, false, &mut notes);
        notes.explain("The chances were taken from the lines.");
        (true, super::table(&entries, &Meaning::Chances, dice, notes))
    } else if let Some(entries) =
        with_rolls(items, leading_roll).or_else(|| with_rolls(items, trailing_roll))
    {
        (true, super::table(&entries, &die.map_or(Meaning::Rolls, Meaning::Die), dice, notes))
    } else if let Some(entries) =
        with_leading_numbers(items).filter(|_| die.is_none() && numbers != Some(Numbers::Text))
    {
        let Some(numbers) = numbers else {
            let question = Question::about_numbers("that start the lines");
            return (
                false,
                Err(question.showing(items.iter().map(|item| excerpt(&item.2))).into()),
            );
        };
        let meaning = if numbers == Numbers::Rolls { Meaning::Rolls } else { Meaning::Weights };
        (false, super::table(&entries, &meaning, dice, notes))
    } else {
        let fits = die.as_ref().is_some_and(|die| stated_die::fits(die, line_count(items)));
        (fits, evenly(items, die, notes))
    }
}

/// A line's first place, how often it comes, and its text.
type Item = (usize, u64, String);

fn line_count(items: &[Item]) -> u64 {
    items.iter().map(|&(_, count, _)| count).sum()
}

/// Whether the list is a column of odds under its header, copied without the text beside it.
fn are_odds_alone(items: &[Item], has_die: bool) -> bool {
    let [(_, _, first), below @ ..] = items else { return false };
    let texts = || below.iter().map(|(_, _, text)| text.as_str());
    let has_header =
        !below.is_empty() && !cell::is_numeric(first) && matches!(Role::of(first), Role::Odds(_));
    let has_ranges = has_die && texts().chain([first.as_str()]).any(cell::is_span);
    (has_header || has_ranges) && texts().all(cell::is_numeric)
}

fn evenly(
    items: &[Item],
    die: Option<String>,
    mut notes: Notes,
) -> Result<ImportedTable, ReadError> {
    let total = line_count(items);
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
    // "Fire resistance 50%" is a result, unless every line has the like.
    let is_likely = stated == items.len()
        || (stated * 2 > items.len()
            && items.iter().any(|(_, _, text)| leading_chance(text).is_some()));
    if !is_likely || line_count(items) > MAX_ENTRIES as u64 {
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

/// The entries of a list whose lines have ranges that run on. `split` gives a roll and a text.
fn with_rolls(items: &[Item], split: fn(&str) -> Option<(String, &str)>) -> Option<Vec<Entry>> {
    let mut last = None;
    let entry = |(line, count, text): &Item| {
        let (chance, text) = split(text).filter(|_| *count == 1)?;
        let range = cell::range(&chance).ok()?;
        let (low, high) = range.bounds();
        let runs_on = last.replace(high).map_or(low <= 3, |last| stated_die::follows(last, low));
        runs_on.then(|| Entry { line: *line, chance, text: text.into() })
    };
    let entries = items.iter().map(entry).collect::<Option<Vec<_>>>()?;
    (entries.len() > 1 && entries.iter().any(|entry| cell::is_span(&entry.chance)))
        .then_some(entries)
}

/// `1-5: Pit`, after a bullet.
fn leading_roll(line: &str) -> Option<(String, &str)> {
    prefix::of(line, false).map(|row| (row.roll, row.text)).filter(|(_, text)| !text.is_empty())
}

/// `Goblins 1-3`
fn trailing_roll(line: &str) -> Option<(String, &str)> {
    let (text, roll) = line.rsplit_once(' ')?;
    Some((cell::normalised(roll.trim_matches(['(', ')'])), text.trim_end_matches([' ', ':'])))
}

/// The entries of a list whose lines all start with a number that may be a weight or a quantity.
fn with_leading_numbers(items: &[Item]) -> Option<Vec<Entry>> {
    let entry = |(line, count, text): &Item| {
        let (number, text) =
            text.split_once(' ').filter(|(number, _)| *count == 1 && is_digits(number))?;
        Some(Entry { line: *line, chance: number.into(), text: text.into() })
    };
    items.iter().map(entry).collect::<Option<Vec<_>>>().filter(|entries| entries.len() > 1)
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
