//! Several tables in one grid, with a column that says which each row belongs to.

use super::column::{self, Column};
use super::{Grid, Header, Line, Role, header};
use crate::import::chances::cell;
use crate::import::error::Cause;
use crate::table::limits::MAX_TABLES_IN_A_FILE;

/// Words in the header of such a column, as in `loot_table` and `Table name`.
const HEADERS: [&str; 5] = ["table", "subtable", "list", "oracle", "tabelle"];

/// A grid for each table, which is most often just this one.
pub fn split(grid: Grid) -> Result<Vec<Grid>, Cause> {
    let (_, header, body) = header::split(&grid);
    let columns = column::all(header, body);
    let is_rolls = |column: &&Column| {
        column.is_numeric
            && match &column.role {
                Role::Odds(meaning) => meaning.is_rolls(),
                role => matches!(role, Role::Unknown | Role::Index),
            }
    };
    let rolls = columns.iter().find(is_rolls);
    let lows = columns.iter().find(|column| column.role == Role::From);
    let shares =
        columns.iter().find(|column| column.is_numeric && matches!(column.role, Role::Odds(_)));
    let words: Vec<_> = columns.iter().filter(|column| column.has_only_words()).collect();
    // Rolls that run on to the end are one table's, whatever stands beside them.
    let run_on = rolls.filter(|rolls| {
        rolls.has_faces() && body.iter().filter_map(|line| line.bounds(rolls.at)).is_sorted()
    });
    let is_one = run_on.is_some_and(|rolls| rolls.role != Role::Index);
    let marks = |column: &&&Column| {
        let label = column.label.replace("Table", " table").to_lowercase().replace([' ', '-'], "_");
        let noun = label.trim_end_matches("name").trim_end_matches("id").trim_end_matches("title");
        let noun = noun.trim_end_matches('_').rsplit('_').next().unwrap_or_default();
        let runs: Vec<_> = runs(body, column.at).collect();
        let is_die = |run: &&[Line]| {
            let ends =
                |line: &Line| Some((line.bounds(lows.or(rolls)?.at)?.0, line.bounds(rolls?.at)?.1));
            let bounds: Option<Vec<_>> = run.iter().map(ends).collect();
            bounds.is_some_and(|it| it.len() > 1 && it[0].0 <= 3 && column::mostly_in_step(&it))
        };
        let is_whole = |run: &&[Line]| {
            let share = |line: &Line| cell::share(line.cell(shares?.at));
            run.iter().map(share).sum::<Option<f64>>().is_some_and(|sum| (sum - 100.0).abs() < 0.5)
        };
        !body[0].cell(column.at).is_empty()
            && runs.len() > 1
            && (HEADERS.contains(&noun)
                || (run_on.is_none() && runs.iter().all(is_die))
                || runs.iter().all(is_whole))
    };
    let mark = words.iter().filter(|_| words.len() > 1 && !is_one && grid.unkept == 0).find(marks);
    let Some(&&Column { at, .. }) = mark else { return Ok(vec![grid]) };

    let without_mark = |line: &Line| {
        let cells = line.cells.iter().enumerate().filter(|it| it.0 != at).map(|it| it.1.clone());
        Line { cells: cells.collect(), number: line.number, follows_blank: false }
    };
    let mut grids: Vec<Grid> = Vec::new();
    for run in runs(body, at) {
        let title = Some(run[0].cell(at).to_owned());
        let place =
            grids.iter().position(|grid| grid.context.title == title).unwrap_or(grids.len());
        if place == MAX_TABLES_IN_A_FILE {
            return Err(Cause::TooManyTables);
        }
        if place == grids.len() {
            let header = header.map(|it| Line { number: run[0].number, ..without_mark(it) });
            grids.push(grid.sibling(title, Vec::from_iter(header)));
            grids[place].header =
                if grids[place].lines.is_empty() { Header::Absent } else { Header::First };
            grids[place].settings = grid.settings.clone();
        }
        grids[place].lines.extend(run.iter().map(without_mark));
    }
    Ok(grids)
}

/// The runs of lines with one mark. A blank stands for the mark above it.
fn runs(body: &[Line], at: usize) -> impl Iterator<Item = &[Line]> {
    let mut mark = body.first().map_or("", |line| line.cell(at));
    let mut rest = body;
    std::iter::from_fn(move || {
        let length = rest.iter().take_while(|line| [mark, ""].contains(&line.cell(at))).count();
        let run = rest.split_off(..length).filter(|run| !run.is_empty())?;
        mark = rest.first().map_or("", |line| line.cell(at));
        Some(run)
    })
}
