//! Which line is the header, and where the rows begin.

use super::{Grid, Header, Line, Role, SAMPLE, column};
use crate::import::chances::{Meaning, cell};
use crate::import::notes::excerpt;
use crate::import::question::{Choices, FirstLine, Question};
use crate::import::stated_die;

/// How many lines of titles and prose may stand above a header.
const ABOVE: usize = 50;

/// How many cells must be below the first of a lone column, for it to stand out from them.
pub const LEAST_ALONE: usize = 4;

/// Words that head columns of words, and are rarely a result.
const USUAL: &str = "name description type category kind rarity title names surname surnames male female adjective \
                     adjectives noun nouns verb verbs prefix suffix trait occupation location \
                     habitat";

/// The lines above the table, its header, and its rows.
pub fn split(grid: &Grid) -> (&[Line], Option<&Line>, &[Line]) {
    let lines = &grid.lines[..];
    if grid.header == Header::Absent {
        return (&[], None, lines);
    }
    let start = end_of_titles(lines);
    // A title across the top takes the place that the syntax keeps for the header.
    let is_titled = lines.first().is_some_and(|first| {
        (first.cells.len() > 1 || lines.get(1).is_some_and(|next| next.cells.len() > 1))
            && first.filled().all(|cell| Some(cell) == first.filled().next())
    });
    let below_title = || unnamed(lines).or_else(|| in_words(lines, 1)).filter(|_| is_titled);
    let is_marked = grid.header == Header::First && !starts_with_row(lines);
    let marked = || is_marked.then(|| below_title().unwrap_or(0));
    let told = || Some(start).filter(|&start| grid.header == Header::Told && start < lines.len());
    let guessed = || unnamed(lines).or_else(|| in_words(lines, start));
    match named(lines).or_else(marked).or_else(guessed).or_else(told) {
        Some(at) => (&lines[..at], Some(&lines[at]), &lines[at + 1..]),
        None => (&lines[..start], None, &lines[start..]),
    }
}

/// Applies what the options say of the header, or else gives any question about it.
pub fn settle(grid: &mut Grid, choices: &Choices, stem: &str) -> Option<Question> {
    let (above, header, body) = split(grid);
    let first =
        header.or(body.first()).filter(|first| !first.has_number() && !first.names_odds())?;
    if grid.header != Header::Unmarked || unnamed(&grid.lines).is_some() && choices.header.is_none()
    {
        return None;
    }
    let is_picked = choices.column().is_some_and(|picks| {
        let is_named = |pick: &str| {
            first.filled().any(|cell| cell.to_lowercase() == pick.trim().to_lowercase())
        };
        picks.split(',').any(is_named) || header.is_some()
    });
    let is_known = named(&grid.lines).is_some() || first.filled().any(is_usual);
    let word = excerpt(first.filled().next()?);
    let is_doubtful = if header.is_some() {
        !is_known
    } else {
        choices.column() == Some(Choices::EACH)
            || first.lone().is_some() && is_file_name(&word, stem)
    };
    let titles = above.len();
    match choices.header.or(is_picked.then_some(FirstLine::Header)) {
        Some(FirstLine::Header) => grid.header = Header::Told,
        Some(FirstLine::Row) => {
            grid.lines.drain(..titles);
            grid.header = Header::Absent;
        }
        None => return is_doubtful.then(|| Question::about_header(&word)),
    }
    None
}

/// Makes one line of a header that is printed on two.
pub fn join_second_row(grid: &mut Grid) {
    let (above, Some(header), [second, rows @ ..]) = split(grid) else { return };
    let is_second_header = |column: &column::Column| {
        let least = match &column.role {
            Role::Odds(Meaning::Die(die)) => stated_die::totals(die).map(|(least, _)| least),
            _ => None,
        };
        let lacks_no_roll = column.has_faces()
            && column.bounds().next().is_some_and(|(low, _)| low <= 1 || Some(low) == least);
        let cell = second.cell(column.at);
        let is_unit = cell.starts_with('(')
            || second.filled().all(column::is_dash)
            || matches!(Role::of(cell), Role::Odds(_));
        column.is_numeric && (is_unit || lacks_no_roll && column.role != Role::Index)
    };
    if second.has_number()
        || second.lone().is_some_and(|lone| lone == second.cell(0))
        || is_ours(header) && !second.names_odds()
        || !column::all(Some(header), rows).iter().any(is_second_header)
    {
        return;
    }
    let joined = |at| {
        let upper = header.cell(at);
        let lower = second.cell(at);
        let is_unit = lower.starts_with('(') && !matches!(Role::of(lower), Role::Odds(_));
        let keeps_upper = lower.is_empty()
            || column::is_dash(lower)
            || matches!(Role::of(upper), Role::Odds(Meaning::Die(_)))
            || is_unit && !upper.is_empty();
        if keeps_upper { upper.into() } else { lower.into() }
    };
    let at = above.len();
    grid.lines[at].cells = (0..header.cells.len().max(second.cells.len())).map(joined).collect();
    grid.lines.remove(at + 1);
}

/// Whether a line is the file's name, as `Trinket` is in `trinkets.csv`.
pub fn is_file_name(line: &str, stem: &str) -> bool {
    let key = |name: &str| {
        let letters: String = name.to_lowercase().matches(char::is_alphanumeric).collect();
        letters.trim_end_matches(['s', 'e', 'i', 'y']).to_owned()
    };
    key(stem).len() > 2 && key(line) == key(stem)
}

/// Whether a paragraph is a title and at least three entries, which are shorter than prose.
pub fn is_titled_list<'a>(paragraph: impl ExactSizeIterator<Item = &'a str>) -> bool {
    let count = paragraph.len();
    count > 3 && paragraph.map(|line| line.split_whitespace().count()).sum::<usize>() <= 8 * count
}

/// The index of the title or header that starts another table of words, below a blank line.
pub fn next_table(lines: &[Line]) -> Option<usize> {
    let first = named(lines).unwrap_or_else(|| end_of_titles(lines));
    let heads = |at| in_words(lines, at).is_some();
    (first + 2..lines.len().min(SAMPLE))
        .filter(|&at| lines[at].follows_blank && !lines[at - 1].follows_blank)
        .find(|&at| {
            heads(at)
                || (lines[at].lone().is_some() && lines[at - 1].lone().is_none() && heads(at + 1))
        })
}

/// The index of the first line past the titles, which have one cell where rows have several.
pub fn end_of_titles(lines: &[Line]) -> usize {
    let Some(first_full) = lines.iter().take(ABOVE).position(|line| line.lone().is_none()) else {
        return 0;
    };
    // "Sword," may be a row without its weight, unless a blank line sets it apart.
    let could_be_row = |at: usize| {
        let is_padded = lines[at].cells.len() > 1;
        lines[at].has_number() || (is_padded && !lines[at + 1].follows_blank)
    };
    let has_odds = lines[first_full].has_number();
    let is_title = |&at: &usize| {
        if has_odds {
            !could_be_row(at)
        } else {
            lines[at + 1].follows_blank || lines[at].cell(0).starts_with('#')
        }
    };
    (0..first_full).rev().find(is_title).map_or(0, |at| at + 1)
}

/// The index of the line whose words show it to be the header.
pub fn named(lines: &[Line]) -> Option<usize> {
    let first_full = lines.iter().take(ABOVE).position(|line| line.lone().is_none());
    let mut by_text_alone = None;
    for (at, line) in lines.iter().enumerate().take(ABOVE) {
        let below = &lines[at + 1..];
        let heads_odds = |(column, header): (usize, &str)| match Role::of(header) {
            Role::Odds(Meaning::Die(_)) => column::is_numeric(column, below),
            Role::Odds(_) => column::is_numeric(column, below) && !line.has_number(),
            _ => false,
        };
        // A data frame leaves the corner above its row numbers blank.
        if at == 0
            && line.cells.len() == 2
            && line.cell(0).is_empty()
            && !line.has_number()
            && below.first().is_some_and(|it| it.cell(0) == "0")
        {
            return Some(at);
        }
        let is_full = line.lone().is_none()
            || (line.cells.len() > 1 && below.first().is_some_and(Line::has_number));
        if is_ours(line)
            || (is_full && line.cells.iter().map(|cell| &**cell).enumerate().any(heads_odds))
        {
            return Some(at);
        }
        if line.has_number() && line.lone().is_none() {
            break;
        }
        let names_text = line.filled().any(|header| Role::of(header) == Role::Text);
        if names_text && at == first_full.unwrap_or(0) {
            by_text_alone = Some(at);
        }
    }
    by_text_alone
}

/// The last line of words alone above a column of numbers.
fn unnamed(lines: &[Line]) -> Option<usize> {
    let first_row = lines.iter().take(ABOVE).position(Line::has_number)?;
    let at = lines[..first_row].iter().rposition(|line| line.lone().is_none())?;
    let heads_numbers = |column| {
        could_be_label(lines[at].cell(column)) && column::is_numeric(column, &lines[first_row..])
    };
    (0..lines[at].cells.len()).any(heads_numbers).then_some(at)
}

/// `at`, if that line is words that stand out from those below it.
fn in_words(lines: &[Line], at: usize) -> Option<usize> {
    let lines = lines.get(at..lines.len().min(at + ABOVE))?;
    let first = lines.first().filter(|first| !first.has_number())?;
    let is_short = |cell: &str| cell.split_whitespace().count() <= 4 && !cell.ends_with(['.', '!']);
    let heads = |at| is_headed(&lines.iter().map(|line| line.cell(at)).collect::<Vec<_>>());
    let is_alone = first.lone().is_some() && lines.iter().any(|line| line.lone().is_none());
    let is_known = lines.len() > 1 && first.lone().is_none() && first.filled().any(is_usual);
    let is_enough = first.lone().is_none() || lines.len() > LEAST_ALONE;
    let stands_out = is_known || (is_enough && (0..first.cells.len()).any(heads));
    (first.filled().all(is_short) && !is_alone && stands_out).then_some(at)
}

pub fn is_usual(cell: &str) -> bool {
    let noun = cell.rsplit([' ', '_']).next().unwrap_or(cell);
    column::is_label(cell) && USUAL.split(' ').any(|word| noun.eq_ignore_ascii_case(word))
}

/// Whether the first of a column's cells is unlike all the others: in being a usual header, in its
/// length, in its case, or in coming only once.
pub fn is_headed(cells: &[&str]) -> bool {
    let cells: Vec<_> = cells
        .iter()
        .enumerate()
        .filter(|(at, it)| *at == 0 || !it.is_empty())
        .map(|it| *it.1)
        .collect();
    let [first, below @ ..] = &cells[..] else { return false };
    let words = |cell: &str| cell.split_whitespace().count();
    let all = |test: &dyn Fn(&str) -> bool| below.iter().all(|cell| test(cell));
    let is_shouted = |cell: &str| cell.len() > 3 && !cell.contains(char::is_lowercase);
    let is_sentence = |cell: &str| cell.ends_with(['.', '!', '?']);
    let mean_words = below.iter().map(|cell| words(cell)).sum::<usize>() / below.len().max(1);
    let repeats = |cell: &str| below.iter().filter(|other| **other == cell).count() > 1;
    let stands_out = (is_usual(first) && all(&|cell| !is_usual(cell)))
        || (words(first) <= 2 && all(&|cell| words(cell) >= words(first) + 3))
        || (words(first) == 1
            && first.starts_with(char::is_lowercase)
            && all(&|it| it.starts_with(char::is_uppercase)))
        || (!is_sentence(first) && all(&is_sentence))
        || (below.len() > 9
            && below.iter().all(|cell| cell.len() > first.len())
            && mean_words >= words(first) + 4)
        || (first.contains('_') && all(&|cell| !cell.contains('_')))
        || (is_shouted(first) && all(&|cell| !is_shouted(cell)))
        || (below.len() > 5 && !below.contains(first) && all(&repeats));
    below.len() > 1
        && (1..=3).contains(&words(first))
        && first.starts_with(char::is_alphabetic)
        && !["nothing", "none", "empty"].contains(&&*first.to_lowercase())
        && stands_out
}

/// Whether a cell above some numbers is their label, and not a faulty number: `#DIV/0!`, `about 3`.
pub fn could_be_label(cell: &str) -> bool {
    let is_missing =
        ["", "nan", "inf", "n/a", "na", "null", "?", "tbd"].contains(&&*cell.to_lowercase());
    let is_error = cell.len() > 1 && cell.starts_with('#');
    let is_loose_number = cell.contains(char::is_numeric) && !cell.starts_with(char::is_uppercase);
    !(is_missing || is_error || is_loose_number) || matches!(Role::of(cell), Role::Odds(_))
}

/// Markdown demands a header, so a table that has none puts its first row there.
fn starts_with_row(lines: &[Line]) -> bool {
    let [first, below @ ..] = lines else { return true };
    cell::is_numeric(first.cell(0)) && column::is_numeric(0, &below[..below.len().min(SAMPLE)])
}

/// Whether this is the header that our exports and forms have.
pub fn is_ours(line: &Line) -> bool {
    line.filled().count() == 2 && line.cell(1).eq_ignore_ascii_case("text") && line.is_header()
}
