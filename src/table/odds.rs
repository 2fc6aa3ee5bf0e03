//! A table's real chances at one moment, as they are shown.

use std::borrow::Cow;

use super::checked::Method;
use super::{Drawn, Leftover, Table};

/// The real chance of each row and then of the default.
#[derive(Clone, Debug)]
pub struct Odds<'a>(Cow<'a, [f64]>);

impl Odds<'_> {
    /// The chance of a row, or of the default.
    pub fn chance(&self, choice: usize) -> f64 {
        self.0[choice]
    }

    /// The chances of the rows alone.
    pub fn rows(&self) -> &[f64] {
        &self.0[..self.0.len() - 1]
    }

    /// The default's chance: in a drops table, that no row comes up.
    pub fn default(&self) -> f64 {
        self.0[self.0.len() - 1]
    }
}

impl Table {
    /// The odds with every card in the deck.
    pub fn odds(&self) -> Odds<'_> {
        Odds(Cow::Borrowed(&self.chances))
    }

    /// The odds with these cards out, and `modifier` added to the die. A deck that has run out
    /// gives nothing, not even its default.
    pub fn odds_without(&self, drawn: &Drawn, modifier: i64) -> Odds<'_> {
        if (drawn.is_empty() && modifier == 0) || matches!(self.method, Method::Each(_)) {
            return self.odds();
        }
        let mut shares = self.shares_without(drawn, modifier);
        if !drawn.is_empty() && shares[..shares.len() - 1].iter().all(|&share| share == 0) {
            shares.fill(0);
        }
        Odds(Cow::Owned(as_chances(&shares)))
    }

    /// The choices' shares with those in `out` at 0. A drops table has none.
    pub(super) fn shares_without(&self, out: &Drawn, modifier: i64) -> Vec<u128> {
        let mut shares = match &self.method {
            Method::One { layout: Some(layout), .. } if modifier != 0 => layout.shares(modifier),
            Method::One { shares, .. } => shares.clone(),
            Method::Each(_) => return Vec::new(),
        };
        let rerolled = (self.definition().leftover == Leftover::Reroll).then_some(shares.len() - 1);
        out.iter().copied().chain(rerolled).for_each(|choice| shares[choice] = 0);
        shares
    }
}

impl Method {
    /// The chance of each row and then of the default.
    pub(super) fn chances(&self) -> Vec<f64> {
        match self {
            Self::One { shares, .. } => as_chances(shares),
            Self::Each(rows) => {
                let none = rows.iter().map(|row| row.complement().to_f64()).product();
                rows.iter().map(|row| row.to_f64()).chain([none]).collect()
            }
        }
    }
}

fn as_chances(shares: &[u128]) -> Vec<f64> {
    let whole = shares.iter().sum::<u128>().max(1) as f64;
    shares.iter().map(|&share| share as f64 / whole).collect()
}
