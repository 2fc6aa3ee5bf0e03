//! Scales, and the round numbers that mark them.

use crate::words::{decimal, grouped};

/// A range of values laid along one side of a plot.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    low: f64,
    high: f64,
    scale: Scale,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Scale {
    Whole,
    Decimal,
    Logarithmic,
    Chance,
}

impl Axis {
    /// Counts or totals, marked at whole numbers only.
    pub fn whole(low: f64, high: f64) -> Self {
        Self { low, high: high.max(low + 1.0), scale: Scale::Whole }
    }

    /// Means and the like, marked as finely as their range needs.
    pub fn decimal(low: f64, high: f64) -> Self {
        Self { low, high: high.max(low + 1e-3), scale: Scale::Decimal }
    }

    /// Counts from 1 up, marked at powers of ten.
    pub fn logarithmic(low: f64, high: f64) -> Self {
        let low = low.max(1.0);
        Self { low, high: high.max(low * 10.0), scale: Scale::Logarithmic }
    }

    /// Chances from 0 to `high`, marked as percentages.
    pub fn chance(high: f64) -> Self {
        Self { low: 0.0, high: high.max(1e-9), scale: Scale::Chance }
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn position(self, value: f64) -> f64 {
        let value = value.clamp(self.low, self.high);
        match self.scale {
            Scale::Logarithmic => (value / self.low).ln() / (self.high / self.low).ln(),
            // Past 2⁵³, adding 1 to `low` does not widen an empty range.
            _ => (value - self.low) / (self.high - self.low).max(f64::MIN_POSITIVE),
        }
    }

    /// At most `most` marks, each with its label.
    pub fn ticks(self, most: usize) -> Vec<(f64, String)> {
        let most = most.max(1);
        if self.scale == Scale::Logarithmic {
            let powers = self.low.log10().ceil() as i32..self.high.log10().floor() as i32 + 1;
            let stride = powers.len().div_ceil(most).max(1);
            let values = powers.step_by(stride).map(|power| 10_f64.powi(power));
            return values.map(|value| (value, count_label(value, value))).collect();
        }
        let step = self.step(most);
        let first = (self.low / step).ceil();
        let values = (0..most).map(|index| (first + index as f64) * step);
        let label = |value: f64| match self.scale {
            Scale::Chance => format!("{}%", decimal(value * 100.0, 9)),
            _ if step < 1.0 => decimal(value, 9),
            _ => count_label(value, step),
        };
        values.filter(|&value| value - self.high <= step * 1e-9).map(|v| (v, label(v))).collect()
    }

    /// The smallest of 1, 2, 5, 10, 20… times a power of ten that gives no more than `most` marks.
    fn step(self, most: usize) -> f64 {
        let smallest = if self.scale == Scale::Whole { 0 } else { -10 };
        let marks = |step: f64| (self.high / step + 1e-9).floor() - (self.low / step).ceil() + 1.0;
        (smallest..20)
            .flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)))
            .find(|&step| marks(step) <= most as f64)
            .unwrap_or(self.high - self.low)
    }
}

/// `25,000`, or `2.5M` where marks this far apart lose nothing by it.
fn count_label(value: f64, step: f64) -> String {
    [(1e12, "T"), (1e9, "B"), (1e6, "M")]
        .into_iter()
        .find(|&(unit, _)| value.abs() >= unit && step >= unit / 10.0)
        .map_or_else(|| grouped(value as i128), |(unit, name)| decimal(value / unit, 1) + name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis, most: usize) -> String {
        axis.ticks(most).into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn counts_are_marked_at_round_whole_numbers() {
        assert_eq!(labels(Axis::whole(0.0, 0.0), 6), "0 1");
        assert_eq!(labels(Axis::whole(-4.5, 4.5), 6), "-4 -2 0 2 4");
        assert_eq!(labels(Axis::whole(0.0, 1e9), 6), "0 200M 400M 600M 800M 1B");
        assert_eq!(labels(Axis::whole(999_000.0, 1_001_500.0), 3), "999,000 1,000,000 1,001,000");
        assert_eq!(labels(Axis::whole(990_000.0, 1_015_000.0), 3), "990,000 1,000,000 1,010,000");
    }

    #[test]
    fn chances_and_powers_have_their_own_marks() {
        assert_eq!(labels(Axis::chance(0.15), 5), "0% 5% 10% 15%");
        assert_eq!(labels(Axis::logarithmic(0.0, 1e9), 4), "1 1,000 1M 1B");
    }
}
