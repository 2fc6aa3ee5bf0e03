//! The odds of an attack: how likely each outcome is, and then its damage.

use super::arithmetic::operate;
use super::mass::{Mass, Mixture};
use super::solver::Solver;
use crate::dice::eval::roller::Outcome;
use crate::dice::syntax::operator::Operator;
use crate::dice::syntax::tree::{Attack, Node, Pool};

impl<'t> Solver<'t, '_> {
    pub(super) fn attack(&mut self, attack: &'t Attack) -> Option<Mass> {
        let d20 = attack.d20()?;
        let critical_from = self.node(&attack.critical_from)?.only_value()?;
        let target = match &attack.target {
            Some(target) => Some(self.node(target)?),
            None => None,
        };
        // Where the d20 is only added, one margin serves for all its faces.
        let is_added = adds(&attack.to_hit, d20);
        let mut chances = [0.0; 3];
        let mut margin = None;
        for &(natural, chance) in self.pool(d20)?.entries() {
            match (Outcome::of_natural(natural, critical_from, target.is_some()), &target) {
                (Some(outcome), _) => chances[outcome as usize] += chance,
                (None, None) => chances[Outcome::Hit as usize] += chance,
                (None, Some(target)) => {
                    if margin.is_none() || !is_added {
                        self.natural = Some((d20, natural));
                        let to_hit = self.node(&attack.to_hit);
                        self.natural = None;
                        margin = Some((
                            natural,
                            operate(to_hit?, Operator::Subtract, target.clone(), &mut self.work)?,
                        ));
                    }
                    let (first, margin) = margin.as_ref()?;
                    self.work.spend(margin.len(), 2)?;
                    chances[Outcome::Hit as usize] +=
                        chance * margin.weight_where(|it| it >= first - natural);
                    chances[Outcome::Miss as usize] +=
                        chance * margin.weight_where(|it| it < first - natural);
                }
            }
        }
        let [miss, hit, critical] = chances;
        let mut all = Mixture::default();
        all.add(Mass::certain(0), miss, &mut self.work)?;
        for (damage, chance) in [(&attack.damage, hit), (&attack.doubled, critical)] {
            all.add(
                self.node(damage)?.map(&mut self.work, |it| Some(it.max(0)))?,
                chance,
                &mut self.work,
            )?;
        }
        all.finish()
    }
}

/// Whether a sum goes up by just as much as the pool in it does.
fn adds(sum: &Node, pool: &Pool) -> bool {
    match sum.bare() {
        Node::Pool(it) => std::ptr::eq(&**it, pool),
        Node::Chain(first, steps)
            if matches!(steps[0].operator, Operator::Add | Operator::Subtract) =>
        {
            adds(first, pool)
                || steps
                    .iter()
                    .any(|step| step.operator == Operator::Add && adds(&step.operand, pool))
        }
        _ => false,
    }
}
