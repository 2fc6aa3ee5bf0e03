//! How many of some dice show a face.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::effort::Work;
use super::mass::Mass;

pub struct Binomial {
    pub chances: SmallVec<[f64; 12]>,
    negligible: f64,
}

impl Binomial {
    pub fn new(most_dice: usize, negligible: f64) -> Self {
        Self { chances: smallvec![0.0; most_dice + 1], negligible }
    }

    /// Fills in `chances` for dice that each show the face against odds of `hit` to `miss`, and
    /// returns the part that is not negligible. The chance at `enough` is of that many or more.
    ///
    /// It works outwards from the likeliest number, since the chance of none may underflow.
    pub fn spread(&mut self, dice: usize, hit: f64, miss: f64, enough: usize) -> Range<usize> {
        let likeliest = (((dice + 1) as f64 * hit / (hit + miss)) as usize).min(dice);
        let chances = &mut self.chances[..];
        let mut sum = 1.0;
        chances[likeliest] = 1.0;
        let (mut first, mut last) = (likeliest, likeliest);
        while first > 0 && chances[first] > self.negligible {
            let ratio = first as f64 * miss / ((dice - first + 1) as f64 * hit);
            chances[first - 1] = chances[first] * ratio;
            first -= 1;
            sum += chances[first];
        }
        while last < dice && chances[last] > self.negligible {
            let ratio = (dice - last) as f64 * hit / ((last + 1) as f64 * miss);
            chances[last + 1] = chances[last] * ratio;
            last += 1;
            sum += chances[last];
        }
        if last > enough {
            chances[enough] = chances[first.max(enough)..=last].iter().sum();
            first = first.min(enough);
        }
        let share = 1.0 / sum;
        chances[first..=last.min(enough)].iter_mut().for_each(|chance| *chance *= share);
        first..last + 1
    }
}

/// How many of `dice` show a face, when each does against odds of `hit` to `miss`.
pub fn binomial(dice: usize, hit: f64, miss: f64, work: &mut Work) -> Option<Mass> {
    if hit == 0.0 || miss == 0.0 {
        return Some(Mass::certain(if hit == 0.0 { 0 } else { dice as i64 }));
    }
    work.spend(dice + 10, 10)?;
    let mut binomial = Binomial::new(dice, work.negligible_among(dice));
    let likely = binomial.spread(dice, hit, miss, dice);
    Some(Mass::spaced(likely.start as i64, 1, &binomial.chances[likely]))
}

/// The binomials of one face, for each number of dice that is asked about.
pub struct Spreads {
    binomial: Binomial,
    odds: (f64, f64),
    /// By the number of dice: the fewest that are likely to show it, and their part of `chances`.
    known: Vec<(usize, Range<usize>)>,
    chances: Vec<f64>,
}

impl Spreads {
    pub fn new(most_dice: usize, negligible: f64) -> Self {
        let binomial = Binomial::new(most_dice, negligible);
        let known = vec![(0, 0..0); most_dice + 1];
        Self { binomial, odds: (0.0, 0.0), known, chances: Vec::new() }
    }

    pub fn start(&mut self, hit: f64, miss: f64) {
        self.odds = (hit, miss);
        self.known.fill((0, 0..0));
        self.chances.clear();
    }

    pub fn of(&mut self, dice: usize) -> (usize, &[f64]) {
        if self.known[dice].1.is_empty() {
            let likely = self.binomial.spread(dice, self.odds.0, self.odds.1, dice);
            let start = self.chances.len();
            self.known[dice] = (likely.start, start..start + likely.len());
            self.chances.extend_from_slice(&self.binomial.chances[likely]);
        }
        let (fewest, part) = self.known[dice].clone();
        (fewest, &self.chances[part])
    }
}
