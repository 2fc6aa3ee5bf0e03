//! How many draws a link such as `[[1d4 x gems]]` makes.

use std::collections::HashMap;
use std::rc::Rc;

use crate::base::budget;
use crate::base::random::Seed;
use crate::dice::{Effort, Expression};

/// Each number of draws above 0, with its chance.
#[derive(Debug)]
pub struct Repeats(Vec<(f64, f64)>);

impl Repeats {
    pub fn mean(&self) -> f64 {
        budget::spend(self.0.len());
        self.0.iter().map(|(times, chance)| times * chance).sum()
    }

    /// What one call of [`Self::any`] costs.
    pub fn cost(&self) -> usize {
        self.0.len()
    }

    /// The chance that any draw succeeds if each does with chance `each`, and its slope in `each`.
    pub fn any(&self, each: f64) -> (f64, f64) {
        budget::spend(100 * self.0.len());
        self.0.iter().fold((0.0, 0.0), |(any, slope), &(times, chance)| {
            let hit = if times == 1.0 { each } else { -libm::expm1(times * libm::log1p(-each)) };
            (any + chance * hit, slope + chance * times * libm::pow(1.0 - each, times - 1.0))
        })
    }
}

/// Works out each expression once, and estimates when that has cost too much.
pub struct RepeatsCache {
    known: HashMap<String, Rc<Repeats>>,
    effort: Effort,
    estimates: u32,
}

impl RepeatsCache {
    pub fn new() -> Self {
        Self { known: HashMap::new(), effort: Effort::quick(), estimates: 0 }
    }

    pub fn is_exact(&self) -> bool {
        self.estimates == 0
    }

    pub fn of(&mut self, times: Option<&Expression>) -> Rc<Repeats> {
        let key = times.map(Expression::to_string).unwrap_or_default();
        if let Some(known) = self.known.get(&key) {
            return Rc::clone(known);
        }
        let totals = times.map_or_else(|| vec![(1, 1.0)], |dice| self.totals(dice));
        let positive = totals.into_iter().filter(|&(total, _)| total > 0);
        let repeats = Rc::new(Repeats(positive.map(|(total, it)| (total as f64, it)).collect()));
        self.known.insert(key, Rc::clone(&repeats));
        repeats
    }

    fn totals(&mut self, dice: &Expression) -> Vec<(i64, f64)> {
        if let Some(odds) = dice.exact_odds(&mut self.effort) {
            return odds.iter().collect();
        }
        // Ever fewer, so that a table of thousands of hard rolls is still answered.
        self.estimates += 1;
        let samples = (1_000 / self.estimates).max(1);
        // A fixed seed, so that the same question always gets the same answer.
        let mut generator = Seed::new("repeats").generator();
        let sample = |_| (dice.roll(&mut generator).unwrap_or(0), 1.0 / f64::from(samples));
        (0..samples).map(sample).collect()
    }
}
