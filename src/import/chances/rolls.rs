//! A column of rolls: faces, ranges or upper bounds.

use super::{Dice, Entry, Meaning, cell};
use crate::import::error::{AtLine, Cause, ReadError};
use crate::import::notes::{Notes, excerpt};
use crate::import::question::Question;
use crate::import::stated_die;
use crate::table::Range;

/// Whether bare numbers without a header are rolls, and not weights.
pub fn are_likely<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let ranges = cells.filter(|cell| !cell.is_empty()).map(cell::range);
    let Ok(mut ranges) = ranges.collect::<Result<Vec<_>, _>>() else { return false };
    count_last_zero_as_ten(&mut ranges);
    let starts_a_die = stated_die::span(&ranges).0 == 1 || stated_die::usual_for(&ranges).is_some();
    let counts_from_zero = matches!(stated_die::span(&ranges), (0, 2..));
    !ranges.is_empty()
        && (((starts_a_die || counts_from_zero) && are_in_step(&ranges)) || rise_to_a_die(&ranges))
}

/// The die and each entry's range.
pub fn read(
    entries: &[Entry],
    meaning: &Meaning,
    dice: Dice,
    notes: &mut Notes,
) -> Result<(String, Vec<Range>), ReadError> {
    let mut ranges = entries.iter().map(range_of).collect::<Result<Vec<_>, _>>()?;
    let stated = if let Meaning::Die(die) = meaning { Some(die.as_str()) } else { None };
    let sides = stated.and_then(stated_die::sides);
    if stated.is_none() || sides == Some(10) {
        count_last_zero_as_ten(&mut ranges);
    }
    if stated.is_none() || sides.is_some_and(|sides| sides <= 1_000) {
        refuse_day_numbers(entries, &ranges)?;
    }

    let are_bare = !entries.iter().any(|entry| cell::is_span(&entry.chance));
    let look_like_bounds = stated.is_none() && !are_in_step(&ranges) && rise_to_a_die(&ranges);
    if are_bare && (look_like_bounds || (*meaning == Meaning::UpperBounds && rise(&ranges))) {
        let die = stated_die::with_sides(stated_die::span(&ranges).1);
        notes.explain(format!(
            "The numbers rise, so they were taken as upper bounds on a {die}. If they are \
             weights, add a header that says “weight”."
        ));
        return Ok((die, up_to_each(&ranges)));
    }

    let what = if are_bare { "faces" } else { "ranges" };
    let die = match stated {
        // Percentile dice read from 00 to 99.
        Some(_)
            if let Some(sides) = sides.filter(|&it| starts_with_zeros(entries, &ranges, it)) =>
        {
            notes.explain(format!(
                "The rolls run from 00 to {}, so the die is d{sides}-1.",
                sides - 1
            ));
            format!("d{sides}-1")
        }
        Some(die) => {
            notes.explain(format!("The numbers are {what} on a {die}."));
            if are_bare && ranges.len() > 1 && !are_in_step(&ranges) && rise_to_a_die(&ranges) {
                notes.warn("Each number was taken as one face. If they are upper bounds, head them “up to”.");
            }
            die.to_owned()
        }
        None => {
            let die = unnamed_die(&ranges, dice).map_err(|question| {
                let line = |entry: &Entry| format!("{} {}", entry.chance, excerpt(&entry.text));
                question.showing(entries.iter().map(line))
            })?;
            notes.explain(format!("The numbers were taken as {what} on a {die}."));
            die
        }
    };
    Ok((die, ranges))
}

fn unnamed_die(ranges: &[Range], Dice { given, mentioned }: Dice) -> Result<String, Question> {
    const COMMON: [&str; 7] = ["2d6", "d6", "d10", "d12", "d20", "3d6", "d100"];
    let reaches_all = |die: &&str| {
        let reaches =
            |(low, high), range: &Range| range.bounds().0 <= high && low <= range.bounds().1;
        stated_die::totals(die).is_some_and(|ends| ranges.iter().all(|range| reaches(ends, range)))
    };
    let mentioned = mentioned.filter(reaches_all);
    let implied = stated_die::implied(ranges);
    let dice = match (&implied, mentioned, given) {
        (Some(implied), Some(mentioned), None) if !stated_die::are_alike(implied, mentioned) => {
            vec![mentioned.to_owned(), implied.clone()]
        }
        (Some(_), Some(_), Some(die)) | (None, _, Some(die)) | (None, Some(die), None) => {
            return Ok(die.to_owned());
        }
        (Some(implied), ..) => return Ok(implied.clone()),
        (None, None, None) => {
            let (low, high) = stated_die::span(ranges);
            let sides = stated_die::with_sides(high.saturating_sub(low).saturating_add(1));
            let is_closed = ranges.iter().all(|range| range.low().and(range.high()).is_some());
            let even = is_closed.then(|| format!("{sides}{:+}", low.saturating_sub(1)));
            let from_one = (low > 0 && is_closed).then(|| stated_die::with_sides(high));
            let with_bonus =
                (!is_closed && high > 20).then(|| format!("d20+{}", (high - 20).max(5)));
            let common = COMMON.into_iter().filter(|die| !is_closed && reaches_all(die));
            let common = common.map(str::to_owned);
            let plain = (!is_closed && !reaches_all(&"d20")).then(|| "d20".to_owned());
            [from_one, even, with_bonus, plain].into_iter().flatten().chain(common).collect()
        }
    };
    let question = Question::new("Which die is rolled on this? The die option takes any other.");
    Err(dice.iter().fold(question, |question, die| question.offer(die, &[("die", die)])))
}

fn range_of(entry: &Entry) -> Result<Range, ReadError> {
    if entry.chance.is_empty() {
        return Err(Cause::MissingRoll(excerpt(&entry.text)).at(entry.line));
    }
    // The last face of a d10 is marked 0.
    let wraps = entry.chance.strip_suffix("-0").or_else(|| entry.chance.strip_suffix("–0"));
    let to_ten = wraps.and_then(|low| Range::between(low.parse().ok().filter(|&low| low > 0)?, 10));
    to_ten.map_or_else(|| cell::range(&entry.chance), Ok).at(entry.line)
}

fn count_last_zero_as_ten(ranges: &mut [Range]) {
    if let [.., ninth, last] = ranges
        && ninth.high() == Some(9)
        && *last == Range::only(0)
    {
        *last = Range::only(10);
    }
}

fn starts_with_zeros(entries: &[Entry], ranges: &[Range], sides: i64) -> bool {
    matches!(sides, 100 | 1_000 | 10_000)
        && stated_die::span(ranges) == (0, sides - 1)
        && entries.iter().any(|entry| entry.chance.starts_with("00"))
}

/// A date that has lost its format shows as its count of days since 1900.
fn refuse_day_numbers(entries: &[Entry], ranges: &[Range]) -> Result<(), ReadError> {
    let is_day =
        |range: &Range| range.low() == range.high() && (36_526..55_000).contains(&range.bounds().0);
    let others_are_small = ranges.iter().all(|range| is_day(range) || range.bounds().0 <= 1_000);
    match ranges.iter().position(is_day).filter(|_| others_are_small) {
        Some(at) => Err(Cause::Date(excerpt(&entries[at].chance)).at(entries[at].line)),
        None => Ok(()),
    }
}

fn are_in_step(ranges: &[Range]) -> bool {
    ranges.windows(2).all(|pair| stated_die::follows(pair[0].bounds().1, pair[1].bounds().0))
}

fn rise(ranges: &[Range]) -> bool {
    stated_die::span(ranges).0 >= 1 && ranges.is_sorted_by(|a, b| a.bounds().1 < b.bounds().0)
}

fn rise_to_a_die(ranges: &[Range]) -> bool {
    rise(ranges) && matches!(stated_die::span(ranges).1, 20 | 100)
}

fn up_to_each(bounds: &[Range]) -> Vec<Range> {
    let mut low = 1;
    let up_to = |bound: &Range| {
        let high = bound.bounds().1;
        let range = Range::between(low, high).unwrap_or(*bound);
        low = high.saturating_add(1);
        range
    };
    bounds.iter().map(up_to).collect()
}
