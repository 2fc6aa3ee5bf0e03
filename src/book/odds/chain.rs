//! The exact race to a target in bulk mode: the distribution of the count, reading by reading.
//!
//! After a bulk reading the count is even, so a state is a number of pairs.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::Split;
use super::binomial::{ln_at_least, ln_exactly};
use crate::base::budget::Allowance;
use crate::book::coin::Coin;

/// Of a budget of multiplications, this many buy the room for one entry of the matrix.
const WORK_PER_ENTRY: u64 = 256;
/// What finding a row costs, in multiplications.
const WORK_PER_ROW: usize = 64;

/// The first readings of a race.
pub struct Chain {
    /// How it stands after 0, 1, 2, … readings.
    pub history: Vec<Split>,
    /// Whether so few runs are still reading that the last entry holds for ever.
    pub is_settled: bool,
}

impl Chain {
    /// Follows the race until it is settled, `readings` are made or the budget is spent.
    pub fn follow(coin: &Coin, start: u64, target: u64, readings: u64, budget: u64) -> Self {
        let mut matrix = Matrix {
            coin: *coin,
            goal: target.div_ceil(2),
            rows: HashMap::new(),
            work: Allowance::new(budget, 1),
            room: budget / WORK_PER_ENTRY,
        };
        let mut split = Split::default();
        let mut states = States { lowest: start, chances: vec![1.0] };
        let mut chain = Self { history: vec![split], is_settled: false };
        while !chain.is_settled && chain.history.len() as u64 <= readings {
            let Some(next) = matrix.step(&states, &mut split) else { break };
            states = next;
            chain.history.push(split);
            let still_reading: f64 = states.iter().map(|(_, chance)| chance).sum();
            chain.is_settled = still_reading <= split.reached.min(split.ruined) * 1e-13;
        }
        chain
    }
}

/// The runs that are still reading: the chances of the counts `lowest`, `lowest + 2` and so on.
struct States {
    lowest: u64,
    chances: Vec<f64>,
}

impl States {
    /// Each count whose chance an `f64` can hold, in rising order.
    fn iter(&self) -> impl Iterator<Item = (u64, f64)> {
        let states = (self.lowest..).step_by(2).zip(self.chances.iter().copied());
        states.filter(|&(_, chance)| chance >= f64::MIN_POSITIVE)
    }
}

/// The rows of the transition matrix that have been needed so far.
struct Matrix {
    coin: Coin,
    /// The least number of pairs that meets the target.
    goal: u64,
    rows: HashMap<u64, Row>,
    work: Allowance,
    room: u64,
}

impl Matrix {
    /// One reading, or `None` if that is past the budget.
    fn step(&mut self, states: &States, split: &mut Split) -> Option<States> {
        let mut first = None;
        let mut next: Vec<f64> = Vec::new();
        for (count, chance) in states.iter() {
            let row = match self.rows.entry(count) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(Row::new(&self.coin, count, self.goal, &mut self.room)?)
                }
            };
            self.work.spend(row.chances.len() + WORK_PER_ROW)?;
            split.reached += chance * row.exits.reached;
            split.ruined += chance * row.exits.ruined;
            if row.chances.is_empty() {
                continue;
            }
            // A higher count's row never begins lower, so the first row sets the origin.
            let offset = row.first.saturating_sub(*first.get_or_insert(row.first)) as usize;
            next.resize(next.len().max(offset + row.chances.len()), 0.0);
            for (sum, step) in next[offset..].iter_mut().zip(&row.chances) {
                *sum += chance * step;
            }
        }
        Some(States { lowest: 2 * first.unwrap_or(0), chances: next })
    }
}

/// Where one reading takes one count.
struct Row {
    exits: Split,
    /// The number of pairs that `chances` begins with.
    first: u64,
    /// Every state between zero and the goal whose chance an `f64` can hold.
    chances: Vec<f64>,
}

impl Row {
    fn new(coin: &Coin, count: u64, goal: u64, room: &mut u64) -> Option<Self> {
        let exactly = |pairs| ln_exactly(coin, count, pairs).exp();
        let last = count.min(goal - 1);
        let likeliest = (((count + 1) as f64 * coin.up) as u64).max(1).min(last);
        let is_held = |pairs| pairs > 0 && exactly(pairs) >= f64::MIN_POSITIVE;
        let first = super::least(1, likeliest + 1, is_held);
        let end = super::least(likeliest + 1, last + 1, |pairs| !is_held(pairs));
        *room = room.checked_sub(end - first + 1)?;

        let exits = Split { reached: ln_at_least(coin, count, goal).exp(), ruined: exactly(0) };
        Some(Self { exits, first, chances: (first..end).map(exactly).collect() })
    }
}

/// The least number in `low..high` that passes a test which all higher ones pass too, else `high`.
pub fn least(mut low: u64, mut high: u64, passes: impl Fn(u64) -> bool) -> u64 {
    while low < high {
        let middle = low.midpoint(high);
        if passes(middle) { high = middle } else { low = middle + 1 }
    }
    high
}
