//! One way to ask about any plan, whichever method its mode and coin call for.

use super::chain::Chain;
use super::estimate::Estimate;
use super::lineage::Lineage;
use super::{Split, standard};
use crate::book::plan::{BookMode, Plan};

/// The chance that anything is left, with no stop at a target.
pub enum Survival {
    /// The coin always falls one way, and the count is zero from this reading on.
    Fixed(u64),
    Standard(Plan),
    Bulk(Lineage, f64),
}

impl Survival {
    pub fn of(plan: &Plan) -> Self {
        match plan.mode {
            _ if plan.coin.is_fixed() => Self::Fixed(fixed_ruin(plan)),
            BookMode::Standard => Self::Standard(*plan),
            BookMode::Bulk => Self::Bulk(Lineage::new(&plan.coin), plan.start as f64),
        }
    }

    pub fn after(&self, readings: u64) -> f64 {
        match self {
            Self::Fixed(ruin) => f64::from(readings < *ruin),
            Self::Standard(plan) => standard::survival(&plan.coin, plan.start, readings),
            Self::Bulk(lineage, start) => lineage.survival(*start, readings),
        }
    }
}

/// The race between a target and zero.
pub enum Course {
    /// The coin always falls one way. Each end comes at this reading, or never.
    Fixed {
        reach: u64,
        ruin: u64,
    },
    Standard(Plan, u64),
    /// Exact for as long as the chain was followed, and estimated from there.
    Bulk(Chain, Option<Estimate>),
}

impl Course {
    /// `budget` bounds the multiplications spent on being exact, up to `readings`, in bulk.
    pub fn of(plan: &Plan, target: u64, readings: u64, budget: u64) -> Self {
        match plan.mode {
            _ if plan.coin.is_fixed() => {
                let reach = if plan.coin.up > 0.0 { soonest(plan, target) } else { u64::MAX };
                Self::Fixed { reach, ruin: fixed_ruin(plan) }
            }
            BookMode::Standard => Self::Standard(*plan, target),
            BookMode::Bulk => {
                let chain = Chain::follow(&plan.coin, plan.start, target, readings, budget);
                let estimate = || Estimate::new(&plan.coin, plan.start, target);
                let rest = (!chain.is_settled).then(estimate);
                Self::Bulk(chain, rest)
            }
        }
    }

    pub fn after(&self, readings: u64) -> Split {
        match self {
            Self::Fixed { reach, ruin } => Split {
                reached: f64::from(readings >= *reach),
                ruined: f64::from(readings >= *ruin),
            },
            Self::Standard(plan, target) => {
                standard::split(&plan.coin, plan.start, *target, readings)
            }
            Self::Bulk(chain, rest) => {
                let followed = readings.min(chain.history.len() as u64 - 1);
                let exact = chain.history[followed as usize];
                match rest {
                    Some(rest) if followed < readings => continued(exact, followed, rest, readings),
                    _ => exact,
                }
            }
        }
        .bounded()
    }

    /// The chance of reaching the target with no limit on the readings.
    pub fn ever(&self) -> f64 {
        match self {
            Self::Fixed { reach, .. } => f64::from(*reach < u64::MAX),
            Self::Standard(plan, target) => {
                standard::ever(&plan.coin, plan.start as f64, *target as f64)
            }
            Self::Bulk(..) => self.after(u64::MAX).reached,
        }
    }

    pub fn is_exact_after(&self, readings: u64) -> bool {
        !matches!(self, Self::Bulk(chain, Some(_)) if readings >= chain.history.len() as u64)
    }
}

/// Carries an exact split on at the estimate's pace, so that there is no jump where the two meet.
fn continued(exact: Split, followed: u64, rest: &Estimate, readings: u64) -> Split {
    let then = rest.split(followed);
    let now = rest.split(readings);
    let carry = |exact: f64, then: f64, now: f64, end: f64| {
        let share = if end > then { ((now - then) / (end - then)).clamp(0.0, 1.0) } else { 1.0 };
        exact + (end - exact).max(0.0) * share
    };
    let ever = rest.ever().min(1.0 - exact.ruined).max(exact.reached);
    let ruined_ever = rest.split(u64::MAX).ruined.min(1.0 - ever);
    Split {
        reached: carry(exact.reached, then.reached, now.reached, rest.ever()).min(ever),
        ruined: carry(exact.ruined, then.ruined, now.ruined, ruined_ever),
    }
}

/// The first reading at which the count can be at the target.
pub fn soonest(plan: &Plan, target: u64) -> u64 {
    match plan.mode {
        BookMode::Standard => target - plan.start,
        BookMode::Bulk => target.div_ceil(plan.start).next_power_of_two().ilog2().into(),
    }
}

/// The first reading at which the count can be zero.
pub fn soonest_ruin(plan: &Plan) -> u64 {
    match plan.mode {
        BookMode::Standard => plan.start,
        BookMode::Bulk => 1,
    }
}

fn fixed_ruin(plan: &Plan) -> u64 {
    if plan.coin.up > 0.0 { u64::MAX } else { soonest_ruin(plan) }
}
