//! Totals gathered into few enough bars to draw.

use num_integer::Integer;
use serde::{Deserialize, Serialize};

use crate::chart::axis::Axis;
use crate::dice::Odds;

/// Which totals each bar stands for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bins {
    first: i64,
    /// The distance between neighbouring totals: 100 for `4d6x100`.
    stride: u64,
    pub totals_in_a_bar: u64,
    count: usize,
}

impl Bins {
    /// At most `most` bars over all that is worth seeing of these odds, and over `also`.
    pub fn covering(all: &[&Odds], also: &[i64], most: u64) -> Self {
        let ends = all.iter().flat_map(|odds| worth_seeing(odds)).chain(also.iter().copied());
        let (first, last) = (ends.clone().min().unwrap_or(0), ends.max().unwrap_or(0));
        let totals = all.iter().flat_map(|odds| odds.iter()).map(|(total, _)| total);
        let mut stride = 0_u64;
        for total in totals.chain(also.iter().copied()) {
            stride = stride.gcd(&total.abs_diff(first));
            if stride == 1 {
                break;
            }
        }
        let stride = stride.max(1);
        let totals = (last.abs_diff(first) / stride).saturating_add(1);
        // A last bar with fewer totals than the others would look like a dip in the odds.
        let fewest = totals.div_ceil(most);
        let even = (most / 3..=most).rev().find(|&count| count > 0 && totals.is_multiple_of(count));
        let totals_in_a_bar = even.filter(|_| fewest > 1).map_or(fewest, |count| totals / count);
        Self { first, stride, totals_in_a_bar, count: totals.div_ceil(totals_in_a_bar) as usize }
    }

    /// The chance of each bar.
    pub fn chances(self, odds: &Odds) -> Vec<f32> {
        let mut chances = vec![0.0; self.count];
        for (total, chance) in odds.iter() {
            if let Some(bar) = self.bar_of(total) {
                chances[bar] += chance;
            }
        }
        chances.into_iter().map(|chance| chance as f32).collect()
    }

    pub fn bar_of(self, total: i64) -> Option<usize> {
        let bar = total.abs_diff(self.first) / self.stride / self.totals_in_a_bar;
        (total >= self.first && bar < self.count as u64).then_some(bar as usize)
    }

    /// The total in the middle of a bar.
    pub fn total_of(self, bar: usize) -> i64 {
        let steps = (bar as u64)
            .saturating_mul(self.totals_in_a_bar)
            .saturating_add(self.totals_in_a_bar / 2);
        self.first.saturating_add_unsigned(steps.saturating_mul(self.stride))
    }

    pub fn len(self) -> usize {
        self.count
    }

    /// How far it is from the middle of one bar to that of the next.
    pub fn apart(self) -> f64 {
        self.stride as f64 * self.totals_in_a_bar as f64
    }

    pub fn axis(self) -> Axis {
        let totals = self.places() as f64 * self.totals_in_a_bar as f64;
        let low = self.first as f64 - (0.5 + self.padding() as f64) * self.stride as f64;
        Axis::whole(low, low + totals * self.stride as f64)
    }

    /// How many bars the axis has room for.
    pub fn places(self) -> usize {
        self.count + 2 * self.padding()
    }

    pub fn place_of(self, bar: usize) -> usize {
        bar + self.padding()
    }

    /// Empty places on each side, so that one or two bars are not as wide as the picture.
    fn padding(self) -> usize {
        6_usize.saturating_sub(self.count) / 2
    }
}

/// The ends of the odds, less any long tail that would be too low to see.
fn worth_seeing(odds: &Odds) -> [i64; 2] {
    let whole = odds.middle(0.0);
    let middle = odds.middle(5e-4);
    let span = |(first, last): (i64, i64)| last.abs_diff(first);
    let is_short = span(whole) <= 24 || span(middle) >= span(whole) / 10 * 7;
    if is_short { whole.into() } else { middle.into() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Seed;
    use crate::dice::Expression;

    fn bars(dice: &str, also: &[i64]) -> (Bins, Vec<f32>) {
        let odds =
            dice.parse::<Expression>().unwrap().odds(&mut Seed::new("").generator()).unwrap();
        let bins = Bins::covering(&[&odds], also, 100);
        (bins, bins.chances(&odds))
    }

    #[test]
    fn a_fair_die_is_flat_however_it_is_gathered() {
        assert_eq!(bars("d4x100", &[]).1, [0.25; 4]);
        assert_eq!(bars("d1000", &[]).1, [0.01; 100]);
    }

    #[test]
    fn a_tail_is_cut_unless_the_roll_is_in_it() {
        assert_eq!(bars("d6!", &[]).0.bar_of(50), None);
        assert_eq!(bars("d6!", &[50]).0.bar_of(50), Some(49));
    }
}
