//! The odds of one roll of a script, and of passing its check or reaching its game's outcomes.

use super::roll::{Judge, Roll};
use crate::language::bounds::ends;
use crate::language::condition::Condition;
use crate::language::error::DiceError;
use crate::language::odds::{Effort, Odds, sample};
use crate::random::Generator;

#[derive(Clone, Debug)]
pub struct Forecast {
    pub totals: Odds,
    /// The chance to pass, if the roll is a check.
    pub pass: Option<f64>,
    /// From the worst to the best, if the roll is a game's.
    pub outcomes: Vec<(&'static str, f64)>,
}

impl Roll {
    /// Exact if `effort` allows, and otherwise estimated. `None` if it allows neither.
    pub fn forecast(&self, effort: &mut Effort, generator: &mut Generator) -> Option<Forecast> {
        Odds::of(&self.tree, effort, generator).map(|totals| self.worked_out(totals))
    }

    /// `None` unless it can be exact within `effort`.
    pub fn exact_forecast(&self, effort: &mut Effort) -> Option<Forecast> {
        Odds::exact(&self.tree, effort).map(|totals| self.worked_out(totals))
    }

    /// The frequencies in `rolls` real rolls. `progress` is told the part done now and then.
    pub fn sample(
        &self,
        rolls: u64,
        generator: &mut Generator,
        progress: impl Fn(f64),
    ) -> Result<Forecast, DiceError> {
        let (mut counts, mut done) = (vec![0_u64; self.outcomes().len()], 0_u64);
        let totals = sample(&self.tree, rolls, generator, |total, tray| {
            if let Judge::Game(game) = &self.judge {
                counts[game.judge(total, tray)] += 1;
            }
            done += 1;
            if done.is_multiple_of(4_096) {
                progress(done as f64 / rolls as f64);
            }
        })?;
        Ok(self.judged(totals, counts.iter().map(|&count| count as f64 / rolls as f64).collect()))
    }

    /// The least and greatest totals, with `None` for an end that explosions leave open.
    pub fn range(&self, odds: &Odds) -> (Option<i64>, Option<i64>) {
        // The bounds can be loose, and the odds lack the totals that are too rare to matter. An
        // end of the odds that is far from rare has lost nothing.
        let tighter = |bound: Option<i64>, end: Option<(i64, f64)>| match end {
            Some((total, chance)) if odds.is_exact() && chance > 1e-10 => Some(total),
            _ => bound,
        };
        let (least, greatest) = ends(&self.tree);
        (tighter(least, odds.iter().next()), tighter(greatest, odds.iter().next_back()))
    }

    fn outcomes(&self) -> &'static [&'static str] {
        if let Judge::Game(game) = &self.judge { game.outcomes() } else { &[] }
    }

    fn worked_out(&self, totals: Odds) -> Forecast {
        let chances = match &self.judge {
            Judge::Game(game) => game.chances(&totals),
            _ => Vec::new(),
        };
        self.judged(totals, chances)
    }

    /// The odds leave out the rarest totals, which must not make a check look settled.
    fn chance_to_pass(&self, check: Condition, totals: &Odds) -> f64 {
        let chance = totals.chance_of(check);
        if !totals.is_exact() || chance > 0.0 && chance < 1.0 {
            return chance;
        }
        let (least, greatest) = self.range(totals);
        let ends = [least.unwrap_or(i64::MIN), greatest.unwrap_or(i64::MAX)];
        match ends.map(|end| check.holds(end)) {
            [true, false] | [false, true] => chance.clamp(f64::MIN_POSITIVE, 1.0_f64.next_down()),
            _ => chance,
        }
    }

    fn judged(&self, totals: Odds, chances: Vec<f64>) -> Forecast {
        let pass = self.check().map(|check| self.chance_to_pass(check, &totals));
        Forecast { totals, pass, outcomes: self.outcomes().iter().copied().zip(chances).collect() }
    }
}

impl Forecast {
    /// The chances of a better, the same and a worse outcome, if both are rolls of one game.
    pub fn outcomes_against(&self, other: &Self) -> Option<[f64; 3]> {
        let [own, others] = [self, other].map(|it| it.outcomes.iter().map(|&(name, _)| name));
        if self.outcomes.is_empty() || !own.eq(others) {
            return None;
        }
        let mut chances = [0.0; 3];
        for (own, (_, chance)) in self.outcomes.iter().enumerate() {
            for (others, (_, its_chance)) in other.outcomes.iter().enumerate() {
                chances[(others.cmp(&own) as i8 + 1) as usize] += chance * its_chance;
            }
        }
        Some(chances)
    }
}
