//! Game time. A reading is one action, so it takes one round.

use crate::base::words::counted;

pub(super) const SECONDS_PER_READING: u64 = 6;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;
const YEAR: u64 = 365 * DAY;

/// Each unit's names, in the singular, and its seconds.
const UNITS: [(&[&str], u64); 9] = [
    (&["second", "sec", "s"], 1),
    (&["round", "turn", "action"], SECONDS_PER_READING),
    (&["minute", "min"], MINUTE),
    (&["hour", "hr", "h"], HOUR),
    (&["day", "d"], DAY),
    (&["week", "wk", "w"], 7 * DAY),
    (&["tenday"], 10 * DAY),
    (&["month"], 30 * DAY),
    (&["year", "yr", "y"], YEAR),
];

pub(super) fn seconds_in(unit: &str) -> Option<u64> {
    let unit = unit.to_lowercase();
    let singular = unit.strip_suffix('s').filter(|rest| rest.len() > 1).unwrap_or(&unit);
    UNITS.iter().find(|(names, _)| names.contains(&singular)).map(|&(_, seconds)| seconds)
}

pub(super) fn unit_names() -> impl Iterator<Item = &'static str> {
    UNITS.iter().map(|(names, _)| names[0])
}

/// How long the readings take, in the two largest units: `54 seconds`, `12 days 21 hours`.
pub fn game_time(readings: u64) -> String {
    let units = [("year", YEAR), ("day", DAY), ("hour", HOUR), ("minute", MINUTE), ("second", 1)];
    let mut seconds = readings.saturating_mul(SECONDS_PER_READING);
    let amounts = units.map(|(name, size)| {
        let amount = seconds / size;
        seconds %= size;
        (amount, name)
    });
    let parts: Vec<_> = (amounts.into_iter())
        .skip_while(|&(amount, _)| amount == 0)
        .take(if amounts[0].0 < 100 { 2 } else { 1 })
        .filter(|&(amount, _)| amount > 0)
        .map(|(amount, name)| counted(amount, name))
        .collect();
    if parts.is_empty() { "no time".into() } else { parts.join(" ") }
}
