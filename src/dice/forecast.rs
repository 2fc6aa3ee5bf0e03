//! The odds of one roll of a script, and of passing its check or reaching its game's outcomes.

use super::eval::roller::Tray;
use super::games::{Ending, Play, Played};
use super::odds::{Effort, NoOdds, Odds, sample};
use super::roll::Roll;
use super::syntax::bounds::{ends, fewest_dice};
use super::syntax::condition::Condition;
use super::syntax::error::DiceError;
use super::syntax::tree::{Attack, Node};
use crate::base::random::Generator;

#[derive(Clone, Debug)]
pub struct Forecast {
    pub totals: Odds,
    /// The chance to pass, if the roll is a check.
    pub pass: Option<f64>,
    /// From the worst to the best, if the roll is a game's.
    pub outcomes: Vec<(String, f64)>,
    /// The chance of those outcomes that the game calls a success.
    pub success: Option<f64>,
}

impl Roll {
    /// Exact if `effort` allows, and otherwise estimated.
    pub fn forecast(
        &self,
        effort: &mut Effort,
        generator: &mut Generator,
    ) -> Result<Forecast, NoOdds> {
        let Some(play) = self.game() else {
            return Odds::of(&self.tree, effort, generator).map(|totals| self.judged(totals));
        };
        self.exact_forecast(effort).or_else(|failure| {
            let rolls = Played::cost(play, generator).map_or(0, |cost| effort.sample_dice / cost);
            self.sample(rolls, generator, drop).ok().filter(|_| rolls >= 20).ok_or(failure)
        })
    }

    /// Only if it can be exact within `effort`.
    pub fn exact_forecast(&self, effort: &mut Effort) -> Result<Forecast, NoOdds> {
        let Some(play) = self.game() else {
            return Odds::exact(&self.tree, effort).map(|totals| self.judged(totals));
        };
        let endings = play.endings(effort);
        endings.and_then(|endings| Forecast::of_game(play, &endings)).ok_or(NoOdds::TooMuchWork)
    }

    /// The chance to hit, if the roll is one attack with a target.
    pub fn chance_to_hit(&self, effort: &mut Effort) -> Option<f64> {
        let Node::Attack(attack) = self.tree.bare() else { return None };
        attack.target.as_ref()?;
        let damage = Node::Number(1);
        let doubled = Node::Number(1);
        let hits = Node::Attack(Box::new(Attack { damage, doubled, ..Attack::clone(attack) }));
        Odds::exact(&hits, effort).ok().map(|odds| odds.at_least(1))
    }

    /// The frequencies in `rolls` real rolls. `progress` is told the part done now and then.
    pub fn sample(
        &self,
        rolls: u64,
        generator: &mut Generator,
        progress: impl Fn(f64),
    ) -> Result<Forecast, DiceError> {
        let mut counts = vec![0.0; self.game().map_or(0, |play| play.outcomes.len())];
        let mut tray = Tray::default();
        let mut done = 0_u64;
        let totals = sample(rolls, fewest_dice(&self.tree), |dice| {
            done += 1;
            if done.is_multiple_of(4_096) {
                progress(done as f64 / rolls as f64);
            }
            let Some(play) = self.game() else { return tray.roll(&self.tree, generator, dice) };
            let played = Played::new(play, generator, dice)?;
            played.outcome().into_iter().for_each(|outcome| counts[outcome] += 1.0);
            Ok(played.total())
        })?;
        Ok(match self.game() {
            Some(play) => Forecast::with_outcomes(play, totals, &counts),
            None => self.judged(totals),
        })
    }

    /// The least and greatest totals, with `None` for an end that explosions leave open.
    pub fn range(&self, odds: &Odds) -> (Option<i64>, Option<i64>) {
        // A game has no bounds but its odds, and a sample's are too narrow.
        if self.game().is_some() && !odds.is_exact() {
            let exact = self.exact_forecast(&mut Effort::quick());
            return exact.map_or((None, None), |exact| self.range(&exact.totals));
        }
        // The bounds can be loose, and the odds lack the totals that are too rare to matter. An
        // end of the odds that is far from rare has lost nothing.
        let tighter = |bound: Option<i64>, end: Option<(i64, f64)>| match end {
            Some((total, chance)) if odds.is_exact() && chance > 1e-10 => Some(total),
            _ => bound,
        };
        let (least, greatest) = match self.game() {
            Some(play) if play.is_endless() => (None, None),
            Some(_) => odds
                .iter()
                .map(|it| it.0)
                .fold((None, None), |ends, total| (ends.0.or(Some(total)), Some(total))),
            None => ends(&self.tree),
        };
        (tighter(least, odds.iter().next()), tighter(greatest, odds.iter().next_back()))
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

    fn judged(&self, totals: Odds) -> Forecast {
        let pass = self.check().map(|check| self.chance_to_pass(check, &totals));
        Forecast { totals, pass, outcomes: Vec::new(), success: None }
    }
}

impl Forecast {
    pub(super) fn of_game(play: &Play, endings: &[Ending]) -> Option<Self> {
        let mut weights = vec![0.0; play.outcomes.len()];
        for &(_, outcome, chance) in endings.iter().filter(|_| !play.outcomes.is_empty()) {
            weights[outcome] += chance;
        }
        let totals =
            Odds::from_chances(endings.iter().map(|it| (it.0, it.2)).collect(), play.is_endless())?;
        Some(Self::with_outcomes(play, totals, &weights))
    }

    fn with_outcomes(play: &Play, totals: Odds, weights: &[f64]) -> Self {
        let all: f64 = weights.iter().sum();
        let outcomes =
            play.outcomes.iter().cloned().zip(weights.iter().map(|it| it / all)).collect();
        let success = play.success.map(|first| weights[first..].iter().sum::<f64>() / all);
        Self { totals, pass: None, outcomes, success }
    }

    /// The chances of a better, the same and a worse outcome, if both are rolls of one game.
    pub fn outcomes_against(&self, other: &Self) -> Option<[f64; 3]> {
        let [own, others] = [self, other].map(|it| it.outcomes.iter().map(|(name, _)| name));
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
