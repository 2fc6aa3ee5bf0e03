//! The odds of what a function is yet to round.

use super::solver::Solver;
use crate::dice::eval::fraction::{self, Fraction, Fractions, Operation};
use crate::dice::syntax::tree::Node;

const MAX_FRACTIONS: usize = 300_000;

impl<'t> Fractions<'t> for Solver<'t, '_> {
    type Value = Vec<(Fraction, f64)>;
    type Error = ();

    fn of_whole(&mut self, node: &'t Node) -> Result<Self::Value, ()> {
        let mass = self.node(node).filter(|mass| mass.len() <= MAX_FRACTIONS).ok_or(())?;
        Ok(mass.entries().iter().map(|&(it, chance)| (fraction::whole(it), chance)).collect())
    }

    fn combine(
        &mut self,
        left: Self::Value,
        how: Operation<'t>,
        right: Self::Value,
    ) -> Result<Self::Value, ()> {
        let pairs =
            Some(left.len() * right.len()).filter(|&pairs| pairs <= MAX_FRACTIONS).ok_or(())?;
        self.work.spend(pairs, 400).ok_or(())?;
        let pairs = left
            .iter()
            .flat_map(|a| right.iter().map(move |b| Some((how.apply(a.0, b.0)?, a.1 * b.1))));
        let mut all: Vec<_> = pairs.collect::<Option<_>>().ok_or(())?;
        all.sort_unstable_by_key(|(value, _)| (*value.numer(), *value.denom()));
        all.dedup_by(|next, first| {
            next.0 == first.0 && {
                first.1 += next.1;
                true
            }
        });
        Ok(all)
    }
}
