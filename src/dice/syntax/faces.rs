//! The set of values that a die might show, small even for a million sides.

use super::die::Die;
use super::modifier::Scoring;
use super::trigger::Trigger;

/// Runs of values, first to last inclusive, in no order. They may overlap.
#[derive(Clone, Debug, Default)]
pub struct Faces(Vec<(i64, i64)>);

impl Faces {
    pub fn of(die: &Die) -> Self {
        match die {
            Die::Listed(faces) => Self(faces.iter().map(|&face| (face, face)).collect()),
            Die::Digits(_) => Self(
                (0..die.faces()).step_by(6).map(|at| (die.face(at), die.face(at + 5))).collect(),
            ),
            _ => Self::between(die.lowest(), die.highest()),
        }
    }

    pub fn between(first: i64, last: i64) -> Self {
        Self(vec![(first, last)])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The values that are picked out, and the others.
    pub fn split(&self, trigger: Trigger) -> (Self, Self) {
        let mut meeting = Self::default();
        let mut others = Self::default();
        for run in self.cut_for(trigger).0 {
            if trigger.holds(run.0) { &mut meeting } else { &mut others }.0.push(run);
        }
        (meeting, others)
    }

    pub fn union(&self, other: &Self) -> Self {
        let mut runs = [self.0.as_slice(), &other.0].concat();
        runs.sort_unstable();
        runs.dedup_by(|next, run| {
            let joins = next.0 <= run.1 + 1;
            if joins {
                run.1 = run.1.max(next.1);
            }
            joins
        });
        Self(runs)
    }

    /// The image under a function that never falls and skips no value, such as a clamp.
    pub fn map(&self, function: impl Fn(i64) -> i64) -> Self {
        Self(self.0.iter().map(|&(first, last)| (function(first), function(last))).collect())
    }

    /// The least and the most that one of these values is worth.
    pub fn worth(&self, scoring: &Scoring) -> Option<(i64, i64)> {
        let conditions = [scoring.failure, scoring.double, scoring.negative].into_iter().flatten();
        let triggers = conditions.map(Trigger::When).chain(scoring.success);
        let cut = triggers.fold(None, |cut: Option<Self>, trigger| {
            Some(cut.as_ref().unwrap_or(self).cut_for(trigger))
        });
        let ends = cut.as_ref().unwrap_or(self).0.iter().flat_map(|&(first, last)| [first, last]);
        ends.map(|end| (scoring.worth(end), scoring.worth(end)))
            .reduce(|all, end| (all.0.min(end.0), all.1.max(end.1)))
    }

    /// The same values, in runs that are each picked out wholly or not at all.
    fn cut_for(&self, trigger: Trigger) -> Self {
        match trigger {
            Trigger::When(condition) => self.cut_at(condition.number),
            Trigger::Among(_) => trigger.listed().fold(self.clone(), |cut, it| cut.cut_at(it)),
        }
    }

    /// The same values, in runs that each lie wholly below, at or above `number`.
    fn cut_at(&self, number: i64) -> Self {
        let pieces = self.0.iter().flat_map(|&(first, last)| {
            let at = (first.max(number), last.min(number));
            [(first, last.min(number - 1)), at, (first.max(number + 1), last)]
        });
        Self(pieces.filter(|(first, last)| first <= last).collect())
    }
}
