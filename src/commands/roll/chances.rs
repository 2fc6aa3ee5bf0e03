//! The one chance that is told with a roll.

use super::results::{Made, chance_text};
use crate::base::words::{grouped, one_in, percent};
use crate::dice::{Comparison, Condition, Forecast, Verdict};

/// A chance that is the same for every repeat of a roll, and so is told in place of their own.
#[derive(Clone)]
pub struct SharedChance {
    /// `None` if it is certain.
    pub text: Option<String>,
}

/// The chance to pass or to hit, if the roll has one.
pub fn beforehand(repeats: &[Made<'_>]) -> Option<SharedChance> {
    let Made { rolled, forecast, chance_to_hit, .. } = &repeats[0];
    if let Some(chance) = *chance_to_hit {
        let text = (chance < 1.0).then(|| format!("hits {}", percent(chance)));
        return Some(SharedChance { text });
    }
    let forecast = forecast.filter(|_| rolled.roll.swept.is_none() || repeats.len() == 1)?;
    if let Some((check, chance)) = rolled.roll.check().zip(forecast.pass) {
        let text = (chance < 1.0).then(|| {
            format!("needed {} ({})", needed(check), chance_text(chance, &forecast.totals))
        });
        return Some(SharedChance { text });
    }
    let success = forecast.success.filter(|_| repeats.len() > 1).map(|it| ("succeeds", it));
    let (verb, chance) = forecast.pass.map(|it| ("passes", it)).or(success)?;
    Some(SharedChance { text: told(&format!("{verb} "), chance, forecast) })
}

/// The chance of what came up: a game's outcome, or a total as good as this.
pub fn afterwards(made: &Made<'_>) -> Option<String> {
    let Made { rolled, forecast, .. } = made;
    let Some(forecast) = forecast else {
        let cause = if made.may_fail {
            "no odds, since it could have failed or never ended"
        } else {
            "too many dice to work out the odds"
        };
        return Some(cause.into());
    };
    match rolled.verdict() {
        _ if rolled.roll.hidden.total => None,
        Some(Verdict::Game { index, .. }) => how_common(forecast.outcomes[index].1, forecast),
        Some(Verdict::Check { .. }) => beforehand(std::slice::from_ref(made))?.text,
        None if rolled.roll.is_damage() => of_damage(rolled.total, forecast),
        None => of_total(rolled.total, forecast, rolled.roll.rolls_under()),
    }
}

/// What a total had to be, as a table says it.
fn needed(Condition { comparison, number }: Condition) -> String {
    let number = i128::from(number);
    match comparison {
        Comparison::AtLeast => grouped(number),
        Comparison::More => grouped(number + 1),
        Comparison::AtMost => format!("{} or less", grouped(number)),
        Comparison::Less => format!("{} or less", grouped(number - 1)),
        Comparison::Equal => format!("exactly {}", grouped(number)),
        Comparison::Unequal => format!("anything but {}", grouped(number)),
    }
}

/// `1 in 4 roll this`, or for a likely outcome `65% roll this`.
fn how_common(chance: f64, forecast: &Forecast) -> Option<String> {
    if !(1e-15..=0.5).contains(&chance) {
        return Some(told("", chance, forecast)? + " roll this");
    }
    let about = if forecast.totals.is_exact() { "" } else { "about " };
    Some(format!("{about}{} roll this", one_in(chance)))
}

pub fn of_damage(total: i64, forecast: &Forecast) -> Option<String> {
    match total {
        0 => told("no damage: ", forecast.totals.at_most(0), forecast),
        _ => of_total(total, forecast, false),
    }
}

fn of_total(total: i64, forecast: &Forecast, is_low_good: bool) -> Option<String> {
    let odds = &forecast.totals;
    let (side, chance) =
        if is_low_good { ("less", odds.at_most(total)) } else { ("more", odds.at_least(total)) };
    // It has just been rolled, so it can be too rare for the odds to hold but not impossible.
    let chance = if odds.is_exact() { chance.max(f64::MIN_POSITIVE) } else { chance };
    told(&format!("{} or {side}: ", grouped(total)), chance, forecast)
}

/// What is certain goes unsaid.
fn told(lead: &str, chance: f64, Forecast { totals, .. }: &Forecast) -> Option<String> {
    (chance < 1.0).then(|| format!("{lead}{}", chance_text(chance, totals)))
}
