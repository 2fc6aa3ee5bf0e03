//! Several distributions as curves in one chart.

use serde::{Deserialize, Serialize};

use super::bars::Bins;
use crate::base::words::grouped;
use crate::chart::curves::Curves;
use crate::dice::Odds;

/// Which chance is given for each total.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum View {
    #[default]
    Exactly,
    AtLeast,
    AtMost,
}

impl View {
    pub const ALL: [Self; 3] = [Self::Exactly, Self::AtLeast, Self::AtMost];

    pub fn label(self) -> &'static str {
        match self {
            Self::Exactly => "Exactly",
            Self::AtLeast => "At least",
            Self::AtMost => "At most",
        }
    }

    /// The chance at each of these totals, which are in rising order.
    pub fn chances(self, odds: &Odds, totals: &[i64]) -> Vec<f64> {
        // Each is summed from its own end, so that a small chance is not lost in a large one.
        if self == Self::AtLeast {
            let falling = odds.iter().rev().map(|(total, chance)| (!total, chance));
            let mut chances = self.running(falling, totals.iter().rev().map(|total| !total));
            chances.reverse();
            return chances;
        }
        self.running(odds.iter(), totals.iter().copied())
    }

    fn running(
        self,
        odds: impl Iterator<Item = (i64, f64)>,
        totals: impl Iterator<Item = i64>,
    ) -> Vec<f64> {
        let mut odds = odds.peekable();
        let mut sum = 0.0;
        let chance_at = |wanted: i64| {
            let mut own = 0.0;
            while let Some((total, chance)) = odds.next_if(|&(total, _)| total <= wanted) {
                sum += chance;
                own = if total == wanted { chance } else { 0.0 };
            }
            if self == Self::Exactly { own } else { f64::min(sum, 1.0) }
        };
        totals.map(chance_at).collect()
    }
}

/// Each roll has its name.
pub fn overlaid(rolls: &[(&str, &Odds)], view: View) -> Curves {
    let all = Vec::from_iter(rolls.iter().map(|&(_, odds)| odds));
    let bins = Bins::covering(&all, &[], 120);
    let totals = Vec::from_iter((0..bins.len()).map(|bar| bins.total_of(bar)));
    let curve = |&(name, odds): &(&str, &Odds)| match view {
        View::Exactly => (name.to_owned(), bins.chances(odds).into_iter().map(f64::from).collect()),
        _ => (name.to_owned(), view.chances(odds, &totals)),
    };
    let kind = if all.iter().all(|odds| odds.is_exact()) { "Chance" } else { "Sampled chance" };
    let title = match (view, bins.totals_in_a_bar) {
        (View::Exactly, 1) => format!("{kind} of each total"),
        (View::Exactly, run) => format!("{kind} of each run of {} totals", grouped(run)),
        (View::AtLeast, _) => format!("{kind} of this total or more"),
        (View::AtMost, _) => format!("{kind} of this total or less"),
    };
    let curves = Curves::new("total", totals[0], true, rolls.iter().map(curve).collect());
    curves.titled(&title).of_totals(bins.apart())
}
