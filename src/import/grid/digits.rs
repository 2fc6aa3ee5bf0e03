//! Two dice that are read as digits, rewritten as one column of rolls: `1;2` becomes 12.

use super::{Grid, Line, MAX_LINES, SAMPLE, header};
use crate::base::budget;
use crate::import::chances::cell;
use crate::import::stated_die;
use crate::table::Range;

const BETWEEN: [char; 5] = [';', ',', '/', '&', ':'];

/// Where the two dice are, which may be one column, and their sides.
#[derive(Clone, Copy)]
struct Dice {
    columns: (usize, usize),
    sides: (i64, i64),
}

pub fn join(grid: &mut Grid) {
    let (above, Some(header), body) = header::split(grid) else { return };
    let Some(dice) = in_one_column(header, body).or_else(|| in_two_columns(header, body)) else {
        return;
    };
    let (first, second) = dice.columns;
    let with_roll = |line: &Line, roll: String| {
        budget::spend(line.cells.iter().map(|cell| 50 + cell.len()).sum());
        let mut line = line.clone();
        line.cells.resize(line.cells.len().max(second + 1), "".into());
        line.cells[second] = "".into();
        line.cells[first] = roll.into();
        line
    };
    let mut lines = [above, &[with_roll(header, format!("dice: {}", dice.name()))]].concat();
    let mut group = header;
    for line in body {
        // What stands from the first die up to the second is printed once for a group of rows.
        group = if line.cell(first).is_empty() && first != second { group } else { line };
        let Some(ranges) = dice.ranges(group.cell(first), line.cell(second)) else {
            let typed = line.cell(second).to_owned();
            lines.push(if line.lone().is_some() { line.clone() } else { with_roll(line, typed) });
            continue;
        };
        for range in ranges {
            let mut line = with_roll(line, range.to_string());
            for at in first + 1..second {
                if line.cells[at].is_empty() {
                    line.cells[at] = group.cell(at).into();
                }
            }
            if lines.len() < MAX_LINES { lines.push(line) } else { return grid.unkept += 1 }
        }
    }
    grid.lines = lines;
}

/// `1d6;1d6` above `1;3-6`.
fn in_one_column(header: &Line, body: &[Line]) -> Option<Dice> {
    (0..header.cells.len()).find_map(|at| {
        let label = header.cell(at).trim_start_matches("dice:").trim_matches(['[', ']', ' ']);
        let (tens, units) = label.split_once(BETWEEN).or_else(|| label.split_once(' '))?;
        let dice = Dice { columns: (at, at), sides: (sides(tens)?, sides(units)?) };
        let cell = body.first()?.cell(at);
        dice.ranges(cell, cell).map(|_| dice)
    })
}

/// `d6` and `d6`, of which the second starts again for each roll of the first.
fn in_two_columns(header: &Line, body: &[Line]) -> Option<Dice> {
    let mut dice = (0..header.cells.len()).filter_map(|at| Some((at, sides(header.cell(at))?)));
    let (first, tens) = dice.next()?;
    let (second, units) = dice.next()?;
    let rows: Vec<_> = body.iter().take(SAMPLE).filter(|line| line.lone().is_none()).collect();
    let mut group = rows.first()?.bounds(first)?;
    let mut groups = 1;
    let is_in_order = rows.windows(2).all(|pair| {
        let Some((last, next)) = pair[0].bounds(second).zip(pair[1].bounds(second)) else {
            return false;
        };
        let old = group;
        group = pair[1].bounds(first).unwrap_or(old);
        groups += usize::from(group != old);
        if group == old { next.0 > last.1 } else { next.0 == 1 }
    });
    (is_in_order && 1 < groups && groups < rows.len())
        .then_some(Dice { columns: (first, second), sides: (tens, units) })
}

fn sides(label: &str) -> Option<i64> {
    let die = stated_die::named_in(label).or_else(|| stated_die::mentioned_in(label))?;
    stated_die::sides(&die).filter(|sides| (2..=100).contains(sides))
}

impl Dice {
    /// What one pip of the first die is worth.
    fn place(self) -> i64 {
        if self.sides.1 <= 10 { 10 } else { 100 }
    }

    fn name(self) -> String {
        match self.sides {
            (6, 6) => "d66".to_owned(),
            (tens, units) => format!("d{tens}*{}+d{units}", self.place()),
        }
    }

    /// The totals that the two cells stand for. In one column, both are the same cell.
    fn ranges(self, first: &str, second: &str) -> Option<Vec<Range>> {
        let (tens, units) = if self.columns.0 == self.columns.1 {
            first
                .split_once(BETWEEN)
                .or_else(|| first.split_at_checked(1).filter(|it| it.1.len() == 1))?
        } else {
            (first, second)
        };
        let on_die = |text: &str, sides| {
            let range = cell::range(&cell::normalised(text)).ok()?;
            Some(range.bounds()).filter(|&(low, high)| 1 <= low && high <= sides)
        };
        let tens = on_die(tens, self.sides.0)?;
        let units = on_die(units, self.sides.1)?;
        let between =
            |low, high| Range::between(low * self.place() + units.0, high * self.place() + units.1);
        if units == (1, self.sides.1) {
            Some(vec![between(tens.0, tens.1)?])
        } else {
            (tens.0..=tens.1).map(|ten| between(ten, ten)).collect()
        }
    }
}
