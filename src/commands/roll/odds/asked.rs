//! Which rolls a question is about, and working out their odds.

use super::answer::{Answer, Sides};
use super::summary::Layout;
use super::sweep::{self, Curve};
use crate::app::reply::Example;
use crate::app::{Error, Progress, Result};
use crate::base::random::Seed;
use crate::chart::curves::Curves;
use crate::commands::roll::mistake;
use crate::dice::{Effort, Forecast, NoOdds, Roll, Script};

#[derive(Clone)]
pub struct Asked {
    /// The rolls that are described. A sweep has one for each of its numbers.
    sides: Vec<Vec<Roll>>,
    layout: Layout,
    warning: Option<&'static str>,
}

pub fn example(dice: &str) -> Example {
    Example::of("odds").with("dice", dice)
}

/// A script's rolls as they were typed, but with one for the sum of its attacks.
fn sides(script: &Script) -> Vec<Vec<Roll>> {
    let mut sum = script.summed_attacks();
    let is_summed = sum.is_some();
    let side = |rolls: &[Roll]| {
        if is_summed && Script::is_summed(&rolls[0]) {
            sum.take().map(|sum| vec![sum])
        } else {
            Some(rolls.to_vec())
        }
    };
    script.as_typed().filter_map(side).collect()
}

impl Asked {
    /// A second script is the rival of the first.
    pub fn of(scripts: &[Script]) -> Result<Self> {
        let mut warning = scripts.iter().find_map(Script::hint);
        let mut each = Vec::from_iter(scripts.iter().map(sides));
        let layout = match &each[..] {
            [_, _, ..] => Layout::Contest,
            [sides] if sides.len() > 1 => Layout::List,
            [sides] if sides[0][0].times > 1 && !sides[0][0].is_test() => Layout::Set,
            _ => Layout::One,
        };
        if layout == Layout::Contest && each.iter().any(|sides| sides.len() > 1) {
            warning = Some("With versus, these are the odds of the first roll on each side.");
            each.iter_mut().for_each(|sides| sides.truncate(1));
        }
        let sides = each.concat();
        if layout != Layout::Set && sides.iter().any(|rolls| rolls[0].times > 1) {
            warning =
                Some("That is several rolls. These are the odds of the first of its repeats.");
        }
        if sides.len() > Curves::MAX {
            let cause = format!(
                "The limit is {} rolls in one graph, and this has {}.",
                Curves::MAX,
                sides.len()
            );
            return Err(Error::input(cause).or_example(example("4d6kh3; 3d6; 2d6+6")));
        }
        sweep::check_comparable(&sides)?;
        Ok(Self { sides, layout, warning })
    }

    /// `None` if that would take long.
    pub fn at_once(&self) -> Result<Option<Answer>> {
        let mut effort = Effort::quick();
        match self.answered(|roll, _| roll.exact_forecast(&mut effort)) {
            Ok(answer) => Ok(Some(answer)),
            Err(NoOdds::TooMuchWork) => Ok(None),
            Err(fault) => Err(refusal(fault)),
        }
    }

    pub fn at_length(
        &self,
        sample: Option<i64>,
        seed: Seed,
        progress: &Progress,
    ) -> Result<Answer> {
        let mut generator = seed.generator();
        let mut done = 0.0;
        let all = self.sides.iter().map(Vec::len).sum::<usize>() as f64;
        let sharing = if self.layout == Layout::List { self.sides.len() } else { 1 };
        let answer = self.answered(|roll, among| {
            done += 1.0;
            let Some(times) = sample else {
                let effort = &mut Effort::thorough().split(among * sharing);
                return roll.forecast(effort, &mut generator).map_err(refusal);
            };
            let watch = |part| progress.set((done - 1.0 + part) / all);
            roll.sample(times.try_into().unwrap_or(0), &mut generator, watch).map_err(|error| {
                mistake::refusal(&error).or_example(example("4d6kh3").with("sample", 100_000))
            })
        })?;
        Ok(Answer { seed: (!answer.is_exact()).then_some(seed), ..answer })
    }

    /// `forecast` is told among how many rolls its side's effort is shared.
    fn answered<E>(
        &self,
        mut forecast: impl FnMut(&Roll, usize) -> Result<Forecast, E>,
    ) -> Result<Answer, E> {
        let all = self.sides.iter();
        let sides = if all.clone().any(|rolls| rolls[0].swept.is_some()) {
            let curves = all.map(|rolls| Curve::of(rolls, |roll| forecast(roll, rolls.len())));
            Sides::Curves(curves.collect::<Result<_, E>>()?)
        } else {
            let totals = all.map(|rolls| Ok((rolls[0].clone(), forecast(&rolls[0], 1)?)));
            Sides::Totals(totals.collect::<Result<_, E>>()?)
        };
        Ok(Answer { sides, layout: self.layout, warning: self.warning, seed: None })
    }
}

fn refusal(failure: NoOdds) -> Error {
    match failure {
        NoOdds::Fault(error) => mistake::refusal(&error).or_example(example(error.suggestion())),
        NoOdds::TooMuchWork => Error::input(
            "This throws too many dice for its odds to be worked out or sampled, or some of its rolls fail.",
        ),
    }
}
