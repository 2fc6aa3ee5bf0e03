//! Keep and drop, by dynamic programming over faces.
//!
//! Faces are taken in order from one end. The state is how many dice have been given a face so
//! far, with the distribution of what the kept ones among them add up to. Of the dice still to
//! place, the number that show the next face is binomial. A state is finished as soon as it has
//! placed every rank that is kept, so the work grows with the dice kept and not with the pool.

use std::ops::Range;

use super::binomial::Binomial;
use super::convolve::{add, add_scaled};
use super::effort::{MAX_VALUES, Work};
use super::mass::Mass;

pub struct Face {
    pub chance: f64,
    pub worth: Worth,
}

/// What a kept die that shows a face adds to the total.
pub enum Worth {
    Fixed(i64),
    /// The die has a reroll or an explosion still to come.
    Random(Mass),
}

impl Worth {
    pub fn of(mass: Mass) -> Self {
        if let &[(value, _)] = mass.entries() { Self::Fixed(value) } else { Self::Random(mass) }
    }

    fn ends(&self) -> Option<(i64, i64)> {
        match self {
            Self::Fixed(value) => Some((*value, *value)),
            Self::Random(mass) => mass.ends(),
        }
    }
}

/// The total worth of the dice at `ranks` among `count`. Faces and ranks both rise.
pub fn sum_of_ranks(
    mut faces: Vec<Face>,
    count: usize,
    mut ranks: Range<usize>,
    work: &mut Work,
) -> Option<Mass> {
    if ranks.is_empty() {
        return Some(Mass::certain(0));
    }
    // Faces are popped off the end, and start from whichever end finishes sooner.
    if count - ranks.start <= ranks.end {
        ranks = count - ranks.end..count - ranks.start;
    } else {
        faces.reverse();
    }
    let ends = faces.iter().filter_map(|face| face.worth.ends());
    let (least, most) = ends.reduce(|all, ends| (all.0.min(ends.0), all.1.max(ends.1)))?;
    let mut table = Table::new(ranks.clone(), most.abs_diff(least).try_into().ok()?, work)?;
    let negligible = if count <= 50 { work.negligible(table.width) } else { 1e-25 };

    let mut chance_before = Vec::with_capacity(faces.len());
    faces.iter().fold(0.0, |sum, face| {
        chance_before.push(sum);
        sum + face.chance
    });
    let mut binomial = Binomial::new(count, negligible);
    for (face, chance_left) in faces.iter().zip(chance_before).rev() {
        let powers = match &face.worth {
            Worth::Fixed(_) => Vec::new(),
            Worth::Random(mass) => powers(mass, ranks.len(), work)?,
        };
        // From the fullest state down, so that none takes in a state that this face has changed.
        for placed in (0..ranks.end).rev() {
            if table.weights[placed] <= negligible {
                table.scale(placed, 0.0);
                continue;
            }
            let enough = ranks.end - placed;
            let steps_per_row = table.live[placed].len() + 20;
            let likely = binomial.spread(count - placed, face.chance, chance_left, enough);
            for showing in likely.start.max(1)..likely.end.min(enough + 1) {
                let chance = binomial.chances[showing];
                if chance * table.weights[placed] <= negligible {
                    continue;
                }
                let kept = table.kept(placed + showing) - table.kept(placed);
                let sums = match face.worth {
                    Worth::Fixed(value) => &[(kept as i64 * value, 1.0)],
                    Worth::Random(_) => powers[kept].entries(),
                };
                work.spend(sums.len(), steps_per_row)?;
                for &(sum, sum_chance) in sums {
                    let shift = (sum - kept as i64 * least) as usize;
                    table.add(placed, placed + showing, shift, chance * sum_chance);
                }
            }
            work.spend(1, 10 * likely.len() + steps_per_row)?;
            table.scale(placed, if likely.start == 0 { binomial.chances[0] } else { 0.0 });
        }
    }
    Some(Mass::spaced(ranks.len() as i64 * least, 1, table.finished()))
}

/// The sums of 0, 1, … `most` dice.
fn powers(one: &Mass, most: usize, work: &mut Work) -> Option<Vec<Mass>> {
    let mut powers = vec![Mass::certain(0)];
    for index in 0..most {
        powers.push(add(&powers[index], one, work)?);
    }
    Some(powers)
}

/// A row for each number of dice placed: the chance of each sum, less the least that it could be.
struct Table {
    ranks: Range<usize>,
    width: usize,
    cells: Vec<f64>,
    /// The part of each row that is not all zeros.
    live: Vec<Range<usize>>,
    /// The sum of each row.
    weights: Vec<f64>,
}

impl Table {
    /// `spread` is the difference between the most and the least that one die is worth.
    fn new(ranks: Range<usize>, spread: usize, work: &mut Work) -> Option<Self> {
        const MAX_CELLS: usize = 8_000_000;
        let rows = ranks.end + 1;
        let width = spread.checked_mul(ranks.len())?.checked_add(1)?;
        if width > MAX_VALUES || rows * width > MAX_CELLS {
            return None;
        }
        work.spend(rows, width)?;
        let cells = vec![0.0; rows * width];
        let weights = vec![0.0; rows];
        let mut table = Self { ranks, width, cells, live: vec![0..0; rows], weights };
        (table.cells[0], table.live[0], table.weights[0]) = (1.0, 0..1, 1.0);
        Some(table)
    }

    fn kept(&self, placed: usize) -> usize {
        placed.saturating_sub(self.ranks.start)
    }

    #[inline]
    fn add(&mut self, from: usize, to: usize, shift: usize, chance: f64) {
        let source = self.live[from].clone();
        let old = self.live[to].clone();
        let new = source.start + shift..source.end + shift;
        let (earlier, target) = self.cells.split_at_mut(to * self.width);
        add_scaled(&mut target[new.clone()], &earlier[from * self.width..][source], chance);
        self.live[to] =
            if old.is_empty() { new } else { old.start.min(new.start)..old.end.max(new.end) };
        self.weights[to] += self.weights[from] * chance;
    }

    fn scale(&mut self, row: usize, factor: f64) {
        for cell in &mut self.cells[row * self.width..][self.live[row].clone()] {
            *cell *= factor;
        }
        self.weights[row] *= factor;
        if factor == 0.0 {
            self.live[row] = 0..0;
        }
    }

    fn finished(&self) -> &[f64] {
        &self.cells[self.ranks.end * self.width..]
    }
}
