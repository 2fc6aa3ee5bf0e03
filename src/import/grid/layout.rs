//! Which columns decide the odds, and which make up a row's text.

use super::column::{self, Column};
use super::{Grid, Header, Line, Role, header, unknown};
use crate::import::chances::{Meaning, cell};
use crate::import::error::{Cause, ReadError};
use crate::import::notes::{Notes, excerpt};
use crate::import::question::{Choices, Numbers, Question};
use crate::import::stated_die;
use crate::table::limits::MAX_COLUMNS;

#[derive(Debug)]
pub struct Layout {
    /// Several when the entries are folded side by side.
    pub groups: Vec<Group>,
    pub meaning: Meaning,
    /// How many cells a line should have. Any more come from a separator in the last one.
    pub width: usize,
    /// Whether the odds are one of several columns, each with rows that it cannot give.
    pub has_rivals: bool,
    /// Whether it has the header of our exports, in which every line is a row.
    pub is_ours: bool,
}

/// The columns that make one entry of a line.
#[derive(Debug)]
pub struct Group {
    pub odds: Option<usize>,
    /// The column with the low end of each range, where that is apart from the high end.
    pub from: Option<usize>,
    /// Each column of the text, with the label that goes before it.
    pub results: Vec<(usize, Option<String>)>,
}

impl Layout {
    pub fn first_odds(&self) -> usize {
        self.groups.first().and_then(|group| group.odds).unwrap_or(0)
    }
}

/// How strongly a column claims to decide the odds, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Numbers,
    CountsUp,
    Chances,
    Rolls,
}

pub fn of(
    grid: &Grid,
    header: Option<&Line>,
    body: &[Line],
    picks: Option<&str>,
    choices: &Choices,
    notes: &mut Notes,
) -> Result<Layout, ReadError> {
    let width = width(grid, header, body);
    let mut columns = column::all(header, body);
    if matches!(&columns[..], [only] if only.is_numeric && (only.at > 0 || matches!(only.role, Role::Odds(_))))
    {
        return Err(Cause::NoText.into());
    }
    columns.retain(|column| column.at < width);
    let numbers = choices.numbers;
    unknown::doubt_weights(&mut columns, choices);
    let from = low_ends(&columns);
    let is_labelled =
        |word: &str| columns.iter().any(|column| column.label.eq_ignore_ascii_case(word));
    let joins_all =
        picks.is_some_and(|picks| picks.eq_ignore_ascii_case(Choices::ALL) && !is_labelled(picks));
    let picked = picks.filter(|_| !joins_all).map(|picks| pick(&columns, picks));
    let picked = picked.transpose()?.unwrap_or_default();
    let is_picked = |column: &Column| picked.contains(&column.at);
    if from.is_none() {
        share_first_header(&mut columns);
    }
    if from.is_none() && folds(&columns).is_none() {
        let unclear = unclear_numbers(&columns);
        let told = numbers.or(joins_all.then_some(Numbers::Text));
        unknown::settle_numbers(&mut columns, &unclear, &picked, told, header)?;
    }

    if let Some(folds) = folds(&columns).filter(|_| from.is_none()) {
        notes.explain(format!("The entries are folded into {} sets of columns.", folds.len()));
        let labels: Vec<_> = columns.iter().filter(|c| is_picked(c)).map(|c| &c.label).collect();
        let group = |odds: &&Column| {
            let results = beside(&columns, &folds, odds).into_iter();
            let results =
                results.filter(|result| labels.is_empty() || labels.contains(&&result.label));
            Group {
                odds: Some(odds.at),
                from: None,
                results: labelled(&results.collect::<Vec<_>>()),
            }
        };
        let groups = folds.iter().map(group).collect();
        return Ok(Layout {
            groups,
            meaning: meaning(folds[0]),
            width,
            has_rivals: false,
            is_ours: false,
        });
    }

    let claim = |column: &Column| match from {
        Some((low, _)) if low == column.at => None,
        Some((_, high)) if high == column.at => Some(Claim::Rolls),
        _ => claim(column).filter(|_| columns.len() > 1),
    };
    let strongest = columns.iter().filter_map(claim).max();
    let rivals: Vec<_> =
        columns.iter().filter(|c| strongest.is_some() && claim(c) == strongest).collect();
    let can_be_odds = |c: &&Column| {
        claim(c).is_some() && (claim(c) == strongest || matches!(c.role, Role::Odds(_)))
    };
    let gives_pick = |odds: &&Column| beside(&columns, &rivals, odds).into_iter().any(is_picked);
    let odds = match (columns.iter().filter(can_be_odds).find(|c| is_picked(c)), &rivals[..]) {
        (Some(picked), _) => Some(picked),
        (None, [] | [_]) => rivals.first().copied(),
        (None, _) => match rivals.iter().copied().filter(gives_pick).collect::<Vec<_>>()[..] {
            [only] => Some(only),
            _ => {
                let text = "More than one column could decide the odds. Which does?";
                return Err(unknown::about_columns(text, rivals.into_iter(), header, false).into());
            }
        },
    };

    if odds.is_some_and(|odds| odds.at > 0 && odds.label.eq_ignore_ascii_case("weight")) {
        notes.explain("“Weight” gave the odds. If it is what things weigh, set numbers to text.");
    }
    let from =
        from.filter(|&(_, high)| odds.is_some_and(|odds| odds.at == high)).map(|(low, _)| low);
    let decides_odds = |c: &Column| odds.is_some_and(|odds| odds.at == c.at) || from == Some(c.at);
    let others = || columns.iter().filter(|column| !decides_odds(column));
    let mut results: Vec<_> = others().filter(|column| is_picked(column)).collect();
    if results.is_empty() {
        results = match odds {
            Some(odds) if rivals.len() > 1 => beside(&columns, &rivals, odds),
            _ => others().collect(),
        };
        if results.iter().any(|column| is_result(column)) {
            results.retain(|column| is_result(column));
        }
        if odds.is_none()
            && !joins_all
            && numbers.is_none()
            && unknown::may_be_lists(&results, body)
        {
            return Err(about_lists(grid, &results, header, body).into());
        }
        if !joins_all
            && results.len() > 1
            && results.iter().all(|result| cell::is_numeric(&result.label))
        {
            let text =
                "The columns are numbered, as if a second die chose among them. Which is meant?";
            return Err(unknown::about_columns(text, results.into_iter(), header, true).into());
        }
        explain(&results, others(), notes);
    }
    Ok(Layout {
        groups: vec![Group { odds: odds.map(|odds| odds.at), from, results: labelled(&results) }],
        meaning: if from.is_some() {
            Meaning::Rolls
        } else {
            odds.map_or(Meaning::Unstated, meaning)
        },
        width,
        has_rivals: rivals.len() > 1,
        is_ours: header.is_some_and(header::is_ours),
    })
}

/// The columns that could each make a table, by their places and names.
pub fn alternatives(header: Option<&Line>, body: &[Line]) -> Vec<(usize, String)> {
    let columns = column::all(header, body);
    let strongest = columns.iter().filter_map(claim).max();
    let is_rival = |column: &&Column| strongest.is_some() && claim(column) == strongest;
    let rivals = Vec::from_iter(columns.iter().filter(is_rival));
    let named = |column: &Column| {
        // Neither a die nor a header that they share can name the tables.
        let is_die = matches!(column.role, Role::Odds(Meaning::Die(_)))
            || rivals.iter().filter(|rival| rival.label == column.label).count() > 1;
        let result = beside(&columns, &rivals, column).first().copied().filter(|_| is_die);
        let label = Some(&result.unwrap_or(column).label).filter(|label| !label.is_empty());
        (column.at, label.cloned().unwrap_or_else(|| column.name()))
    };
    if rivals.len() > 1 {
        rivals.iter().copied().map(named).collect()
    } else {
        columns.iter().filter(|column| !is_rival(column) && is_result(column)).map(named).collect()
    }
}

/// The places of any numbers under unknown headers, unless something else decides the odds.
fn unclear_numbers(columns: &[Column]) -> Vec<usize> {
    let is_unclear = |column: &&Column| {
        column.role == Role::Unknown
            && !column.label.is_empty()
            && claim(column) == Some(Claim::Numbers)
    };
    let (unclear, others): (Vec<_>, Vec<_>) = columns.iter().partition(is_unclear);
    let has_odds = others.into_iter().any(|column| claim(column) > Some(Claim::Numbers));
    unclear.iter().filter(|_| !has_odds && columns.len() > 1).map(|column| column.at).collect()
}

fn about_lists(grid: &Grid, lists: &[&Column], header: Option<&Line>, body: &[Line]) -> Question {
    let text = "There are several columns of words and no die. Is each a list of its own?";
    let first = header.or(body.first());
    let mut question = unknown::about_columns(text, lists.iter().copied(), first, true);
    if grid.header != Header::Unmarked {
        return question;
    }
    for offer in &mut question.offers {
        offer.meaning += ", below a header";
        offer.options.push(("header".into(), "yes".into()));
    }
    let each = [("column", Choices::EACH), ("table", Choices::EACH), ("header", "no")];
    question
        .offer("A table for each, with no header", &each)
        .offer("All in one row, with no header", &[("column", Choices::ALL), ("header", "no")])
}

/// Repeats the header of a folded table that has one over its first set of columns only.
fn share_first_header(columns: &mut [Column]) {
    let set =
        columns.iter().skip(1).position(|column| column.is_numeric && column.label.is_empty());
    let Some(set) = set.map(|at| at + 1).filter(|&set| set > 1) else { return };
    let mut bounds: Vec<_> = columns.iter().step_by(set).flat_map(Column::bounds).collect();
    bounds.sort_unstable();
    if columns[0].is_numeric
        && columns[set..].iter().all(|column| column.label.is_empty())
        && bounds.windows(2).all(|pair| pair[0] != pair[1])
        && column::mostly_in_step(&bounds)
    {
        for at in set..columns.len() {
            columns[at].label = columns[at - set].label.clone();
            columns[at].role = columns[at - set].role.clone();
        }
    }
}

fn width(grid: &Grid, header: Option<&Line>, body: &[Line]) -> usize {
    let widths = || body.iter().filter(|line| line.lone().is_none()).map(|line| line.cells.len());
    let narrowest = widths().min().unwrap_or(1);
    match header {
        _ if grid.context.separator.is_none() => MAX_COLUMNS,
        Some(header) if header.lone().is_none() => header.cells.len(),
        Some(header) => header.cells.len().max(narrowest),
        None if grid.context.separator == Some(',') => narrowest,
        None => widths().max().unwrap_or(1),
    }
}

fn claim(column: &Column) -> Option<Claim> {
    let is_first_or_bare = column.at == 0 && column.has_faces()
        || column.label.is_empty()
        || column.role == Role::Index
        || stated_die::mentioned_in(&column.label).is_some();
    match &column.role {
        // "d6 Weather" may head the weather itself.
        Role::Odds(Meaning::Die(_)) if column.has_only_words() && column.label.contains(' ') => {
            None
        }
        Role::Odds(Meaning::UpperBounds) => column.is_numeric.then_some(Claim::Numbers),
        Role::Odds(meaning) if meaning.is_rolls() => Some(Claim::Rolls),
        Role::Odds(_) => Some(Claim::Chances),
        _ if !column.is_numeric => None,
        // "Result" may head the rolls.
        Role::Text if column.at == 0 && column.has_faces() => Some(Claim::CountsUp),
        Role::Text | Role::Detail | Role::Aside => None,
        _ if column.counts_up() && column.has(cell::is_span) => Some(Claim::Rolls),
        _ if column.has(cell::is_explicit) && column.label.is_empty() => Some(Claim::Chances),
        _ if column.counts_up() && is_first_or_bare => Some(Claim::CountsUp),
        Role::Index if !column.has(cell::is_span) => None,
        _ => Some(Claim::Numbers),
    }
}

fn meaning(column: &Column) -> Meaning {
    match &column.role {
        Role::Odds(meaning) => meaning.clone(),
        Role::Index => Meaning::Rolls,
        // "Weather 2d6", above numbers that count up.
        Role::Unknown if column.counts_up() => {
            stated_die::mentioned_in(&column.label).map_or(Meaning::Unstated, Meaning::Die)
        }
        _ => Meaning::Unstated,
    }
}

fn is_result(column: &Column) -> bool {
    match column.role {
        Role::Aside => false,
        Role::Odds(Meaning::UpperBounds) => true,
        Role::Odds(_) | Role::Index => !column.is_numeric,
        _ => true,
    }
}

/// The two columns that hold the low and the high end of each range, if there are such.
fn low_ends(columns: &[Column]) -> Option<(usize, usize)> {
    let with_role = |role| columns.iter().find(|column| column.role == role && column.is_numeric);
    let named = with_role(Role::From).zip(with_role(Role::Odds(Meaning::UpperBounds)));
    let unnamed = columns.windows(2).map(|pair| (&pair[0], &pair[1]));
    let unnamed = unnamed.filter(|(low, high)| low.label.is_empty() && high.label.is_empty());
    let are_ends = |(low, high): &(&Column, &Column)| {
        let bounds: Vec<_> =
            low.bounds().zip(high.bounds()).map(|(low, high)| (low.0, high.1)).collect();
        let are_bare = low.numbers.iter().chain(&high.numbers).all(|number| !cell::is_span(number));
        let is_named = !low.label.is_empty();
        // A minimum and a maximum may also be a quantity, beside a column of chances.
        let stands_alone =
            is_named && columns.iter().filter_map(claim).max() < Some(Claim::Chances);
        let tile = bounds.len() > 1
            && bounds.iter().all(|(low, high)| low <= high)
            && column::mostly_in_step(&bounds);
        low.is_numeric && high.is_numeric && are_bare && columns.len() > 2 && (tile || stands_alone)
    };
    named.into_iter().chain(unnamed).find(are_ends).map(|(low, high)| (low.at, high.at))
}

/// The columns of odds of one table whose entries are folded side by side, if it is one.
fn folds(columns: &[Column]) -> Option<Vec<&Column>> {
    let first = columns.iter().find(|column| claim(column).is_some())?;
    let is_fold = |column: &&Column| column.label == first.label && column.is_numeric;
    let folds: Vec<_> = columns.iter().filter(is_fold).collect();
    let mut bounds: Vec<_> = folds.iter().flat_map(|column| column.bounds()).collect();
    bounds.sort_unstable();
    let heading = |fold: &Column| beside(columns, &folds, fold).first().map(|result| &result.label);
    let are_shares = matches!(&first.role, Role::Odds(meaning) if !meaning.is_rolls())
        && folds.iter().all(|fold| heading(fold) == heading(first));
    let are_apart = folds.windows(2).all(|pair| pair[1].at > pair[0].at + 1);
    let are_distinct = bounds.windows(2).all(|pair| pair[0] != pair[1]);
    let are_all_rolls = bounds.len() == folds.iter().map(|fold| fold.numbers.len()).sum::<usize>();
    let make_one_die = are_all_rolls && are_distinct && column::mostly_in_step(&bounds);
    let each_has_text = !(is_fold(&columns.first()?) && is_fold(&columns.last()?));
    (folds.len() > 1 && are_apart && each_has_text && (are_shares || make_one_die)).then_some(folds)
}

/// The columns that go with one of several columns of odds: the run after it, or else before.
fn beside<'a>(columns: &'a [Column], all_odds: &[&Column], odds: &Column) -> Vec<&'a Column> {
    let is_odds = |column: &&Column| all_odds.iter().any(|odds| odds.at == column.at);
    if columns.last().is_some_and(|last| is_odds(&last)) {
        let before = columns.iter().rev().skip_while(|column| column.at > odds.at);
        let mut run: Vec<_> = before.skip_while(is_odds).take_while(|c| !is_odds(c)).collect();
        run.reverse();
        return run;
    }
    let after = columns.iter().skip_while(|column| column.at < odds.at);
    after.skip_while(is_odds).take_while(|column| !is_odds(column)).collect()
}

/// The columns that the `column` option names, by header or by number.
fn pick(columns: &[Column], picks: &str) -> Result<Vec<usize>, Cause> {
    let find = |typed: &str| {
        let label = excerpt(typed).to_lowercase();
        let by_label = columns.iter().find(|column| column.label.to_lowercase() == label);
        let number = label.trim_start_matches("column").trim_start_matches([' ', '#']).parse();
        let by_number = || columns.iter().find(|column| number == Ok(column.at + 1));
        let unknown =
            || Cause::NoSuchColumn { typed: excerpt(typed), known: column::names(columns) };
        by_label.or_else(by_number).map(|column| column.at).ok_or_else(unknown)
    };
    find(picks).map(|only| vec![only]).or_else(|_| picks.split(',').map(find).collect())
}

fn labelled(results: &[&Column]) -> Vec<(usize, Option<String>)> {
    let needs_label = |c: &Column| results.len() > 1 && !c.label.is_empty() && c.role != Role::Text;
    results.iter().map(|c| (c.at, needs_label(c).then(|| c.label.clone()))).collect()
}

fn explain<'a>(results: &[&Column], others: impl Iterator<Item = &'a Column>, notes: &mut Notes) {
    let unused: Vec<_> = others.filter(|c| results.iter().all(|used| used.at != c.at)).collect();
    if results.len() > 1 {
        let names = column::names(results.iter().copied());
        notes.explain(format!("Each row joins {names}. The column option picks among them."));
    }
    if !unused.is_empty() {
        notes.explain(format!("Left out: {}.", column::names(unused)));
    }
}
