//! Where grids are cut apart and joined: several tables may be stacked in one, and one may be
//! printed in parts.

use crate::base::budget;
use crate::import::error::Cause;
use crate::import::grid::{Grid, Header, Line, MAX_LINES, Role, column, digits, header, marked};
use crate::import::notes::Lines;
use crate::import::stated_die;

/// How many rows show whether a column counts up.
const RUN: usize = 10;

/// The grid that lines are added to.
#[derive(Default)]
pub struct Stack {
    pub open: Grid,
    header: Option<Line>,
    /// How many lines it has up to its last row.
    rows_end: usize,
}

impl Stack {
    /// Opens this grid, and gives the one that was open.
    pub fn start(&mut self, next: Grid) -> Grid {
        let Self { open: mut grid, header, rows_end } =
            std::mem::replace(self, Self { open: next, ..Self::default() });
        grid.lines
            .pop_if(|last| rows_end > 0 && header.is_some_and(|header| header.cells == last.cells));
        grid
    }

    /// Adds a line. A row below a title or header of its own ends the open grid, which is given.
    pub fn push(
        &mut self,
        number: usize,
        cells: Vec<Box<str>>,
        unread: &mut Lines,
    ) -> Option<Grid> {
        let line = Line { number, cells, follows_blank: self.open.is_after_blank() };
        let is_row = self.open.unkept == 0 && line.is_row();
        let mut ended = if is_row && self.rows_end > 0 { self.cut_above(&line) } else { None };
        // One line with a number in it is a setting, such as the chance of an encounter.
        if let Some(setting) = ended.take_if(|grid| grid.lines.len() == 1) {
            unread.add(setting.lines[0].number, setting.lines[0].cell(0));
            self.open.context.title = self.open.context.title.take().or(setting.context.title);
        }
        if is_row && self.rows_end == 0 {
            self.header = self.open.lines.last().filter(|last| last.lone().is_none()).cloned();
        }
        self.open.push(number, line.cells);
        if is_row {
            self.rows_end = self.open.lines.len();
        }
        ended
    }

    fn cut_above(&mut self, row: &Line) -> Option<Grid> {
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
            return None;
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
            return None;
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
        Some(self.start(self.open.sibling(title, Vec::from_iter(header))))
    }
}

/// Adds `next` to `held` if it goes on with its rows, and otherwise gives it back.
pub fn join(held: &mut Grid, mut next: Grid) -> Option<Grid> {
    let Some(start) = continuation(held, &next) else { return Some(next) };
    held.lines.extend(next.lines.drain(start..));
    held.unkept += next.unkept + held.lines.len().saturating_sub(MAX_LINES);
    held.lines.truncate(MAX_LINES);
    held.context.name = next.context.name;
    if next.settings != Default::default() {
        held.settings = next.settings;
    }
    None
}

/// The cuts that only a whole grid shows. Tables with numbers were cut apart as their lines came.
pub fn tables_in(mut grid: Grid) -> Result<Vec<Grid>, Cause> {
    let lists = take_lists(&mut grid);
    let mut stacked = Vec::new();
    while grid.unkept == 0
        && let Some(at) = header::next_table(&grid.lines)
    {
        budget::spend(10 * grid.lines.len());
        let mut lines = grid.lines.split_off(at);
        let is_titled = lines[1].lone().is_none();
        let title = lines[0].as_title().filter(|_| is_titled).map(str::to_owned);
        lines.drain(..usize::from(title.is_some()));
        let mut next = grid.sibling(title, lines);
        next.header = Header::First;
        stacked.push(std::mem::replace(&mut grid, next));
    }
    let mut tables = Vec::new();
    for mut grid in stacked.into_iter().chain([grid]) {
        header::join_second_row(&mut grid);
        digits::join(&mut grid);
        tables.extend(marked::split(grid)?);
    }
    tables.extend(lists);
    tables.sort_by_key(|grid| grid.lines.first().map(|first| first.number));
    Ok(tables)
}

/// Takes out each paragraph of lone cells that is a list, from among lines that have several.
fn take_lists(grid: &mut Grid) -> Vec<Grid> {
    let is_list = |paragraph: &[Line]| {
        paragraph.iter().all(|line| line.as_title().is_some() && !line.cell(0).starts_with('#'))
            && header::is_titled_list(
                paragraph.iter().map(|line| line.filled().next().unwrap_or("")),
            )
    };
    let paragraphs = || grid.lines.chunk_by(|_, next| !next.follows_blank);
    if !paragraphs().any(is_list) || grid.lines.iter().all(|line| line.lone().is_some()) {
        return Vec::new();
    }
    let (lists, others): (Vec<_>, Vec<_>) = paragraphs().partition(|paragraph| is_list(paragraph));
    let list = |paragraph: &[Line]| {
        let mut list =
            grid.sibling(paragraph[0].as_title().map(str::to_owned), paragraph[1..].to_vec());
        list.header = Header::Absent;
        list
    };
    let lists = lists.into_iter().map(list).collect();
    grid.lines = others.concat();
    lists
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
    let (_, old_header, old) = header::split(held);
    let (_, header, new) = header::split(next);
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
    (goes_on && held.context.name.is_none()).then_some(next.lines.len() - new.len())
}
