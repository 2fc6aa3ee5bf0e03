//! From a file's lines of cells to its tables: one may be printed in parts, and several may be
//! stacked in one grid.

use super::{Grid, Header, Line, MAX_LINES, Role, column, digits, header, marked};
use crate::base::budget;
use crate::import::error::Cause;
use crate::import::imported::{ImportedTables, MAX_CANDIDATES};
use crate::import::notes::Notes;
use crate::import::stated_die;

/// The steps of finding a grid's header and judging it, however few its lines.
const GRID_COST: usize = 200_000;
/// How many rows show whether a column counts up.
const RUN: usize = 10;

#[derive(Default)]
pub struct Grids<'a> {
    /// The `column` option.
    picks: Option<&'a str>,
    found: ImportedTables,
    /// The last grid, which the next may go on with.
    held: Option<Grid>,
    /// The grid that lines are added to.
    pub open: Grid,
    /// Its header, and how many lines it has up to its last row.
    header: Option<Line>,
    rows_end: usize,
    count: usize,
}

impl<'a> Grids<'a> {
    pub fn new(picks: Option<&'a str>) -> Self {
        Self { picks, ..Self::default() }
    }

    /// Ends the open grid, and opens this one.
    pub fn start(&mut self, next: Grid) -> Result<(), Cause> {
        let mut grid = std::mem::replace(&mut self.open, next);
        let header = self.header.take();
        let rows_end = std::mem::take(&mut self.rows_end);
        grid.lines.pop_if(|last| rows_end > 0 && header.is_some_and(|it| it.cells == last.cells));
        if grid.lines.is_empty() {
            return Ok(());
        }
        budget::spend(GRID_COST);
        self.count += 1;
        if self.count > MAX_CANDIDATES {
            return Err(Cause::TooManyTables);
        }
        if let Some(held) = &mut self.held
            && let Some(start) = continuation(held, &grid)
        {
            held.lines.extend(grid.lines.drain(start..));
            held.unkept += grid.unkept + held.lines.len().saturating_sub(MAX_LINES);
            held.lines.truncate(MAX_LINES);
            held.context.name = grid.context.name;
            if grid.settings != Default::default() {
                held.settings = grid.settings;
            }
            return Ok(());
        }
        self.held.replace(grid).map_or(Ok(()), |grid| self.read(grid))
    }

    /// Adds a line to the open grid. A row below a title or header of its own starts another.
    pub fn line(&mut self, number: usize, cells: Vec<Box<str>>) -> Result<(), Cause> {
        let line = Line { number, cells, follows_blank: self.open.is_after_blank() };
        let is_row = self.open.unkept == 0 && line.is_row();
        if is_row && self.rows_end > 0 {
            self.cut_above(&line)?;
        }
        if is_row && self.rows_end == 0 {
            self.header = self.open.lines.last().filter(|it| it.lone().is_none()).cloned();
        }
        self.open.push(number, line.cells);
        if is_row {
            self.rows_end = self.open.lines.len();
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<ImportedTables, Cause> {
        self.start(Grid::default())?;
        self.held.take().map_or(Ok(()), |grid| self.read(grid))?;
        Ok(self.found)
    }

    fn cut_above(&mut self, row: &Line) -> Result<(), Cause> {
        let (rows, between) = self.open.lines.split_at(self.rows_end);
        // With no gap, only a column of rolls that has reached a die's last face can start again.
        // Our own exports are one table, whose rows may overlap.
        let is_full_circle = row.bounds(0).is_some_and(|it| it.0 == 1)
            && self
                .header
                .as_ref()
                .is_some_and(|it| it.cells.len() == 2 && it.is_header() && !header::is_ours(it))
            && rows
                .last()
                .and_then(|it| it.bounds(0))
                .is_some_and(|it| [4, 6, 8, 10, 12, 20, 100].contains(&it.1));
        if between.is_empty() && !row.follows_blank && !is_full_circle {
            return Ok(());
        }
        let restarts = roll_column(row, self.header.as_ref()).is_some_and(|at| {
            let run = last_rolls(rows, at);
            let is_long = run.len() > 2
                || (run.len() == 2 && rows[0].lone().is_some())
                || self.header.is_some()
                || run.iter().any(|it| it.0 < it.1);
            let starts_again =
                |last: &(i64, i64)| row.bounds(at).is_some_and(|it| it.0 <= 3 && it.0 < last.1);
            is_long && column::mostly_in_step(&run) && run.last().is_some_and(starts_again)
        });
        let is_repeat = |line: &Line| self.header.as_ref().is_some_and(|it| it.cells == line.cells);
        let heads_row = |line: &&Line| {
            let heads = |at| {
                column::is_numeric(at, std::slice::from_ref(row))
                    && header::could_be_label(line.cell(at))
            };
            let is_apart = restarts || between.iter().any(|line| line.follows_blank);
            line.lone().is_none()
                && (is_repeat(line)
                    || (is_apart || line.is_header()) && (0..row.cells.len()).any(heads))
        };
        let header = between.last().filter(heads_row);
        let above = between.iter().rev().nth(usize::from(header.is_some()));
        // Where every row follows a blank line, one sets no title apart.
        let is_close = header.is_some()
            || !row.follows_blank
            || rows.last().is_some_and(|it| !it.follows_blank);
        let title = above.filter(|line| restarts || (line.follows_blank && is_close));
        let title = title.and_then(Line::as_title).map(str::to_owned);
        let is_new = title.is_some()
            || header.is_some_and(|header| !is_repeat(header))
            || (restarts && (header.is_some() || row.follows_blank || is_full_circle));

        // A header that starts no table heads a new page of the same one.
        let header = if header.is_some() { self.open.lines.pop() } else { None };
        if !is_new {
            return Ok(());
        }
        if title.is_some() {
            self.open.lines.pop();
            // Where one table has a title, a lone cell above the first is no row either.
            if let Some(first) =
                self.open.lines[0].as_title().filter(|_| self.open.lines[1].is_row())
            {
                self.open.context.title = Some(first.to_owned());
                self.open.lines.remove(0);
            }
        }
        let header =
            header.or_else(|| self.header.clone().map(|it| Line { number: row.number, ..it }));
        self.start(self.open.sibling(title, Vec::from_iter(header)))
    }

    fn read(&mut self, mut grid: Grid) -> Result<(), Cause> {
        // Tables with numbers were cut apart as their lines came. Those of words are cut here.
        while grid.unkept == 0
            && let Some(at) = header::next_table(&grid.lines)
            && header::split(&grid, &mut Notes::default()).1.is_some()
        {
            budget::spend(10 * grid.lines.len());
            let mut lines = grid.lines.split_off(at);
            let is_titled = lines[1].lone().is_none();
            let title = lines[0].as_title().filter(|_| is_titled).map(str::to_owned);
            lines.drain(..usize::from(title.is_some()));
            let mut next = grid.sibling(title, lines);
            next.header = Header::First;
            self.read_one(std::mem::replace(&mut grid, next))?;
        }
        self.read_one(grid)
    }

    fn read_one(&mut self, mut grid: Grid) -> Result<(), Cause> {
        digits::join(&mut grid);
        for grid in marked::split(grid)? {
            budget::spend(GRID_COST);
            let (label, doubt, table) = grid.read(self.picks);
            self.found.offer(label, doubt, table)?;
        }
        Ok(())
    }
}

/// The row's first number, unless the header makes that a weight or a chance.
fn roll_column(row: &Line, header: Option<&Line>) -> Option<usize> {
    let at = (0..row.cells.len()).find(|&at| row.bounds(at).is_some())?;
    let role = Role::of(header.map_or("", |header| header.cell(at)));
    (!matches!(role, Role::Odds(meaning) if !meaning.is_rolls())).then_some(at)
}

fn last_rolls(rows: &[Line], at: usize) -> Vec<(i64, i64)> {
    rows[rows.len().saturating_sub(RUN)..].iter().filter_map(|line| line.bounds(at)).collect()
}

/// Where the rows of `next` start, if they go on with those of `held`.
fn continuation(held: &Grid, next: &Grid) -> Option<usize> {
    let (_, old_header, old) = header::split(held, &mut Notes::default());
    let (_, header, new) = header::split(next, &mut Notes::default());
    let (last, first) = (old.last()?, new.first()?);
    let goes_on = match roll_column(first, header.or(old_header)) {
        Some(at) => {
            let is_alike = header
                .zip(old_header)
                .is_none_or(|(new, old)| new.cell(at).eq_ignore_ascii_case(old.cell(at)));
            let (low, _) = first.bounds(at)?;
            // In a folded table the highest roll is in the last set of columns.
            let mut ends = (0..last.cells.len()).filter_map(|at| last.bounds(at));
            let runs = [last_rolls(old, at), last_rolls(&new[..new.len().min(RUN)], at)];
            is_alike
                && low > 1
                && first.cells.len() == last.cells.len()
                && ends.any(|(_, high)| stated_die::follows(high, low))
                && runs.iter().all(|run| !run.is_empty() && column::mostly_in_step(run))
        }
        None => {
            next.context.is_adjacent
                && header.zip(old_header).is_some_and(|(new, old)| new.cells == old.cells)
        }
    };
    let is_alike = held.context.doubt == next.context.doubt;
    (goes_on && is_alike && held.context.name.is_none()).then_some(next.lines.len() - new.len())
}
