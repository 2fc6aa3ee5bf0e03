//! Odds that have been worked out.

use super::summary::{self, Layout};
use super::sweep::{self, Curve};
use crate::app::reply::Reply;
use crate::base::random::Seed;
use crate::chart::distribution::View;
use crate::commands::roll::charts;
use crate::dice::{Forecast, Roll};

pub struct Answer {
    pub sides: Sides,
    pub layout: Layout,
    pub warning: Option<&'static str>,
    /// That of the sample, if there was one.
    pub seed: Option<Seed>,
}

pub enum Sides {
    Totals(Vec<(Roll, Forecast)>),
    /// At least one is a sweep.
    Curves(Vec<Curve>),
}

impl Answer {
    pub fn is_exact(&self) -> bool {
        match &self.sides {
            Sides::Totals(sides) => sides.iter().all(|(_, forecast)| forecast.totals.is_exact()),
            Sides::Curves(curves) => curves.iter().all(|curve| curve.is_exact),
        }
    }

    /// Whether its graph is one of totals, which can be seen in other ways.
    pub fn has_views(&self, view: Option<View>) -> bool {
        matches!(&self.sides, Sides::Totals(sides)
            if charts::of_outcomes(sides, self.layout == Layout::List, view).is_none())
    }

    pub fn reply(&self, view: Option<View>) -> Reply {
        let is_list = self.layout == Layout::List;
        let seed = self.seed.as_ref();
        let reply = match &self.sides {
            Sides::Curves(curves) => sweep::reply(curves, is_list, self.warning, seed),
            Sides::Totals(sides) => summary::reply(sides, self.layout, self.warning, seed)
                .chart(charts::of_odds(sides, is_list, view)),
        };
        self.warning.into_iter().fold(reply, Reply::warning)
    }
}
