//! Rolls that have been made, and how their chances are told.

use crate::app::reply::Tone;
use crate::base::words::percent;
use crate::dice::{Forecast, Odds, Outcome, Rolled, Verdict};

/// A roll that has been made, with its odds if they could be had.
pub struct Made<'a> {
    pub rolled: Rolled<'a>,
    pub forecast: Option<&'a Forecast>,
    /// Whether it has no odds because another roll of it could fail.
    pub may_fail: bool,
    /// If it is one attack with a target.
    pub chance_to_hit: Option<f64>,
    /// Which of the typed rolls it is, and which repeat or which of its sweep, both from 0.
    pub origin: (usize, usize),
}

impl Made<'_> {
    /// Its comment or else its dice, with its number among repeats.
    pub fn name(&self) -> String {
        let roll = self.rolled.roll;
        let name = roll.name();
        if roll.times > 1 { format!("{name} #{}", self.origin.1 + 1) } else { name.to_owned() }
    }

    fn tone(&self) -> Option<Tone> {
        let rolled = &self.rolled;
        let of = |passed| if passed { Tone::Pass } else { Tone::Fail };
        let tone = match rolled.verdict() {
            _ if rolled.roll.hidden.total => return None,
            Some(Verdict::Check { passed }) => Some(of(passed)),
            Some(Verdict::Game { index, outcome, .. }) => {
                match rolled.roll.game()?.success.map(|first| of(index >= first)) {
                    Some(Tone::Pass) if outcome.contains("critical") => Some(Tone::Critical),
                    tone => tone,
                }
            }
            None => rolled.strike().and_then(|it| it.outcome).map(tone_of),
        };
        let is_natural =
            tone != Some(Tone::Fail) && !rolled.roll.rolls_under() && rolled.natural() == Some(20);
        if is_natural { Some(Tone::Critical) } else { tone }
    }
}

pub fn tone_of(outcome: Outcome) -> Tone {
    match outcome {
        Outcome::Miss => Tone::Fail,
        Outcome::Hit => Tone::Pass,
        Outcome::Critical => Tone::Critical,
    }
}

/// The tone of the best of the rolls.
pub fn tone(made: &[Made<'_>]) -> Option<Tone> {
    made.iter().filter_map(Made::tone).max()
}

/// What several attacks dealt together.
pub struct Damage {
    pub total: i64,
    pub forecast: Option<Forecast>,
}

/// A chance that was read from these odds, marked if they are only an estimate.
pub fn chance_text(chance: f64, odds: &Odds) -> String {
    match odds.samples() {
        None => percent(chance),
        Some(_) if chance > 0.0 && chance < 1.0 => format!("about {}", percent(chance)),
        Some(_) => format!("about {:.0}%", chance * 100.0),
    }
}
