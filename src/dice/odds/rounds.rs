//! How many rolls it takes to reach a goal.
//!
//! Rounds that add nothing are set apart. The walk to the goal takes only the others, and how many
//! of those there have been by any round is binomial.

use super::convolve::add;
use super::effort::{MAX_VALUES, Work};
use super::mass::Mass;

/// The walk stops when this is the chance to be still on the way.
const TAIL: f64 = 1e-17;

/// `each` is never below 0.
pub fn rounds(goal: Mass, each: Mass, work: &mut Work) -> Option<Mass> {
    let (idle, gaining) = each.split(|value| value <= 0);
    let gains = Some(gaining.weight()).filter(|&chance| chance > 0.0)?;
    let arrivals = walk(goal, &gaining.normalised(), work)?;
    if idle.len() == 0 {
        return Some(Mass::spaced(0, 1, &arrivals));
    }
    with_idle_rounds(&arrivals, gains / (gains + idle.weight()), work)
}

/// The chance to arrive in each round, from round 0.
fn walk(goal: Mass, each: &Mass, work: &mut Work) -> Option<Vec<f64>> {
    let mut short = goal.map(work, i64::checked_neg)?;
    let mut arrivals = Vec::new();
    loop {
        let (arrived, others) = short.split(|total| total >= 0);
        arrivals.push(arrived.weight());
        if others.len() == 0 || others.weight() < TAIL {
            return Some(arrivals);
        }
        work.spend(1, 400).filter(|()| arrivals.len() < MAX_VALUES)?;
        short = add(&others, each, work)?;
    }
}

/// `arrivals` count only the rounds that gain, each of which does with the chance `gains`.
fn with_idle_rounds(arrivals: &[f64], gains: f64, work: &mut Work) -> Option<Mass> {
    const MAX_ROUNDS: usize = 2 * MAX_VALUES;
    const NEGLIGIBLE: f64 = 1e-30;

    // Even one gain would be too long in coming.
    if -TAIL.ln() / gains > MAX_ROUNDS as f64 {
        return None;
    }
    let mut rounds = vec![arrivals[0]];
    let after_gain = &arrivals[1..];
    // The chance of each number of gains so far, as far as that may fall short of the goal.
    let mut gained = vec![0.0; after_gain.len() + 1];
    gained[0] = 1.0;
    let mut likely = 0..after_gain.len().min(1);
    while gained[likely.clone()].iter().sum::<f64>() > TAIL {
        work.spend(likely.len() + 5, 4).filter(|()| rounds.len() < MAX_ROUNDS)?;
        let mut arrived = 0.0;
        for count in likely.clone().rev() {
            let moved = gained[count] * gains;
            arrived += moved * after_gain[count];
            gained[count + 1] += moved;
            gained[count] -= moved;
        }
        rounds.push(arrived);
        likely.end += usize::from(likely.end < after_gain.len() && gained[likely.end] > NEGLIGIBLE);
        likely.start += usize::from(gained[likely.start] < NEGLIGIBLE);
    }
    Some(Mass::spaced(0, 1, &rounds))
}
