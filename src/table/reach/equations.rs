//! The chance that a draw from each table gives the target, as the solution of `q = F(q)`.
//!
//! `F` is rising and concave. Once the tables that cannot lead to the target are held at 0, it has
//! one fixed point, which is so the least; and Newton's method falls to it from `q = 1`. Merely
//! repeating `F` would take a billion rounds for a table that nearly always rolls again.

use std::rc::Rc;

use super::linear::System;
use super::repeats::{Repeats, RepeatsCache};
use super::{Likelihood, Target};
use crate::base::budget::{self, Allowance};
use crate::table::text::links;
use crate::table::{LinkedTables, LoadError, Style};

const MAX_ROUNDS: usize = 200;
/// In multiplications, about: a second's work.
const MAX_WORK: u64 = 1_000_000_000;
/// What one term of [`Repeats::any`] costs in those.
const TERM_COST: usize = 100;

/// A choice that is the target or has links. No other can give the target.
struct Way {
    chance: f64,
    is_target: bool,
    links: Vec<(usize, Rc<Repeats>)>,
}

#[derive(Default)]
struct Equation {
    ways: Vec<Way>,
    /// Whether the ways are tried one by one, as a drops table's rows are, or exclude each other.
    is_independent: bool,
    /// A drops table's default, which excludes all its rows.
    default: Option<Way>,
}

/// A value of `F`, or of a part of it, with its slope in each table's `q`.
struct Sloped {
    value: f64,
    slopes: Vec<(usize, f64)>,
}

pub fn solve(linked: &LinkedTables, target: &Target) -> Result<Likelihood, LoadError> {
    let mut repeats = RepeatsCache::new();
    let equation = |place| Equation::new(linked, place, target, &mut repeats);
    let equations = (0..linked.infos().len()).map(equation).collect::<Result<Vec<_>, _>>()?;
    let is_live = leading_to_target(&equations);
    let round_cost = equations.iter().flat_map(Equation::all_ways).flat_map(|way| &way.links);
    let round_cost: usize = round_cost.map(|(_, repeats)| repeats.cost() * TERM_COST).sum();

    let mut q: Vec<f64> = is_live.iter().map(|&is_live| f64::from(is_live)).collect();
    // The solver and the repeats charge the budget themselves.
    let mut work = Allowance::new(MAX_WORK, 0);
    let mut has_settled = false;
    for _ in 0..MAX_ROUNDS {
        let mut system = System::new(q.len());
        let mut steps = vec![0.0; q.len()];
        for (at, equation) in equations.iter().enumerate().filter(|&(at, _)| is_live[at]) {
            let Sloped { value, slopes } = equation.at(&q);
            steps[at] = value - q[at];
            let live = slopes.into_iter().filter(|&(other, _)| is_live[other]);
            live.for_each(|(other, slope)| system.add(at, other, slope));
        }
        let Ok(solving_cost) = system.solve(&mut steps) else { break };
        has_settled = steps.iter().zip(&q).all(|(step, q)| step.abs() <= q * 1e-11);
        q.iter_mut().zip(&steps).for_each(|(q, step)| *q = (*q + step).clamp(0.0, 1.0));
        if work.spend(round_cost + solving_cost).is_none() || has_settled {
            break;
        }
        // Rounding may keep the last digits restless, long after the promised ones are still.
        has_settled = steps.iter().all(|step| step.abs() < 1e-10);
    }
    Ok(Likelihood { chance: q[LinkedTables::ROOT], is_exact: has_settled && repeats.is_exact() })
}

/// Which tables give the target with a chance above 0.
fn leading_to_target(equations: &[Equation]) -> Vec<bool> {
    let mut named_by = vec![Vec::new(); equations.len()];
    let mut waiting = Vec::new();
    for (at, equation) in equations.iter().enumerate() {
        for way in equation.all_ways() {
            waiting.extend(way.is_target.then_some(at));
            way.links.iter().for_each(|&(other, _)| named_by[other].push(at));
        }
    }
    let mut is_live = vec![false; equations.len()];
    while let Some(at) = waiting.pop() {
        if !std::mem::replace(&mut is_live[at], true) {
            waiting.append(&mut named_by[at]);
        }
    }
    is_live
}

impl Equation {
    fn new(
        linked: &LinkedTables,
        place: usize,
        target: &Target,
        repeats: &mut RepeatsCache,
    ) -> Result<Self, LoadError> {
        let has_target = target.choices.range((place, 0)..(place + 1, 0)).next().is_some();
        if !has_target && linked.links[place].is_empty() {
            return Ok(Self::default());
        }
        let table = linked.table(place)?;
        let odds = table.odds_without(&linked.infos()[place].drawn(), 0);
        let mut way = |choice: usize| {
            budget::spend(100);
            let chance = Some(odds.chance(choice)).filter(|&chance| chance > 0.0)?;
            let is_target = target.choices.contains(&(place, choice));
            let links =
                links(if is_target { "" } else { table.text_of(choice) }).filter_map(|it| {
                    Some((linked.find(place, &it.table)?, repeats.of(it.times.as_ref())))
                });
            let links: Vec<_> = links.filter(|(_, repeats)| repeats.cost() > 0).collect();
            (is_target || !links.is_empty()).then_some(Way { chance, is_target, links })
        };
        let rows = table.definition().rows.len();
        let is_independent = table.definition().style == Style::Drops;
        Ok(Self {
            ways: (0..rows).filter_map(&mut way).collect(),
            is_independent,
            default: way(rows),
        })
    }

    fn all_ways(&self) -> impl Iterator<Item = &Way> {
        self.ways.iter().chain(&self.default)
    }

    fn at(&self, q: &[f64]) -> Sloped {
        let rows = self.ways.iter().map(|way| way.at(q));
        let rows = if self.is_independent { any_of(rows.collect()) } else { one_of(rows) };
        one_of([rows].into_iter().chain(self.default.as_ref().map(|way| way.at(q))))
    }
}

impl Way {
    /// The chance that this choice comes up and gives the target.
    fn at(&self, q: &[f64]) -> Sloped {
        if self.is_target {
            return Sloped { value: self.chance, slopes: Vec::new() };
        }
        let through = |(table, repeats): &(usize, Rc<Repeats>)| {
            let (value, slope) = repeats.any(q[*table]);
            Sloped { value, slopes: vec![(*table, slope)] }
        };
        let mut any = any_of(self.links.iter().map(through).collect());
        any.value *= self.chance;
        any.slopes.iter_mut().for_each(|(_, slope)| *slope *= self.chance);
        any
    }
}

/// The chance of one of some events that exclude each other.
fn one_of(events: impl Iterator<Item = Sloped>) -> Sloped {
    events.fold(Sloped { value: 0.0, slopes: Vec::new() }, |mut sum, mut event| {
        sum.value += event.value;
        sum.slopes.append(&mut event.slopes);
        sum
    })
}

/// The chance of any of some independent events. Each one matters only if all the others fail.
fn any_of(events: Vec<Sloped>) -> Sloped {
    let mut later_fail = vec![1.0; events.len() + 1];
    for (at, event) in events.iter().enumerate().rev() {
        later_fail[at] = later_fail[at + 1] * (1.0 - event.value);
    }
    let mut any = Sloped { value: 0.0, slopes: Vec::new() };
    for (at, event) in events.into_iter().enumerate() {
        let others_fail = (1.0 - any.value) * later_fail[at + 1];
        any.slopes.extend(event.slopes.iter().map(|&(table, slope)| (table, slope * others_fail)));
        any.value += (1.0 - any.value) * event.value;
    }
    any
}
